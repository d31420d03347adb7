//! Links items from the source index, each when a later stage first asks for it.
//!
//! All of it runs in `proc_macro2`'s fallback mode, where each token can have a span of its own.

mod body;
mod export;
mod pointers;
mod queries;

use super::configure::{Configure, KEPT};
use super::walk::Walker;
use super::{ItemId, KernelParts, LinkedItem, LinkedMember, Settings, check_nesting};
use crate::library::macros::refused;
use crate::signature::{KernelOptions, Math, Signature};
use crate::source::syntax::{Delimiter, ItemKind, Kind, Position, Spans, Token};
use crate::source::{Crate, Index, Item, Scope};
use body::Body;
use pointers::BriefPointers;
use proc_macro2::Span;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use syn::visit_mut::VisitMut;

/// The program of one attribute.
pub(crate) struct Linker {
    index: &'static Index,
    spans: Spans,
    /// What the ids stand for.
    items: RefCell<HashMap<ItemId, &'static Item>>,
    refusals: RefCell<HashMap<ItemId, String>>,
    modules: RefCell<HashMap<ItemId, &'static Scope>>,
    kernel_parts: RefCell<HashMap<ItemId, (syn::Item, &'static Item)>>,
    /// The generic parameters of each linked impl and trait.
    generics: RefCell<HashMap<u64, Vec<String>>>,
    /// The number of the first span of each linked item, ascending.
    holders: RefCell<Vec<(usize, &'static Item)>>,
    /// By the number of its span, the scope of each name that may be a trait's member.
    member_scopes: RefCell<HashMap<usize, &'static Scope>>,
    first_uses: RefCell<HashMap<u64, Span>>,
    /// The crates of the linked items, each with its impls so far.
    crates: RefCell<Vec<(&'static Crate, Vec<&'static Item>)>>,
    has_undefined_names: Cell<bool>,
    /// Those whose lines were asked for.
    places: RefCell<HashMap<(usize, usize), Position>>,
    has_given_column: Cell<bool>,
}

/// What an item names.
#[derive(Default)]
struct Mentions {
    items: Vec<ItemId>,
    members: Vec<(&'static str, &'static Scope)>,
}

impl Linker {
    pub(crate) fn new(index: &'static Index) -> Self {
        Self {
            index,
            spans: Spans::default(),
            items: RefCell::default(),
            refusals: RefCell::default(),
            modules: RefCell::default(),
            kernel_parts: RefCell::default(),
            generics: RefCell::default(),
            holders: RefCell::default(),
            member_scopes: RefCell::default(),
            first_uses: RefCell::default(),
            crates: RefCell::new(vec![(index.own_crate(), Vec::new())]),
            has_undefined_names: Cell::new(false),
            places: RefCell::default(),
            has_given_column: Cell::new(false),
        }
    }

    pub(crate) fn id_of(&self, item: &'static Item) -> ItemId {
        let id = ItemId::of(item.key);
        self.items.borrow_mut().insert(id, item);
        id
    }

    fn home_of(&self, item: &Item) -> ItemId {
        let module = item.site.scope.module();
        let id = ItemId::of(module.key);
        self.modules.borrow_mut().insert(id, module);
        id
    }

    /// Whether the user's code names something that does not exist, which rustc will report.
    pub(crate) fn has_undefined_names(&self) -> bool {
        self.has_undefined_names.get()
    }

    /// The first and the last token of a span.
    pub(crate) fn tokens(&self, span: Span) -> Option<[Token; 2]> {
        let first = self.spans.token(span)?;
        Some([first, self.spans.last_token(span).unwrap_or(first)])
    }

    /// The item or member in which a span lies.
    pub(crate) fn holder(&self, span: Span) -> Option<&'static Item> {
        let (number, holders) = (self.spans.number(span)?, self.holders.borrow());
        Some(holders[..holders.partition_point(|(first, _)| *first <= number)].last()?.1)
    }

    /// All items and members that were read.
    pub(crate) fn holders(&self) -> Vec<&'static Item> {
        self.holders.borrow().iter().map(|(_, item)| *item).collect()
    }

    /// What the sites stand for. `None` if a place has become text, as that of a `dbg!` does.
    pub(crate) fn places(&self) -> Option<Vec<Position>> {
        (!self.has_given_column.get()).then(|| self.places.borrow().values().copied().collect())
    }

    /// Where an item was first used.
    pub(crate) fn first_use(&self, item: &Item) -> Option<Span> {
        self.first_uses.borrow().get(&item.key).copied()
    }

    /// Reads a kernel's signature, and links its options. `options` are its attribute's arguments.
    pub(crate) fn kernel(
        &self,
        kernel: &'static Item,
        options: &[Token],
    ) -> syn::Result<Signature> {
        let mut function: syn::Item = self.parse(kernel, false)?;
        Configure::new(&mut Body::new(self, kernel)).visit_item_mut(&mut function);
        let options: KernelOptions = syn::parse2(self.spans.stream(options)?)?;
        let (id, settings) = (self.id_of(kernel), Settings::of_kernel(&options));
        let path = id.path(Span::call_site());
        for (id, tokens) in
            KernelParts(id).constants(&path, &settings.workgroup_size, &settings.instances)
        {
            let (mut constant, mut body) = (syn::parse2(tokens)?, Body::new(self, kernel));
            Configure::new(&mut body).visit_item_mut(&mut constant);
            Walker::new(&mut body).item(&mut constant);
            self.kernel_parts.borrow_mut().insert(id, (constant, kernel));
        }
        match function {
            syn::Item::Fn(function) => Signature::parse(&function, options),
            _ => Err(syn::Error::new(
                Span::call_site(),
                crate::problem::bug("a kernel is no function"),
            )),
        }
    }

