//! Where a number is in memory, as one of the runtime's `Column`s and an index into it.
//!
//! A column is numbers at equal distances. So that lanes need only one index, all uniform indices
//! go into the choice of the column, and the index into it is the one that varies.

use super::cost::time;
use super::lvalue::{Element, Lvalue, MemoryKind, Projection};
use super::syntax::{Shape, Value};
use twinkernel_ir::Scalar;

pub struct Address {
    pub column: String,
    pub index: Value,
    /// Other bytes lie between the column's numbers.
    has_gaps: bool,
}

/// An index into an array inside the element.
struct Subscript<'a> {
    index: &'a Value,
    stride: u32,
    len: u32,
}

impl Address {
    /// There is none if the lanes differ in several indices into a buffer.
    pub fn of(lvalue: &Lvalue, number: Scalar) -> Option<Self> {
        let element = lvalue.as_element();
        let (offset, varying) = split_path(element, &lvalue.path);
        let Element { memory, index, ty, kind } = element;
        let (name, size) = (number.name(), number.size());
        let (column, index, stride) = match varying[..] {
            [] => (format!("{memory}.field::<{name}>({offset})"), index.clone(), ty.size()),
            [Subscript { index: inner, stride, len }] if index.is_uniform() => {
                let array = format!("array_field::<{name}, {stride}>({index}, {offset}, {len})");
                (format!("{memory}.{array}"), inner.clone(), stride)
            }
            // Indices can be summed into one only where that cannot overflow.
            _ if *kind == MemoryKind::Small => {
                let inner = varying.iter().map(|subscript| (subscript.index, subscript.stride));
                let mut sum = format!("U32::splat(simd, (({offset}) / {size}) as u32)");
                for (index, stride) in inner.chain([(index, ty.size())]) {
                    let (index, factor) = (index.vector(), stride / size);
                    sum += &format!(".plus({index}.times(U32::splat(simd, {factor})))");
                }
                let index = Value::new(sum, Shape::Varying, Scalar::U32);
                (format!("{memory}.flat::<{name}, {size}>()"), index, size)
            }
            _ => return None,
        };
        Some(Self { column, index, has_gaps: stride != size })
    }

    /// What an access takes.
    pub fn time(&self) -> f32 {
        match self.index.shape {
            Shape::Uniform => time::SCALAR,
            Shape::Consecutive if !self.has_gaps => 2.0 * time::VECTOR,
            _ => time::GATHER,
        }
    }
}

/// The bytes that a path's fields and uniform indices skip, and its other indices.
fn split_path<'a>(element: &Element, path: &'a [Projection]) -> (String, Vec<Subscript<'a>>) {
    let (mut ty, mut fixed, mut terms, mut varying) = (&element.ty, 0, String::new(), Vec::new());
    for step in path {
        match step {
            Projection::Field(field) => {
                fixed += ty.offset_of(*field);
                ty = ty.part(*field);
            }
            Projection::Index(index) => {
                let len = ty.part_count();
                ty = ty.part(0);
                match index.is_uniform() {
                    true => terms += &format!(" + {index} as usize * {}", ty.size()),
                    false => varying.push(Subscript { index, stride: ty.size(), len }),
                }
            }
        }
    }
    (format!("{fixed}{terms}"), varying)
}
