//! The types of items, in terms of their generic parameters.

use super::generics::ImplTraits;
use super::scheme::FunctionType;
use super::{Definitions, Syntax, TypeReader};
use crate::problem::Problem;
use crate::typeck::ty::{Bound, DefId, Kind, Mutability, Ty};
use std::rc::Rc;
use syn::visit::Visit;
use syn::{FnArg, ReceiverKind, ReturnType};

impl Definitions {
    pub(crate) fn function_type(&self, id: DefId) -> Rc<FunctionType> {
        let definition = self.get(id);
        if let Some(known) = definition.resolved.function_type.get() {
            return known.clone();
        }
        let Syntax::Function { signature, .. } = &definition.syntax else {
            return Rc::new(FunctionType { inputs: Vec::new(), output: Ty::error() });
        };
        let ty = TypeReader::reporting(self, id, |reader| {
            let input = |input: &FnArg| match input {
                FnArg::Typed(typed) => reader.read(&typed.ty),
                FnArg::Receiver(receiver) => match &receiver.kind {
                    ReceiverKind::Reference(_, _, keyword) => {
                        Ty::reference(Mutability::of(*keyword), reader.self_type())
                    }
                    ReceiverKind::Typed(_, ty) => reader.read(ty),
                    _ => reader.self_type(),
                },
            };
            let inputs = signature.inputs.iter().map(input).collect();
            let mut opaque = ImplTraits::default();
            opaque.visit_return_type(&signature.output);
            let output = match &signature.output {
                ReturnType::Default => Ty::unit(),
                ReturnType::Type(_, ty) if opaque.0.is_empty() => reader.read(ty),
                ReturnType::Type(..) if self.opaque_of_trait(&definition).is_some() => {
                    Ty::new(Kind::Projection(id), self.generics(id).identity())
                }
                ReturnType::Type(..) => Ty::new(Kind::Opaque(id), self.generics(id).identity()),
            };
            FunctionType { inputs, output }
        });
        definition.resolved.function_type.get_or_init(|| Rc::new(ty)).clone()
    }

    /// The type of a constant, the value of an alias, an impl's `Self`, or a struct or enum itself.
    pub(crate) fn type_of(&self, id: DefId) -> Ty {
        let definition = self.get(id);
        if let Some(known) = definition.resolved.ty.get() {
            return known.clone();
        }
        if definition.resolved.is_busy.replace(true) {
            self.report(Problem::doubt(definition.span, "this type is defined in terms of itself"));
            return Ty::error();
        }
        let ty = match &definition.syntax {
            Syntax::Adt { .. } => Ty::new(Kind::Adt(id), self.generics(id).identity()),
            Syntax::Constant { ty: Some(ty), .. }
            | Syntax::Type { value: Some(ty), .. }
            | Syntax::Impl { self_type: ty, .. } => {
                TypeReader::reporting(self, id, |reader| reader.read(ty))
            }
            _ => Ty::error(),
        };
        definition.resolved.ty.get_or_init(|| ty).clone()
    }

    /// The trait that an impl is for.
    pub(crate) fn implemented(&self, id: DefId) -> Option<Bound> {
        let definition = self.get(id);
        let Syntax::Impl { trait_path: Some(path), .. } = &definition.syntax else { return None };
        if let Some(known) = definition.resolved.implemented.get() {
            return known.clone();
        }
        let bound = TypeReader::reporting(self, id, |reader| {
            reader.read_trait(&self.type_of(id), path, path.segments.len())
        });
        definition.resolved.implemented.get_or_init(|| bound).clone()
    }

    /// The types of the fields of each variant.
    pub(crate) fn fields(&self, id: DefId) -> Rc<[Vec<Ty>]> {
        let definition = self.get(id);
        if let Some(known) = definition.resolved.fields.get() {
            return known.clone();
        }
        let fields = TypeReader::reporting(self, id, |reader| {
            let read = |variant: &syn::Variant| {
                variant.fields.iter().map(|field| reader.read(&field.ty)).collect()
            };
            definition.variants().iter().map(read).collect()
        });
        definition.resolved.fields.get_or_init(|| fields).clone()
    }
}
