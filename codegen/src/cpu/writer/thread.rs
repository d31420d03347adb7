//! The getters of `Thread`. Lanes are neighbours along x, so only what depends on x varies.

use super::Writer;
use crate::cpu::syntax::{LANES, Shape, Value};
use crate::cpu::unit::Mode;
use twinkernel_ir::{Axis, KernelForm, Scalar, ThreadQuery};

impl Writer<'_> {
    pub(super) fn thread_query(&self, query: ThreadQuery) -> Value {
        let has_lanes = self.mode == Mode::Lanes;
        let is_padded = self.unit.is_padded;
        let fixed = |axis: Axis| match self.unit.program.form {
            KernelForm::Grid { workgroup_size } => workgroup_size.map(|size| size[axis as usize]),
            KernelForm::Map { .. } => None,
        };
        let along =
            |axis| if has_lanes && axis == Axis::X { Shape::Consecutive } else { Shape::Uniform };
        let number = |text: String, shape| Value::new(text, shape, Scalar::U32);
        let of_group = |field, axis: Axis| {
            number(format!("_t.group.{field}[{}]", axis as usize), Shape::Uniform)
        };
        match query {
            ThreadQuery::GlobalId(axis) => {
                number(format!("_t.global_id({})", axis as usize), along(axis))
            }
            ThreadQuery::LocalId(axis) => {
                let id = format!("_t.local_id[{}]", axis as usize);
                let width = if along(axis) == Shape::Consecutive { LANES } else { 1 };
                // Knowing the range lets the optimiser drop the checks of indices into a tile.
                let text = match fixed(axis).map(|size| (size - 1) / width * width) {
                    Some(0) => "0u32".to_owned(),
                    Some(last) => format!("{id}.min({last})"),
                    None => id,
                };
                number(text, along(axis))
            }
            ThreadQuery::GroupId(axis) => of_group("id", axis),
            ThreadQuery::GlobalSize(axis) => of_group("grid_size", axis),
            ThreadQuery::GroupSize(axis) => {
                fixed(axis).map_or(of_group("size", axis), Value::literal)
            }
            ThreadQuery::GroupCount(axis) => of_group("count", axis),
            ThreadQuery::Index => match (is_padded, has_lanes) {
                (false, _) => number("_t.index()".to_owned(), along(Axis::X)),
                (true, false) => number("_t.padded_index()".to_owned(), Shape::Uniform),
                (true, true) => number("_t.padded_indices(_l)".to_owned(), Shape::Varying),
            },
            ThreadQuery::LocalIndex => number("_t.local_index".to_owned(), along(Axis::X)),
            ThreadQuery::GroupIndex => number("_t.group.index".to_owned(), Shape::Uniform),
            ThreadQuery::InGrid => match (is_padded, has_lanes) {
                (false, _) => Value::literal(true),
                (true, false) => Value::new("_t.in_grid_count()>0", Shape::Uniform, Scalar::Bool),
                (true, true) => {
                    Value::new("Mask::lowest(_l,_t.in_grid_count())", Shape::Varying, Scalar::Bool)
                }
            },
            ThreadQuery::SubgroupSize => number("SUBGROUP_SIZE".to_owned(), Shape::Uniform),
            ThreadQuery::SubgroupLane if has_lanes => {
                let text = "U32::ramp(_l,_t.local_index).and(U32::splat(_l,SUBGROUP_SIZE-1))";
                number(text.to_owned(), Shape::Varying)
            }
            ThreadQuery::SubgroupLane => {
                number("_t.local_index%SUBGROUP_SIZE".to_owned(), Shape::Uniform)
            }
        }
    }
}
