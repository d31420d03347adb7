//! What running a piece of code can do besides giving values.

use twinkernel_ir::{KernelForm, MemorySpace, Operation, Program, Root, Statement, walk};

/// The effects of some statements, those of the functions that they call included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// There is a check, or a loop that may be abandoned.
    pub faults: bool,
    /// There is a barrier, a uniform load or a subgroup operation.
    pub synchronises: bool,
    /// There is an access to a writable buffer or to workgroup memory.
    pub shares_memory: bool,
    /// There is a query of the thread.
    pub reads_thread: bool,
    pub prints: bool,
    /// There is a loop of any kind.
    pub loops: bool,
    /// There is a loop that is not counted.
    pub may_not_end: bool,
}

impl Effects {
    /// The effects of each function of a program, in order.
    pub fn of_functions(program: &Program) -> Vec<Self> {
        let mut all = Vec::with_capacity(program.functions.len());
        for function in &program.functions {
            all.push(Self::of_block(program, &all, &function.body));
        }
        all
    }

    /// The effects of the whole kernel.
    pub fn of_entry(program: &Program) -> Self {
        Self::of_functions(program)[program.entry_id().index()]
    }

    /// `functions` has the effects of the callees.
    pub fn of_block(program: &Program, functions: &[Self], block: &[Statement]) -> Self {
        let mut effects = Self::default();
        walk(block, &mut |statement| effects.add(program, functions, statement));
        effects
    }

    /// Adds the statement's own effects, not those of its blocks.
    pub fn add(&mut self, program: &Program, functions: &[Self], statement: &Statement) {
        let is_shared = |root: Root| match root {
            Root::Element { memory, .. } => {
                program.memories[memory.index()].space != MemorySpace::Table
            }
            _ => false,
        };
        match statement {
            Statement::Check { .. } | Statement::Abandon { .. } => self.faults = true,
            Statement::Show { record, .. } if program.is_printed(*record) => {
                self.prints = true;
                self.reads_thread |= matches!(program.form, KernelForm::Grid { .. });
            }
            Statement::For { .. } => self.loops = true,
            Statement::Loop { .. } => (self.loops, self.may_not_end) = (true, true),
            Statement::Barrier(_) => self.synchronises = true,
            Statement::Store(place, _) => self.shares_memory |= is_shared(place.root),
            Statement::Let(_, operation) | Statement::Run(operation) => match operation {
                Operation::Load(place) | Operation::Atomic(_, place) => {
                    self.shares_memory |= is_shared(place.root);
                }
                Operation::UniformLoad(..) => {
                    self.synchronises = true;
                    self.shares_memory = true;
                }
                Operation::Subgroup(..) => self.synchronises = true,
                Operation::Thread(_) => self.reads_thread = true,
                Operation::GroupFaulted(_) => {
                    self.reads_thread = true;
                    self.shares_memory = true;
                }
                Operation::Call(callee, _) => {
                    let callee = functions[callee.index()];
                    self.faults |= callee.faults;
                    self.synchronises |= callee.synchronises;
                    self.shares_memory |= callee.shares_memory;
                    self.reads_thread |= callee.reads_thread;
                    self.prints |= callee.prints;
                    self.loops |= callee.loops;
                    self.may_not_end |= callee.may_not_end;
                }
                _ => {}
            },
            _ => {}
        }
    }
}
