//! One item or member, as it is written.

use super::Definitions;
use super::scheme::{FunctionType, Generics};
use crate::library::{Intrinsic, LangItem, Marker, index};
use crate::link::{ItemId, LinkedMember};
use crate::problem::Problem;
use crate::signature::Math;
use crate::typeck::ty::{Bound, DefId, Predicate, Ty};
use proc_macro2::{Ident, Span};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use syn::{Attribute, ImplItem, Item, TraitItem, TypeParamBound, Visibility};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    User {
        math: Option<Math>,
        /// Its module.
        home: ItemId,
        /// Of it, or of the item that it is a part of.
        id: ItemId,
    },
    /// Its bodies are templates, and its faults belong to the caller.
    Library,
}

pub(crate) enum Syntax {
    Function {
        signature: syn::Signature,
        body: Option<syn::Block>,
    },
    /// An anonymous one, such as an array's length, has no written type.
    Constant {
        ty: Option<syn::Type>,
        value: Option<syn::Expr>,
    },
    /// A struct is its own only variant.
    Adt {
        variants: Vec<syn::Variant>,
        is_enum: bool,
    },
    /// An alias or an associated type.
    Type {
        bounds: Vec<TypeParamBound>,
        value: Option<syn::Type>,
    },
    Trait {
        supertraits: Vec<TypeParamBound>,
    },
    Impl {
        trait_path: Option<syn::Path>,
        self_type: syn::Type,
    },
}

pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) origin: Origin,
    /// The impl or trait of a member.
    pub(crate) parent: Option<DefId>,
    /// `None` for a trait's member, and for what is no member.
    pub(crate) visibility: Option<Visibility>,
    pub(crate) syntax: Syntax,
    /// What the compiler knows it as, if it is the library's.
    pub(crate) lang_item: Option<LangItem>,
    pub(crate) intrinsic: Option<Intrinsic>,
    pub(crate) attributes: Vec<Attribute>,
    pub(super) written_generics: syn::Generics,
    pub(super) members: OnceCell<Vec<Member>>,
    pub(super) resolved: Resolved,
}

pub(super) struct Member {
    name: Cow<'static, str>,
    source: Cell<Option<MemberSource>>,
    id: Cell<Option<DefId>>,
}

/// What a member is until it is first needed.
pub(super) enum MemberSource {
    LibraryText(Cow<'static, str>),
    Linked(ItemId),
}

/// The answers of the queries, once asked.
#[derive(Default)]
pub(super) struct Resolved {
    pub(super) generics: OnceCell<Rc<Generics>>,
    pub(super) predicates: OnceCell<Rc<[Predicate]>>,
    pub(super) function_type: OnceCell<Rc<FunctionType>>,
    pub(super) ty: OnceCell<Ty>,
    pub(super) implemented: OnceCell<Option<Bound>>,
    pub(super) fields: OnceCell<Rc<[Vec<Ty>]>>,
    /// Set while `ty` is being resolved, to catch a type that is defined by itself.
    pub(super) is_busy: Cell<bool>,
}

pub(crate) fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}

impl Definition {
    pub(super) fn new(name: &Ident, origin: Origin, syntax: Syntax) -> Self {
        Self {
            name: name_of(name),
            span: name.span(),
            origin,
            parent: None,
            visibility: None,
            syntax,
            lang_item: None,
            intrinsic: None,
            attributes: Vec::new(),
            written_generics: syn::Generics::default(),
            members: OnceCell::new(),
            resolved: Resolved::default(),
        }
    }

    fn with(self, attributes: Vec<Attribute>, written_generics: syn::Generics) -> Self {
        Self { attributes, written_generics, ..self }
    }

    fn function(
        mut signature: syn::Signature,
        body: Option<syn::Block>,
        attributes: Vec<Attribute>,
        origin: Origin,
    ) -> Self {
        let (name, generics) = (signature.ident.clone(), std::mem::take(&mut signature.generics));
        Self::new(&name, origin, Syntax::Function { signature, body }).with(attributes, generics)
    }

    fn constant(
        name: &Ident,
        ty: syn::Type,
        value: Option<syn::Expr>,
        attributes: Vec<Attribute>,
        origin: Origin,
    ) -> Self {
        Self { attributes, ..Self::new(name, origin, Syntax::Constant { ty: Some(ty), value }) }
    }

