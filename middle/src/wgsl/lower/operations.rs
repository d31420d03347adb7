//! Operations, places and calls.

use super::{Lowering, Mode, Value};
use crate::wgsl::build::{Address, Array, Location, Update, Variable, Words};
use naga::BinaryOperator as Op;
use twinkernel_ir::{
    AtomicOp, BinaryOp, FunctionId, Operand, Operation, Place, Root, Scalar, Step, SubgroupOp,
    Type, ValueId,
};

impl<'p> Lowering<'_, 'p> {
    pub fn operation(&mut self, operation: &Operation, result: Option<ValueId>) -> Option<Value> {
        let ty = result.map(|value| &self.function.values[value.index()]);
        Some(match *operation {
            Operation::Unary(op, operand) => {
                let (scalar, operand) = self.scalar(operand);
                self.b.unary_op(op, scalar, operand)
            }
            Operation::Binary { op, left, right, .. } => {
                let ((scalar, left), mut right) = (self.scalar(left), self.operand(right));
                let divides = matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
                if self.surviving && divides && scalar.is_integer() {
                    right = self.b.harmless_divisor(scalar, left, right);
                }
                self.b.binary_op(op, scalar, left, right)
            }
            Operation::Compare(comparison, left, right) => {
                let ((scalar, left), right) = (self.scalar(left), self.operand(right));
                self.b.compare(comparison, scalar, left, right)
            }
            Operation::Cast(operand, to) => {
                let (from, operand) = self.scalar(operand);
                self.b.cast(operand, from, to)
            }
            Operation::Bitcast(operand, to) => {
                let (from, operand) = self.scalar(operand);
                self.b.reinterpret(operand, from, to)
            }
            Operation::Select { condition, then, otherwise } => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|operand| self.operand(operand));
                self.b.select(condition, then, otherwise)
            }
            Operation::Intrinsic(intrinsic, ref operands) => {
                let (scalar, operands) = (self.scalar_type(operands[0]), self.operands(operands));
                self.b.intrinsic(intrinsic, scalar, &operands)
            }
            Operation::Compose(ref parts) => {
                let parts = self.operands(parts);
                self.b.compose(ty?, parts)
            }
            Operation::Zero => self.b.zero(ty?),
            Operation::Extract(..) if ty?.size() == 0 => self.b.zero(ty?),
            Operation::Extract(whole, part) => {
                let whole = self.operand(whole);
                self.b.part(whole, part)
            }
            Operation::Load(ref place) => self.load(place),
            Operation::Len(memory) => self.b.len(Array::Memory(memory)),
            Operation::Call(callee, ref arguments) => self.call(callee, arguments, result)?,
            Operation::Thread(query) => self.b.thread(query, self.kernel.synchronises),
            Operation::Atomic(op, ref place) => {
                self.value_if_alive(ty, |this| this.atomic(op, place, ty.is_some()))?
            }
            Operation::UniformLoad(ref place, site) => {
                self.barrier(site);
                let value = self.load(place);
                self.b.barrier(false);
                value
            }
            Operation::Subgroup(op, value, _) => {
                self.announce_fault();
                let (scalar, value) = self.scalar(value);
                let mut operands = vec![value];
                if let SubgroupOp::Shuffle(lane) = op {
                    operands.push(self.operand(lane));
                }
                self.b.subgroup(op, scalar, &operands)
            }
        })
    }

    fn scalar_type(&self, operand: Operand) -> Scalar {
        let ty = self.kernel.program.operand_type(self.function, operand);
        ty.as_scalar().expect("the operation is on scalars")
    }

    fn scalar(&mut self, operand: Operand) -> (Scalar, Value) {
        (self.scalar_type(operand), self.operand(operand))
    }

    fn operands(&mut self, operands: &[Operand]) -> Vec<Value> {
        operands.iter().map(|operand| self.operand(*operand)).collect()
    }

    fn call(
        &mut self,
        callee: FunctionId,
        arguments: &[Operand],
        result: Option<ValueId>,
    ) -> Option<Value> {
        let values = self.operands(arguments);
        let function = &self.kernel.program.functions[callee.index()];
        if let Some(approximation) = function.approximation {
            return Some(self.b.approximate(approximation, &values));
        }
        let stops = self.kernel.stops[callee.index()];
        let needs_every_thread = self.surviving
            && (self.kernel.effects[callee.index()].synchronises
                || result.is_some_and(|result| self.is_uniform(Operand::Value(result))));
        if needs_every_thread {
            let agreed = arguments.iter().map(|argument| self.is_uniform(*argument)).collect();
            let lowered = self.kernel.function(self.b.shader, callee, Mode::Surviving(agreed));
            let value = self.b.call(lowered, values);
            if stops {
                let has_halted = self.b.get(Variable::Halted);
                self.when(has_halted, Self::return_nothing);
            }
            return value;
        }
        let lowered = self.kernel.function(self.b.shader, callee, Mode::Alive);
        let value =
            self.value_if_alive(function.result.as_ref(), |this| this.b.call(lowered, values));
        if stops && !self.surviving {
            let fault = self.b.get(Variable::Fault);
            let has_stopped = self.b.apply_word(Op::NotEqual, fault, 0);
            self.when(has_stopped, Self::leave_live_code);
        }
        value
    }

    fn atomic(&mut self, op: AtomicOp, place: &Place, wants_result: bool) -> Option<Value> {
        let (Location::Pointer(pointer), &Type::Scalar(scalar)) = self.locate(place) else {
            unreachable!("an atomic is an element of a plain array");
        };
        let mut operands = Vec::new();
        if let AtomicOp::CompareExchange { expected, .. } = op {
            operands.push(self.operand(expected));
        }
        operands.extend(op.operand().map(|operand| self.operand(operand)));
        self.b.atomic(pointer, &Update { op, scalar, operands: &operands, wants_result })
    }

    fn load(&mut self, place: &Place) -> Value {
        let (location, ty) = self.locate(place);
        self.b.read(location, ty)
    }

    pub fn store(&mut self, place: &Place, value: Operand) {
        let value = self.operand(value);
        let write = |this: &mut Self| {
            let (location, ty) = this.locate(place);
            this.b.write(location, ty, value);
        };
        match place.root {
            Root::Local(_) => write(self),
            _ => self.if_alive(write),
        }
    }

    fn locate(&mut self, place: &Place) -> (Location, &'p Type) {
        let mut ty = self.kernel.program.root_type(self.function, place.root);
        let mut location = match place.root {
            Root::Local(local) => Location::Pointer(
                *self.locals[local.index()].get_or_insert_with(|| self.b.local("local", ty)),
            ),
            Root::Constant(id) => Location::Packed(Words::Constant(id), Address::default()),
            Root::Uniform(uniform) => {
                let offset = self.b.shader.uniforms_type().offset_of(uniform.0);
                Location::Packed(Words::Uniforms, Address::default().plus(offset))
            }
            Root::Element { memory, index, .. } => {
                let index = self.index(index, |this| this.b.len(Array::Memory(memory)));
                self.b.locate(Array::Memory(memory), index)
            }
        };
        for step in &place.steps {
            let (index, part) = match *step {
                Step::Field(field) => (self.b.word(field), ty.part(field)),
                Step::Index(index) => {
                    (self.index(index, |this| this.b.word(ty.part_count())), ty.part(0))
                }
            };
            (location, ty) = (self.b.locate_part(location, ty, index), part);
        }
        (location, ty)
    }

    fn index(&mut self, index: Operand, len: impl FnOnce(&mut Self) -> Value) -> Value {
        let index = self.operand(index);
        if !self.surviving {
            return index;
        }
        let len = len(self);
        self.b.harmless_index(index, len)
    }
}
