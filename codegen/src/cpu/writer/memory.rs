//! Accesses to one scalar in memory, for one thread or for all lanes.

use super::Writer;
use super::location::{Base, Hop, Location};
use crate::cpu::cost::time;
use crate::cpu::syntax::{LANES, Shape, Value, vector_name};
use crate::cpu::unit::Mode;
use crate::cpu::{scalar, vector};
use std::{fmt::Write, slice::from_ref};
use twinkernel_ir::{
    AtomicOp, BinaryOp, MemorySpace, Operand, Operation, Place, Root, Scalar, Type,
};

/// An element of bytes in device layout.
#[derive(Clone)]
pub(super) struct Element {
    /// The runtime's `Memory`.
    pub view: String,
    pub index: Value,
    pub ty: Type,
    /// A `u32` can count the scalars of all the elements.
    pub is_small: bool,
    pub stores_all_lanes: bool,
}

/// One of the runtime's `Column`s, and where each lane is in it.
struct Address {
    column: String,
    index: Value,
    has_gaps: bool,
}

/// An index into an array inside the element.
struct Subscript<'a> {
    index: &'a Value,
    stride: u32,
    len: u32,
}

/// The number in which memory holds a scalar.
fn stored(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U8 } else { scalar }
}

/// There is none if the lanes differ in several indices into a buffer.
fn address(location: &Location, number: Scalar) -> Option<Address> {
    let Base::Element(element) = &location.base else { unreachable!("not in memory") };
    let (mut ty, mut fixed, mut subscripts) = (&element.ty, 0, Vec::new());
    for hop in &location.path {
        ty = match hop {
            Hop::Field(field) => {
                fixed += ty.offset_of(*field);
                ty.part(*field)
            }
            Hop::Index(index) => {
                subscripts.push(Subscript {
                    index,
                    stride: ty.part(0).size(),
                    len: ty.part_count(),
                });
                ty.part(0)
            }
        };
    }
    let (uniform, varying): (Vec<_>, Vec<_>) =
        subscripts.iter().partition(|s| s.index.is_uniform());
    let mut offset = fixed.to_string();
    for Subscript { index, stride, .. } in uniform {
        let _ = write!(offset, "+{index} as usize*{stride}");
    }
    let Element { view, index, .. } = element;
    let (name, size) = (number.name(), number.size());
    let (column, index, stride) = match varying[..] {
        [] => (format!("{view}.across::<{name}>({offset})"), index.clone(), element.ty.size()),
        [Subscript { index: inner, stride, len }] if index.is_uniform() => {
            let column = format!("{view}.within::<{name},{stride}>({index},{offset},{len})");
            (column, (*inner).clone(), *stride)
        }
        _ if element.is_small => {
            let outer = Subscript { index, stride: element.ty.size(), len: 0 };
            let mut flat = format!("U32::splat(_l,(({offset})/{size}) as u32)");
            for Subscript { index, stride, .. } in varying.into_iter().chain([&outer]) {
                let _ = write!(
                    flat,
                    ".plus({}.times(U32::splat(_l,{})))",
                    index.vector(),
                    stride / size
                );
            }
            let index = Value::new(flat, Shape::Varying, Scalar::U32);
            (format!("{view}.flat::<{name},{size}>()"), index, size)
        }
        _ => return None,
    };
    Some(Address { column, index, has_gaps: stride != size })
}

/// The address of a place whose indices are all uniform.
fn single(location: &Location, number: Scalar) -> Address {
    address(location, number).expect("one thread's place has an address")
}

impl Address {
    fn time(&self) -> f32 {
        match self.index.shape {
            Shape::Uniform => time::SCALAR,
            Shape::Consecutive if !self.has_gaps => 2.0 * time::VECTOR,
            _ => time::GATHER,
        }
    }
}

