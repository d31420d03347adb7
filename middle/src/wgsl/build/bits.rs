//! Bit counts for every integer width. GPUs have them for 32 bits only.

use super::{Builder, Value};
use naga::{BinaryOperator as Op, MathFunction};
use twinkernel_ir::Scalar;

impl Builder<'_, '_> {
    pub(super) fn count_ones(&mut self, scalar: Scalar, value: Value) -> Value {
        if scalar.size() == 8 {
            let [low, high] = self.on_halves(MathFunction::CountOneBits, scalar, value);
            return self.apply(Op::Add, low, high);
        }
        let bits = self.bits_of(value, scalar);
        self.math(MathFunction::CountOneBits, [bits])
    }

    pub(super) fn leading_zeros(&mut self, scalar: Scalar, value: Value) -> Value {
        if scalar.size() == 8 {
            let [low, high] = self.on_halves(MathFunction::CountLeadingZeros, scalar, value);
            return self.join_runs(high, low);
        }
        let bits = self.bits_of(value, scalar);
        let zeros = self.math(MathFunction::CountLeadingZeros, [bits]);
        self.apply_word(Op::Add, zeros, scalar.bits().wrapping_sub(32))
    }

    pub(super) fn trailing_zeros(&mut self, scalar: Scalar, value: Value) -> Value {
        if scalar.size() == 8 {
            let [low, high] = self.on_halves(MathFunction::CountTrailingZeros, scalar, value);
            return self.join_runs(low, high);
        }
        let mut bits = self.bits_of(value, scalar);
        if scalar.size() < 4 {
            bits = self.apply_word(Op::InclusiveOr, bits, 1 << scalar.bits());
        }
        self.math(MathFunction::CountTrailingZeros, [bits])
    }

    pub(super) fn reverse_bits(&mut self, scalar: Scalar, value: Value) -> Value {
        if scalar.size() == 8 {
            let [low, high] = self.on_halves(MathFunction::ReverseBits, scalar, value);
            return self.join_halves([high, low], scalar);
        }
        // Shifting the type that holds the scalar extends it rightly.
        let reversed = self.math(MathFunction::ReverseBits, [value]);
        self.apply_word(Op::ShiftRight, reversed, 32 - scalar.bits())
    }

    fn on_halves(&mut self, function: MathFunction, scalar: Scalar, value: Value) -> [Value; 2] {
        self.halves(value, scalar).map(|half| self.math(function, [half]))
    }

    /// A run of zeros goes on into the second half if it fills the first.
    fn join_runs(&mut self, first: Value, second: Value) -> Value {
        let is_full = self.apply_word(Op::Equal, first, 32);
        let both = self.apply_word(Op::Add, second, 32);
        self.select(is_full, both, first)
    }
}
