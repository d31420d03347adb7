//! Operations, in the cheapest shape that their operands allow.

use super::{Location, Proof, Writer};
use crate::cpu::cost::time;
use crate::cpu::syntax::{LANES, Shape, Value, list, tuple, zero};
use crate::cpu::{scalar, vector};
use twinkernel_ir::{BinaryOp, Comparison, Operand, Operation, Scalar, Type, UnaryOp, ValueId};

impl Writer<'_> {
    pub(super) fn define(&mut self, id: ValueId, operation: &Operation) {
        let ty = &self.function.values[id.index()];
        let mut result = self.operation(operation, ty);
        // The running lanes may be known to agree on what a varying local or a call gives.
        if !result.is_uniform() && self.shape_of(self.id, id) == Shape::Uniform {
            if let Operation::Load(place) = operation
                && let Some(shadow) = self.shadow(place)
            {
                result = Value::new(shadow, Shape::Uniform, ty.clone());
            } else {
                let lanes = self.temporary(&result, result.shape, ty.clone());
                result = self.in_lane(&lanes, "_m.first()");
            }
        }
        self.shapes[id.index()] = result.shape;
        self.reserve(ty, result.shape);
        self.line(format_args!("let _v{}={result};", id.0));
        if let Some(proof) = self.prove(operation) {
            self.proofs.insert(id, proof);
        }
        if let Some(text) = self.reread(operation, ty) {
            self.rereads.insert(id, Value::new(format!("({text})"), Shape::Uniform, ty.clone()));
        }
    }

    /// Consecutive indices are all below a length if the last one is.
    fn prove(&self, operation: &Operation) -> Option<Proof> {
        let (index, len, value) = match *operation {
            Operation::Compare(Comparison::Less, index, len)
            | Operation::Compare(Comparison::Greater, len, index) => (index, len, true),
            Operation::Compare(Comparison::GreaterOrEqual, index, len)
            | Operation::Compare(Comparison::LessOrEqual, len, index) => (index, len, false),
            Operation::Unary(UnaryOp::Not, operand) => {
                return self.proof(operand).map(|proof| Proof { value: !proof.value, ..proof });
            }
            _ => return None,
        };
        let (index, len) = (self.operand(index), self.operand(len));
        (index.shape == Shape::Consecutive && len.is_uniform() && len.scalar() == Scalar::U32)
            .then(|| Proof { test: format!("{index} as u64+{LANES}<={len} as u64"), value })
    }

    pub(super) fn proof(&self, condition: Operand) -> Option<Proof> {
        let Operand::Value(id) = condition else { return None };
        self.proofs.get(&id).cloned()
    }

    pub(super) fn run(&mut self, operation: &Operation) {
        match operation {
            Operation::Atomic(op, place) => drop(self.atomic(*op, place, false)),
            _ => drop(self.operation(operation, &Type::Struct([].into()))),
        }
    }

    /// The result's text is any expression, to be used once and at once.
    fn operation(&mut self, operation: &Operation, ty: &Type) -> Value {
        let mut operands = Vec::new();
        if !matches!(operation, Operation::Load(_) | Operation::Atomic(..)) {
            operation.operands(&mut |operand| operands.push(self.operand(*operand)));
        }
        match operation {
            Operation::Zero => Value::new(zero(ty, Shape::Uniform), Shape::Uniform, ty.clone()),
            Operation::Compose(_) => self.compose(&operands, ty),
            Operation::Extract(_, part) => {
                let whole = &operands[0];
                let text = match whole.ty {
                    Type::Array(..) => format!("{whole}[{part}]"),
                    _ => format!("{whole}.{part}"),
                };
                Value::new(text, whole.shape, ty.clone())
            }
            Operation::Load(place) => {
                let location: Location = self.locate(place);
                self.load(&location, ty)
            }
            Operation::Len(memory) => {
                Value::new(format!("_e.m{}.count()", memory.0), Shape::Uniform, Scalar::U32)
            }
            Operation::Call(callee, _) => self.call(*callee, &operands),
            Operation::Thread(query) => self.thread_query(*query),
            Operation::Atomic(op, place) => self.atomic(*op, place, true),
            Operation::UniformLoad(..) | Operation::Subgroup(..) => {
                unreachable!("these become accesses and barriers before phases are cut")
            }
            _ => self.arithmetic(operation, &operands, ty),
        }
    }

    fn compose(&mut self, parts: &[Value], ty: &Type) -> Value {
        let shape =
            if parts.iter().all(Value::is_uniform) { Shape::Uniform } else { Shape::Varying };
        let parts = parts.iter().map(|part| self.reshape(part, shape).text);
        let text = match ty {
            Type::Array(_, 0) => zero(ty, shape),
            Type::Array(..) => format!("[{}]", list(parts)),
            _ => tuple(parts),
        };
        Value::new(text, shape, ty.clone())
    }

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
            self.charge(words * if is_division { time::VECTOR_DIVISION } else { time::VECTOR });
            return Value::new(text, Shape::Varying, result);
        }
        self.by_lane(result, |writer| {
            writer.charge(scalar_time);
            let operands: Vec<_> = operands.iter().map(|operand| operand.in_lane("_i")).collect();
            scalar::expression(operation, &operands)
        })
    }
}
