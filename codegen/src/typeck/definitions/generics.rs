//! Generic parameters and their bounds.

use super::{Definitions, Syntax, TypeReader, name_of};
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Primitive, Ty};
use std::rc::Rc;
use syn::visit::{self, Visit};
use syn::{GenericParam, TypeImplTrait, TypeParamBound, WherePredicate};

#[derive(Clone, Default)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    /// The type of a const generic.
    pub(crate) constant_type: Option<Primitive>,
    pub(super) default: Option<syn::GenericArgument>,
    /// For an `impl Trait` among a function's inputs, the address of that syntax.
    pub(super) anonymous: Option<usize>,
}

/// Those of the impl or trait come first, and a trait's first is `Self`.
#[derive(Default)]
pub(crate) struct Generics {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) inherited: usize,
}

impl Generics {
    pub(crate) fn identity(&self) -> Vec<Ty> {
        (0..self.parameters.len() as u32).map(|index| Ty::leaf(Kind::Parameter(index))).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.parameters
            .iter()
            .rposition(|parameter| parameter.name == name)
            .map(|index| index as u32)
    }
}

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

    /// What `id` itself asks of its parameters. For a trait, that includes its supertraits.
    pub(crate) fn predicates(&self, id: DefId) -> Rc<[Predicate]> {
        let definition = self.get(id);
        if let Some(known) = definition.resolved.predicates.get() {
            return known.clone();
        }
        let mut predicates = Vec::new();
        TypeReader::reporting(self, id, |reader| {
            self.written_bounds(id, &mut |subject, bound| {
                let subject = match subject {
                    Subject::Parameter(index) => Ty::leaf(Kind::Parameter(*index)),
                    Subject::Written(ty) => reader.read(ty),
                };
                reader.read_bound(&subject, bound, &mut predicates);
            });
            if let Syntax::Type { bounds, .. } = &definition.syntax {
                let subject = Ty::new(Kind::Projection(id), self.generics(id).identity());
                bounds.iter().for_each(|bound| reader.read_bound(&subject, bound, &mut predicates));
            }
        });
        definition.resolved.predicates.get_or_init(|| predicates.into()).clone()
    }

    /// What holds inside the body of `id`.
    pub(crate) fn assumptions(&self, id: DefId) -> Vec<Predicate> {
        let mut found = Vec::new();
        for owner in std::iter::successors(Some(id), |id| self.get(*id).parent) {
            match self.get(owner).syntax {
                Syntax::Trait { .. } => {
                    let own = Bound { of: owner, arguments: self.generics(owner).identity() };
                    self.elaborate(Predicate::Implements(own), &mut found);
                }
                Syntax::Type { .. } | Syntax::Constant { .. } => {}
                _ => self
                    .predicates(owner)
                    .iter()
                    .for_each(|predicate| self.elaborate(predicate.clone(), &mut found)),
            }
        }
        found
    }

    /// Adds a predicate, and all that follows from it through supertraits.
    pub(crate) fn elaborate(&self, predicate: Predicate, found: &mut Vec<Predicate>) {
        const ENOUGH: usize = 256;
        if found.contains(&predicate) || found.len() > ENOUGH {
            return;
        }
        found.push(predicate.clone());
        if let Predicate::Implements(bound) = predicate {
            for implied in self.predicates(bound.of).iter() {
                self.elaborate(implied.substitute(&bound.arguments), found);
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
            let written = quote::ToTokens::to_token_stream(&constant.ty).to_string();
            let default =
                constant.default.clone().map(|(_, value)| syn::GenericArgument::Const(value));
            (
                &constant.ident,
                Some(Primitive::from_name(&written).unwrap_or(Primitive::Usize)),
                default,
            )
        }
    };
    Some(Parameter { name: name_of(name), constant_type, default, anonymous: None })
}
