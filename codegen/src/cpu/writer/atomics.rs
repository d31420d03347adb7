//! Atomic operations. Lanes may share an element, so they change it one by one.

use super::Writer;
use crate::cpu::address::Address;
use crate::cpu::cost::time;
use crate::cpu::kernel::Target;
use crate::cpu::lvalue::{Base, Lvalue};
use crate::cpu::out::Emit;
use crate::cpu::scalar;
use crate::cpu::syntax::{LANES, Shape, Value};
use twinkernel_ir::{
    AtomicOp, BinaryOp, MemorySpace, Operand, Operation, Place, Root, Scalar, Type, ValueId,
};

impl Writer<'_> {
    /// Gives the old value.
    pub(super) fn atomic(&mut self, op: AtomicOp, place: &Place) -> Value {
        let (lvalue, number) = (self.lvalue(place), self.atomic_type(place));
        match (op, self.target) {
            (AtomicOp::Load, _) => self.load_element(&lvalue, number),
            (_, Target::Scalar) => {
                Value::new(self.read_modify_write(op, &lvalue, number), Shape::Uniform, number)
            }
            (_, Target::Lanes) => self
                .by_lane(number, |writer| writer.read_modify_write(op, &lvalue.in_lane(), number)),
        }
    }

    /// For where the old value is not used.
    pub(super) fn run_atomic(&mut self, op: AtomicOp, place: &Place) {
        let (lvalue, number) = (self.lvalue(place), self.atomic_type(place));
        match (op, self.target) {
            // A relaxed load orders nothing.
            (AtomicOp::Load, _) => {}
            (AtomicOp::Store(value), _) => self.store_element(&lvalue, &self.operand(value)),
            (_, Target::Scalar) => {
                let update = self.read_modify_write(op, &lvalue, number);
                writeln!(self, "{update};");
            }
            (_, Target::Lanes) => {
                let mut lvalue = lvalue.in_lane();
                if let Root::Element { index: Operand::Value(index), .. } = place.root
                    && let Some(load) = self.lane_loads.get(&index)
                    && let Base::Element(element) = &mut lvalue.base
                {
                    element.index = load.clone();
                }
                let update = self
                    .weighted(LANES as f32, |writer| writer.read_modify_write(op, &lvalue, number));
                writeln!(self, "mask.for_each(|lane| _ = {update});");
            }
        }
    }

    /// Notes how `lane` can load a value by itself. As the index of an atomic, as in a histogram,
    /// that is ready sooner than a lane taken out of the vector. A table gives the same both times.
    pub(super) fn note_lane_load(&mut self, id: ValueId, operation: &Operation, ty: &Type) {
        let Some(number) = ty.as_scalar().filter(|scalar| scalar.is_integer()) else { return };
        let load = match operation {
            Operation::Cast(Operand::Value(from), _) => {
                let Some(from) = self.lane_loads.get(from) else { return };
                format!("({})", scalar::expression(operation, std::slice::from_ref(from)))
            }
            Operation::Load(place @ Place { root: Root::Element { memory, index, .. }, steps })
                if steps.is_empty()
                    && self.kernel.program.memories[memory.index()].space == MemorySpace::Table
                    && self.operand(*index).shape == Shape::Consecutive =>
            {
                let Address { column, index, .. } = whole_element(&self.lvalue(place), number);
                format!("{column}.load_lane({index}, lane)")
            }
            _ => return,
        };
        self.lane_loads.insert(id, Value::new(load, Shape::Uniform, number));
    }

    fn atomic_type(&self, place: &Place) -> Scalar {
        let ty = self.kernel.program.place_type(self.function, place);
        ty.as_scalar().expect("an atomic is a number")
    }

    /// The expression for one thread.
    fn read_modify_write(&mut self, op: AtomicOp, lvalue: &Lvalue, number: Scalar) -> String {
        self.charge(3.0 * time::SCALAR);
        let Address { column, index, .. } = whole_element(lvalue, number);
        let given = |operand| self.operand(operand).in_lane("lane");
        let old = Value::new("old", Shape::Uniform, number);
        let new = match op {
            AtomicOp::Add(value) => {
                return format!("{column}.fetch_add({index}, {})", given(value));
            }
            AtomicOp::Swap(value) => given(value).text,
            AtomicOp::CompareExchange { expected, new } => {
                let bits = if number.is_float() { ".to_bits()" } else { "" };
                scalar::choice(format!("old{bits} == {}{bits}", given(expected)), given(new), old)
            }
            AtomicOp::Min(value) => format!("old.min({})", given(value)),
            AtomicOp::Max(value) => format!("old.max({})", given(value)),
            AtomicOp::Subtract(value) => scalar::binary(BinaryOp::Subtract, &old, &given(value)),
            AtomicOp::And(value) => scalar::binary(BinaryOp::And, &old, &given(value)),
            AtomicOp::Or(value) => scalar::binary(BinaryOp::Or, &old, &given(value)),
            AtomicOp::Xor(value) => scalar::binary(BinaryOp::Xor, &old, &given(value)),
            AtomicOp::Load | AtomicOp::Store(_) => unreachable!("these are plain accesses"),
        };
        format!("{column}.update({index}, |old| {new})")
    }
}

fn whole_element(lvalue: &Lvalue, number: Scalar) -> Address {
    Address::of(lvalue, number).expect("a whole element has only one index")
}
