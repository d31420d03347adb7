//! Declares the items of a module or a block, and makes an entry of each.

use super::paths::is_known_module;
use super::scope::{Glob, LocalItem, Scope, flatten_use};
use super::{Mentions, Resolver, Settings};
use crate::link::configure::item_attributes;
use crate::link::library_path::{is_capitalised, names_of};
use crate::link::tokens::is_named;
use crate::link::variables::name_of;
use crate::link::walk::{Names, Namespace, Walker};
use crate::link::{Content, Entry, Export, ItemId, KernelParts, Role};
use crate::signature::ItemOptions;
use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{ImplItem, Item, ItemImpl, Path, TraitItem, Visibility};

/// Impls that only the host uses. A marked module may have them, and they stay behind.
const HOST_TRAITS: &[&str] = &["Debug", "Display", "Error", "LowerHex", "UpperHex"];

pub(crate) fn declared_name(item: &Item) -> Option<(&Visibility, &Ident)> {
    match item {
        Item::Fn(item) => Some((&item.vis, &item.sig.ident)),
        Item::Const(item) if item.ident != "_" => Some((&item.vis, &item.ident)),
        Item::Static(item) => Some((&item.vis, &item.ident)),
        Item::Struct(item) => Some((&item.vis, &item.ident)),
        Item::Enum(item) => Some((&item.vis, &item.ident)),
        Item::Type(item) => Some((&item.vis, &item.ident)),
        Item::Trait(item) => Some((&item.vis, &item.ident)),
        _ => None,
    }
}

pub(super) fn attribute(item: &mut Item, name: &str) -> Option<syn::Attribute> {
    item_attributes(item)?.iter().find(|attribute| is_named(attribute.path(), name)).cloned()
}

pub(super) fn member_names(block: &ItemImpl) -> impl Iterator<Item = &Ident> {
    block.items.iter().filter_map(|member| match member {
        ImplItem::Fn(function) => Some(&function.sig.ident),
        ImplItem::Const(constant) => Some(&constant.ident),
        _ => None,
    })
}

