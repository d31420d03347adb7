//! Resolves the paths of marked items, as far as a macro can that sees nothing else.

mod items;
mod paths;
mod scope;
mod type_proofs;

pub(crate) use items::declared_name;

use super::{Bundle, Entry, Export, ItemId, Role};
use crate::signature::{KernelOptions, Math};
use proc_macro2::{Ident, TokenStream};
use scope::Scope;
use std::collections::HashSet;
use syn::{Item, Path};

/// What an attribute's arguments say.
pub(crate) struct Settings {
    pub(crate) krate: Path,
    pub(crate) math: Option<Math>,
    pub(crate) workgroup_size: Vec<syn::Expr>,
    /// The generic arguments of each instance, without brackets.
    pub(crate) instances: Vec<TokenStream>,
    /// The `use` declarations of the marked module around a kernel.
    pub(crate) scope: TokenStream,
}

impl Settings {
    pub(crate) fn of_kernel(options: &KernelOptions) -> Self {
        let lists = options.instances.iter().map(|instance| &instance.arguments);
        Self {
            krate: options.krate.clone(),
            math: options.math,
            scope: options.scope.clone(),
            workgroup_size: options.workgroup_size.clone(),
            instances: lists.map(|arguments| quote::quote!(#(#arguments),*)).collect(),
        }
    }
}

/// What an item mentions.
#[derive(Default)]
struct Mentions {
    /// Items of the same attribute, and outside paths.
    items: Vec<ItemId>,
    /// Names that may be members of a trait or an impl.
    members: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Resolved {
    entries: Vec<(Entry, Mentions)>,
    /// Impls that go wherever a type or a trait goes.
    companions: Vec<(ItemId, ItemId)>,
    /// Traits and impls that go wherever one of their members is named.
    providers: Vec<(String, ItemId)>,
    pub(super) exports: Vec<(ItemId, Export)>,
    pub(super) outside: Vec<(ItemId, Path)>,
    pub(super) globbed_enums: Vec<Path>,
    pub(super) proofs: TokenStream,
    pub(super) errors: Vec<syn::Error>,
}

impl Resolved {
    /// The entries that `root` reaches, and the outside paths that they hold.
    pub(super) fn needs_of(&self, root: ItemId) -> (Bundle, Vec<(ItemId, &Path)>) {
        let mut reached = HashSet::from([root]);
        let (mut pending, mut entries) = (vec![root], Vec::new());
        while let Some(id) = pending.pop() {
            let Some((entry, mentions)) = self.entries.iter().find(|(entry, _)| entry.id == id)
            else {
                continue;
            };
            entries.push(entry.clone());
            let companions =
                self.companions.iter().filter(|(owner, _)| *owner == id).map(|pair| pair.1);
            let providers =
                self.providers.iter().filter(|(name, _)| mentions.members.contains(name));
            let next = mentions
                .items
                .iter()
                .copied()
                .chain(companions)
                .chain(providers.map(|pair| pair.1));
            pending.extend(next.filter(|id| reached.insert(*id)));
        }
        let outside = self.outside.iter().filter(|(id, _)| reached.contains(id));
        (Bundle { root, entries }, outside.map(|(id, path)| (*id, path)).collect())
    }
}

struct Resolver<'a> {
    settings: &'a Settings,
    /// Seeds the ids of this attribute's items, and stands for their module.
    home: ItemId,
    globbed: &'a [Vec<Ident>],
    scopes: Vec<Scope>,
    /// Of the item that is being resolved.
    mentions: Mentions,
    item_count: usize,
    proved: HashSet<String>,
    output: Resolved,
}

/// `globbed` has the variants of each of [`Resolved::globbed_enums`], from an earlier round.
pub(super) fn resolve(
    mut items: Vec<Item>,
    home: ItemId,
    role: Role,
    settings: &Settings,
    globbed: &[Vec<Ident>],
) -> Resolved {
    let mut resolver = Resolver {
        settings,
        home,
        globbed,
        scopes: Vec::new(),
        mentions: Mentions::default(),
        item_count: 0,
        proved: HashSet::new(),
        output: Resolved::default(),
    };
    items.retain_mut(|item| items::attribute(item, "test").is_none());
    resolver.output.proofs.extend(type_proofs::of(&items));
    resolver.top_level(items, role);
    resolver.output
}