    /// Without its body, the braces that it ends in are empty.
    fn parse<T: syn::parse::Parse>(&self, item: &'static Item, with_body: bool) -> syn::Result<T> {
        let mut tokens = Vec::new();
        for attribute in item.attributes.iter().filter(|it| KEPT.contains(&it.name())) {
            let place = attribute.0[0];
            tokens.extend([
                place.with(Kind::Punct, "#"),
                place.around(Delimiter::Bracket, attribute.0.clone()),
            ]);
        }
        tokens.extend(item.written.tokens);
        if let Some(body) = item.written.body().filter(|_| !with_body) {
            tokens.pop();
            tokens.push(body.around(Delimiter::Brace, Vec::new()));
        }
        self.holders.borrow_mut().push((self.spans.count(), item));
        let stream = self.spans.stream(&tokens)?;
        check_nesting(&stream)?;
        syn::parse2(stream)
    }

    fn link(&self, item: &'static Item) -> syn::Result<(LinkedItem, Mentions)> {
        let has_members = matches!(item.kind(), ItemKind::Impl | ItemKind::Trait);
        let (mut syntax, mut body) = (self.parse(item, !has_members)?, Body::new(self, item));
        Configure::new(&mut body).visit_item_mut(&mut syntax);
        let mut walker = Walker::new(&mut body);
        walker.item(&mut syntax);
        if !item.site.scope.krate.is_own() {
            BriefPointers.visit_item_mut(&mut syntax);
        }
        let mut members = Vec::new();
        if has_members {
            self.generics.borrow_mut().insert(item.key, walker.generics);
            members.extend(item.members().iter().map(|it| (it.name().to_owned(), self.id_of(it))));
        }
        let (krate, mut crates) = (item.site.scope.krate, self.crates.borrow_mut());
        if !crates.iter().any(|(known, _)| std::ptr::eq(*known, krate)) {
            crates.push((krate, Vec::new()));
        }
        Ok((
            LinkedItem { syntax, math: math_of(item), home: self.home_of(item), members },
            body.mentions,
        ))
    }

    /// With a `refusal`, the member is there to be found, but using it is that error.
    fn link_member(
        &self,
        member: &'static Item,
        refusal: Option<String>,
    ) -> syn::Result<(LinkedMember, Mentions)> {
        let (owner, mut body) = (member.site.owner.unwrap_or(member), Body::new(self, member));
        let with_body = refusal.is_none() || member.kind() != ItemKind::Function;
        let mut linked = match owner.kind() {
            ItemKind::Trait => LinkedMember::OfTrait(self.parse(member, with_body)?),
            _ => LinkedMember::OfImpl(self.parse(member, with_body)?),
        };
        if let Some(reason) = refusal {
            linked.refuse(&reason);
        }
        linked.accept(&mut Configure::new(&mut body));
        let mut walker = Walker::new(&mut body);
        walker.generics = self.generics.borrow().get(&owner.key).cloned().unwrap_or_default();
        linked.accept(&mut walker);
        if !member.site.scope.krate.is_own() {
            linked.accept(&mut BriefPointers);
        }
        Ok((linked, body.mentions))
    }
}

impl LinkedMember {
    fn accept(&mut self, visitor: &mut impl VisitMut) {
        match self {
            Self::OfImpl(member) => visitor.visit_impl_item_mut(member),
            Self::OfTrait(member) => visitor.visit_trait_item_mut(member),
        }
    }

    fn refuse(&mut self, reason: &str) {
        use syn::{ImplItem, TraitItem};
        match self {
            Self::OfImpl(ImplItem::Fn(syn::ImplItemFn { sig, block, .. }))
            | Self::OfTrait(TraitItem::Fn(syn::TraitItemFn {
                sig, default: Some(block), ..
            })) => {
                block.stmts = vec![syn::Stmt::Expr(refused(sig.ident.span(), reason), None)];
            }
            Self::OfImpl(ImplItem::Const(syn::ImplItemConst { ident, expr, .. }))
            | Self::OfTrait(TraitItem::Const(syn::TraitItemConst {
                ident,
                default: Some((_, expr)),
                ..
            })) => {
                *expr = refused(ident.span(), reason);
            }
            _ => {}
        }
    }
}

/// The option of its own mark, or else of the nearest around it.
fn math_of(item: &'static Item) -> Option<Math> {
    item.and_owners().filter_map(Item::mark).find_map(|mark| {
        let mut options = mark.arguments().windows(3);
        match options.find(|it| it[0].is("math") && it[1].is("="))?[2].string()?.as_str() {
            "fast" => Some(Math::Fast),
            _ => Some(Math::Strict),
        }
    })
}

fn unknown_macro(what: &str, name: Token) -> String {
    format!(
        "a kernel cannot see what the macro `{}` makes of `{what}`, since only `macro_rules!` can be \
         expanded; write the code out",
        name.text
    )
}
