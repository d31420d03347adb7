//! What a path means as a value, and as the name of a struct or a variant.

use super::Inference;
use super::structure::construct;
use crate::link::INFERRED_FLOAT;
use crate::typeck::definitions::{Resolution, Syntax, name_of};
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty};
use crate::typeck::typed::{Expr, ExprKind};
use proc_macro2::Span;
use syn::{Path, PathArguments, PathSegment, QSelf};

impl Inference<'_> {
    pub(super) fn path(&mut self, qself: Option<&QSelf>, path: &Path) -> Expr {
        let (Some(first), Some(last)) = (path.segments.first(), path.segments.last()) else {
            return Self::error(Span::call_site());
        };
        let (span, len) = (last.ident.span(), path.segments.len());
        if qself.is_none() && len == 1 {
            return self.name(path, last);
        }
        if let Some(qself) = qself.filter(|qself| qself.position + 1 == len && len > 1) {
            let subject = self.reader.read(&qself.ty);
            return self.trait_member(&subject, path);
        } else if qself.is_none() && len == 2 {
            if first.ident == INFERRED_FLOAT {
                self.bare_float_constant.get_or_insert(span);
            } else if first.ident == "intrinsic" && self.is_library() {
                let Some(intrinsic) = self.definitions.intrinsic(&name_of(&last.ident)) else {
                    return self.internal_error(span, "the library names an unknown intrinsic");
                };
                return self.value_item(intrinsic, Vec::new(), span, &last.arguments);
            } else if let Resolution::Item(id) = self.reader.first_segment(path)
                && let Syntax::Trait { .. } = self.definitions.get(id).syntax
            {
                return self.trait_member(&Ty::leaf(Kind::Hole), path);
            }
        }
        let subject = self.type_in_expression(qself, path, len - 1);
        let subject = self.known(&subject);
        if let Some(error) = self.refuse_type(&subject, first.ident.span()) {
            return error;
        } else if let Some(variant) = self.variant_named(&subject, last) {
            return self.constructor(subject, variant, span);
        }
        match self.find_associated(&subject, &last.ident) {
            Some(member) => self.member(member, &subject, &last.ident, &last.arguments),
            None => self.missing_member(&subject, &last.ident),
        }
    }

    fn name(&mut self, path: &Path, segment: &PathSegment) -> Expr {
        let (name, span) = (name_of(&segment.ident), segment.ident.span());
        if path.leading_colon.is_none() {
            if let Some((_, variable)) = self.scope.iter().rfind(|(declared, _)| *declared == name)
            {
                return self.use_variable(*variable, span);
            }
            let generics = self.definitions.generics(self.owner);
            if let Some(index) = generics.find(&name)
                && let Some(ty) =
                    self.reader.constant_type(self.owner, &generics.parameters[index as usize])
            {
                let value = self.instantiate(&Ty::leaf(Kind::Parameter(index)));
                return Expr { kind: ExprKind::ConstGeneric(value), ty: Ty::primitive(ty), span };
            }
        }
        match self.reader.first_segment(path) {
            Resolution::Nothing => Self::error(span),
            Resolution::Item(id)
                if matches!(
                    self.definitions.get(id).syntax,
                    Syntax::Function { .. } | Syntax::Constant { .. }
                ) =>
            {
                self.value_item(id, Vec::new(), span, &segment.arguments)
            }
            _ => {
                let (ty, variant) = self.struct_path(None, path);
                self.constructor(ty, variant, span)
            }
        }
    }

    /// `Trait::name` or `<Type as Trait>::name`.
    fn trait_member(&mut self, subject: &Ty, path: &Path) -> Expr {
        let last = &path.segments[path.segments.len() - 1];
        let Some(mut bound) = self.reader.read_trait(subject, path, path.segments.len() - 1) else {
            return Self::error(last.ident.span());
        };
        // In an expression, a trait's omitted arguments are inferred and take no defaults.
        if path.segments[0].arguments.is_none() {
            bound.arguments[1..].fill(Ty::leaf(Kind::Hole));
        }
        let bound = bound.map(|ty| self.instantiate(ty));
        let mut implied = Vec::new();
        self.definitions.elaborate(Predicate::Implements(bound), &mut implied);
        for predicate in &implied {
            if let Predicate::Implements(Bound { of, arguments }) = predicate
                && let Some(member) = self.definitions.member(*of, &name_of(&last.ident))
                && self.can_see(member)
            {
                self.solver.here = last.ident.span();
                self.solver.require(predicate);
                return self.value_item(
                    member,
                    arguments.clone(),
                    last.ident.span(),
                    &last.arguments,
                );
            }
        }
        self.doubt(
            last.ident.span(),
            format!("`{}` of this trait is not available in kernels", last.ident),
        )
    }

    /// A function or a constant. `inherited` are the generic arguments of its impl or trait.
    pub(super) fn value_item(
        &mut self,
        id: DefId,
        mut inherited: Vec<Ty>,
        span: Span,
        written: &PathArguments,
    ) -> Expr {
        let own =
            self.reader.read_arguments(id, inherited.clone(), written).split_off(inherited.len());
        inherited.extend(own.iter().map(|ty| self.instantiate(ty)));
        self.definitions.note_use(id, span);
        let definition = self.definitions.get(id);
        if let Syntax::Function { .. } = definition.syntax {
            return self.function(id, inherited, span);
        } else if !definition.is_library() {
            self.mentions.push(id);
        }
        let ty = self.solver.normalize(&self.definitions.type_of(id).substitute(&inherited));
        Expr { kind: ExprKind::Constant(id, inherited), ty, span }
    }

    fn variant_named(&mut self, ty: &Ty, segment: &PathSegment) -> Option<u32> {
        let Kind::Adt(id) = ty.kind() else { return None };
        let variant = self.definitions.get(id).variant_named(&name_of(&segment.ident))?;
        if !segment.arguments.is_none() {
            let written = self.with_arguments(id, segment);
            self.expect_equal(ty, &written, segment.ident.span());
        }
        Some(variant)
    }

    fn with_arguments(&mut self, id: DefId, segment: &PathSegment) -> Ty {
        let arguments = self.reader.read_arguments(id, Vec::new(), &segment.arguments);
        self.instantiate(&Ty::new(Kind::Adt(id), arguments))
    }

    /// A unit struct or variant as a value, or one with a tuple of fields as a function.
    fn constructor(&mut self, ty: Ty, variant: u32, span: Span) -> Expr {
        let Kind::Adt(id) = ty.kind() else {
            return self.doubt_about(&ty, span, |ty| format!("`{ty}` is not a value"));
        };
        match self
            .definitions
            .get(id)
            .variants()
            .get(variant as usize)
            .map(|variant| &variant.fields)
        {
            Some(syn::Fields::Unit) => construct(ty, variant, Vec::new(), span),
            Some(fields)
                if (0..fields.len() as u32)
                    .any(|index| self.field_type(&ty, variant, index).is_none()) =>
            {
                self.doubt_about(&ty, span, |ty| format!("the fields of `{ty}` are private"))
            }
            Some(_) => Expr {
                kind: ExprKind::Function,
                ty: Ty::new(Kind::Constructor(id, variant), ty.parts().to_vec()),
                span,
            },
            None => self.doubt(span, "this enum has no variants"),
        }
    }

    /// The type and the variant that a struct expression or a pattern names.
    pub(super) fn struct_path(&mut self, qself: Option<&QSelf>, path: &Path) -> (Ty, u32) {
        let (len, Some(last)) = (path.segments.len(), path.segments.last()) else {
            return (Ty::error(), 0);
        };
        if len > 1 {
            let owner = self.type_in_expression(qself, path, len - 1);
            if let Some(error) = self.refuse_type(&owner, path.segments[0].ident.span()) {
                return (error.ty, 0);
            } else if let Some(variant) = self.variant_named(&self.solver.shallow(&owner), last) {
                return (self.solver.shallow(&owner), variant);
            }
        } else if let Resolution::Variant(id, variant) = self.reader.first_segment(path) {
            return (self.with_arguments(id, last), variant);
        }
        let ty = self.type_in_expression(qself, path, len);
        if let Some(error) = self.refuse_type(&ty, last.ident.span()) {
            return (error.ty, 0);
        }
        (self.known(&ty), 0)
    }

    /// The type that the first `len` segments name. Where none of its arguments is written, they
    /// are inferred and take no defaults.
    fn type_in_expression(&mut self, qself: Option<&QSelf>, path: &Path, len: usize) -> Ty {
        let ty = self.reader.read_path(qself, path, len);
        if qself.is_none()
            && len == 1
            && path.segments[0].arguments.is_none()
            && ty.kind() != Kind::Error
            && let Resolution::Item(id) = self.reader.first_segment(path)
        {
            let arguments = self.solver.fresh_arguments(id);
            return self.solver.normalize(&self.definitions.type_of(id).substitute(&arguments));
        }
        self.instantiate(&ty)
    }
}
