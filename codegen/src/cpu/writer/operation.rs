//! Operations, in the cheapest shape that their operands allow.

use super::{ScalarTest, Writer, zeros};
use crate::cpu::cost::time;
use crate::cpu::out::Emit;
use crate::cpu::syntax::{Shape, Value, list, tuple, zero};
use crate::cpu::{scalar, vector};
use twinkernel_ir::{BinaryOp, Comparison, Operand, Operation, Scalar, Type, UnaryOp, ValueId};

impl Writer<'_> {
    pub(super) fn define(&mut self, id: ValueId, operation: &Operation) {
        let ty = &self.function.values[id.index()];
        let mut result = self.operation(operation, ty);
        // The running lanes may be known to agree on what a varying local or a call gives.
        if !result.is_uniform()
            && self.shape(|uniformity| uniformity.value(self.id, id)) == Shape::Uniform
        {
            if let Operation::Load(place) = operation
                && let Some(copy) = self.scalar_copy(place)
            {
                result = Value::new(copy, Shape::Uniform, ty.clone());
            } else {
                let equal_lanes = self.temporary("equal_lanes", result);
                result = self.in_lane(&equal_lanes, "mask.first()");
            }
        }
        self.shapes[id.index()] = result.shape;
        if self.bind(format!("v{}", id.0), result).shape == Shape::Consecutive {
            self.remark("consecutive");
        }
        if let Some(test) = self.find_scalar_test(operation) {
            self.scalar_tests.insert(id, test);
        }
        self.note_lane_load(id, operation, ty);
    }

    /// Writes an operation whose result is absent or unused.
    pub(super) fn run(&mut self, operation: &Operation) {
        match operation {
            Operation::Atomic(op, place) => self.run_atomic(*op, place),
            Operation::Call(callee, _) => {
                let result = self.call(*callee, &self.operands(operation));
                writeln!(self, "_ = {result};");
            }
            _ => unreachable!("only calls and atomics are run for their effects"),
        }
    }

    /// Consecutive indices are all below a length if the last one is.
    fn find_scalar_test(&self, operation: &Operation) -> Option<ScalarTest> {
        let (index, len, outcome) = match *operation {
            Operation::Compare(Comparison::Less, index, len)
            | Operation::Compare(Comparison::Greater, len, index) => (index, len, true),
            Operation::Compare(Comparison::GreaterOrEqual, index, len)
            | Operation::Compare(Comparison::LessOrEqual, len, index) => (index, len, false),
            Operation::Unary(UnaryOp::Not, operand) => {
                let inner = self.scalar_test(operand)?;
                return Some(ScalarTest { outcome: !inner.outcome, ..inner });
            }
            _ => return None,
        };
        let (index, len) = (self.operand(index), self.operand(len));
        (index.shape == Shape::Consecutive && len.is_uniform() && len.scalar() == Scalar::U32)
            .then(|| ScalarTest { test: format!("all_lanes_below({index}, {len})"), outcome })
    }

    pub(super) fn scalar_test(&self, condition: Operand) -> Option<ScalarTest> {
        let Operand::Value(id) = condition else { return None };
        self.scalar_tests.get(&id).cloned()
    }

    fn operands(&self, operation: &Operation) -> Vec<Value> {
        let mut operands = Vec::new();
        operation.operands(&mut |operand| operands.push(self.operand(*operand)));
        operands
    }

    /// The result is any expression, to be used once and at once.
    fn operation(&mut self, operation: &Operation, ty: &Type) -> Value {
        match operation {
            Operation::Zero => zeros(ty, Shape::Uniform),
            Operation::Compose(_) => self.compose(&self.operands(operation), ty),
            Operation::Extract(whole, part) => {
                let whole = self.operand(*whole);
                let text = match whole.ty {
                    Type::Array(..) => format!("{whole}[{part}]"),
                    _ => format!("{whole}.{part}"),
                };
                Value::new(text, whole.shape, ty.clone())
            }
            Operation::Load(place) => self.load(&self.lvalue(place), ty),
            Operation::Len(memory) => {
                Value::new(format!("{}.len()", self.memory(*memory)), Shape::Uniform, Scalar::U32)
            }
            Operation::Call(callee, _) => self.call(*callee, &self.operands(operation)),
            Operation::Thread(query) => self.thread_query(*query),
            Operation::GroupFaulted(_) => {
                let group = if self.is_between_phases() { "group" } else { "thread.group" };
                Value::new(format!("{group}.has_faulted()"), Shape::Uniform, Scalar::Bool)
            }
            Operation::Atomic(op, place) => self.atomic(*op, place),
            Operation::UniformLoad(..) | Operation::Subgroup(..) => {
                unreachable!("`emulate_collectives` and the phases leave none of these")
            }
            _ => self.arithmetic(operation, &self.operands(operation), ty),
        }
    }

    fn compose(&mut self, parts: &[Value], ty: &Type) -> Value {
        let shape =
            if parts.iter().all(Value::is_uniform) { Shape::Uniform } else { Shape::Varying };
        let parts = parts.iter().map(|part| self.reshape(part, shape).text);
        let text = match ty {
            // `[]` would leave rustc without the type of the elements.
            Type::Array(_, 0) => zero(ty, shape),
            Type::Array(..) => format!("[{}]", list(parts)),
            _ => tuple(parts),
        };
        Value::new(text, shape, ty.clone())
    }

    /// Once for all lanes, else on vectors, else lane by lane.
    fn arithmetic(&mut self, operation: &Operation, operands: &[Value], ty: &Type) -> Value {
        let result = ty.as_scalar().expect("arithmetic gives a scalar");
        let is_division = matches!(
            operation,
            Operation::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, .. }
        );
        let scalar_time = if is_division { time::SCALAR_DIVISION } else { time::SCALAR };
        let is_uniform = operands.iter().all(Value::is_uniform);
        if is_uniform || vector::stays_consecutive(operation, operands) {
            self.charge(scalar_time);
            let shape = if is_uniform { Shape::Uniform } else { Shape::Consecutive };
            return Value::new(scalar::expression(operation, operands), shape, result);
        }
        if let Some(text) = vector::expression(operation, operands) {
            let words = operands[0].scalar().size().max(result.size()).div_ceil(4) as f32;
            let each = match operation {
                Operation::Binary { right, .. } if is_division => {
                    vector::division_time(result, *right)
                }
                _ => time::VECTOR,
            };
            self.charge(words * each);
            return Value::new(text, Shape::Varying, result);
        }
        self.by_lane(result, |writer| {
            writer.charge(scalar_time);
            let operands: Vec<_> = operands.iter().map(|operand| operand.in_lane("lane")).collect();
            scalar::expression(operation, &operands)
        })
    }
}
