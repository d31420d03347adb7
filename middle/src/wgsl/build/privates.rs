//! Private variables, the longest of which may live in a scratch buffer.
//!
//! The buffer has a row for each word of those variables, and a column for each thread of the
//! dispatch, so that neighbours touch neighbouring words.

use super::declarations::Builtin;
use super::expressions::Invariant;
use super::{Address, Builder, Location, Shader, Value, Variable, Words};
use naga::BinaryOperator as Op;
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE};
use twinkernel_ir::{Axis, Initial, KernelForm, PrivateId, ThreadQuery};

impl Shader<'_> {
    /// Whether any code so far reaches it.
    pub fn uses_private(&self, id: PrivateId) -> bool {
        self.scratch.contains_key(&id) || self.variables.contains_key(&Variable::Private(id))
    }
}

impl Builder<'_, '_> {
    pub fn private(&mut self, id: PrivateId) -> Location {
        let shader = &mut *self.shader;
        let private = &shader.program.privates[id.index()];
        let fits = private.ty.scalar_count() <= shader.dialect.most_private_scalars;
        if fits || private.initial == Initial::Zeros {
            return Location::Pointer(self.variable(Variable::Private(id)));
        }
        let start = *shader.scratch.entry(id).or_insert_with(|| {
            let start = shader.interface.scratch_bytes;
            shader.interface.scratch_bytes += private.ty.size().next_multiple_of(4);
            start
        });
        Location::Packed(Words::Scratch, Address::default().plus(start))
    }

    /// A pointer to one of the thread's words in the scratch buffer.
    pub(super) fn scratch_word(&mut self, row: Value) -> Value {
        let stride = self.invariant(Invariant::ScratchStride, |b| {
            [Axis::X, Axis::Y, Axis::Z].into_iter().fold(b.group_threads(), |product, axis| {
                let count = b.launch_word(LaunchWord::DispatchGroups(axis));
                b.apply(Op::Multiply, product, count)
            })
        });
        let column = self.invariant(Invariant::ScratchColumn, Self::thread_in_dispatch);
        let row_start = self.apply(Op::Multiply, row, stride);
        let (index, buffer) =
            (self.apply(Op::Add, row_start, column), self.variable(Variable::Scratch));
        self.element(buffer, index)
    }

    fn thread_in_dispatch(&mut self) -> Value {
        let group = self.builtin(Builtin::GroupId);
        let digits = [Axis::Y, Axis::X].map(|axis| {
            (self.part(group, axis as u32), self.launch_word(LaunchWord::DispatchGroups(axis)))
        });
        let in_group = (self.builtin(Builtin::LocalIndex), self.group_threads());
        let slab = self.part(group, 2);
        digits.into_iter().chain([in_group]).fold(slab, |earlier, (digit, count)| {
            let scaled = self.apply(Op::Multiply, earlier, count);
            self.apply(Op::Add, scaled, digit)
        })
    }

    fn group_threads(&mut self) -> Value {
        match self.shader.program.form {
            KernelForm::Map { .. } => self.word(MAP_GROUP_SIZE),
            KernelForm::Grid { .. } => self.product(ThreadQuery::GroupSize),
        }
    }
}
