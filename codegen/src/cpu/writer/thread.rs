//! The getters of `Thread`. Lanes are neighbours along x, so only what depends on x varies.

use super::Writer;
use crate::cpu::kernel::Target;
use crate::cpu::syntax::{LANES, Shape, Value};
use twinkernel_ir::{Axis, KernelForm, Scalar, ThreadQuery};

impl Writer<'_> {
    pub(super) fn thread_query(&self, query: ThreadQuery) -> Value {
        let has_lanes = self.target == Target::Lanes;
        let is_padded = self.kernel.program.is_padded;
        let fixed = |axis: Axis| match self.kernel.program.form {
            KernelForm::Grid { workgroup_size } => workgroup_size.map(|size| size[axis as usize]),
            KernelForm::Map { .. } => None,
        };
        let along =
            |axis| if has_lanes && axis == Axis::X { Shape::Consecutive } else { Shape::Uniform };
        let number = |text: String, shape| Value::new(text, shape, Scalar::U32);
        let of_group = |field, axis: Axis| {
            number(format!("thread.group.{field}[{}]", axis as usize), Shape::Uniform)
        };
        match query {
            ThreadQuery::GlobalId(axis) => {
                number(format!("thread.global_id({})", axis as usize), along(axis))
            }
            ThreadQuery::LocalId(axis) => {
                let id = format!("thread.local_id[{}]", axis as usize);
                let width = if along(axis) == Shape::Consecutive { LANES } else { 1 };
                // Knowing the range lets rustc drop the checks of indices into a tile.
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
            // The indices of padding threads are clamped, so they are no longer consecutive.
            ThreadQuery::Index => match (is_padded, has_lanes) {
                (false, _) => number("thread.index()".to_owned(), along(Axis::X)),
                (true, false) => number("thread.padded_index()".to_owned(), Shape::Uniform),
                (true, true) => number("thread.padded_indices(simd)".to_owned(), Shape::Varying),
            },
            ThreadQuery::LocalIndex => number("thread.local_index".to_owned(), along(Axis::X)),
            ThreadQuery::GroupIndex => number("thread.group.index".to_owned(), Shape::Uniform),
            ThreadQuery::InGrid => match (is_padded, has_lanes) {
                (false, _) => Value::literal(true),
                (true, false) => {
                    Value::new("thread.in_grid_count() > 0", Shape::Uniform, Scalar::Bool)
                }
                (true, true) => Value::new(
                    "Mask::lowest(simd, thread.in_grid_count())",
                    Shape::Varying,
                    Scalar::Bool,
                ),
            },
            ThreadQuery::SubgroupSize => number("SUBGROUP_SIZE".to_owned(), Shape::Uniform),
            ThreadQuery::SubgroupLane if has_lanes => {
                let text =
                    "U32::ramp(simd, thread.local_index).and(U32::splat(simd, SUBGROUP_SIZE - 1))";
                number(text.to_owned(), Shape::Varying)
            }
            ThreadQuery::SubgroupLane => {
                number("thread.local_index % SUBGROUP_SIZE".to_owned(), Shape::Uniform)
            }
        }
    }
}
