//! The module that is being built. Everything in it is declared on first use.

use super::{Array, Builder, NOWHERE, Value};
use naga::{AddressSpace, Expression, GlobalVariable, Handle, StorageAccess};
use std::collections::HashMap;
use twinkernel_ir::shader::{Binding, Interface, Stop};
use twinkernel_ir::{ConstantId, Program, Scalar, Type};

pub type Global = Handle<GlobalVariable>;

pub struct Shader<'p> {
    pub program: &'p Program,
    pub module: naga::Module,
    pub interface: Interface,
    /// Some function has a loop, be it the user's or ours.
    pub has_loops: bool,
    pub(super) types: HashMap<Type, Handle<naga::Type>>,
    pub(super) layouter: naga::proc::Layouter,
    pub(super) launch: Option<Global>,
    pub(super) overrides: Vec<Handle<naga::Override>>,
    pub(super) arrays: HashMap<Array, super::memories::Declared>,
    pub(super) constants: HashMap<ConstantId, super::constants::Stored>,
    variables: HashMap<Variable, Global>,
    stop_codes: HashMap<Stop, u32>,
}

/// The state that generated functions share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    /// Why the thread stopped, as a position in the fault slot counted from 1; 0 while it lives.
    Fault,
    /// The same for a loop that the driver cut.
    Cut,
    /// The whole workgroup is leaving the kernel.
    Halted,
    /// Some thread of the workgroup has stopped.
    GroupFailed,
    FaultSlots,
    Constants,
    LocalId,
    LocalIndex,
    GroupId,
    SubgroupSize,
    SubgroupLane,
}

impl<'p> Shader<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            module: naga::Module::default(),
            interface: Interface { items_per_thread: 1, ..Interface::default() },
            has_loops: false,
            types: HashMap::new(),
            layouter: naga::proc::Layouter::default(),
            launch: None,
            overrides: Vec::new(),
            arrays: HashMap::new(),
            constants: HashMap::new(),
            variables: HashMap::new(),
            stop_codes: HashMap::new(),
        }
    }

    pub fn finish(mut self) -> (naga::Module, Interface) {
        self.complete_launch_block();
        (self.module, self.interface)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.variables.contains_key(&variable)
    }

    /// What a thread that stops for this reason stores in its `Fault` or `Cut`.
    pub fn stop_code(&mut self, stop: Stop) -> u32 {
        *self.stop_codes.entry(stop).or_insert_with(|| {
            self.interface.stops.push(stop);
            self.interface.stops.len() as u32
        })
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

    fn declare_variable(&mut self, variable: Variable) -> Global {
        let word = self.word_type();
        let (name, ty) = match variable {
            Variable::Fault => ("fault", word),
            Variable::Cut => ("cut", word),
            Variable::Halted => ("halted", self.ty(&Scalar::Bool.into())),
            Variable::LocalId => ("local_id", self.words_type(naga::VectorSize::Tri)),
            Variable::GroupId => ("group_id", self.words_type(naga::VectorSize::Tri)),
            Variable::LocalIndex => ("local_index", word),
            Variable::SubgroupSize => ("subgroup_size", word),
            Variable::SubgroupLane => ("subgroup_lane", word),
            Variable::GroupFailed => {
                let ty = self.atomic_type(Scalar::U32);
                return self.declare("group_failed", AddressSpace::WorkGroup, ty);
            }
            Variable::FaultSlots => {
                let atomic = self.atomic_type(Scalar::U32);
                let ty = self.array_type(atomic, naga::ArraySize::Dynamic);
                return self.bind("faults", Binding::Faults, ty);
            }
            Variable::Constants => {
                let ty = self.array_type(word, naga::ArraySize::Dynamic);
                return self.bind("constants", Binding::Constants, ty);
            }
        };
        self.declare(name, AddressSpace::Private, ty)
    }
}

impl Builder<'_, '_> {
    /// A pointer to a variable.
    pub fn variable(&mut self, variable: Variable) -> Value {
        let known = self.shader.variables.get(&variable).copied();
        let global = known.unwrap_or_else(|| self.shader.declare_variable(variable));
        self.shader.variables.insert(variable, global);
        self.leaf(Expression::GlobalVariable(global))
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        let pointer = self.variable(variable);
        self.load(pointer)
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        let pointer = self.variable(variable);
        self.store(pointer, value);
    }
}
