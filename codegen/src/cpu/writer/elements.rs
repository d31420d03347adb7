//! Loads and stores of whole consecutive elements, which the runtime transposes in registers.
//!
//! An element is cut into *units*: words, or the widest numbers that its size allows.

use super::Writer;
use crate::cpu::cost::time;
use crate::cpu::lvalue::{Base, Element, Lvalue, MemoryKind, Projection, project};
use crate::cpu::out::Emit;
use crate::cpu::syntax::{Shape, Value, list, vector_name};
use crate::cpu::vector::cast;
use twinkernel_ir::{Leaf, Scalar, Type};

/// More would no longer fit the registers.
const MOST_UNITS: u32 = 16;

struct Units {
    scalar: Scalar,
    count: u32,
}

impl Units {
    /// There are none where each scalar is better reached alone.
    fn of(lvalue: &Lvalue) -> Option<(Self, &Element)> {
        let Base::Element(element) = &lvalue.base else { return None };
        let size = element.ty.size();
        let scalar = [Scalar::U32, Scalar::U16, Scalar::U8]
            .into_iter()
            .find(|unit| size.is_multiple_of(unit.size()))?;
        let count = size / scalar.size();
        let is_suited = lvalue.path.is_empty()
            && element.index.shape == Shape::Consecutive
            && matches!(element.kind, MemoryKind::Column | MemoryKind::Table)
            && element.ty.scalar_count() > 1
            && (1..=MOST_UNITS).contains(&count);
        is_suited.then_some((Self { scalar, count }, element))
    }

    /// The unit in which a scalar starts, and its first bit there.
    fn locate(&self, leaf: Leaf) -> (usize, usize) {
        let size = self.scalar.size() as usize;
        (leaf.offset / size, 8 * (leaf.offset % size))
    }

    fn time(&self) -> f32 {
        self.count as f32 * if self.count.is_power_of_two() { 3.0 } else { 6.0 } * time::VECTOR
    }
}

impl Writer<'_> {
    pub(super) fn load_elements(&mut self, from: &Lvalue) -> Option<Value> {
        let (units, Element { memory, index, ty, .. }) = Units::of(from)?;
        let (name, vector, count) = (self.fresh("units"), vector_name(units.scalar), units.count);
        writeln!(
            self,
            "let {name}: [{vector}<S>; {count}] = load_elements(simd, {memory}, {index});"
        );
        self.reserve(&Type::Array(Type::from(Scalar::U32).into(), count), Shape::Varying);
        self.charge(units.time());
        let whole = self.variable("aggregate", super::zeros(ty, Shape::Varying));
        for (path, leaf) in leaves(ty) {
            let (unit, bit) = units.locate(leaf);
            let mut bits = format!("{name}[{unit}].bits()");
            if leaf.scalar.size() == 8 {
                bits += &format!(".widen().or({name}[{}].widen().shift_left_by(32))", unit + 1);
            } else if bit > 0 {
                bits += &format!(".shift_right_by({bit})");
            }
            let value = match leaf.scalar {
                Scalar::Bool => format!("U8::from_bits({bits}).not_equal(U8::splat(simd, 0))"),
                scalar => format!("{}::from_bits({bits})", vector_name(scalar)),
            };
            writeln!(self, "{} = {value};", project(&whole, &path, leaf.scalar));
        }
        Some(whole)
    }

    /// Gives whether it has done so. Padding becomes zeros.
    pub(super) fn store_elements(&mut self, to: &Lvalue, value: &Value) -> bool {
        let Some((units, Element { memory, index, ty, .. })) = Units::of(to) else { return false };
        let mut parts = vec![Vec::new(); units.count as usize];
        for (path, leaf) in leaves(ty) {
            let (unit, bit) = units.locate(leaf);
            let vector = project(value, &path, leaf.scalar).vector();
            let narrow = |to| cast(vector.clone(), leaf.scalar, to);
            match leaf.scalar.size() {
                1 => {
                    parts[unit].push(format!("{}.bits().shift_left_by({bit})", narrow(Scalar::U8)))
                }
                2 => {
                    parts[unit].push(format!("{}.bits().shift_left_by({bit})", narrow(Scalar::U16)))
                }
                4 => parts[unit].push(format!("{vector}.bits()")),
                _ => {
                    parts[unit].push(format!("{vector}.bits().narrow()"));
                    parts[unit + 1].push(format!("{vector}.bits().shift_right_by(32).narrow()"));
                }
            }
        }
        let joined = parts.into_iter().map(|parts| {
            let bits = parts.into_iter().reduce(|all, part| format!("{all}.or({part})"));
            let bits = bits.unwrap_or_else(|| Value::literal(0u32).vector());
            format!("{}::from_bits({bits})", vector_name(units.scalar))
        });
        self.reserve(ty, Shape::Varying);
        self.charge(units.time());
        writeln!(self, "store_elements([{}], {memory}, {index});", list(joined));
        true
    }
}

/// Each scalar, with the path to it.
fn leaves(ty: &Type) -> impl Iterator<Item = (Vec<Projection>, Leaf)> {
    fn paths(ty: &Type, path: &[Projection]) -> Vec<Vec<Projection>> {
        let step = |part| match ty {
            Type::Array(..) => Projection::Index(Value::literal(part)),
            _ => Projection::Field(part),
        };
        match ty {
            _ if ty.size() == 0 => Vec::new(),
            Type::Scalar(_) => vec![path.to_vec()],
            _ => (0..ty.part_count())
                .flat_map(|part| paths(ty.part(part), &[path, &[step(part)]].concat()))
                .collect(),
        }
    }
    paths(ty, &[]).into_iter().zip(ty.leaves())
}
