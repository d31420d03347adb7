//! Rounding to whole numbers.

use super::{Builder, Value};
use naga::{BinaryOperator as Op, MathFunction};
use twinkernel_ir::{Intrinsic, Scalar};

/// From here on, every `f64` is whole.
const FIRST_WHOLE: f64 = (1u64 << 52) as f64;

impl Builder<'_, '_> {
    pub(super) fn round(&mut self, how: Intrinsic, scalar: Scalar, value: Value) -> Value {
        let function = match how {
            _ if scalar == Scalar::F64 => return self.round_f64(how, value),
            Intrinsic::Floor => MathFunction::Floor,
            Intrinsic::Ceil => MathFunction::Ceil,
            Intrinsic::Trunc => MathFunction::Trunc,
            _ => MathFunction::Round,
        };
        self.math(function, [value])
    }

    /// lavapipe's own leaves fractions in large numbers, and loses the sign of zero.
    fn round_f64(&mut self, how: Intrinsic, value: Value) -> Value {
        let [first_whole, zero, one] = [FIRST_WHOLE, 0.0, 1.0].map(|x| self.literal(x.into()));
        let magnitude = self.math(MathFunction::Abs, [value]);
        let raised = self.apply(Op::Add, magnitude, first_whole);
        let raised = self.opaque(Scalar::F64, raised);
        let nearest = self.apply(Op::Subtract, raised, first_whole);
        let has_fraction = self.apply(Op::Less, magnitude, first_whole);
        let nearest = self.select(has_fraction, nearest, magnitude);

        let step = |b: &mut Self, overshoots, back| {
            let (is_past, stepped) =
                (b.apply(overshoots, nearest, magnitude), b.apply(back, nearest, one));
            b.select(is_past, stepped, nearest)
        };
        let whole = match how {
            Intrinsic::Trunc => step(self, Op::Greater, Op::Subtract),
            Intrinsic::Floor | Intrinsic::Ceil => {
                let outward = if how == Intrinsic::Floor { Op::Less } else { Op::Greater };
                let grows = self.apply(outward, value, zero);
                let (above, below) =
                    (step(self, Op::Less, Op::Add), step(self, Op::Greater, Op::Subtract));
                self.select(grows, above, below)
            }
            _ => nearest,
        };
        let [bits, whole] = [value, whole].map(|x| self.bitcast(x, Scalar::U64));
        let sign_mask = self.integer(Scalar::U64, 1 << 63);
        let sign = self.apply(Op::And, bits, sign_mask);
        let signed = self.apply(Op::InclusiveOr, whole, sign);
        self.bitcast(signed, Scalar::F64)
    }
}
