//! Reads types and the first segment of paths, as they are written inside one definition.

use super::generics::address;
use super::scheme::{Generics, Parameter};
use super::{Definitions, Syntax, name_of};
use crate::library::LangVariant;
use crate::library::known::is_public_in_library;
use crate::limits::ANY_TYPE_SIZE;
use crate::link::{INFERRED_FLOAT, ItemId};
use crate::problem::{Problem, type_too_large};
use crate::typeck::ty::{DefId, Kind, Mutability, Primitive, Ty};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use syn::{Expr, GenericArgument, Path, PathArguments, PathSegment, QSelf, Type};

/// What the first segment of a path is.
pub(crate) enum Resolution {
    Type(Ty),
    Item(DefId),
    /// A variant that is named without its enum.
    Variant(DefId, u32),
    /// The problem is reported.
    Nothing,
}

/// What is written after a generic parameter's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ParameterPart {
    ConstantType,
    Default,
}

/// By the owner and the name of the parameter. `None` while it is being read.
pub(super) type ParameterTypes = RefCell<HashMap<(DefId, String, ParameterPart), Option<Ty>>>;

pub(crate) struct TypeReader<'a> {
    pub(super) definitions: &'a Definitions,
    pub(super) owner: DefId,
    generics: Rc<Generics>,
    /// What a bare `PI` is taken to be.
    pub(crate) inferred_float: Primitive,
    pub(crate) problems: Vec<Problem>,
}

impl<'a> TypeReader<'a> {
    pub(crate) fn new(definitions: &'a Definitions, owner: DefId) -> Self {
        let inferred_float = Primitive::Exact(twinkernel_ir::Scalar::F64);
        Self {
            definitions,
            owner,
            generics: definitions.generics(owner),
            inferred_float,
            problems: Vec::new(),
        }
    }

    pub(super) fn reporting<T>(
        definitions: &'a Definitions,
        owner: DefId,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut reader = Self::new(definitions, owner);
        let result = read(&mut reader);
        reader.problems.into_iter().for_each(|problem| definitions.report(problem));
        result
    }

    fn refuse(&mut self, tokens: impl quote::ToTokens, message: &str) -> Ty {
        self.problems.push(Problem::refusal_of(tokens, message));
        Ty::error()
    }

    pub(super) fn doubt(&mut self, segment: &PathSegment, what: &str) -> Ty {
        let message = format!("kernels know no {what} `{}` here", segment.ident);
        self.problems.push(Problem::doubt(segment.ident.span(), message));
        Ty::error()
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = DefId> + use<'a> {
        let definitions = self.definitions;
        std::iter::successors(Some(self.owner), move |id| definitions.get(*id).parent)
    }

    pub(crate) fn self_type(&self) -> Ty {
        let outermost = self.owners().last().unwrap_or(self.owner);
        match self.definitions.get(outermost).syntax {
            Syntax::Trait { .. } => Ty::leaf(Kind::Parameter(0)),
            _ => self.definitions.type_of(outermost),
        }
    }

    pub(crate) fn read(&mut self, written: &Type) -> Ty {
        let ty = self.read_any_size(written);
        if ty.size() > ANY_TYPE_SIZE {
            return self.refuse(written, &type_too_large(ANY_TYPE_SIZE));
        }
        ty
    }

