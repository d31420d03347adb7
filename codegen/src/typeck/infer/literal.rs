//! Literals.

use super::Inference;
use crate::typeck::definitions::integer_bits;
use crate::typeck::solve::VariableKind;
use crate::typeck::ty::{Kind, Mutability, Primitive, Ty};
use crate::typeck::typed::{Expr, ExprKind, Literal};
use proc_macro2::Span;
use syn::Lit;
use twinkernel_ir::Scalar;

impl Inference<'_> {
    /// The sign belongs to the literal, since `-128i8` has no positive twin.
    pub(super) fn literal(
        &mut self,
        syntax: &Lit,
        is_negative: bool,
        expected: Option<&Ty>,
    ) -> Expr {
        let span = syntax.span();
        let sign = if is_negative { -1 } else { 1 };
        let float = |digits: &str| {
            let (single, double): (f32, f64) = (digits.parse().ok()?, digits.parse().ok()?);
            Some(if is_negative {
                Literal::Float(-single, -double)
            } else {
                Literal::Float(single, double)
            })
        };
        let (value, ty) = match syntax {
            Lit::Int(number) if number.suffix().starts_with('f') => (
                float(number.base10_digits()),
                self.number_type(syntax, VariableKind::Float, expected),
            ),
            Lit::Int(number) => {
                let value = integer_bits(number).map(|it| Literal::Integer(it.wrapping_mul(sign)));
                (value, self.number_type(syntax, VariableKind::Integer, expected))
            }
            Lit::Float(number) => (
                float(number.base10_digits()),
                self.number_type(syntax, VariableKind::Float, expected),
            ),
            Lit::Bool(truth) => (Some(Literal::Integer(truth.value.into())), Ty::bool()),
            Lit::Char(character) => (
                Some(Literal::Integer(u32::from(character.value()).into())),
                Ty::primitive(Primitive::Char),
            ),
            Lit::Byte(byte) => return Self::byte(byte.value(), span),
            Lit::ByteStr(text) => {
                let bytes: Vec<_> =
                    text.value().into_iter().map(|byte| Self::byte(byte, span)).collect();
                let ty = Ty::array(Ty::scalar(Scalar::U8), bytes.len());
                return Self::borrow(
                    Mutability::Shared,
                    Expr { kind: ExprKind::Array(bytes), ty, span },
                );
            }
            Lit::Str(text) => return Self::text(text.value(), span),
            _ => {
                return self.refuse(syntax, "kernels have no C strings; write `b\"..\"` for bytes");
            }
        };
        match value {
            Some(value) => Expr { kind: ExprKind::Literal(value), ty, span },
            None => self.doubt(span, "this number does not fit any type that kernels have"),
        }
    }

    /// The text of a fault. The library passes one on as `"{message}"`.
    pub(super) fn message(&mut self, text: &syn::LitStr) -> Expr {
        let (span, text) = (text.span(), text.value());
        if self.is_library() && text == "{message}" {
            return self.path(None, &syn::Ident::new("message", span).into());
        }
        Self::text(text, span)
    }

    fn text(text: String, span: Span) -> Expr {
        let ty = Ty::reference(Mutability::Shared, Ty::leaf(Kind::Str));
        Expr { kind: ExprKind::Literal(Literal::Text(text.into())), ty, span }
    }

    pub(super) fn byte(value: u8, span: Span) -> Expr {
        Expr {
            kind: ExprKind::Literal(Literal::Integer(value.into())),
            ty: Ty::scalar(Scalar::U8),
            span,
        }
    }

    fn number_type(&mut self, syntax: &Lit, kind: VariableKind, expected: Option<&Ty>) -> Ty {
        let fits = |primitive: &Primitive| {
            if kind == VariableKind::Float { primitive.is_float() } else { primitive.is_integer() }
        };
        let expected = expected.and_then(|ty| self.solver.shallow(ty).as_primitive()).filter(fits);
        Primitive::from_name(syntax.suffix())
            .or(expected)
            .map_or_else(|| self.solver.fresh(kind), Ty::primitive)
    }
}