impl Writer<'_> {
    pub(super) fn load_element(&mut self, from: &Location, scalar: Scalar) -> Value {
        let number = stored(scalar);
        let Some(address) = address(from, number) else {
            return self
                .by_lane(scalar, |writer| writer.load_element(&from.in_lane(), scalar).text);
        };
        self.charge(address.time());
        let (Address { column, index, .. }, vector) = (&address, vector_name(number));
        let (text, shape) = match index.shape {
            Shape::Uniform => (format!("{column}.load({index})"), Shape::Uniform),
            Shape::Consecutive => {
                (format!("{vector}::load_run(_l,{column},{index})"), Shape::Varying)
            }
            Shape::Varying => (format!("{vector}::gather({column},{index},_m)"), Shape::Varying),
        };
        let text = match (scalar, shape) {
            (Scalar::Bool, Shape::Uniform) => format!("({text}!=0)"),
            (Scalar::Bool, _) => format!("{text}.not_equal(U8::splat(_l,0))"),
            _ => text,
        };
        Value::new(text, shape, scalar)
    }

    pub(super) fn store_element(&mut self, to: &Location, value: &Value) {
        let (scalar, number) = (value.scalar(), stored(value.scalar()));
        let Some(address) = address(to, number) else {
            return self
                .each_lane(|writer| writer.store_element(&to.in_lane(), &value.in_lane("_i")));
        };
        self.charge(address.time());
        let Address { column, index, .. } = &address;
        if index.is_uniform() {
            // If several lanes store, they race, and any of them may win.
            let value = value.in_lane("_m.first()");
            let cast = if scalar == number { "" } else { " as u8" };
            return self.line(format_args!("{column}.store({index},{value}{cast});"));
        }
        let lanes = vector::cast(value.vector(), scalar, number).expect("a mask casts to bytes");
        let stores_all = matches!(&to.base, Base::Element(element) if element.stores_all_lanes);
        match index.shape {
            Shape::Consecutive if stores_all => {
                self.line(format_args!("{lanes}.store_all({column},{index});"));
            }
            Shape::Consecutive => {
                self.line(format_args!("{lanes}.store_run({column},{index},_m);"))
            }
            _ => self.line(format_args!("{lanes}.scatter({column},{index},_m);")),
        }
    }

    pub(super) fn reread(&mut self, operation: &Operation, ty: &Type) -> Option<String> {
        let number = ty.as_scalar().filter(|scalar| scalar.is_integer())?;
        match operation {
            Operation::Cast(Operand::Value(from), _) => {
                Some(scalar::expression(operation, from_ref(self.rereads.get(from)?)))
            }
            Operation::Load(place @ Place { root: Root::Element { memory, index, .. }, steps })
                if steps.is_empty()
                    && self.unit.program.memories[memory.index()].space == MemorySpace::Table
                    && self.operand(*index).shape == Shape::Consecutive =>
            {
                let Address { column, index, .. } = address(&self.locate(place), number)?;
                Some(format!("{column}.load_lane({index},_i)"))
            }
            _ => None,
        }
    }

    /// Gives the old value, which is meaningless unless it `is_used`.
    pub(super) fn atomic(&mut self, op: AtomicOp, place: &Place, is_used: bool) -> Value {
        let location = self.locate(place);
        let ty = self.unit.program.place_type(self.function, place);
        let number = ty.as_scalar().expect("an atomic is a number");
        match op {
            AtomicOp::Load => return self.load_element(&location, number),
            AtomicOp::Store(value) => self.store_element(&location, &self.operand(value)),
            _ if self.mode == Mode::Scalar => {
                let exchange = self.exchange(op, &location, number);
                return self.temporary(exchange, Shape::Uniform, ty.clone());
            }
            _ if is_used => {
                return self
                    .by_lane(number, |writer| writer.exchange(op, &location.in_lane(), number));
            }
            _ => {
                self.scale(LANES as f32);
                let mut location = location.in_lane();
                if let Root::Element { index: Operand::Value(index), .. } = place.root
                    && let (Base::Element(element), Some(reread)) =
                        (&mut location.base, self.rereads.get(&index))
                {
                    element.index = reread.clone();
                }
                let exchange = self.exchange(op, &location, number);
                self.scale(1.0 / LANES as f32);
                self.line(format_args!("_m.each(|_i|{{{exchange};}});"));
            }
        }
        Value::literal(false)
    }

    /// One thread's atomic read and write.
    fn exchange(&mut self, op: AtomicOp, location: &Location, number: Scalar) -> String {
        self.charge(3.0 * time::SCALAR);
        let Address { column, index, .. } = single(location, number);
        let given = |operand| self.operand(operand).in_lane("_i");
        let old = Value::new("_o", Shape::Uniform, number);
        let new = match op {
            AtomicOp::Add(value) => return format!("{column}.fetch_add({index},{})", given(value)),
            AtomicOp::Swap(value) => given(value).text,
            AtomicOp::CompareExchange { expected, new } => {
                let bits = if number.is_float() { ".to_bits()" } else { "" };
                format!("if _o{bits}=={}{bits}{{{}}}else{{_o}}", given(expected), given(new))
            }
            AtomicOp::Min(value) => format!("_o.min({})", given(value)),
            AtomicOp::Max(value) => format!("_o.max({})", given(value)),
            AtomicOp::Subtract(value) => scalar::binary(BinaryOp::Subtract, &old, &given(value)),
            AtomicOp::And(value) => scalar::binary(BinaryOp::And, &old, &given(value)),
            AtomicOp::Or(value) => scalar::binary(BinaryOp::Or, &old, &given(value)),
            AtomicOp::Xor(value) => scalar::binary(BinaryOp::Xor, &old, &given(value)),
            AtomicOp::Load | AtomicOp::Store(_) => unreachable!("these are plain accesses"),
        };
        format!("{column}.update({index},|_o|{new})")
    }
}
