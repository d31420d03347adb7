//! Answers what configuring and walking one item ask, from the index.

use super::{Linker, Mentions, unknown_macro};
use crate::library::known;
use crate::limits::MACRO_TOKENS;
use crate::link::ItemId;
use crate::link::configure::Environment;
use crate::link::library_path::{self, Outcome, is_capitalised, names_of, replace_prefix, splice};
use crate::link::variables::name_of;
use crate::link::variables::{Hygiene, Outside};
use crate::link::walk::{self, Names};
use crate::source::syntax::{Context, Delimiter, Group, ItemKind, Kind, Token};
use crate::source::{Expanded, Item, Meaning, Namespace, Site, WrittenPath};
use proc_macro2::{Ident, Span, TokenStream};
use std::collections::HashMap;
use syn::Path;

pub(super) struct Body<'l> {
    linker: &'l Linker,
    site: Site,
    /// Those of the blocks around the current one.
    outer_sites: Vec<Site>,
    /// By the number of a block's span, what configuring found for the walk.
    block_sites: HashMap<usize, Site>,
    pub(super) mentions: Mentions,
}

impl<'l> Body<'l> {
    pub(super) fn new(linker: &'l Linker, item: &'static Item) -> Self {
        let (outer_sites, block_sites, mentions) = Default::default();
        Self { linker, site: item.inside(), outer_sites, block_sites, mentions }
    }

    fn token(&self, span: Span) -> Option<Token> {
        self.linker.spans.token(span)
    }

    /// `None` for brackets that the kernel library's macros have made.
    fn input(&self, call: &syn::Macro) -> Option<(Token, &'static Group)> {
        let token = self.token(call.delimiter.span().join())?;
        Some((token, token.group()?))
    }

    fn written(&self, path: &Path) -> Option<WrittenPath> {
        let segments = path.segments.iter().map(|segment| {
            let token = self.token(segment.ident.span())?;
            // A name that a format string captures has that string's span.
            let is_captured = matches!(token.kind, Kind::Literal);
            Some(if is_captured {
                token.with(Kind::Word, name_of(&segment.ident).leak())
            } else {
                token
            })
        });
        Some(WrittenPath {
            root: path.leading_colon.and_then(|colons| self.token(colons.spans[0])),
            segments: segments.collect::<Option<_>>()?,
            is_import: false,
        })
    }

    fn close_block(&mut self) {
        self.site = self.outer_sites.pop().unwrap_or(self.site);
    }

    fn refuse(&mut self, path: &mut Path, span: Span, reason: String) {
        let id = ItemId::of(("refused", &reason));
        self.linker.refusals.borrow_mut().insert(id, reason);
        self.mentions.items.push(id);
        *path = id.path(span);
    }

    /// The first `len` segments of `path` have led to `prefix`.
    fn library_path(&mut self, path: &mut Path, len: usize, prefix: &[&str]) {
        let (written, span) = (names_of(path), path.segments[len - 1].ident.span());
        let whole = [prefix, &Vec::from_iter(written[len..].iter().map(String::as_str))].concat();
        let short = known::shortest(&whole);
        let kept = (written.len() - len).min(short.len() - 1);
        let start = short[..short.len() - kept]
            .iter()
            .map(|name| syn::PathSegment::from(Ident::new(name, span)));
        splice(
            path,
            written.len() - kept,
            &Path { leading_colon: None, segments: start.collect() },
        );
        match library_path::rewrite(path) {
            Outcome::Refused(span, reason) => self.refuse(path, span, reason),
            Outcome::Unknown(last) => {
                let (span, names) = (path.segments[last].ident.span(), names_of(path));
                self.refuse(path, span, library_path::unavailable(&names[..=last]));
            }
            _ => {}
        }
    }
}

impl Environment for Body<'_> {
    fn holds(&mut self, predicate: TokenStream) -> bool {
        self.site.scope.krate.satisfies(&predicate.to_string())
    }

    fn has_source(&self) -> bool {
        true
    }

    fn expand(&mut self, call: &syn::Macro) -> Option<syn::Result<TokenStream>> {
        let (path, (input, _)) = (self.written(&call.path)?, self.input(call)?);
        let name = path.segments.last()?.text;
        let reason = match self.site.expand(&path, input) {
            Expanded::Builtin => return None,
            Expanded::Tokens(_) if self.linker.spans.count() > MACRO_TOKENS => {
                format!("the macros that this kernel reaches make more than {MACRO_TOKENS} tokens")
            }
            Expanded::Tokens(tokens) => return Some(self.linker.spans.stream(tokens)),
            Expanded::Unknown => format!(
                "a kernel cannot see what `{name}!` makes, since only `macro_rules!` can be \
                 expanded; write the code out"
            ),
            Expanded::Failed | Expanded::Unresolved => {
                self.linker.note_undefined(self.site);
                format!("a kernel cannot expand this call of `{name}!`; write the code out")
            }
        };
        Some(Err(syn::Error::new(Span::call_site(), reason)))
    }

    fn define(&mut self, rules: &syn::ItemMacro) {
        let name = rules.ident.as_ref().and_then(|name| self.token(name.span()));
        if let Some((name, (_, rules))) = name.zip(self.input(&rules.mac)) {
            self.site = self.site.after_macro(name.text, rules);
        }
    }

    fn enter(&mut self, block: &syn::Block) {
        let span = block.brace_token.span.join();
        self.outer_sites.push(self.site);
        let braces = self
            .token(span)
            .and_then(|it| it.group())
            .filter(|it| it.delimiter == Delimiter::Brace);
        if let Some((braces, number)) = braces.zip(self.linker.spans.number(span)) {
            self.site = self.site.explored_block(braces);
            self.block_sites.insert(number, self.site);
        }
    }

    fn leave(&mut self) {
        self.close_block();
    }
}

