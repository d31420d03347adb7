//! What the host tells a shader: the launch block for each dispatch, overrides for each pipeline.

use super::expressions::Invariant;
use super::types::fixed_size;
use super::{Builder, NOWHERE, Shader, Value};
use naga::{Expression, Handle};
use twinkernel_ir::shader::{Binding, LaunchWord, Setting};
use twinkernel_ir::{Axis, Scalar};

pub const GROUP_SIZE_NAMES: [&str; 3] = ["GROUP_SIZE_X", "GROUP_SIZE_Y", "GROUP_SIZE_Z"];
pub const SHARED_SLOTS_NAME: &str = "SHARED_SLOTS";

impl Shader<'_> {
    pub fn setting(&mut self, setting: Setting) -> Handle<naga::Override> {
        if let Some(id) = self.interface.settings.iter().position(|known| *known == setting) {
            return self.overrides[id];
        }
        let (off, number) = (naga::Literal::Bool(false), naga::Literal::U32);
        let item = |index| self.buffer_name(index).to_uppercase();
        let (name, default) = match setting {
            Setting::GroupSize(axis) => {
                let size = if axis == Axis::X { 64 } else { 1 };
                (GROUP_SIZE_NAMES[axis as usize].into(), number(size))
            }
            Setting::SharedLen => ("SHARED_LEN".into(), number(0)),
            Setting::SharedSlots { .. } => (SHARED_SLOTS_NAME.into(), number(1)),
            Setting::HasOffsets => ("HAS_OFFSETS".into(), off),
            Setting::IsRange(index) => (format!("{}_IS_RANGE", item(index)), off),
            Setting::IsInPlace(index) => (format!("{}_IS_IN_PLACE", item(index)), off),
            Setting::TakesNeighbours => ("TAKES_NEIGHBOURS".into(), off),
            Setting::CopiesIndices => ("COPIES_INDICES".into(), off),
            Setting::CutsLoops => ("CUTS_LOOPS".into(), off),
            // A shader that is translated, or run by other code, cannot know its driver.
            Setting::AssumesFinite => ("ASSUMES_FINITE".into(), naga::Literal::Bool(true)),
        };
        let is_switch = matches!(default, naga::Literal::Bool(_));
        let declaration = naga::Override {
            name: Some(name),
            id: Some(self.overrides.len() as u16),
            ty: self.ty(&if is_switch { Scalar::Bool } else { Scalar::U32 }.into()),
            init: Some(
                self.module.global_expressions.append(Expression::Literal(default), NOWHERE),
            ),
        };
        let handle = self.module.overrides.append(declaration, NOWHERE);
        self.interface.settings.push(setting);
        self.overrides.push(handle);
        handle
    }

    /// Gives the launch block its type, now that all of its members are known.
    pub(super) fn complete_launch_block(&mut self) {
        let Some(global) = self.launch else { return };
        let word = self.word_type();
        let mut members: Vec<_> =
            self.interface.launch.iter().map(|member| (self.member_name(*member), word)).collect();
        if self.interface.indexes_uniforms {
            let words = fixed_size(self.program.uniforms_type().size().div_ceil(4));
            members.push(("uniforms".into(), self.array_type(word, words)));
        }
        self.module.global_variables[global].ty = self.struct_type("Launch", members);

        // The array comes last, so its position was not known while the functions were built.
        let last = self.interface.launch.len() as u32;
        let entries = self.module.entry_points.iter_mut().map(|entry| &mut entry.function);
        for function in self.module.functions.iter_mut().map(|(_, f)| f).chain(entries) {
            for (_, expression) in function.expressions.iter_mut() {
                if let Expression::AccessIndex { index: index @ UNIFORMS_MEMBER, .. } = expression {
                    *index = last;
                }
            }
        }
    }

    fn member_name(&self, member: LaunchWord) -> String {
        let along = |name: &str, axis: Axis| format!("{name}_{}", ['x', 'y', 'z'][axis as usize]);
        match member {
            LaunchWord::Zero => "zero".into(),
            LaunchWord::FaultSlot => "fault_slot".into(),
            LaunchWord::Uniform(word) => format!("uniform_word{word}"),
            LaunchWord::Len(buffer) => format!("{}_len", self.buffer_name(buffer)),
            LaunchWord::Offset(buffer) => format!("{}_offset", self.buffer_name(buffer)),
            LaunchWord::RowThreads => "row_threads".into(),
            LaunchWord::FirstItem => "first_item".into(),
            LaunchWord::RangeLow(item) => format!("{}_range_low", self.buffer_name(item)),
            LaunchWord::RangeHigh(item) => format!("{}_range_high", self.buffer_name(item)),
            LaunchWord::GlobalSize(axis) => along("global_size", axis),
            LaunchWord::GroupCount(axis) => along("group_count", axis),
            LaunchWord::FirstGroup(axis) => along("first_group", axis),
            LaunchWord::DispatchGroups(axis) => along("dispatch_groups", axis),
        }
    }
}

/// Stands for the position of the array of uniforms.
const UNIFORMS_MEMBER: u32 = u32::MAX;

impl Builder<'_, '_> {
    pub fn setting(&mut self, setting: Setting) -> Value {
        let handle = self.shader.setting(setting);
        self.leaf(Expression::Override(handle))
    }

    pub fn launch_word(&mut self, word: LaunchWord) -> Value {
        let members = &mut self.shader.interface.launch;
        let position = members.iter().position(|known| *known == word).unwrap_or_else(|| {
            members.push(word);
            members.len() - 1
        });
        self.invariant(Invariant::Launch(word), |b| {
            let pointer = b.launch_member(position as u32);
            b.load(pointer)
        })
    }

    /// On Mesa 22's lavapipe, `rows[i]` in a loop can read `rows[i + 1]` once that index has been
    /// computed. A copy that the driver cannot see through stays right. Other drivers fold it away.
    pub(super) fn copy_of_index(&mut self, index: Value) -> Value {
        let zero = self.zero_hidden_by(Setting::CopiesIndices);
        self.apply(naga::BinaryOperator::InclusiveOr, index, zero)
    }

    /// A zero that the driver cannot see through if a setting is on, and folds if it is off.
    pub(super) fn zero_hidden_by(&mut self, setting: Setting) -> Value {
        self.invariant(Invariant::HiddenZero(setting), |b| {
            let (is_on, hidden) = (b.setting(setting), b.launch_word(LaunchWord::Zero));
            let zero = b.word(0);
            b.select(is_on, hidden, zero)
        })
    }

    /// A pointer to the words of all the uniforms.
    pub(super) fn uniform_words(&mut self) -> Value {
        self.shader.interface.indexes_uniforms = true;
        self.launch_member(UNIFORMS_MEMBER)
    }

    fn launch_member(&mut self, position: u32) -> Value {
        let global = self.shader.launch.unwrap_or_else(|| {
            let unfinished = self.shader.word_type();
            self.shader.bind("launch", Binding::Launch, unfinished)
        });
        self.shader.launch = Some(global);
        let block = self.leaf(Expression::GlobalVariable(global));
        self.part(block, position)
    }
}
