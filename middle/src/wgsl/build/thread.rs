//! A thread's position in the grid, and operations across its subgroup.

use super::declarations::Builtin;
use super::expressions::Invariant;
use super::{Builder, Value};
use naga::{
    BinaryOperator as Op, CollectiveOperation, Expression, MathFunction, Statement,
    SubgroupOperation,
};
use twinkernel_ir::shader::{LaunchWord, Setting};
use twinkernel_ir::{Axis, KernelForm, Scalar, SubgroupOp, ThreadQuery};

const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

impl Builder<'_, '_> {
    /// `is_padded` says whether threads outside the grid can get here.
    pub fn thread(&mut self, query: ThreadQuery, is_padded: bool) -> Value {
        let is_padded = is_padded && matches!(query, ThreadQuery::Index | ThreadQuery::InGrid);
        self.invariant(Invariant::Thread { query, is_padded }, |b| b.answer(query, is_padded))
    }

    fn answer(&mut self, query: ThreadQuery, is_padded: bool) -> Value {
        match query {
            ThreadQuery::LocalId(axis) => self.component(Builtin::LocalId, axis),
            ThreadQuery::GroupId(axis) => {
                let in_dispatch = self.component(Builtin::GroupId, axis);
                let first = self.launch_word(LaunchWord::FirstGroup(axis));
                self.apply(Op::Add, in_dispatch, first)
            }
            ThreadQuery::GlobalId(axis) => {
                let (origin, local) =
                    (self.origin(axis), self.thread(ThreadQuery::LocalId(axis), false));
                self.apply(Op::Add, origin, local)
            }
            ThreadQuery::GlobalSize(axis) => self.launch_word(LaunchWord::GlobalSize(axis)),
            ThreadQuery::GroupCount(axis) => self.launch_word(LaunchWord::GroupCount(axis)),
            ThreadQuery::GroupSize(axis) => match self.shader.program.form {
                KernelForm::Grid { workgroup_size: Some(size) } => self.word(size[axis as usize]),
                _ => self.setting(Setting::GroupSize(axis)),
            },
            ThreadQuery::Index if is_padded => {
                let index = self.thread(query, false);
                let total = self.product(ThreadQuery::GlobalSize);
                let outside = self.math(MathFunction::Max, [index, total]);
                let in_grid = self.thread(ThreadQuery::InGrid, true);
                self.select(in_grid, index, outside)
            }
            ThreadQuery::Index => self.flatten(ThreadQuery::GlobalId, ThreadQuery::GlobalSize),
            ThreadQuery::GroupIndex => self.flatten(ThreadQuery::GroupId, ThreadQuery::GroupCount),
            ThreadQuery::LocalIndex => self.builtin(Builtin::LocalIndex),
            ThreadQuery::InGrid if is_padded => {
                let [x, y, z] = AXES.map(|axis| self.is_inside(axis));
                let in_plane = self.apply(Op::And, x, y);
                self.apply(Op::And, in_plane, z)
            }
            ThreadQuery::InGrid => self.literal(true.into()),
            ThreadQuery::SubgroupSize => self.builtin(Builtin::SubgroupSize),
            ThreadQuery::SubgroupLane => self.builtin(Builtin::SubgroupLane),
        }
    }

    pub fn product(&mut self, size: fn(Axis) -> ThreadQuery) -> Value {
        let [x, y, z] = AXES.map(|axis| self.thread(size(axis), false));
        let area = self.times(x, y);
        self.times(area, z)
    }

    fn times(&mut self, a: Value, b: Value) -> Value {
        match self.as_word(b) {
            Some(b) => self.apply_word(Op::Multiply, a, b),
            None => self.apply(Op::Multiply, a, b),
        }
    }

    fn component(&mut self, vector: Builtin, axis: Axis) -> Value {
        let vector = self.builtin(vector);
        self.part(vector, axis as u32)
    }

    /// The global id of the workgroup's first thread.
    fn origin(&mut self, axis: Axis) -> Value {
        let group = self.thread(ThreadQuery::GroupId(axis), false);
        let size = self.thread(ThreadQuery::GroupSize(axis), false);
        self.times(group, size)
    }

    /// It avoids the global id, which can wrap in the last workgroup.
    fn is_inside(&mut self, axis: Axis) -> Value {
        let (size, origin) = (self.launch_word(LaunchWord::GlobalSize(axis)), self.origin(axis));
        let remaining = self.apply(Op::Subtract, size, origin);
        let local = self.thread(ThreadQuery::LocalId(axis), false);
        self.apply(Op::Less, local, remaining)
    }

    fn flatten(&mut self, id: fn(Axis) -> ThreadQuery, size: fn(Axis) -> ThreadQuery) -> Value {
        let mut flat = self.thread(id(Axis::Z), false);
        for axis in [Axis::Y, Axis::X] {
            let (id, size) = (self.thread(id(axis), false), self.thread(size(axis), false));
            let earlier = self.apply(Op::Multiply, flat, size);
            flat = self.apply(Op::Add, earlier, id);
        }
        flat
    }

    /// `operands` are the value and, for a shuffle, the lane.
    pub fn subgroup(&mut self, op: SubgroupOp, scalar: Scalar, operands: &[Value]) -> Value {
        use CollectiveOperation::{ExclusiveScan, InclusiveScan, Reduce};
        self.shader.interface.needs.subgroups = true;
        let (argument, ty) = (operands[0], self.shader.ty(&scalar.into()));
        let result = self.leaf(Expression::SubgroupOperationResult { ty });
        let collect = |collective_op, op| Statement::SubgroupCollectiveOperation {
            op,
            collective_op,
            argument,
            result,
        };
        self.push(match op {
            SubgroupOp::Sum => collect(Reduce, SubgroupOperation::Add),
            SubgroupOp::Min => collect(Reduce, SubgroupOperation::Min),
            SubgroupOp::Max => collect(Reduce, SubgroupOperation::Max),
            SubgroupOp::Any => collect(Reduce, SubgroupOperation::Any),
            SubgroupOp::All => collect(Reduce, SubgroupOperation::All),
            SubgroupOp::InclusiveSum => collect(InclusiveScan, SubgroupOperation::Add),
            SubgroupOp::ExclusiveSum => collect(ExclusiveScan, SubgroupOperation::Add),
            SubgroupOp::Shuffle(_) => {
                let mode = naga::GatherMode::Shuffle(operands[1]);
                Statement::SubgroupGather { mode, argument, result }
            }
        });
        result
    }
}
