//! Operations, places and calls.

use super::function::Printer;
use crate::wgsl::build::{Address, Array, Location, Update, Value, Words};
use twinkernel_ir::{
    AtomicOp, FunctionId, Operand, Operation, Place, Root, Scalar, Step, SubgroupOp, Type, ValueId,
};

impl<'p> Printer<'_, 'p> {
    pub fn define(&mut self, value: ValueId, operation: &Operation) {
        let ty = &self.function.values[value.index()];
        match operation {
            Operation::Zero if self.kernel.is_pinned(ty) => _ = self.large.insert(value, None),
            Operation::Load(place) if self.kernel.is_pinned(ty) => {
                let (location, _) = self.locate(place);
                self.large.insert(value, Some(location));
            }
            _ => self.values[value.index()] = Some(self.operation(operation, ty)),
        }
    }

    /// An operation that gives a `ty`.
    fn operation(&mut self, operation: &Operation, ty: &Type) -> Value {
        match *operation {
            Operation::Unary(op, operand) => {
                let (scalar, operand) = self.scalar(operand);
                self.b.unary_op(op, scalar, operand)
            }
            Operation::Binary { op, left, right, .. } => {
                let ((scalar, left), right) = (self.scalar(left), self.operand(right));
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
                self.b.compose(ty, parts)
            }
            Operation::Zero => self.b.zero(ty),
            Operation::Extract(..) if ty.size() == 0 => self.b.zero(ty),
            Operation::Extract(whole, part) => {
                let whole = self.operand(whole);
                self.b.part(whole, part)
            }
            Operation::Load(ref place) => {
                let (location, _) = self.locate(place);
                self.b.read(location, ty)
            }
            Operation::Len(memory) => self.b.len(Array::Memory(memory)),
            Operation::Call(callee, ref arguments) => {
                self.call(callee, arguments).expect("the callee has a result")
            }
            Operation::Thread(query) => self.b.thread(query, self.kernel.program.is_padded),
            Operation::Atomic(op, ref place) => {
                self.atomic(op, place, true).expect("the operation has a result")
            }
            Operation::UniformLoad(ref place, site) => {
                let orders_buffers = self.kernel.fences.contains(&site);
                if orders_buffers || ty.size() == 0 {
                    self.b.barrier(orders_buffers);
                }
                let (location, _) = self.locate(place);
                let is_atomic = matches!(place.root, Root::Element { memory, .. }
                    if self.kernel.program.memories[memory.index()].atomic);
                self.b.read_uniformly(location, ty, is_atomic)
            }
            Operation::Subgroup(op, value, _) => {
                let (scalar, value) = self.scalar(value);
                let mut operands = vec![value];
                if let SubgroupOp::Shuffle(lane) = op {
                    operands.push(self.operand(lane));
                }
                self.b.subgroup(op, scalar, &operands)
            }
            Operation::GroupFaulted(_) => unreachable!("`record_faults` makes it a load"),
        }
    }

    /// An operation whose result, if any, is dropped.
    pub fn run(&mut self, operation: &Operation) {
        match operation {
            Operation::Call(callee, arguments) => self.call(*callee, arguments),
            Operation::Atomic(op, place) => self.atomic(*op, place, false),
            _ => unreachable!("only a call or an atomic operation can drop its result"),
        };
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

    fn call(&mut self, callee: FunctionId, arguments: &[Operand]) -> Option<Value> {
        let arguments = self.operands(arguments);
        self.b.call(&self.kernel.functions[callee.index()], arguments)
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

    pub fn store(&mut self, place: &Place, value: Operand) {
        let (location, ty) = self.locate(place);
        if let Operand::Value(id) = value
            && let Some(source) = self.large.get(&id)
        {
            return self.b.copy(*source, location, ty);
        }
        let value = self.operand(value);
        self.b.write(location, ty, value);
    }

    fn locate(&mut self, place: &Place) -> (Location, &'p Type) {
        let mut ty = self.kernel.program.root_type(self.function, place.root);
        let mut location = match place.root {
            Root::Local(local) => Location::Pointer(
                *self.locals[local.index()].get_or_insert_with(|| self.b.local("local", ty)),
            ),
            Root::Private(id) => self.b.private(id),
            Root::Constant(id) => Location::Packed(Words::Constant(id), Address::default()),
            Root::Uniform(uniform) => {
                let offset = self.kernel.program.uniforms_type().offset_of(uniform.0);
                Location::Packed(Words::Uniforms, Address::default().plus(offset))
            }
            Root::Element { memory, index, .. } => {
                let index = self.operand(index);
                self.b.locate(Array::Memory(memory), index)
            }
        };
        for step in &place.steps {
            let index = match *step {
                Step::Field(field) => self.b.word(field),
                Step::Index(index) => self.operand(index),
            };
            (location, ty) = (self.b.locate_part(location, ty, index), ty.at(*step));
        }
        (location, ty)
    }
}
