//! NaN and infinity, on drivers that optimise as if there were none.
//!
//! DirectX's and Metal's compilers fold `x != x`, turn `!(a < b)` into `a >= b`, and may drop what
//! touches a constant infinity. They cannot reason about bits that pass through a zero which only
//! the launch knows. Where `Setting::AssumesFinite` is off, that zero is a constant, and all that
//! is added here folds away.

use super::expressions::Invariant;
use super::{Builder, Callee, Shader, Value};
use naga::{BinaryOperator as Op, MathFunction};
use twinkernel_ir::shader::Setting;
use twinkernel_ir::{Comparison, Literal, Scalar};

const MAGNITUDE: u32 = u32::MAX >> 1;

impl Builder<'_, '_> {
    /// `scalar` is a float type.
    pub(super) fn compare_floats(
        &mut self,
        comparison: Comparison,
        scalar: Scalar,
        [a, b]: [Value; 2],
    ) -> Value {
        let (operator, a, b) = match comparison {
            // Drivers take `!=` to be false for a NaN.
            Comparison::Equal | Comparison::NotEqual => (Op::Equal, a, b),
            Comparison::Less => (Op::Less, a, b),
            Comparison::LessOrEqual => (Op::LessEqual, a, b),
            Comparison::Greater => (Op::Less, b, a),
            Comparison::GreaterOrEqual => (Op::LessEqual, b, a),
        };
        let known = self.shader.float_comparisons.get(&(operator, scalar)).cloned();
        let function = known.unwrap_or_else(|| ordered_comparison(self.shader, operator, scalar));
        self.shader.float_comparisons.insert((operator, scalar), function.clone());
        let mask = self.invariant(Invariant::NanMask, |b| {
            let (assumes_finite, mask) = (b.setting(Setting::AssumesFinite), b.magnitude_mask());
            let none = b.word(0);
            b.select(assumes_finite, mask, none)
        });
        let holds = self.call(&function, vec![a, b, mask]).expect("it has a result");
        if comparison == Comparison::NotEqual { self.not(holds) } else { holds }
    }

    pub(super) fn is_nan(&mut self, scalar: Scalar, value: Value) -> Value {
        let mask = self.magnitude_mask();
        let magnitude = self.magnitude(scalar, value, mask);
        self.apply_word(Op::Greater, magnitude, f32::INFINITY.to_bits())
    }

    /// An infinity or a NaN, which WGSL cannot spell.
    pub(super) fn non_finite(&mut self, literal: Literal) -> Value {
        let (scalar, bits, zero) = (literal.scalar(), literal.bits(), self.unknown_zero());
        if scalar == Scalar::F32 {
            let bits = self.apply_word(Op::ExclusiveOr, zero, bits as u32);
            return self.bitcast(bits, scalar);
        }
        let high = self.apply_word(Op::ExclusiveOr, zero, (bits >> 32) as u32);
        let low = self.word(bits as u32);
        self.join_halves([low, high], scalar)
    }

    /// An `f64` is narrowed first, which keeps a NaN and needs no 64-bit integers.
    fn magnitude(&mut self, scalar: Scalar, value: Value, mask: Value) -> Value {
        let narrow = self.cast(value, scalar, Scalar::F32);
        let bits = self.bitcast(narrow, Scalar::U32);
        self.apply(Op::And, bits, mask)
    }

    fn magnitude_mask(&mut self) -> Value {
        self.invariant(Invariant::MagnitudeMask, |b| {
            let zero = b.unknown_zero();
            b.apply_word(Op::ExclusiveOr, zero, MAGNITUDE)
        })
    }

    fn unknown_zero(&mut self) -> Value {
        self.zero_hidden_by(Setting::AssumesFinite)
    }
}

/// A function that compares two floats, and is false if the bits in its mask show a NaN.
fn ordered_comparison(shader: &mut Shader, operator: Op, scalar: Scalar) -> Callee {
    let name = match operator {
        Op::Equal => "equal",
        Op::Less => "less",
        _ => "less_or_equal",
    };
    let [float, word, bool] = [scalar, Scalar::U32, Scalar::Bool].map(|ty| shader.ty(&ty.into()));
    let mut b = Builder::new(shader, name);
    let [left, right] = ["left", "right"].map(|name| b.argument(name, float, None));
    let mask = b.argument("nan_mask", word, None);
    b.function.result = Some(naga::FunctionResult { ty: bool, binding: None });

    let magnitudes = [left, right].map(|side| b.magnitude(scalar, side, mask));
    let larger = b.math(MathFunction::Max, magnitudes);
    let is_ordered = b.apply_word(Op::LessEqual, larger, f32::INFINITY.to_bits());
    let holds = b.apply(operator, left, right);
    let value = Some(b.apply(Op::And, holds, is_ordered));
    b.push(naga::Statement::Return { value });
    b.declare()
}
