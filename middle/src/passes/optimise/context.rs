//! What the passes know about the program around a function.

use crate::analysis::Effects;
use twinkernel_ir::{KernelForm, MemorySpace, Operation, Program, Root};

pub struct Context {
    /// The program without its functions, which the passes are changing.
    pub program: Program,
    pub workgroup_size: Option<[u32; 3]>,
    functions: Vec<Effects>,
}

impl Context {
    pub fn of(program: &mut Program) -> Self {
        let functions = Effects::of_functions(program);
        let detached = (std::mem::take(&mut program.functions), std::mem::take(&mut program.sites));
        let outline = program.clone();
        (program.functions, program.sites) = detached;
        Self {
            workgroup_size: match outline.form {
                KernelForm::Grid { workgroup_size } => workgroup_size,
                KernelForm::Map { .. } => None,
            },
            program: outline,
            functions,
        }
    }

    /// Whether an operation does nothing but give a value.
    pub fn is_removable(&self, operation: &Operation) -> bool {
        match operation {
            Operation::Call(callee, _) => {
                let callee = self.functions[callee.index()];
                !(callee.faults || callee.synchronises || callee.shares_memory || callee.prints)
            }
            Operation::Atomic(..) | Operation::UniformLoad(..) | Operation::Subgroup(..) => false,
            _ => true,
        }
    }

    /// Whether it also gives the same value whenever it has the same operands.
    pub fn is_repeatable(&self, operation: &Operation) -> bool {
        let Operation::Load(place) = operation else { return self.is_removable(operation) };
        match place.root {
            Root::Local(_) | Root::Private(_) => false,
            Root::Constant(_) | Root::Uniform(_) => true,
            Root::Element { memory, .. } => {
                self.program.memories[memory.index()].space == MemorySpace::Table
            }
        }
    }
}
