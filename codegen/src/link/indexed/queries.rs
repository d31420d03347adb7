//! Answers the later stages.

use super::{Linker, unknown_macro};
use crate::link::{Found, ImplSearch, ItemId, Items, LinkedItem, LinkedMember, Wanted};
use crate::source::syntax::{ItemKind, Visibility};
use crate::source::{Implemented, Item, Scope, Subject};
use proc_macro2::{Ident, Span};

impl Linker {
    pub(super) fn known(&self, id: ItemId) -> Option<&'static Item> {
        self.items.borrow().get(&id).copied()
    }

    /// By the orphan rule, an impl is in the crate of its trait or of one of its types.
    pub(super) fn with_impls<T>(
        &self,
        read: impl FnOnce(&mut dyn Iterator<Item = &'static Item>) -> T,
    ) -> T {
        for (krate, impls) in self.crates.borrow_mut().iter_mut() {
            impls.extend(krate.impls_from(impls.len()));
        }
        read(&mut self.crates.borrow().iter().flat_map(|(_, impls)| impls).copied())
    }

    fn scope_of(&self, member: &Ident) -> Option<&'static Scope> {
        self.member_scopes.borrow().get(&self.spans.number(member.span())?).copied()
    }
}

/// The traits in scope that have a member of this name.
pub(super) fn traits_with(
    member: &str,
    scope: &'static Scope,
) -> impl Iterator<Item = &'static Item> {
    scope.traits_in_scope().filter(move |it| it.members().iter().any(|own| own.name() == member))
}

impl Items for Linker {
    fn item(&self, id: ItemId) -> syn::Result<Found> {
        let linked = match (self.kernel_parts.borrow().get(&id), self.known(id)) {
            (Some((syntax, kernel)), _) => LinkedItem {
                syntax: syntax.clone(),
                math: None,
                home: self.home_of(kernel),
                members: Vec::new(),
            },
            (None, Some(item)) => self.link(item)?.0,
            (None, None) => return Ok(Found::Broken),
        };
        Ok(Found::Item(Box::new(linked)))
    }

    fn refusal(&self, id: ItemId) -> Option<String> {
        let Some(item) = self.known(id) else { return self.refusals.borrow().get(&id).cloned() };
        let (name, tokens) = (item.name(), item.written.tokens);
        let is_foreign = match item.kind() {
            ItemKind::Function => item.written.body().is_none(),
            ItemKind::Static => !tokens.iter().any(|token| token.text.ends_with('=')),
            _ => false,
        };
        match item.unknown_macro() {
            Some(maker) => Some(unknown_macro(name, maker)),
            None if is_foreign => {
                Some(format!("`{name}` is not written in Rust, so a kernel cannot use it"))
            }
            None if item.kind() == ItemKind::Union => Some(format!(
                "kernels have no unions, which `{name}` is; use an enum, or `transmute`"
            )),
            None => None,
        }
    }

    fn impls(&self, search: ImplSearch) -> Vec<ItemId> {
        let is = |id, item: &Item| self.known(id).is_some_and(|known| std::ptr::eq(known, item));
        let (of, subject) = (search.of, search.subject);
        let wanted_type = if let Wanted::Users(id) = subject { self.known(id) } else { None };
        let fits = |block: &&'static Item| {
            let Some(head) = block.head() else { return false };
            let is_of_trait = match (of, head.0) {
                (None, Implemented::Nothing) => true,
                (Some(Wanted::Library(wanted)), Implemented::LibraryTrait(name)) => wanted == name,
                (Some(Wanted::Users(id)), Implemented::Trait(item)) => is(id, item),
                _ => false,
            };
            is_of_trait
                && match head.1 {
                    Subject::Item(item) => {
                        wanted_type.is_some_and(|wanted| std::ptr::eq(wanted, item))
                    }
                    Subject::Builtin => wanted_type.is_none(),
                    Subject::Open => true,
                }
        };
        let found: Vec<_> = self.with_impls(|impls| impls.filter(fits).collect());
        // The input of an unknown macro need not be Rust.
        let is_readable =
            |block: &&'static Item| block.unknown_macro().is_none() || self.link(block).is_ok();
        found.into_iter().filter(is_readable).map(|block| self.id_of(block)).collect()
    }

    fn member(&self, id: ItemId) -> Option<syn::Result<LinkedMember>> {
        let member = self.known(id)?;
        let refusal = member.unknown_macro().map(|maker| unknown_macro(member.name(), maker));
        Some(self.link_member(member, refusal).map(|(linked, _)| linked))
    }

    fn revision(&self) -> usize {
        self.crates.borrow().iter().map(|(krate, _)| 1 + krate.impl_count()).sum()
    }

    fn is_complete(&self) -> bool {
        true
    }

    fn traits_in_scope(&self, member: &Ident) -> Option<Vec<ItemId>> {
        let (scope, name) = (self.scope_of(member)?, self.spans.token(member.span())?.text);
        Some(traits_with(name, scope).map(|item| self.id_of(item)).collect())
    }

    fn is_conditional(&self, of: ItemId) -> bool {
        let blanket =
            self.impls(ImplSearch { of: Some(Wanted::Users(of)), subject: Wanted::Library("") });
        let blocks = blanket.into_iter().filter_map(|id| self.known(id));
        let open = blocks.filter(|block| matches!(block.head(), Some((_, Subject::Open))));
        let mut mentions =
            open.filter_map(|block| self.link(block).ok()).flat_map(|(_, it)| it.items);
        mentions.any(|id| self.refusals.borrow().contains_key(&id))
    }

    fn imports(&self, library_trait: &str, member: &Ident) -> Option<bool> {
        Some(self.scope_of(member)?.imports_library_trait(library_trait))
    }

    fn can_see(&self, visibility: &syn::Visibility, home: ItemId, from: ItemId) -> Option<bool> {
        let visibility = match visibility {
            syn::Visibility::Public(_) => return Some(true),
            syn::Visibility::Restricted(limit) => Visibility::within(&Vec::from_iter(
                limit.path.segments.iter().map(|it| it.ident.to_string()),
            )),
            _ => Visibility::PRIVATE,
        };
        let modules = self.modules.borrow();
        Some(modules.get(&from)?.can_see(visibility, modules.get(&home)?))
    }

    fn has_std(&self, home: ItemId) -> bool {
        self.modules.borrow().get(&home).is_none_or(|module| module.krate.has_std())
    }

    fn note_use(&self, definition: Span, place: Span) {
        if let Some(item) = self.holder(definition).filter(|_| self.spans.number(place).is_some()) {
            self.first_uses.borrow_mut().entry(item.key).or_insert(place);
        }
    }

    fn column(&self, span: Span) -> usize {
        self.has_given_column.set(true);
        self.spans.token(span).map_or(0, |token| token.at.column()) + 1
    }

    fn place(&self, span: Span) -> (String, u32) {
        let token =
            self.spans.token(span).or_else(|| Some(self.holders.borrow().first()?.1.written.name));
        let Some(at) = token.map(|token| token.at) else { return Default::default() };
        self.places.borrow_mut().insert(at.key(), at);
        (self.index.file_name(at), at.line() as u32)
    }
}
