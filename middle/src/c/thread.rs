//! A thread's position in the grid, and operations across its subgroup.

use super::Language;
use super::module::{Field, Module};
use twinkernel_ir::{Axis, KernelForm, Scalar, SubgroupOp, ThreadQuery};

const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

impl Module<'_> {
    /// For code that a thread outside the grid reaches only if the kernel is padded.
    pub fn thread(&mut self, query: ThreadQuery) -> String {
        let fixed = match self.program.form {
            KernelForm::Grid { workgroup_size } => workgroup_size,
            KernelForm::Map { .. } => None,
        };
        match query {
            ThreadQuery::LocalId(axis) if fixed.is_some_and(|size| size[axis as usize] == 1) => {
                "0u".into()
            }
            ThreadQuery::LocalId(axis) => self.builtin(["threadIdx", "get_local_id"], axis),
            ThreadQuery::GroupSize(axis) => match fixed {
                Some(size) => format!("{}u", size[axis as usize]),
                None => self.builtin(["blockDim", "get_local_size"], axis),
            },
            ThreadQuery::GroupId(axis) => {
                format!(
                    "({} + {})",
                    self.reach(Field::FirstGroup(axis)),
                    self.group_in_dispatch(axis)
                )
            }
            ThreadQuery::GlobalId(axis) => {
                format!("({} + {})", self.origin(axis), self.thread(ThreadQuery::LocalId(axis)))
            }
            ThreadQuery::GlobalSize(axis) => self.reach(Field::GlobalSize(axis)),
            ThreadQuery::GroupCount(axis) => self.reach(Field::GroupCount(axis)),
            ThreadQuery::Index => {
                let index = self.flatten(ThreadQuery::GlobalId, ThreadQuery::GlobalSize);
                if !self.program.is_padded {
                    return index;
                }
                let (in_grid, total) = (self.is_in_grid(), self.product(ThreadQuery::GlobalSize));
                format!("max({index}, {in_grid} ? 0u : {total})")
            }
            ThreadQuery::LocalIndex => self.flatten(ThreadQuery::LocalId, ThreadQuery::GroupSize),
            ThreadQuery::GroupIndex => self.flatten(ThreadQuery::GroupId, ThreadQuery::GroupCount),
            ThreadQuery::InGrid if self.program.is_padded => self.is_in_grid(),
            ThreadQuery::InGrid => "true".into(),
            ThreadQuery::SubgroupSize | ThreadQuery::SubgroupLane => {
                self.interface.needs.subgroups = true;
                let is_size = query == ThreadQuery::SubgroupSize;
                if is_size { "SUBGROUP_SIZE" } else { "SUBGROUP_LANE" }.into()
            }
        }
    }

    pub fn group_in_dispatch(&self, axis: Axis) -> String {
        self.builtin(["blockIdx", "get_group_id"], axis)
    }

    fn builtin(&self, [cuda, opencl]: [&str; 2], axis: Axis) -> String {
        match self.dialect.language {
            Language::Cuda => format!("{cuda}.{}", ["x", "y", "z"][axis as usize]),
            Language::OpenCl => format!("(u32){opencl}({})", axis as usize),
        }
    }

    /// The global id of the workgroup's first thread.
    fn origin(&mut self, axis: Axis) -> String {
        let [group, size] =
            [ThreadQuery::GroupId, ThreadQuery::GroupSize].map(|it| self.thread(it(axis)));
        format!("{group} * {size}")
    }

    /// It avoids the global id, which can wrap in the last workgroup.
    pub fn is_in_grid(&mut self) -> String {
        let tests = AXES.map(|axis| {
            let (local, size) = (self.thread(ThreadQuery::LocalId(axis)), Field::GlobalSize(axis));
            format!("({local} < {} - {})", self.reach(size), self.origin(axis))
        });
        format!("({})", tests.join(" & "))
    }

    pub fn product(&mut self, size: fn(Axis) -> ThreadQuery) -> String {
        format!("({})", AXES.map(|axis| self.thread(size(axis))).join(" * "))
    }

    fn flatten(&mut self, id: fn(Axis) -> ThreadQuery, size: fn(Axis) -> ThreadQuery) -> String {
        let [x, y, z] = AXES.map(|axis| self.thread(id(axis)));
        let [width, height] = [Axis::X, Axis::Y].map(|axis| self.thread(size(axis)));
        format!("({x} + {width} * ({y} + {height} * {z}))")
    }

    /// `operands` are the value and, for a shuffle, the lane.
    pub fn subgroup(&mut self, op: SubgroupOp, scalar: Scalar, operands: &[String]) -> String {
        self.interface.needs.subgroups = true;
        let (name, adds) = match op {
            SubgroupOp::Sum => ("sum", true),
            SubgroupOp::InclusiveSum => ("inclusive_sum", true),
            SubgroupOp::ExclusiveSum => ("exclusive_sum", true),
            SubgroupOp::Min => ("min", false),
            SubgroupOp::Max => ("max", false),
            SubgroupOp::Shuffle(_) => ("shuffle", false),
            SubgroupOp::Any => ("any", false),
            SubgroupOp::All => ("all", false),
        };
        match scalar {
            // Only an unsigned sum may wrap.
            Scalar::I32 if adds => format!("(i32)subgroup_{name}((u32){})", operands[0]),
            _ => format!("subgroup_{name}({})", operands.join(", ")),
        }
    }
}