    fn read_any_size(&mut self, ty: &Type) -> Ty {
        match ty {
            Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
                self.read(elem)
            }
            Type::Path(ty) => self.read_path(ty.qself.as_ref(), &ty.path, ty.path.segments.len()),
            Type::Tuple(tuple) => {
                Ty::new(Kind::Tuple, tuple.elems.iter().map(|part| self.read(part)).collect())
            }
            Type::Array(array) => Ty::new(
                Kind::Array,
                vec![self.read(&array.elem), self.read_constant(&array.len, Primitive::Usize)],
            ),
            Type::Slice(slice) => Ty::slice(self.read(&slice.elem)),
            Type::Reference(reference) => {
                Ty::reference(Mutability::of(reference.mutability), self.read(&reference.elem))
            }
            Type::Never(_) => Ty::leaf(Kind::Never),
            Type::Infer(_) => Ty::leaf(Kind::Hole),
            Type::ImplTrait(syntax) => {
                let index = self
                    .generics
                    .parameters
                    .iter()
                    .position(|parameter| parameter.anonymous == Some(address(syntax)));
                Ty::leaf(index.map_or(Kind::Hole, |index| Kind::Parameter(index as u32)))
            }
            Type::TraitObject(object) => self.read_trait_object(object),
            Type::FnPtr(pointer) => self.read_function_pointer(pointer),
            Type::Ptr(_) => self
                .definitions
                .refused_type("kernels have no raw pointers; use a reference or an index"),
            _ => self.definitions.refused_type(
                "a kernel cannot see what the macro in this type makes; write the type out",
            ),
        }
    }

    /// An array length or a const generic argument.
    pub(crate) fn read_constant(&mut self, value: &Expr, ty: Primitive) -> Ty {
        match value {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) => {
                return Ty::leaf(integer_bits(number).map_or(Kind::Error, Kind::Const));
            }
            Expr::Infer(_) => return Ty::leaf(Kind::Hole),
            Expr::Block(block) => {
                if let [syn::Stmt::Expr(only, None)] = &block.block.stmts[..] {
                    return self.read_constant(only, ty);
                }
            }
            Expr::Path(value) => {
                if let Some(index) =
                    value.path.get_ident().and_then(|name| self.generics.find(&name_of(name)))
                {
                    return Ty::leaf(Kind::Parameter(index));
                }
            }
            _ => {}
        }
        let constant = self.definitions.anonymous_constant(self.owner, value, Ty::primitive(ty));
        Ty::leaf(
            self.definitions
                .bodies
                .evaluate(self.definitions, constant)
                .map_or(Kind::Error, Kind::Const),
        )
    }

    pub(crate) fn first_segment(&mut self, path: &Path) -> Resolution {
        let Some(segment) = path.segments.first() else { return Resolution::Nothing };
        let name = name_of(&segment.ident);
        if path.leading_colon.is_none() {
            if let Some(index) = self.generics.find(&name) {
                return Resolution::Type(Ty::leaf(Kind::Parameter(index)));
            } else if let Some(primitive) = Primitive::from_name(&name) {
                return Resolution::Type(Ty::primitive(primitive));
            }
        }
        if let Some(variant) = LangVariant::named(&name) {
            let (owner, position) = self.definitions.lang_variant(variant);
            return Resolution::Variant(owner, position);
        }
        if let Some(reason) =
            ItemId::from_name(&name).and_then(|id| self.definitions.items.refusal(id))
        {
            return Resolution::Type(self.definitions.refused_type(&reason));
        }
        Resolution::Type(match name.as_str() {
            "Self" => self.self_type(),
            "str" => Ty::leaf(Kind::Str),
            INFERRED_FLOAT => Ty::primitive(self.inferred_float),
            _ => return self.item(segment, &name).map_or(Resolution::Nothing, Resolution::Item),
        })
    }

    fn item(&mut self, segment: &PathSegment, name: &str) -> Option<DefId> {
        if let Some(id) = ItemId::from_name(name) {
            let found = self.definitions.linked(id)?;
            self.definitions.note_use(found, segment.ident.span());
            return Some(found);
        }
        // The library writes these as Rust does. The linker has renamed the user's.
        let name = if matches!(name, "FnMut" | "FnOnce") { "Fn" } else { name };
        // The library's own functions leave checks to their callers.
        let is_in_reach =
            self.definitions.get(self.owner).is_library() || is_public_in_library(name);
        let found = self.definitions.library_item(name).filter(|_| is_in_reach);
        if found.is_none() {
            self.doubt(segment, "item");
        }
        found
    }

    /// The type of a const generic of `owner`, or `None` for a type parameter.
    pub(crate) fn constant_type(&self, owner: DefId, parameter: &Parameter) -> Option<Primitive> {
        let written = parameter.constant_type.as_ref()?;
        let read = |reader: &mut Self| reader.read(written);
        self.read_once(owner, parameter, ParameterPart::ConstantType, read).as_primitive()
    }

    /// A part may name its own item, or name twice an item whose part does the same.
    fn read_once(
        &self,
        owner: DefId,
        parameter: &Parameter,
        part: ParameterPart,
        read: impl FnOnce(&mut Self) -> Ty,
    ) -> Ty {
        let (all, key) = (&self.definitions.parameter_types, (owner, parameter.name.clone(), part));
        if let Some(known) = all.borrow().get(&key) {
            return known.clone().unwrap_or_else(|| {
                let message =
                    format!("the parameter `{}` is defined in terms of itself", parameter.name);
                self.definitions.report(Problem::doubt(self.definitions.get(owner).span, message));
                Ty::error()
            });
        }
        all.borrow_mut().insert(key.clone(), None);
        let ty = Self::reporting(self.definitions, owner, read);
        all.borrow_mut().insert(key, Some(ty.clone()));
        ty
    }

    /// The type that the first `len` segments name.
    pub(crate) fn read_path(&mut self, qself: Option<&QSelf>, path: &Path, len: usize) -> Ty {
        let (mut ty, done) = match qself {
            Some(qself) if qself.position == 0 || len <= qself.position => {
                (self.read(&qself.ty), qself.position)
            }
            Some(qself) => {
                let (subject, member) = (self.read(&qself.ty), &path.segments[qself.position]);
                let Some(bound) = self.read_trait(&subject, path, qself.position) else {
                    return Ty::error();
                };
                let projection = self.projection(&bound, &name_of(&member.ident), 0);
                let projection = projection.unwrap_or_else(|| self.doubt(member, "type"));
                (self.with_own_arguments(projection, &member.arguments), qself.position + 1)
            }
            None => match self.first_segment(path) {
                Resolution::Type(ty) => (ty, 1),
                Resolution::Item(id) => (self.item_type(id, &path.segments[0]), 1),
                Resolution::Variant(..) | Resolution::Nothing => return Ty::error(),
            },
        };
        let mut is_self = qself.is_none() && path.segments[0].ident == "Self";
        for member in path.segments.iter().take(len).skip(done) {
            ty = self.associated_type(&ty, std::mem::take(&mut is_self), member);
            ty = self.with_own_arguments(ty, &member.arguments);
        }
        ty
    }

    fn item_type(&mut self, id: DefId, segment: &PathSegment) -> Ty {
        if !matches!(self.definitions.get(id).syntax, Syntax::Adt { .. } | Syntax::Type { .. }) {
            return self.doubt(segment, "type");
        }
        let arguments = self.read_arguments(id, Vec::new(), &segment.arguments);
        self.definitions.type_of(id).substitute(&arguments)
    }

    /// Extends `known` to all generic arguments of `id`. What is left out is a default or a hole.
    pub(crate) fn read_arguments(
        &mut self,
        id: DefId,
        mut known: Vec<Ty>,
        written: &PathArguments,
    ) -> Vec<Ty> {
        let mut written = written_arguments(written);
        for parameter in self.definitions.generics(id).parameters.iter().skip(known.len()) {
            let constant_type = self.constant_type(id, parameter);
            let argument = match (written.next(), &parameter.default) {
                (Some(argument), _) => self.read_argument(argument, constant_type),
                (None, Some(default)) => {
                    let read = |reader: &mut Self| reader.read_argument(default, constant_type);
                    self.read_once(id, parameter, ParameterPart::Default, read).substitute(&known)
                }
                (None, None) => Ty::leaf(Kind::Hole),
            };
            known.push(argument);
        }
        known
    }

    fn read_argument(
        &mut self,
        argument: &GenericArgument,
        constant_type: Option<Primitive>,
    ) -> Ty {
        match (argument, constant_type) {
            (GenericArgument::Type(Type::Path(syn::TypePath { qself, path, .. })), Some(ty)) => {
                let value =
                    syn::ExprPath { attrs: Vec::new(), qself: qself.clone(), path: path.clone() };
                self.read_constant(&Expr::Path(value), ty)
            }
            (GenericArgument::Type(ty), _) => self.read(ty),
            (GenericArgument::Const(value), Some(ty)) => self.read_constant(value, ty),
            _ => Ty::error(),
        }
    }
}

/// A literal's value. That of a large `u128` wraps.
pub(crate) fn integer_bits(number: &syn::LitInt) -> Option<i128> {
    number.base10_parse().or_else(|_| number.base10_parse().map(u128::cast_signed)).ok()
}

fn written_arguments(arguments: &PathArguments) -> impl Iterator<Item = &GenericArgument> {
    let list =
        if let PathArguments::AngleBracketed(list) = arguments { Some(&list.args) } else { None };
    list.into_iter()
        .flatten()
        .filter(|argument| matches!(argument, GenericArgument::Type(_) | GenericArgument::Const(_)))
}
