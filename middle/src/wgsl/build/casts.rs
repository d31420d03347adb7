//! Rust's `as`, and the ways between a scalar and its bits.

use super::types::{unsigned, widened};
use super::{Builder, Value};
use naga::{BinaryOperator as Op, MathFunction};
use twinkernel_ir::{Literal, Scalar, eval};

impl Builder<'_, '_> {
    /// Drops the bits that an 8- or 16-bit integer lacks, and extends it again.
    pub(super) fn wrap(&mut self, value: Value, scalar: Scalar) -> Value {
        match scalar {
            Scalar::U8 | Scalar::U16 => self.apply_word(Op::And, value, mask(scalar)),
            Scalar::I8 | Scalar::I16 => {
                let raised = self.apply_word(Op::ShiftLeft, value, 32 - scalar.bits());
                self.apply_word(Op::ShiftRight, raised, 32 - scalar.bits())
            }
            _ => value,
        }
    }

    pub fn cast(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        if from == to {
            value
        } else if (from, to) == (Scalar::U32, Scalar::F32) && self.shader.dialect.converts_by_halves
        {
            // Each half is exact, so only the sum is rounded.
            let [high, low] = [(Op::ShiftRight, 16), (Op::And, 0xffff)].map(|(op, word)| {
                let half = self.apply_word(op, value, word);
                self.convert(half, to)
            });
            let scale = self.literal(65_536f32.into());
            let high = self.apply(Op::Multiply, high, scale);
            self.apply(Op::Add, high, low)
        } else if from == Scalar::Bool || to.is_float() {
            self.convert(value, to)
        } else if from.is_float() {
            self.saturate(value, from, to)
        } else if from.is_signed() && from.size() < to.size() && to.size() == 8 {
            // Mesa 22 gets a comparison with a constant wrong after its own sign extension.
            let sign = self.apply_word(Op::ShiftRight, value, 31);
            let halves = [value, sign].map(|half| self.bitcast(half, Scalar::U32));
            self.join_halves(halves, to)
        } else {
            // Changing the width and the sign in one step is extended differently by each backend.
            let resized = match (from.is_signed(), to.size()) {
                (true, 8) => Scalar::I64,
                (true, _) => Scalar::I32,
                (false, _) => unsigned(to),
            };
            let value = if resized == widened(from) { value } else { self.convert(value, resized) };
            let value = if resized == widened(to) { value } else { self.bitcast(value, to) };
            let is_kept = from.size() < to.size() && (to.is_signed() || from.is_unsigned());
            if is_kept { value } else { self.wrap(value, to) }
        }
    }

    /// naga clamps to the integers that the float can hold, and leaves NaN undefined.
    fn saturate(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let value = self.hidden(value);
        let converted = self.convert(value, to);
        let past_highest = 1_i128 << (to.bits() - u32::from(to.is_signed()));
        let highest = self.integer(to, past_highest - 1);
        let mut result = if to.size() < 4 {
            self.math(MathFunction::Min, [converted, highest])
        } else {
            let limit = self.literal(eval::cast((past_highest as f64).into(), from));
            let is_past = self.apply(Op::GreaterEqual, value, limit);
            self.select(is_past, highest, converted)
        };
        if to.size() < 4 && to.is_signed() {
            let lowest = self.integer(to, -past_highest);
            result = self.math(MathFunction::Max, [result, lowest]);
        }
        let (is_nan, zero) = (self.is_nan(from, value), self.literal(Literal::zero(to)));
        self.select(is_nan, zero, result)
    }

    pub fn reinterpret(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        if self.shader.is_pair(to) || self.shader.stand_in(from) == self.shader.stand_in(to) {
            return value;
        }
        let bits = self.bitcast(value, to);
        self.wrap(bits, to)
    }

    /// The bits of a scalar of at most 32, extended with zeros.
    pub(super) fn bits_of(&mut self, value: Value, scalar: Scalar) -> Value {
        match scalar {
            Scalar::Bool => self.convert(value, Scalar::U32),
            Scalar::U8 | Scalar::U16 | Scalar::U32 => value,
            Scalar::I8 | Scalar::I16 => {
                let bits = self.bitcast(value, Scalar::U32);
                self.apply_word(Op::And, bits, mask(scalar))
            }
            _ => self.bitcast(value, Scalar::U32),
        }
    }

    /// The scalar in the low bits of a word.
    pub fn scalar_in(&mut self, word: Value, scalar: Scalar) -> Value {
        if scalar == Scalar::Bool {
            let byte = self.wrap(word, Scalar::U8);
            return self.apply_word(Op::NotEqual, byte, 0);
        }
        let held = if scalar.is_unsigned() { word } else { self.bitcast(word, scalar) };
        self.wrap(held, scalar)
    }

    /// The low and high words of a 64-bit scalar.
    pub(super) fn halves(&mut self, value: Value, scalar: Scalar) -> [Value; 2] {
        if self.shader.is_pair(scalar) {
            return [0, 1].map(|half| self.part(value, half));
        }
        let bits = self.reinterpret(value, scalar, Scalar::U64);
        let high = self.apply_word(Op::ShiftRight, bits, 32);
        [bits, high].map(|half| self.convert(half, Scalar::U32))
    }

    pub fn join_halves(&mut self, halves: [Value; 2], scalar: Scalar) -> Value {
        if self.shader.is_pair(scalar) {
            return self.compose(&scalar.into(), halves.into());
        }
        let [low, high] = halves.map(|half| self.convert(half, Scalar::U64));
        let high = self.apply_word(Op::ShiftLeft, high, 32);
        let bits = self.apply(Op::InclusiveOr, low, high);
        self.reinterpret(bits, Scalar::U64, scalar)
    }
}

/// The bits that a scalar of at most 32 takes.
pub fn mask(scalar: Scalar) -> u32 {
    u32::MAX >> (32 - scalar.bits())
}