    fn of_impl_member(member: ImplItem, origin: Origin) -> Option<Self> {
        let (visibility, definition) = match member {
            ImplItem::Fn(f) => (f.vis, Self::function(f.sig, Some(f.block), f.attrs, origin)),
            ImplItem::Const(c) => {
                (c.vis, Self::constant(&c.ident, c.ty, Some(c.expr), c.attrs, origin))
            }
            ImplItem::Type(t) => {
                let syntax = Syntax::Type { bounds: Vec::new(), value: Some(t.ty) };
                (t.vis, Self::new(&t.ident, origin, syntax).with(t.attrs, t.generics))
            }
            _ => return None,
        };
        Some(Self { visibility: Some(visibility), ..definition })
    }

    fn of_trait_member(member: TraitItem, origin: Origin) -> Option<Self> {
        Some(match member {
            TraitItem::Fn(f) => Self::function(f.sig, f.default, f.attrs, origin),
            TraitItem::Const(c) => {
                Self::constant(&c.ident, c.ty, c.default.map(|(_, value)| value), c.attrs, origin)
            }
            TraitItem::Type(t) => {
                let syntax = Syntax::Type { bounds: t.bounds.into_iter().collect(), value: None };
                Self::new(&t.ident, origin, syntax).with(t.attrs, t.generics)
            }
            _ => return None,
        })
    }

    /// Whether a user's code may name this member of the library.
    pub(crate) fn is_public(&self) -> bool {
        !matches!(self.visibility, Some(Visibility::Inherited)) && !self.has(Marker::Internal)
    }

    pub(crate) fn is_library(&self) -> bool {
        self.origin == Origin::Library
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.path().is_ident(name))
    }

    pub(crate) fn has(&self, marker: Marker) -> bool {
        marker.find(&self.attributes).is_some()
    }

    /// Looks up an item of the library, or a member of `owner`, in the compiler's tables.
    pub(super) fn identify(&mut self, owner: Option<&Self>) {
        match owner {
            None if self.has(Marker::Intrinsic) => self.intrinsic = Intrinsic::named(&self.name),
            None => self.lang_item = LangItem::at(&[&self.name]),
            Some(Self { name, syntax: Syntax::Trait { .. }, .. }) => {
                self.lang_item = LangItem::at(&[name, &self.name]);
            }
            Some(_) => {}
        }
    }

    /// Whether a user's code may name this field of it.
    pub(crate) fn shows_field(&self, index: u32) -> bool {
        let is_private = |field: &syn::Field| matches!(field.vis, Visibility::Inherited);
        let mut fields =
            self.variants().iter().filter_map(|only| only.fields.iter().nth(index as usize));
        !self.is_library() || self.is_enum() || !fields.any(is_private)
    }

    /// Empty unless it is a struct or an enum.
    pub(crate) fn variants(&self) -> &[syn::Variant] {
        if let Syntax::Adt { variants, .. } = &self.syntax { variants } else { &[] }
    }

    pub(crate) fn is_enum(&self) -> bool {
        matches!(self.syntax, Syntax::Adt { is_enum: true, .. })
    }

    pub(crate) fn variant_named(&self, name: &str) -> Option<u32> {
        let position = self.variants().iter().position(|variant| name_of(&variant.ident) == name);
        position.filter(|_| self.is_enum()).map(|index| index as u32)
    }
}

