//! Operators, comparisons and intrinsics with Rust's results.

use super::types::unsigned;
use super::{Builder, Value};
use naga::{BinaryOperator as Op, Expression, MathFunction, UnaryOperator};
use twinkernel_ir::shader::LaunchWord;
use twinkernel_ir::{Approximation, BinaryOp, Comparison, Intrinsic, Scalar, UnaryOp};

impl Builder<'_, '_> {
    pub fn unary_op(&mut self, op: UnaryOp, scalar: Scalar, operand: Value) -> Value {
        match op {
            UnaryOp::Not if scalar == Scalar::Bool => self.not(operand),
            UnaryOp::Not => {
                let flipped = self.unary(UnaryOperator::BitwiseNot, operand);
                self.wrap(flipped, scalar)
            }
            UnaryOp::Negate => self.unary(UnaryOperator::Negate, operand),
        }
    }

    pub fn binary_op(&mut self, op: BinaryOp, scalar: Scalar, left: Value, right: Value) -> Value {
        if op == BinaryOp::Divide
            && self.as_literal(left) == Some(naga::Literal::F32(1.0))
            && let Expression::Math { fun: MathFunction::Sqrt, arg, .. } =
                self.function.expressions[right]
        {
            // One instruction where a root and a division are two, and no less accurate.
            return self.math(MathFunction::InverseSqrt, [arg]);
        }
        let operator = match op {
            BinaryOp::Add => Op::Add,
            BinaryOp::Subtract => Op::Subtract,
            BinaryOp::Multiply => Op::Multiply,
            BinaryOp::Divide => Op::Divide,
            BinaryOp::Remainder => Op::Modulo,
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::InclusiveOr,
            BinaryOp::Xor if scalar == Scalar::Bool => Op::NotEqual,
            BinaryOp::Xor => Op::ExclusiveOr,
            BinaryOp::ShiftLeft => Op::ShiftLeft,
            BinaryOp::ShiftRight => Op::ShiftRight,
        };
        let right = match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => match self.as_word(right) {
                Some(amount) => self.word(amount % scalar.bits()),
                None => self.apply_word(Op::And, right, scalar.bits() - 1),
            },
            // Drivers fold `x - x` and `x / x`, which are NaN for an infinity.
            BinaryOp::Subtract | BinaryOp::Divide if scalar.is_float() && left == right => {
                self.opaque(scalar, right)
            }
            BinaryOp::Divide | BinaryOp::Remainder if self.known_integer(right) == Some(0) => {
                self.hidden(right)
            }
            _ => right,
        };
        let result = self.apply(operator, left, right);
        match op {
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft => {
                self.wrap(result, scalar)
            }
            _ => result,
        }
    }

    /// The divisor, or 1 where the division would be undefined.
    pub fn harmless_divisor(&mut self, scalar: Scalar, left: Value, right: Value) -> Value {
        if self.known_integer(right).is_some_and(|divisor| divisor > 0) {
            return right;
        }
        let one = self.integer(scalar, 1);
        if scalar.is_unsigned() {
            return self.math(MathFunction::Max, [right, one]);
        }
        let mut equals = |value, number| {
            let number = self.integer(scalar, number);
            self.apply(Op::Equal, value, number)
        };
        let lowest = -(1 << (scalar.bits() - 1));
        let [by_zero, of_lowest, by_minus_one] =
            [equals(right, 0), equals(left, lowest), equals(right, -1)];
        let overflows = self.apply(Op::And, of_lowest, by_minus_one);
        let is_undefined = self.apply(Op::InclusiveOr, by_zero, overflows);
        self.select(is_undefined, one, right)
    }

    fn known_integer(&self, value: Value) -> Option<i128> {
        match self.as_literal(value)? {
            naga::Literal::U32(number) => Some(number.into()),
            naga::Literal::I32(number) => Some(number.into()),
            naga::Literal::U64(number) => Some(number.into()),
            naga::Literal::I64(number) => Some(number.into()),
            _ => None,
        }
    }

    pub fn compare(&mut self, comparison: Comparison, scalar: Scalar, a: Value, b: Value) -> Value {
        let operator = match comparison {
            // Drivers take `!=` to be false for a NaN.
            Comparison::NotEqual if scalar.is_float() => {
                let equal = self.apply(Op::Equal, a, b);
                return self.not(equal);
            }
            Comparison::Equal => return self.apply(Op::Equal, a, b),
            Comparison::NotEqual => return self.apply(Op::NotEqual, a, b),
            Comparison::Less => Op::Less,
            Comparison::LessOrEqual => Op::LessEqual,
            Comparison::Greater => Op::Greater,
            Comparison::GreaterOrEqual => Op::GreaterEqual,
        };
        let [a, b] = [a, b].map(|side| match scalar {
            Scalar::Bool => self.convert(side, Scalar::U32),
            _ => side,
        });
        self.apply(operator, a, b)
    }

    /// `scalar` is the type of the operands.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, scalar: Scalar, operands: &[Value]) -> Value {
        let first = operands[0];
        match intrinsic {
            Intrinsic::Abs => self.math(MathFunction::Abs, [first]),
            Intrinsic::Floor | Intrinsic::Ceil | Intrinsic::Trunc | Intrinsic::RoundTiesEven => {
                self.round(intrinsic, scalar, first)
            }
            Intrinsic::Sqrt => self.math(MathFunction::Sqrt, [first]),
            Intrinsic::MulAdd => self.math(MathFunction::Fma, [first, operands[1], operands[2]]),
            Intrinsic::Min if scalar.is_float() => self.pick(Op::Less, scalar, first, operands[1]),
            Intrinsic::Max if scalar.is_float() => {
                self.pick(Op::Greater, scalar, first, operands[1])
            }
            Intrinsic::Min => self.math(MathFunction::Min, [first, operands[1]]),
            Intrinsic::Max => self.math(MathFunction::Max, [first, operands[1]]),
            Intrinsic::Opaque => self.opaque(scalar, first),
            Intrinsic::CountOnes => self.count_ones(scalar, first),
            Intrinsic::LeadingZeros => self.leading_zeros(scalar, first),
            Intrinsic::TrailingZeros => self.trailing_zeros(scalar, first),
            Intrinsic::ReverseBits => self.reverse_bits(scalar, first),
        }
    }

    /// The float that `beats` the other, or that is not NaN. WGSL's `min` leaves NaN undefined.
    fn pick(&mut self, beats: Op, scalar: Scalar, a: Value, b: Value) -> Value {
        // A literal is never NaN, which saves the test.
        let (a, b) = if self.as_literal(a).is_some() { (b, a) } else { (a, b) };
        let mut takes_a = self.apply(beats, a, b);
        if self.as_literal(b).is_none() {
            let b_is_nan = self.is_nan(scalar, b);
            takes_a = self.apply(Op::InclusiveOr, takes_a, b_is_nan);
        }
        self.select(takes_a, a, b)
    }

    /// By its bits where possible: Metal assumes that `x == x`, but has no `f64`.
    pub(super) fn is_nan(&mut self, scalar: Scalar, value: Value) -> Value {
        if scalar == Scalar::F64 {
            return self.compare(Comparison::NotEqual, scalar, value, value);
        }
        let bits = self.bitcast(value, Scalar::U32);
        let magnitude = self.apply_word(Op::And, bits, u32::MAX >> 1);
        self.apply_word(Op::Greater, magnitude, f32::INFINITY.to_bits())
    }

    pub(super) fn opaque(&mut self, scalar: Scalar, value: Value) -> Value {
        let (zero, word) = (self.launch_word(LaunchWord::Zero), unsigned(scalar));
        let zero = self.cast(zero, Scalar::U32, word);
        let bits = self.bitcast(value, word);
        let bits = self.apply(Op::ExclusiveOr, bits, zero);
        self.bitcast(bits, scalar)
    }

    pub fn approximate(&mut self, approximation: Approximation, operands: &[Value]) -> Value {
        let function = match approximation {
            Approximation::Exp => MathFunction::Exp,
            Approximation::Exp2 => MathFunction::Exp2,
            Approximation::Ln => MathFunction::Log,
            Approximation::Log2 => MathFunction::Log2,
            Approximation::Pow => MathFunction::Pow,
            Approximation::Sin => MathFunction::Sin,
            Approximation::Cos => MathFunction::Cos,
            Approximation::Tan => MathFunction::Tan,
            Approximation::Asin => MathFunction::Asin,
            Approximation::Acos => MathFunction::Acos,
            Approximation::Atan => MathFunction::Atan,
            Approximation::Atan2 => MathFunction::Atan2,
            Approximation::Sinh => MathFunction::Sinh,
            Approximation::Cosh => MathFunction::Cosh,
            Approximation::Tanh => MathFunction::Tanh,
        };
        match *operands {
            [a, b] => self.math(function, [a, b]),
            _ => self.math(function, [operands[0]]),
        }
    }
}