impl Resolver<'_> {
    pub(super) fn top_level(&mut self, items: Vec<Item>, role: Role) {
        self.scopes.push(Scope::default());

        for (id, mut item) in self.declare(items) {
            // A kernel inside a marked module defines its own macro.
            let is_inner_kernel = attribute(&mut item, "gpu_kernel").is_some();
            if let Some((visibility, name)) = declared_name(&item).filter(|_| !is_inner_kernel) {
                let export = Export { visibility: visibility.clone(), name: name.clone() };
                if role == Role::Kernel {
                    self.define_kernel_parts(id, name);
                } else {
                    self.output.errors.extend(export.check_name().err());
                }
                self.output.exports.push((id, export));
            }
            self.define(id, item);
        }
    }

    fn define_kernel_parts(&mut self, kernel: ItemId, name: &Ident) {
        let Settings { workgroup_size, instances, .. } = self.settings;
        for (id, tokens) in KernelParts(kernel).constants(name, workgroup_size, instances) {
            match syn::parse2(tokens) {
                Ok(item) => self.define(id, item),
                Err(error) => self.output.errors.push(error),
            }
            self.output.companions.push((kernel, id));
        }
    }

    /// Enters the items and imports in the innermost scope, and gives the items to define.
    pub(super) fn declare(&mut self, items: Vec<Item>) -> Vec<(ItemId, Item)> {
        let (mut declared, mut locals, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            self.item_count += 1;
            let id = ItemId::of((self.home, self.item_count));
            if let Item::Use(import) = &item {
                let root =
                    Path { leading_colon: import.leading_colon, segments: Default::default() };
                flatten_use(&import.tree, root, &mut leaves);
            } else if let Some((_, name)) = declared_name(&item) {
                let variants = match &item {
                    Item::Enum(item) => {
                        item.variants.iter().map(|variant| variant.ident.clone()).collect()
                    }
                    _ => Vec::new(),
                };
                let is_value = matches!(item, Item::Fn(_) | Item::Const(_) | Item::Static(_));
                locals.push(LocalItem { name: name_of(name), id, is_value, variants });
                declared.push((id, item));
            } else if matches!(&item, Item::Impl(block) if !is_for_host(block)) {
                declared.push((id, item));
            }
        }
        let imports =
            leaves.iter().filter_map(|(name, path)| Some((name.clone()?, path.clone()))).collect();
        if let Some(scope) = self.scopes.last_mut() {
            (scope.items, scope.imports) = (locals, imports);
        }
        for (name, mut path) in leaves {
            let is_in_body = self.scopes.len() > 1;
            if name.is_none() {
                self.import_glob(path, is_in_body);
            } else if is_in_body && names_of(&path).last().is_some_and(|last| is_capitalised(last))
            {
                // It may be a trait, whose impls are needed although no path names it.
                self.resolve(&mut path, Namespace::Types);
            }
        }
        declared
    }

    fn import_glob(&mut self, module: Path, is_in_body: bool) {
        let mut full = module.clone();
        let local = self.find_local(&mut full, Namespace::Types);
        let names = names_of(&full);
        let glob = if let Some(id) = local {
            let item = self.scopes.iter().flat_map(|scope| &scope.items).find(|item| item.id == id);
            Glob { module, variants: item.map(|item| item.variants.clone()) }
        } else if is_known_module(&names) {
            Glob { module: full, variants: None }
        } else if names.last().is_some_and(|last| is_capitalised(last)) {
            let variants = self.globbed.get(self.output.globbed_enums.len()).cloned();
            self.output.globbed_enums.push(full);
            Glob { module, variants }
        } else {
            if is_in_body {
                let message = "a kernel cannot tell which names this glob brings; import them by name, \
                               or move the `use` out of the function";
                self.output.errors.push(syn::Error::new_spanned(module, message));
            }
            return;
        };
        if let Some(scope) = self.scopes.last_mut() {
            scope.globs.push(glob);
        }
    }

    pub(super) fn define(&mut self, id: ItemId, mut item: Item) {
        let own_options =
            attribute(&mut item, "gpu").and_then(|mark| mark.parse_args::<ItemOptions>().ok());
        let math = own_options.and_then(|options| options.math).or(self.settings.math);
        let outer = std::mem::take(&mut self.mentions);
        match &item {
            Item::Impl(block) => self.attach_impl(id, block),
            Item::Trait(definition) => {
                self.output.providers.extend(definition.items.iter().filter_map(|member| {
                    match member {
                        TraitItem::Fn(function) => Some((name_of(&function.sig.ident), id)),
                        TraitItem::Const(constant) => Some((name_of(&constant.ident), id)),
                        _ => None,
                    }
                }));
            }
            _ => {}
        }
        Walker::new(self).item(&mut item);
        let (tokens, home) = (item.to_token_stream(), self.home);
        let content = match item {
            Item::Impl(_) => Content::Impl { tokens, math, home },
            _ => Content::Item { tokens, math, home },
        };
        let mentions: Mentions = std::mem::replace(&mut self.mentions, outer);
        self.output.entries.push((Entry { id, content }, mentions));
    }

    /// An impl travels with its type. For a type from elsewhere, it travels with the items of this
    /// module that its header names, and to wherever one of its members is named.
    fn attach_impl(&mut self, id: ItemId, block: &ItemImpl) {
        let is_local =
            |this: &Self, id: &ItemId| this.output.outside.iter().all(|(path, _)| path != id);
        let mut walker = Walker::new(self);
        walker.declare_generics(&block.generics);
        walker.visit_type_mut(&mut block.self_ty.clone());
        let mut owners: Vec<_> =
            self.mentions.items.iter().copied().filter(|id| is_local(self, id)).collect();
        if let Some((path, _)) = &block.trait_ {
            let mut walker = Walker::new(self);
            walker.declare_generics(&block.generics);
            walker.visit_trait_path(&mut path.clone());
        }
        if owners.is_empty() {
            owners.extend(self.mentions.items.iter().copied().filter(|id| is_local(self, id)));
            self.output.providers.extend(member_names(block).map(|name| (name_of(name), id)));
        }
        self.output.companions.extend(owners.into_iter().map(|owner| (owner, id)));
    }
}

pub(super) fn is_for_host(block: &ItemImpl) -> bool {
    block
        .trait_
        .as_ref()
        .is_some_and(|(path, _)| HOST_TRAITS.iter().any(|name| is_named(path, name)))
}