impl Definitions {
    /// `later` are the members that are not in `item`.
    pub(super) fn define(
        &self,
        item: Item,
        origin: Origin,
        later: Vec<(Cow<'static, str>, MemberSource)>,
    ) -> Option<DefId> {
        let mut members = Vec::new();
        let definition = match item {
            Item::Fn(f) => Definition::function(f.sig, Some(*f.block), f.attrs, origin),
            Item::Const(c) => Definition::constant(&c.ident, *c.ty, Some(*c.expr), c.attrs, origin),
            Item::Static(s) => {
                if let syn::StaticMutability::Mut(keyword) = s.mutability {
                    let message = "a kernel cannot change a static; pass the state in, as a parameter or a buffer";
                    self.report(Problem::refusal(keyword.span, message));
                }
                Definition::constant(&s.ident, *s.ty, Some(*s.expr), s.attrs, origin)
            }
            Item::Struct(s) => {
                let only = syn::Variant {
                    attrs: Vec::new(),
                    ident: s.ident.clone(),
                    fields: s.fields,
                    discriminant: None,
                };
                let syntax = Syntax::Adt { variants: vec![only], is_enum: false };
                Definition::new(&s.ident, origin, syntax).with(s.attrs, s.generics)
            }
            Item::Enum(e) => {
                let syntax =
                    Syntax::Adt { variants: e.variants.into_iter().collect(), is_enum: true };
                Definition::new(&e.ident, origin, syntax).with(e.attrs, e.generics)
            }
            Item::Type(t) => {
                let syntax = Syntax::Type { bounds: Vec::new(), value: Some(*t.ty) };
                Definition::new(&t.ident, origin, syntax).with(t.attrs, t.generics)
            }
            Item::Trait(t) => {
                members.extend(
                    t.items
                        .into_iter()
                        .filter_map(|member| Definition::of_trait_member(member, origin)),
                );
                let syntax = Syntax::Trait { supertraits: t.supertraits.into_iter().collect() };
                Definition::new(&t.ident, origin, syntax).with(t.attrs, t.generics)
            }
            Item::Impl(i) => {
                members.extend(
                    i.items
                        .into_iter()
                        .filter_map(|member| Definition::of_impl_member(member, origin)),
                );
                let syntax = Syntax::Impl {
                    trait_path: i.trait_.map(|(path, _)| path),
                    self_type: *i.self_ty,
                };
                Definition::new(&Ident::new("impl", i.impl_token.span), origin, syntax)
                    .with(i.attrs, i.generics)
            }
            _ => return None,
        };
        let id = self.add(definition);
        let parsed = members.into_iter().map(|member| Member {
            name: member.name.clone().into(),
            source: Cell::new(None),
            id: Cell::new(Some(self.add_member(id, member))),
        });
        let unparsed = later.into_iter().map(|(name, source)| Member {
            name,
            source: Cell::new(Some(source)),
            id: Cell::new(None),
        });
        self.get(id).members.get_or_init(|| parsed.chain(unparsed).collect());
        Some(id)
    }

    fn add_member(&self, parent: DefId, mut member: Definition) -> DefId {
        let own_options = member
            .attribute("gpu")
            .and_then(|mark| mark.parse_args::<crate::signature::ItemOptions>().ok());
        if let (Origin::User { math, .. }, Some(options)) = (&mut member.origin, own_options) {
            *math = options.math.or(*math);
        }
        self.add(Definition { parent: Some(parent), ..member })
    }

    /// The member of an impl or a trait that has this name.
    pub(crate) fn member(&self, owner: DefId, name: &str) -> Option<DefId> {
        let definition = self.get(owner);
        let member = definition.members.get()?.iter().find(|member| member.name == name)?;
        if let Some(source) = member.source.take() {
            let syntax = match source {
                MemberSource::Linked(id) => {
                    self.items.member(id)?.map_err(|error| self.report(error.into())).ok()?
                }
                MemberSource::LibraryText(text) => match definition.syntax {
                    Syntax::Trait { .. } => LinkedMember::OfTrait(index::parse(&text)),
                    _ => LinkedMember::OfImpl(index::parse(&text)),
                },
            };
            let parsed = match syntax {
                LinkedMember::OfTrait(syntax) => {
                    Definition::of_trait_member(syntax, definition.origin)
                }
                LinkedMember::OfImpl(syntax) => {
                    Definition::of_impl_member(syntax, definition.origin)
                }
            };
            member.id.set(parsed.map(|parsed| self.add_member(owner, parsed)));
        }
        member.id.get()
    }

    /// Makes a constant of an expression in a type, or of a discriminant, inside `owner`.
    pub(crate) fn anonymous_constant(&self, owner: DefId, value: &syn::Expr, ty: Ty) -> DefId {
        let name = Ident::new("constant", syn::spanned::Spanned::span(value));
        let syntax = Syntax::Constant { ty: None, value: Some(value.clone()) };
        let definition = Definition {
            parent: Some(owner),
            ..Definition::new(&name, self.get(owner).origin, syntax)
        };
        definition.resolved.ty.get_or_init(|| ty);
        self.add(definition)
    }
}
