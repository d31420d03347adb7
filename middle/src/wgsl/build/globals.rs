//! The module that is being built. Everything in it is declared on first use.

use super::declarations::{Declared, Global, Stored};
use super::{Array, Callee, NOWHERE};
use crate::wgsl::Dialect;
use naga::{AddressSpace, GlobalVariable, Handle, StorageAccess};
use std::collections::HashMap;
use twinkernel_ir::shader::{Binding, Interface, Stop};
use twinkernel_ir::{ConstantId, PrivateId, Program, Scalar, Type};

pub struct Shader<'p> {
    pub program: &'p Program,
    pub dialect: Dialect,
    pub module: naga::Module,
    pub interface: Interface,
    /// Some function has a loop, be it the user's or ours.
    pub has_loops: bool,
    pub(super) types: HashMap<Type, Handle<naga::Type>>,
    pub(super) layouter: naga::proc::Layouter,
    pub(super) launch: Option<Global>,
    pub(super) overrides: Vec<Handle<naga::Override>>,
    pub(super) arrays: HashMap<Array, Declared>,
    pub(super) constants: HashMap<ConstantId, Stored>,
    pub(super) float_comparisons: HashMap<(naga::BinaryOperator, Scalar), Callee>,
    /// Where each private variable in the scratch buffer starts, in bytes for one thread.
    pub(super) scratch: HashMap<PrivateId, u32>,
    pub(super) variables: HashMap<Variable, Global>,
}

/// The state that generated functions share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Private(PrivateId),
    /// Where the driver first cut a loop, as a position in the fault slot counted from 1, or 0.
    Cut,
    /// The running item or thread, for its records.
    Index,
    /// What marks its notes, or 0 if they are not wanted.
    Ticket,
    WordsNoted,
    /// The printed records that this attempt at an item has come to, and that any attempt has.
    RecordsMet,
    RecordsLogged,
    FaultSlots,
    Constants,
    Scratch,
}

impl<'p> Shader<'p> {
    pub fn new(program: &'p Program, dialect: Dialect) -> Self {
        Self {
            program,
            dialect,
            module: naga::Module::default(),
            interface: Interface { items_per_thread: 1, ..Interface::default() },
            has_loops: false,
            types: HashMap::new(),
            layouter: naga::proc::Layouter::default(),
            launch: None,
            overrides: Vec::new(),
            arrays: HashMap::new(),
            constants: HashMap::new(),
            float_comparisons: HashMap::new(),
            scratch: HashMap::new(),
            variables: HashMap::new(),
        }
    }

    pub fn finish(mut self) -> (naga::Module, Interface) {
        self.complete_launch_block();
        (self.module, self.interface)
    }

    /// A reason's position in the fault slot, counted from 1.
    pub fn stop_code(&mut self, stop: Stop) -> u32 {
        let stops = &mut self.interface.stops;
        if !stops.contains(&stop) {
            stops.push(stop);
        }
        stops.iter().take_while(|known| **known != stop).count() as u32 + 1
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        space: AddressSpace,
        ty: Handle<naga::Type>,
    ) -> Global {
        let variable = GlobalVariable {
            // The overrides' names are in capitals, and must stay free.
            name: Some(name.to_lowercase()),
            space,
            binding: None,
            ty,
            init: None,
            memory_decorations: naga::MemoryDecorations::empty(),
        };
        self.module.global_variables.append(variable, NOWHERE)
    }

    pub(super) fn bind(&mut self, name: &str, binding: Binding, ty: Handle<naga::Type>) -> Global {
        let mut access = StorageAccess::LOAD;
        access.set(StorageAccess::STORE, binding.is_writable());
        let global = self.declare(name, AddressSpace::Storage { access }, ty);
        self.module.global_variables[global].binding =
            Some(naga::ResourceBinding { group: 0, binding: binding.number() });
        self.interface.bindings.push(binding);
        global
    }

    pub(super) fn variable(&mut self, variable: Variable) -> Global {
        let known = self.variables.get(&variable).copied();
        let global = known.unwrap_or_else(|| self.declare_variable(variable));
        self.variables.insert(variable, global);
        global
    }

    fn declare_variable(&mut self, variable: Variable) -> Global {
        let word = self.word_type();
        let (name, ty) = match variable {
            Variable::Private(id) => {
                let private = &self.program.privates[id.index()];
                (&*private.name, self.ty(&private.ty))
            }
            Variable::Cut => ("cut", word),
            Variable::Index => ("own_index", word),
            Variable::Ticket => ("ticket", word),
            Variable::WordsNoted => ("words_noted", word),
            Variable::RecordsMet => ("records_met", word),
            Variable::RecordsLogged => ("records_logged", word),
            Variable::FaultSlots => {
                let atomic = self.atomic_type(Scalar::U32);
                let ty = self.array_type(atomic, naga::ArraySize::Dynamic);
                return self.bind("faults", Binding::Faults, ty);
            }
            Variable::Scratch => {
                let ty = self.array_type(word, naga::ArraySize::Dynamic);
                return self.bind("scratch", Binding::Scratch, ty);
            }
            Variable::Constants => {
                let ty = self.array_type(word, naga::ArraySize::Dynamic);
                return self.bind("constants", Binding::Constants, ty);
            }
        };
        self.declare(name, AddressSpace::Private, ty)
    }
}
