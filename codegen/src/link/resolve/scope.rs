//! The items and imports of a marked module, or of a block.

use crate::link::ItemId;
use crate::link::variables::name_of;
use proc_macro2::Ident;
use syn::{Path, UseTree};

#[derive(Default)]
pub(super) struct Scope {
    pub(super) items: Vec<LocalItem>,
    pub(super) imports: Vec<(String, Path)>,
    pub(super) globs: Vec<Glob>,
}

pub(super) struct LocalItem {
    pub(super) name: String,
    pub(super) id: ItemId,
    /// A function or a constant, which no type path and no longer path can mean.
    pub(super) is_value: bool,
    pub(super) variants: Vec<Ident>,
}

/// `use module::*`, with the names that it brings where they are known.
pub(super) struct Glob {
    pub(super) module: Path,
    pub(super) variants: Option<Vec<Ident>>,
}

/// Adds each leaf of a `use` tree as its name and its path. A glob has no name.
pub(super) fn flatten_use(
    tree: &UseTree,
    mut prefix: Path,
    leaves: &mut Vec<(Option<String>, Path)>,
) {
    let (ident, rename) = match tree {
        UseTree::Path(step) => {
            prefix.segments.push(step.ident.clone().into());
            return flatten_use(&step.tree, prefix, leaves);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| flatten_use(tree, prefix.clone(), leaves));
        }
        UseTree::Glob(_) => return leaves.push((None, prefix)),
        UseTree::Name(leaf) => (&leaf.ident, None),
        UseTree::Rename(leaf) => (&leaf.ident, Some(&leaf.rename)),
    };
    if ident != "self" {
        prefix.segments.push(ident.clone().into());
    }
    if let Some(name) = rename.or(prefix.segments.last().map(|last| &last.ident)).map(name_of) {
        leaves.push((Some(name), prefix));
    }
}
