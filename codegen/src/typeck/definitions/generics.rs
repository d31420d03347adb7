//! Generic parameters and their bounds.

use super::scheme::{Generics, Parameter};
use super::{Definitions, Syntax, name_of};
use crate::typeck::ty::DefId;
use std::rc::Rc;
use syn::visit::{self, Visit};
use syn::{GenericParam, TypeImplTrait, TypeParamBound, WherePredicate};

pub(super) fn address(syntax: &TypeImplTrait) -> usize {
    std::ptr::from_ref(syntax).addr()
}

#[derive(Default)]
pub(super) struct ImplTraits<'a>(pub(super) Vec<&'a TypeImplTrait>);

impl<'a> Visit<'a> for ImplTraits<'a> {
    fn visit_type_impl_trait(&mut self, syntax: &'a TypeImplTrait) {
        self.0.push(syntax);
        visit::visit_type_impl_trait(self, syntax);
    }
}

fn anonymous_parameters(syntax: &Syntax) -> Vec<&TypeImplTrait> {
    let mut found = ImplTraits::default();
    if let Syntax::Function { signature, .. } = syntax {
        signature.inputs.iter().for_each(|input| found.visit_fn_arg(input));
    }
    found.0
}

/// What a bound is on.
pub(super) enum Subject<'a> {
    Parameter(u32),
    Written(&'a syn::Type),
}

impl Definitions {
    pub(crate) fn generics(&self, id: DefId) -> Rc<Generics> {
        let definition = self.get(id);
        let collect = || {
            let mut parameters = definition
                .parent
                .map(|parent| self.generics(parent).parameters.clone())
                .unwrap_or_default();
            let inherited = parameters.len();
            if matches!(definition.syntax, Syntax::Trait { .. }) {
                parameters.push(Parameter { name: "Self".to_owned(), ..Parameter::default() });
            }
            parameters
                .extend(definition.written_generics.params.iter().filter_map(written_parameter));
            parameters.extend(anonymous_parameters(&definition.syntax).into_iter().map(|syntax| {
                Parameter {
                    name: "impl Trait".to_owned(),
                    anonymous: Some(address(syntax)),
                    ..Parameter::default()
                }
            }));
            Rc::new(Generics { parameters, inherited })
        };
        definition.resolved.generics.get_or_init(collect).clone()
    }

    /// Visits the bounds that `id` itself declares, as they are written.
    pub(super) fn written_bounds(
        &self,
        id: DefId,
        visit: &mut dyn FnMut(&Subject, &TypeParamBound),
    ) {
        let (definition, generics) = (self.get(id), self.generics(id));
        let mut each = |subject: Option<Subject>,
                        bounds: &mut dyn Iterator<Item = &TypeParamBound>| {
            if let Some(subject) = subject {
                bounds.for_each(|bound| visit(&subject, bound));
            }
        };
        let named = |name: &syn::Ident| generics.find(&name_of(name)).map(Subject::Parameter);
        if let Syntax::Trait { supertraits } = &definition.syntax {
            each(Some(Subject::Parameter(0)), &mut supertraits.iter());
        }
        for parameter in definition.written_generics.type_params() {
            each(named(&parameter.ident), &mut parameter.bounds.iter());
        }
        for syntax in anonymous_parameters(&definition.syntax) {
            let index = generics
                .parameters
                .iter()
                .position(|parameter| parameter.anonymous == Some(address(syntax)));
            each(index.map(|index| Subject::Parameter(index as u32)), &mut syntax.bounds.iter());
        }
        for predicate in
            definition.written_generics.where_clause.iter().flat_map(|clause| &clause.predicates)
        {
            if let WherePredicate::Type(predicate) = predicate {
                let parameter = match &predicate.bounded_ty {
                    syn::Type::Path(ty) if ty.qself.is_none() => {
                        ty.path.get_ident().and_then(named)
                    }
                    _ => None,
                };
                each(
                    parameter.or(Some(Subject::Written(&predicate.bounded_ty))),
                    &mut predicate.bounds.iter(),
                );
            }
        }
    }
}

fn written_parameter(parameter: &GenericParam) -> Option<Parameter> {
    let (name, constant_type, default) = match parameter {
        GenericParam::Lifetime(_) => return None,
        GenericParam::Type(ty) => {
            (&ty.ident, None, ty.default.clone().map(|(_, ty)| syn::GenericArgument::Type(ty)))
        }
        GenericParam::Const(constant) => {
            let default =
                constant.default.clone().map(|(_, value)| syn::GenericArgument::Const(value));
            (&constant.ident, Some(constant.ty.clone()), default)
        }
    };
    Some(Parameter { name: name_of(name), constant_type, default, anonymous: None })
}
