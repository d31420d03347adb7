//! Sends each kind of expression to its rule, and holds the rules for places.

use super::Inference;
use crate::library::{LangItem, macros};
use crate::limits::ANY_TYPE_SIZE;
use crate::problem::type_too_large;
use crate::typeck::definitions::name_of;
use crate::typeck::solve::VariableKind;
use crate::typeck::ty::{Bound, Kind, Mutability, Ty};
use crate::typeck::typed::{Expr, ExprKind};
use syn::Expr as E;

impl Inference<'_> {
    /// `expected` guides literals, closures and branches. The caller still has to coerce.
    pub(super) fn expression(&mut self, syntax: &syn::Expr, expected: Option<&Ty>) -> Expr {
        let expr = match syntax {
            E::Paren(syn::ExprParen { expr, .. }) | E::Group(syn::ExprGroup { expr, .. }) => {
                self.expression(expr, expected)
            }
            E::Lit(literal) => self.literal(&literal.lit, false, expected),
            E::Path(path) => self.path(path.qself.as_ref(), &path.path),
            E::Unary(unary) => self.unary(unary, expected),
            E::Binary(binary) => self.binary(binary),
            E::Assign(assign) => self.assignment(assign),
            E::Cast(cast) => self.cast(cast),
            E::Reference(reference) => self.reference(reference, expected),
            E::Field(field) => self.field(field),
            E::Index(index) => self.index(index),
            E::Call(call) => match macros::Invocation::of(&call.func) {
                Some(invocation) => self.format(&invocation, &call.args),
                None => self.call(call, expected),
            },
            E::MethodCall(call) => self.method_call(call, expected),
            E::Closure(closure) => self.closure(closure, expected),
            E::Tuple(tuple) => self.tuple(tuple, expected),
            E::Array(array) => self.array(array, expected),
            E::Repeat(repeat) => self.repeat(repeat, expected),
            E::Struct(value) => self.structure(value, expected),
            E::Range(range) => self.range(range),
            E::Block(block) => self.block(&block.block, expected, block.label.as_ref()),
            E::Const(syn::ExprConst { block, .. }) | E::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.block(block, expected, None)
            }
            E::If(choice) => self.conditional(choice, expected),
            E::Match(choice) => self.match_expression(choice, expected),
            E::Loop(repeat) => self.endless_loop(repeat, expected),
            E::While(repeat) => self.while_loop(repeat),
            E::ForLoop(repeat) => self.for_loop(repeat),
            E::Break(exit) => self.break_expression(exit),
            E::Continue(next) => self.continue_expression(next),
            E::Return(exit) => self.return_expression(exit),
            E::Try(attempt) => self.question_mark(attempt),
            E::Macro(call) => self.macro_call(&call.mac, expected),
            other => self.unsupported(other),
        };
        if expr.ty.size() > ANY_TYPE_SIZE {
            return self.refuse(syntax, type_too_large(ANY_TYPE_SIZE));
        }
        self.diverges |= expr.ty.kind() == Kind::Never;
        expr
    }

    /// The library's macros. Of the user's, the linker has left only `compile_error!` here.
    pub(super) fn macro_call(&mut self, call: &syn::Macro, expected: Option<&Ty>) -> Expr {
        match macros::expand(call, Some(&mut |_| None)) {
            Ok(E::Macro(_)) => self.refuse(&call.path, "a kernel has no such macro"),
            Ok(expansion) => self.expression(&expansion, expected),
            Err(error) => self.refuse(&call.path, error),
        }
    }

    fn unsupported(&mut self, syntax: &syn::Expr) -> Expr {
        match syntax {
            E::Async(block) => {
                self.refuse(block.async_token, "kernels have no `async`; use a plain block")
            }
            E::Await(wait) => {
                self.refuse(wait.await_token, "kernels have no `async`; call a plain function")
            }
            E::RawAddr(address) => {
                self.refuse(address, "kernels have no raw pointers; use a reference or an index")
            }
            other => self.refuse(other, "kernels do not have this kind of expression"),
        }
    }

    fn reference(&mut self, syntax: &syn::ExprReference, expected: Option<&Ty>) -> Expr {
        let expected = expected
            .map(|ty| self.solver.shallow(ty))
            .filter(Ty::is_reference)
            .map(|ty| ty.referent());
        // What is borrowed may be a reference itself, so only literals are guided.
        let is_literal = matches!(
            super::operator::without_parentheses(&syntax.expr),
            E::Array(_) | E::Repeat(_) | E::Tuple(_) | E::Closure(_) | E::Lit(_)
        );
        let place = self.expression(&syntax.expr, expected.as_ref().filter(|_| is_literal));
        Expr {
            span: syntax.and_token.span,
            ..Self::borrow(Mutability::of(syntax.mutability), place)
        }
    }

    fn field(&mut self, syntax: &syn::ExprField) -> Expr {
        let base = self.expression(&syntax.base, None);
        let base = self.deref_until(base, |this, ty| {
            let is_enum = matches!(ty.kind(), Kind::Adt(id) if this.definitions.get(id).is_enum());
            !is_enum && this.has_field(ty, &syntax.member)
        });
        let (ty, span) = (self.solver.shallow(&base.ty), base.span);
        match self.find_field(&ty, 0, &syntax.member) {
            Some((index, _)) if self.field_may_be_out_of_reach(&ty, index, &syntax.member) => {
                let message = "a kernel cannot tell whether this is the type's private field or that \
                               of its `Deref` target; write `(*value)` for the second";
                self.refuse(&syntax.member, message)
            }
            Some((index, ty)) => Expr { kind: ExprKind::Field(Box::new(base), index), ty, span },
            None => self.missing_field(&ty, &syntax.member),
        }
    }

    /// A position is no field of a struct whose fields have names.
    fn has_field(&mut self, ty: &Ty, member: &syn::Member) -> bool {
        let has_names = |id| {
            let definition = self.definitions.get(id);
            definition.variants().iter().any(|only| matches!(only.fields, syn::Fields::Named(_)))
        };
        !matches!((member, ty.kind()), (syn::Member::Unnamed(_), Kind::Adt(id)) if has_names(id))
            && self
                .find_field(ty, 0, member)
                .is_some_and(|(index, _)| self.sees_field(ty, index) != Some(false))
    }

    pub(super) fn missing_field(&mut self, ty: &Ty, member: &syn::Member) -> Expr {
        let (name, span) = (quote::quote!(#member), syn::spanned::Spanned::span(member));
        self.doubt_about(ty, span, |ty| format!("kernels know no field `{name}` of `{ty}`"))
    }

    /// The position and the type of a field of a tuple, a struct or a variant.
    pub(super) fn find_field(
        &mut self,
        ty: &Ty,
        variant: u32,
        member: &syn::Member,
    ) -> Option<(u32, Ty)> {
        let index = match (member, ty.kind()) {
            (syn::Member::Unnamed(position), _) => position.index,
            (syn::Member::Named(name), Kind::Adt(id)) => {
                let (definition, name) = (self.definitions.get(id), name_of(name));
                let mut fields = definition.variants().get(variant as usize)?.fields.iter();
                fields.position(|field| {
                    field.ident.as_ref().is_some_and(|ident| name_of(ident) == name)
                })? as u32
            }
            _ => return None,
        };
        Some((index, self.field_type(ty, variant, index)?))
    }

    pub(super) fn field_type(&mut self, ty: &Ty, variant: u32, index: u32) -> Option<Ty> {
        match ty.kind() {
            Kind::Tuple => ty.parts().get(index as usize).cloned(),
            // In source text, no rustc guards the fields on which the library's checks rest.
            Kind::Adt(id) if self.is_library() || self.definitions.get(id).shows_field(index) => {
                let field = self
                    .definitions
                    .fields(id)
                    .get(variant as usize)?
                    .get(index as usize)?
                    .substitute(ty.parts());
                Some(self.solver.normalize(&field))
            }
            _ => None,
        }
    }

    fn index(&mut self, syntax: &syn::ExprIndex) -> Expr {
        let base = self.expression(&syntax.expr, None);
        let index = self.expression(&syntax.index, None);
        let mut base = self.deref_until(base, |this, ty| {
            let of = this.definitions.lang_item(LangItem::Index);
            ty.is_unsized()
                || ty.kind() == Kind::Array
                || this
                    .solver
                    .may_hold(&Bound { of, arguments: vec![ty.clone(), index.ty.clone()] })
        });
        let (container, span) = (self.solver.shallow(&base.ty), base.span);
        let is_sequence = matches!(container.kind(), Kind::Array | Kind::Slice);
        let is_position = self.known(&index.ty) == Ty::usize()
            || matches!(
                self.solver.variable_kind(&index.ty),
                Some(VariableKind::Integer | VariableKind::Any)
            );
        let ty = if is_sequence && is_position {
            self.expect_equal(&index.ty, &Ty::usize(), index.span);
            container.element()
        } else {
            if container.kind() == Kind::Array {
                base = self.as_slice(base);
            }
            self.trait_output(LangItem::Index, vec![base.ty.clone(), index.ty.clone()], span)
        };
        Expr { kind: ExprKind::Index(Box::new(base), Box::new(index)), ty, span }
    }
}