impl Linker {
    fn note_undefined(&self, site: Site) {
        self.has_undefined_names.set(self.has_undefined_names.get() || site.scope.krate.is_own());
    }
}

impl Hygiene for Body<'_> {
    fn context(&self, name: &Ident) -> usize {
        self.token(name.span()).map_or(0, |token| token.context.key())
    }

    fn outside(&self, name: &Ident, steps: usize) -> Outside {
        let Context(last) = self.token(name.span()).map(|token| token.context).unwrap_or_default();
        let expansion = std::iter::successors(last, |expansion| expansion.outer.0).nth(steps);
        expansion.map_or(Outside::Nowhere, |it| Outside::Macro {
            context: it.outer.key(),
            definition: it.definition.key(),
        })
    }

    fn definition(&self, rules: &syn::Macro) -> usize {
        self.input(rules).map_or(0, |(_, rules)| rules.key())
    }
}

impl Names for Body<'_> {
    fn resolve(&mut self, path: &mut Path, namespace: walk::Namespace) {
        // A path that is in no file is one of ours, and linked already.
        let Some(written) = self.written(path) else { return };
        let in_namespace = |namespace| self.site.resolve(&written, namespace);
        let found = match namespace {
            walk::Namespace::Types => in_namespace(Namespace::Types),
            walk::Namespace::Values => in_namespace(Namespace::Values),
            walk::Namespace::Generic => {
                in_namespace(Namespace::Types).or_else(|| in_namespace(Namespace::Values))
            }
        };
        let name = names_of(path).join("::");
        let reason = match found {
            Some((Meaning::Item(item), len)) => {
                let id = self.linker.id_of(item);
                self.mentions.items.push(id);
                return replace_prefix(path, len - 1, |written| id.ident(written.span()));
            }
            Some((Meaning::Variant(owner, variant), len)) => {
                let (id, span) = (self.linker.id_of(owner), path.segments[len - 1].ident.span());
                let mut whole = id.path(span);
                whole.segments.push(Ident::new_raw(variant.text, span).into());
                self.mentions.items.push(id);
                return splice(path, len, &whole);
            }
            Some((Meaning::Library(prefix), len)) => return self.library_path(path, len, prefix),
            Some((Meaning::MadeBy(maker), _)) => unknown_macro(&name, maker),
            Some((Meaning::Unreadable, _)) => format!("the source of `{name}` cannot be read"),
            _ if self.site.scope.krate.is_own() => {
                self.linker.note_undefined(self.site);
                format!(
                    "kernels find no `{name}` here; if a procedural macro makes it, write it out"
                )
            }
            _ => format!(
                "kernels find no `{name}` here; a procedural macro may make it, or it may be only \
                 for certain processors"
            ),
        };
        let span = path.segments.last().map_or_else(Span::call_site, |last| last.ident.span());
        self.refuse(path, span, reason);
    }

    fn is_constant(&mut self, name: &Ident, can_fail: bool) -> bool {
        let Some(token) = self.token(name.span()).filter(|it| can_fail || is_capitalised(it.text))
        else {
            return false;
        };
        match self.site.resolve(&WrittenPath::read(&[token]), Namespace::Values) {
            Some((Meaning::Item(item), _)) => {
                matches!(item.kind(), ItemKind::Constant | ItemKind::Struct)
            }
            Some((Meaning::Variant(..), _)) => true,
            // If nothing has such a name, then a macro or a glob has brought it unseen.
            _ => can_fail && is_capitalised(token.text),
        }
    }

    fn note_member(&mut self, name: &Ident) {
        if let Some((number, token)) =
            self.linker.spans.number(name.span()).zip(self.token(name.span()))
        {
            self.linker.member_scopes.borrow_mut().insert(number, self.site.scope);
            self.mentions.members.push((token.text, self.site.scope));
        }
    }

    fn enter(&mut self, block: &syn::Block, _: Vec<syn::Item>) -> Vec<String> {
        let number = self.linker.spans.number(block.brace_token.span.join());
        let inner = number.and_then(|number| self.block_sites.get(&number)).copied();
        let outer = self.site;
        self.outer_sites.push(outer);
        self.site = inner.unwrap_or(outer);
        match std::ptr::eq(self.site.scope, outer.scope) {
            true => Vec::new(),
            false => self.site.scope.declared_values().into_iter().map(str::to_owned).collect(),
        }
    }

    fn leave(&mut self) {
        self.close_block();
    }
}
