//! Loads and stores of one scalar in memory, for one thread or for all lanes.

use super::Writer;
use crate::cpu::address::Address;
use crate::cpu::lvalue::{Lvalue, MemoryKind};
use crate::cpu::out::Emit;
use crate::cpu::syntax::{Shape, Value, vector_name};
use crate::cpu::vector;
use twinkernel_ir::Scalar;

/// The number in which memory holds a scalar.
fn stored(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U8 } else { scalar }
}

impl Writer<'_> {
    pub(super) fn load_element(&mut self, from: &Lvalue, scalar: Scalar) -> Value {
        let number = stored(scalar);
        let Some(address) = Address::of(from, number) else {
            return self
                .by_lane(scalar, |writer| writer.load_element(&from.in_lane(), scalar).text);
        };
        self.charge(address.time());
        let (Address { column, index, .. }, vector) = (&address, vector_name(number));
        let text = match index.shape {
            Shape::Uniform => format!("{column}.load({index})"),
            Shape::Consecutive => format!("{vector}::load_consecutive(simd, {column}, {index})"),
            Shape::Varying => format!("{vector}::gather({column}, {index}, mask)"),
        };
        let shape = if index.is_uniform() { Shape::Uniform } else { Shape::Varying };
        let text = match (scalar, shape) {
            (Scalar::Bool, Shape::Uniform) => format!("({text} != 0)"),
            (Scalar::Bool, _) => format!("{text}.not_equal(U8::splat(simd, 0))"),
            _ => text,
        };
        Value::new(text, shape, scalar)
    }

    pub(super) fn store_element(&mut self, to: &Lvalue, value: &Value) {
        let (scalar, number) = (value.scalar(), stored(value.scalar()));
        let Some(address) = Address::of(to, number) else {
            return self
                .each_lane(|writer| writer.store_element(&to.in_lane(), &value.in_lane("lane")));
        };
        self.charge(address.time());
        let Address { column, index, .. } = &address;
        if index.is_uniform() {
            // If several lanes store, they race, and any of them may win.
            let value = value.in_lane("mask.first()");
            let cast = if scalar == number { "" } else { " as u8" };
            return writeln!(self, "{column}.store({index}, {value}{cast});");
        }
        let lanes = vector::cast(value.vector(), scalar, number);
        match (index.shape, to.as_element().kind) {
            (Shape::Consecutive, MemoryKind::Column) => {
                writeln!(self, "{lanes}.store_all({column}, {index});");
            }
            (Shape::Consecutive, _) => {
                writeln!(self, "{lanes}.store_consecutive({column}, {index}, mask);");
            }
            _ => writeln!(self, "{lanes}.scatter({column}, {index}, mask);"),
        }
    }
}
