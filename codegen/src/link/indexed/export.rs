//! Makes the bundle of a marked item, for a kernel that will have to do without the source.

use super::queries::traits_with;
use super::{Linker, Mentions};
use crate::link::{Bundle, Content, Entry, ItemId, Items, LinkedMember};
use crate::source::syntax::{ItemKind, Token};
use crate::source::{Implemented, Item, Subject};
use proc_macro2::{Group, Ident, Punct, Span, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{HashMap, HashSet};

fn is_marked(item: &'static Item) -> bool {
    item.and_owners().any(|item| item.mark().is_some())
}

fn unmarked(item: &Item) -> String {
    format!(
        "`{}` is not marked `#[gpu]`, which it has to be where a kernel cannot read the source",
        item.name()
    )
}

impl Linker {
    /// The entries that the roots need, and which of them each root does.
    pub(crate) fn bundles(
        &self,
        roots: &[&'static Item],
    ) -> (Vec<Entry>, Vec<(ItemId, Vec<usize>)>) {
        let (mut entries, mut known) = (Vec::new(), HashMap::new());
        let needs = roots.iter().map(|root| {
            let root = self.id_of(root);
            let (mut pending, mut reached, mut positions) =
                (vec![root], HashSet::from([root]), Vec::new());
            while let Some(id) = pending.pop() {
                let (position, next): &(usize, Vec<ItemId>) =
                    known.entry(id).or_insert_with(|| {
                        let (content, next) = self.content(id, roots);
                        entries.push(Entry { id, content });
                        (entries.len() - 1, next)
                    });
                positions.push(*position);
                pending.extend(next.iter().filter(|id| reached.insert(**id)));
            }
            (root, positions)
        });
        let needs = needs.collect();
        (entries, needs)
    }

    /// With the ids of all that must go with it.
    fn content(&self, id: ItemId, roots: &[&'static Item]) -> (Content, Vec<ItemId>) {
        let refused = |reason| (Content::Refused(reason), Vec::new());
        // A root's attribute may have been imported under another name.
        let is_marked = |item: &'static Item| {
            is_marked(item)
                || item.and_owners().any(|it| roots.iter().any(|root| root.key == it.key))
        };
        let item = match self.known(id) {
            Some(item) if item.kind() == ItemKind::Impl => item,
            Some(item) if !is_marked(item) => return refused(unmarked(item)),
            Some(item) if self.refusal(id).is_none() => item,
            _ => return refused(self.refusal(id).unwrap_or_default()),
        };
        let (mut linked, mut mentions) = match self.link(item) {
            Ok(linked) => linked,
            Err(error) => return refused(error.to_string()),
        };
        // An unmarked method goes along without its body, since it may hide another.
        for member in linked.members.iter().filter_map(|(_, id)| self.known(*id)) {
            let refusal = (!is_marked(member)).then(|| unmarked(member));
            let Ok((member, own)) = self.link_member(member, refusal) else { continue };
            match (&mut linked.syntax, member) {
                (syn::Item::Impl(owner), LinkedMember::OfImpl(member)) => owner.items.push(member),
                (syn::Item::Trait(owner), LinkedMember::OfTrait(member)) => {
                    owner.items.push(member)
                }
                _ => {}
            }
            mentions.items.extend(own.items);
            mentions.members.extend(own.members);
        }
        let (tokens, math, home) = (linked.syntax.into_token_stream(), linked.math, linked.home);
        let content = match item.kind() {
            ItemKind::Impl => Content::Impl { tokens, math, home },
            _ => Content::Item { tokens, math, home },
        };
        (content, self.companions(item, mentions))
    }

    fn companions(&self, item: &'static Item, mentions: Mentions) -> Vec<ItemId> {
        let traits = mentions.members.iter().flat_map(|(name, scope)| traits_with(name, scope));
        let mut found: Vec<_> = traits.filter(|it| is_marked(it)).collect();
        if matches!(item.kind(), ItemKind::Struct | ItemKind::Enum | ItemKind::Trait) {
            let is_it = |other: &Item| std::ptr::eq(other, item);
            let is_named = |token: &Token| token.text == item.name();
            let belongs = |block: &&'static Item| match block.head() {
                Some((Implemented::Trait(of), _)) if !is_marked(of) && !is_it(of) => false,
                Some((_, Subject::Item(subject))) if is_it(subject) => true,
                Some((Implemented::Trait(of), Subject::Builtin | Subject::Open)) if is_it(of) => {
                    true
                }
                Some(_) => {
                    std::ptr::eq(block.site.scope, item.site.scope)
                        && block.written.tokens.iter().any(is_named)
                }
                None => false,
            };
            self.with_impls(|impls| found.extend(impls.filter(belongs)));
        }
        mentions.items.into_iter().chain(found.into_iter().map(|item| self.id_of(item))).collect()
    }

    /// Outside of the fallback mode, turns [`Self::bundles`] into the compiler's tokens.
    pub(crate) fn for_compiler(
        &self,
        (mut entries, needs): (Vec<Entry>, Vec<(ItemId, Vec<usize>)>),
        span_of: &dyn Fn(&Token) -> Option<Span>,
    ) -> Vec<Bundle> {
        for entry in &mut entries {
            if let Content::Item { tokens, .. } | Content::Impl { tokens, .. } = &mut entry.content
            {
                *tokens = self.respan(tokens.clone(), span_of);
            }
        }
        let bundle = |(root, positions): (ItemId, Vec<usize>)| Bundle {
            root,
            entries: positions.into_iter().map(|at| entries[at].clone()).collect(),
        };
        needs.into_iter().map(bundle).collect()
    }

    fn respan(&self, tokens: TokenStream, span_of: &dyn Fn(&Token) -> Option<Span>) -> TokenStream {
        let convert = |tree: TokenTree| {
            let span = self
                .spans
                .token(tree.span())
                .and_then(|it| span_of(&it))
                .unwrap_or_else(Span::call_site);
            let mut tree: TokenTree = match tree {
                TokenTree::Group(group) => {
                    Group::new(group.delimiter(), self.respan(group.stream(), span_of)).into()
                }
                TokenTree::Punct(mark) => Punct::new(mark.as_char(), mark.spacing()).into(),
                TokenTree::Literal(literal) => {
                    TokenTree::Literal(literal.to_string().parse().ok()?)
                }
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    name.strip_prefix("r#")
                        .map_or_else(|| Ident::new(&name, span), |raw| Ident::new_raw(raw, span))
                        .into()
                }
            };
            tree.set_span(span);
            Some(tree)
        };
        tokens.into_iter().filter_map(convert).collect()
    }
}
