//! Atomic operations. A float is kept as its bits, and changed by compare-exchange.

use super::{Builder, Value};
use naga::{AtomicFunction, BinaryOperator as Op, Expression, PredeclaredType, Statement};
use twinkernel_ir::{AtomicOp, BinaryOp, Intrinsic, Scalar};

/// An operation with its operands, which are in the order that the IR visits them.
pub struct Update<'a> {
    pub op: AtomicOp,
    pub scalar: Scalar,
    pub operands: &'a [Value],
    pub wants_result: bool,
}

/// The integer that holds an atomic number.
pub fn held_as(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::F32 => Scalar::U32,
        Scalar::F64 => Scalar::U64,
        integer => integer,
    }
}

impl Builder<'_, '_> {
    pub fn atomic_statement(
        &mut self,
        pointer: Value,
        fun: AtomicFunction,
        value: Value,
        result: Option<Value>,
    ) {
        self.push(Statement::Atomic { pointer, fun, value, result });
    }

    pub fn atomic(&mut self, pointer: Value, update: &Update) -> Option<Value> {
        let Update { op, scalar, operands, wants_result } = *update;
        let held = held_as(scalar);
        let bits: Vec<_> = operands.iter().map(|v| self.reinterpret(*v, scalar, held)).collect();
        let function = match op {
            AtomicOp::Add(_) => AtomicFunction::Add,
            AtomicOp::Subtract(_) => AtomicFunction::Subtract,
            AtomicOp::Min(_) => AtomicFunction::Min,
            AtomicOp::Max(_) => AtomicFunction::Max,
            AtomicOp::And(_) => AtomicFunction::And,
            AtomicOp::Or(_) => AtomicFunction::InclusiveOr,
            AtomicOp::Xor(_) => AtomicFunction::ExclusiveOr,
            _ => AtomicFunction::Exchange { compare: None },
        };
        let old = match op {
            AtomicOp::Load => self.load(pointer),
            AtomicOp::Store(_) => {
                self.store(pointer, bits[0]);
                return None;
            }
            AtomicOp::CompareExchange { .. } => self.exchange(pointer, held, bits[0], bits[1]),
            _ if scalar.is_float() && !matches!(op, AtomicOp::Swap(_)) => {
                self.update_float(pointer, op, scalar, operands[0])
            }
            _ => {
                let ty = self.shader.ty(&held.into());
                let has_result = wants_result || matches!(op, AtomicOp::Swap(_));
                let result = has_result
                    .then(|| self.leaf(Expression::AtomicResult { ty, comparison: false }));
                self.atomic_statement(pointer, function, bits[0], result);
                result?
            }
        };
        Some(self.reinterpret(old, held, scalar))
    }

    /// Tries until the weak exchange succeeds, or fails for a reason.
    fn exchange(&mut self, pointer: Value, held: Scalar, expected: Value, new: Value) -> Value {
        let seen = self.local("seen", &held.into());
        let outer = self.open_loop();
        let [old, succeeded] = self.try_exchange(pointer, held, expected, new);
        self.store(seen, old);
        let differs = self.apply(Op::NotEqual, old, expected);
        let is_done = self.apply(Op::InclusiveOr, succeeded, differs);
        self.break_if(is_done);
        self.close_loop(outer, |_| None);
        self.load(seen)
    }

    fn update_float(
        &mut self,
        pointer: Value,
        op: AtomicOp,
        float: Scalar,
        operand: Value,
    ) -> Value {
        let held = held_as(float);
        let seen = self.local("seen", &held.into());
        let first = self.load(pointer);
        self.store(seen, first);
        let outer = self.open_loop();
        let expected = self.load(seen);
        let current = self.reinterpret(expected, held, float);
        let new = match op {
            AtomicOp::Min(_) => self.intrinsic(Intrinsic::Min, float, &[current, operand]),
            AtomicOp::Max(_) => self.intrinsic(Intrinsic::Max, float, &[current, operand]),
            AtomicOp::Subtract(_) => self.binary_op(BinaryOp::Subtract, float, current, operand),
            _ => self.binary_op(BinaryOp::Add, float, current, operand),
        };
        let new = self.reinterpret(new, float, held);
        let [old, succeeded] = self.try_exchange(pointer, held, expected, new);
        self.store(seen, old);
        self.break_if(succeeded);
        self.close_loop(outer, |_| None);
        self.load(seen)
    }

    /// The old value, and whether it was replaced.
    fn try_exchange(
        &mut self,
        pointer: Value,
        held: Scalar,
        expected: Value,
        new: Value,
    ) -> [Value; 2] {
        let outcome = PredeclaredType::AtomicCompareExchangeWeakResult(self.shader.scalar(held));
        let ty = self.shader.module.generate_predeclared_type(outcome);
        let result = self.leaf(Expression::AtomicResult { ty, comparison: true });
        let function = AtomicFunction::Exchange { compare: Some(expected) };
        self.atomic_statement(pointer, function, new, Some(result));
        [0, 1].map(|field| self.part(result, field))
    }
}
