//! The `Context`: all that a function reaches besides its own variables.
//!
//! Once the functions are inlined, a compiler keeps its fields in registers.

use super::module::{Field, Module};
use super::out::{Emit, Out, identifier};
use super::{Language, Parameter, SHARED_ALIGNMENT};
use twinkernel_ir::shader::LaunchWord;
use twinkernel_ir::{KernelForm, MemoryId, MemorySpace, Scalar, Type};

/// The entry point's parameters, and the statements that make its context of them.
#[derive(Default)]
pub struct Prologue {
    pub parameters: Vec<String>,
    pub statements: Out,
    /// Each array of words in shared memory, and its length.
    pub shared: Vec<(String, String)>,
}

impl Module<'_> {
    pub fn field_name(&self, field: Field) -> String {
        let (program, letter) = (self.program, |axis| ["x", "y", "z"][axis as usize]);
        match field {
            Field::Memory(id) => {
                identifier(&program.memories[id.index()].name, format!("m{}", id.0))
            }
            Field::Len(id) => self.field_name(Field::Memory(id)) + "_len",
            Field::Uniform(id) => {
                identifier(&program.uniforms[id.index()].name, format!("u{}", id.0))
            }
            Field::Uniforms => "uniforms".into(),
            Field::Private(id) => {
                identifier(&program.privates[id.index()].name, format!("p{}", id.0))
            }
            Field::GlobalSize(axis) => format!("grid_size_{}", letter(axis)),
            Field::GroupCount(axis) => format!("group_count_{}", letter(axis)),
            Field::FirstGroup(axis) => format!("first_group_{}", letter(axis)),
            Field::Faults => "faults".into(),
            Field::Index => "index".into(),
            Field::Ticket => "ticket".into(),
            Field::WordsNoted => "words_noted".into(),
            Field::RecordsMet => "records_met".into(),
            Field::RecordsLogged => "records_logged".into(),
        }
    }

    /// The element of a memory as C has it. An atomic one is the unsigned integer of its bits.
    pub fn element_of(&self, id: MemoryId) -> Type {
        let memory = &self.program.memories[id.index()];
        match (memory.atomic, memory.element.size()) {
            (false, _) => memory.element.clone(),
            (true, 4) => Scalar::U32.into(),
            (true, _) => Scalar::U64.into(),
        }
    }

    pub fn field_type(&mut self, field: Field) -> String {
        let program = self.program;
        match field {
            Field::Memory(id) => {
                let qualifier = match program.memories[id.index()].space {
                    MemorySpace::Table => "GLOBAL const",
                    MemorySpace::Writable => "GLOBAL",
                    MemorySpace::Shared { .. } => "SHARED",
                };
                format!("{qualifier} {}*", self.types.slot(&self.element_of(id)).0)
            }
            Field::Uniform(id) => self.types.stored(&program.uniforms[id.index()].ty),
            Field::Uniforms => {
                format!("GLOBAL const {}*", self.types.stored(&program.uniforms_type()))
            }
            Field::Private(id) => match &program.privates[id.index()].ty {
                ty @ Type::Scalar(_) => self.types.stored(ty),
                ty => self.types.stored(ty) + "*",
            },
            Field::Faults => "GLOBAL u32*".into(),
            _ => "u32".into(),
        }
    }

    /// Gives the entry point what a field needs, and sets that.
    pub fn supply(&mut self, prologue: &mut Prologue, field: Field) {
        let (name, ty) = (self.field_name(field), self.field_type(field));
        let mut word = |parameter| self.take_value(prologue, parameter, "u32", &name);
        let value = match field {
            Field::GlobalSize(axis) => word(Parameter::Word(LaunchWord::GlobalSize(axis))),
            Field::GroupCount(axis) => word(Parameter::Word(LaunchWord::GroupCount(axis))),
            Field::FirstGroup(axis) => word(Parameter::Word(LaunchWord::FirstGroup(axis))),
            Field::Len(id) => {
                let parameter = match self.program.memories[id.index()].space {
                    MemorySpace::Shared { .. } => Parameter::SharedLen,
                    _ => Parameter::Word(LaunchWord::Len(self.buffer_index(id))),
                };
                self.take_value(prologue, parameter, "u32", &name)
            }
            Field::Uniform(id) => {
                let all = self.program.uniforms_type();
                let (offset, size) = (all.offset_of(id.0), all.part(id.0).size());
                self.take_value(prologue, Parameter::Uniform { offset, size }, &ty, &name)
            }
            Field::Uniforms => self.take_pointer(prologue, Parameter::Uniforms, &ty, &name, true),
            Field::Faults => self.take_pointer(prologue, Parameter::Faults, &ty, &name, false),
            Field::Memory(id) => self.supply_memory(prologue, id, &ty, &name),
            Field::Private(_) if ty.ends_with('*') => {
                prologue.statements.line(format!("{} {name};", ty.trim_end_matches('*')));
                format!("&{name}")
            }
            // Each item or thread starts these anew.
            _ => "0".into(),
        };
        prologue.statements.line(format!("c->{name} = {value};"));
    }

    fn supply_memory(
        &mut self,
        prologue: &mut Prologue,
        id: MemoryId,
        ty: &str,
        name: &str,
    ) -> String {
        let memory = &self.program.memories[id.index()];
        let MemorySpace::Shared { len } = memory.space else {
            // A compiler may move accesses through a `restrict` pointer past a barrier.
            let is_alone =
                memory.space == MemorySpace::Table || !(memory.atomic || self.program.is_padded);
            return self.take_pointer(
                prologue,
                Parameter::Buffer(self.buffer_index(id)),
                ty,
                name,
                is_alone,
            );
        };
        let (storage, size) = (format!("{name}_words"), memory.element.size());
        let aligned = format!("ALIGNED({SHARED_ALIGNMENT})");
        let words = match (len, self.dialect.language) {
            (Some(len), language) => {
                let bytes = (len.max(1) * size).next_multiple_of(SHARED_ALIGNMENT);
                self.interface.shared_bytes += bytes;
                let space = if language == Language::Cuda { "__shared__" } else { "__local" };
                prologue
                    .statements
                    .line(format!("{space} {aligned} u32 {storage}[{}];", bytes / 4));
                format!("{}u", bytes / 4)
            }
            (None, language) => {
                if language == Language::Cuda {
                    prologue
                        .statements
                        .line(format!("extern __shared__ {aligned} u32 {storage}[];"));
                } else {
                    self.take_value(prologue, Parameter::Shared, "__local uint4*", &storage);
                }
                format!("({} * {size}u + 3u) / 4u", self.reach(Field::Len(id)))
            }
        };
        prologue.shared.push((storage.clone(), words));
        format!("({ty}){storage}")
    }

    /// Gives the parameter's name back.
    pub fn take_value(
        &mut self,
        prologue: &mut Prologue,
        parameter: Parameter,
        ty: &str,
        name: &str,
    ) -> String {
        self.interface.parameters.push(parameter);
        prologue.parameters.push(format!("{ty} {name}"));
        name.into()
    }

    /// `is_alone` says that nothing else writes what it points to.
    pub fn take_pointer(
        &mut self,
        prologue: &mut Prologue,
        parameter: Parameter,
        ty: &str,
        name: &str,
        is_alone: bool,
    ) -> String {
        let restrict = if is_alone { " RESTRICT" } else { "" };
        self.take_value(prologue, parameter, &format!("{ty}{restrict}"), name);
        if self.dialect.language == Language::OpenCl {
            prologue.parameters.push(format!("u64 {name}_offset"));
            let skip = format!("{name} = ({ty})((GLOBAL u8*){name} + {name}_offset);");
            prologue.statements.line(skip);
        }
        name.into()
    }

    fn buffer_index(&self, id: MemoryId) -> u32 {
        let columns = match &self.program.form {
            KernelForm::Map { items, .. } => items.len() + 1,
            KernelForm::Grid { .. } => 0,
        };
        let earlier = self.program.memories[..id.index()].iter();
        (columns + earlier.filter(|it| !matches!(it.space, MemorySpace::Shared { .. })).count())
            as u32
    }

    pub fn declare_context(&mut self, out: &mut Out) {
        let members = |out: &mut Out| {
            for field in self.fields.clone() {
                out.line(format!("{} {};", self.field_type(field), self.field_name(field)));
            }
        };
        out.braces("typedef struct", members, " Context;");
        out.blank_line();
    }
}
