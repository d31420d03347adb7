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
        if op == BinaryOp::Remainder && scalar.is_signed() {
            // Metal, HLSL and Vulkan all leave `%` undefined for a negative operand.
            let quotient = self.binary_op(BinaryOp::Divide, scalar, left, right);
            let multiple = self.apply(Op::Multiply, quotient, right);
            return self.apply(Op::Subtract, left, multiple);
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
            _ if scalar.is_float() => return self.compare_floats(comparison, scalar, [a, b]),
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
            Intrinsic::Min if scalar.is_float() => {
                self.pick(Comparison::Less, scalar, first, operands[1])
            }
            Intrinsic::Max if scalar.is_float() => {
                self.pick(Comparison::Greater, scalar, first, operands[1])
            }
            Intrinsic::Min => self.math(MathFunction::Min, [first, operands[1]]),
            Intrinsic::Max => self.math(MathFunction::Max, [first, operands[1]]),
            Intrinsic::Opaque => self.opaque(scalar, first),
            Intrinsic::Approximate(function) => self.approximate(function, operands),
            Intrinsic::CountOnes => self.count_ones(scalar, first),
            Intrinsic::LeadingZeros => self.leading_zeros(scalar, first),
            Intrinsic::TrailingZeros => self.trailing_zeros(scalar, first),
            Intrinsic::ReverseBits => self.reverse_bits(scalar, first),
            Intrinsic::LowWord => self.part(first, 0),
            Intrinsic::HighWord => self.part(first, 1),
            Intrinsic::JoinWords => self.join_halves([first, operands[1]], Scalar::U64),
        }
    }

    /// The float that `beats` the other, or that is not NaN. WGSL's `min` leaves NaN undefined.
    fn pick(&mut self, beats: Comparison, scalar: Scalar, a: Value, b: Value) -> Value {
        // A literal is never NaN, which saves the test.
        let (a, b) = if self.as_literal(a).is_some() { (b, a) } else { (a, b) };
        let mut takes_a = self.compare(beats, scalar, a, b);
        if self.as_literal(b).is_none() {
            let b_is_nan = self.is_nan(scalar, b);
            takes_a = self.apply(Op::InclusiveOr, takes_a, b_is_nan);
        }
        self.select(takes_a, a, b)
    }

    pub(super) fn opaque(&mut self, scalar: Scalar, value: Value) -> Value {
        let (zero, word) = (self.launch_word(LaunchWord::Zero), unsigned(scalar));
        let zero = self.cast(zero, Scalar::U32, word);
        let bits = self.reinterpret(value, scalar, word);
        // With an exclusive or, hiding a value twice would show it again.
        let bits = self.apply(Op::Add, bits, zero);
        self.reinterpret(bits, word, scalar)
    }

    fn approximate(&mut self, approximation: Approximation, operands: &[Value]) -> Value {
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
