//! What names mean inside a module, an item or a block.

use super::Resolver;
use crate::link::ItemId;
use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Path, UseTree};

#[derive(Default)]
pub(super) struct Scope {
    variables: Vec<Variable>,
    pub(super) generics: Vec<String>,
    pub(super) items: Vec<LocalItem>,
    pub(super) imports: Vec<(String, Path)>,
    pub(super) globs: Vec<Glob>,
    /// An item's scope: the variables and generics around it are out of reach.
    is_item: bool,
}

impl Scope {
    pub(super) fn of_item() -> Self {
        Self { is_item: true, ..Self::default() }
    }
}

struct Variable {
    name: String,
    written: Ident,
    /// Set where two `macro_rules!` expansions each have a variable of this name.
    renamed: Option<String>,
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

pub(super) fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// By convention, a type, a trait, a variant or a constant.
pub(super) fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// The expansion that an identifier comes from. Stable Rust shows it only in `Debug`, as `#n ...`.
fn hygiene(ident: &Ident) -> String {
    format!("{:?}", ident.span()).chars().skip(1).take_while(char::is_ascii_digit).collect()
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

impl Resolver<'_> {
    pub(super) fn scoped(&mut self, scope: Scope, inside: impl FnOnce(&mut Self)) {
        self.scopes.push(scope);
        inside(self);
        self.scopes.pop();
    }

    /// The variables of this name that are in reach, innermost first.
    fn variables<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Variable> {
        let hides =
            |scope: &Scope| scope.is_item || scope.items.iter().any(|item| item.name == name);
        let outermost = self.scopes.iter().rposition(hides).unwrap_or(0);
        let variables = self.scopes[outermost..].iter().flat_map(|scope| &scope.variables);
        variables.rev().filter(move |variable| variable.name == name)
    }

    pub(super) fn bind(&mut self, ident: &mut Ident) {
        let name = name_of(ident);
        let mut earlier = self.variables(&name).peekable();
        let renamed = earlier.peek().is_some().then(|| hygiene(ident)).and_then(|context| {
            let twin = earlier.find(|variable| hygiene(&variable.written) == context);
            twin.map_or(Some(format!("{name}__{context}")), |twin| twin.renamed.clone())
        });
        drop(earlier);
        let variable = Variable { name, written: ident.clone(), renamed };
        variable.apply(ident);
        if let Some(scope) = self.scopes.last_mut() {
            scope.variables.push(variable);
        }
    }

    /// Whether `ident` is a variable. If so, it takes that variable's final name.
    pub(super) fn use_variable(&self, ident: &mut Ident) -> bool {
        let name = name_of(ident);
        let Some(mut found) = self.variables(&name).next() else { return false };
        if self.variables(&name).any(|variable| variable.renamed.is_some()) {
            let context = hygiene(ident);
            found = self
                .variables(&name)
                .find(|other| hygiene(&other.written) == context)
                .unwrap_or(found);
        }
        found.apply(ident);
        true
    }

    pub(super) fn is_generic(&self, name: &str) -> bool {
        let item = self.scopes.iter().rposition(|scope| scope.is_item).unwrap_or(0);
        self.scopes[item..].iter().any(|scope| scope.generics.iter().any(|generic| generic == name))
    }
}

impl Variable {
    fn apply(&self, ident: &mut Ident) {
        if let Some(renamed) = &self.renamed {
            *ident = format_ident!("{renamed}", span = ident.span());
        }
    }
}
