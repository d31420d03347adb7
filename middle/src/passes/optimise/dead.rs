//! Removes what no result, fault or memory depends on.

use super::Context;
use crate::edit::{operation_of, walk_mut};
use twinkernel_ir::{
    Block, Function, FunctionId, Operand, Operation, Place, Program, Root, Statement, walk,
};

/// Each further round only finds what the conditions of emptied branches used.
const ROUNDS: u32 = 3;

pub fn remove_dead_code(function: &mut Function, context: &Context) {
    for _ in 0..ROUNDS {
        let live = Liveness::of(function, context);
        if !live.sweep(&mut function.body, context) {
            break;
        }
    }
}

/// For each value, whether [`remove_dead_code`] would keep it.
pub fn needed_values(function: &Function, context: &Context) -> Vec<bool> {
    let Liveness { mut live, first_local } = Liveness::of(function, context);
    live.truncate(first_local);
    live
}

/// A flag for each value, and then for each local.
struct Liveness {
    live: Vec<bool>,
    first_local: usize,
}

impl Liveness {
    fn of(function: &Function, context: &Context) -> Self {
        let first_local = function.values.len();
        let mut this = Self { live: vec![false; first_local + function.locals.len()], first_local };
        let mut writers = vec![Vec::new(); this.live.len()];
        let mut needed = Vec::new();
        walk(&function.body, &mut |statement| match this.written(statement, context) {
            Some(written) => writers[written].push(statement),
            None => needed.push(statement),
        });
        while let Some(statement) = needed.pop() {
            let mut read = |index: usize| {
                this.live[index] = true;
                needed.append(&mut writers[index]);
            };
            statement.operands(&mut |operand| {
                if let Operand::Value(value) = operand {
                    read(value.index());
                }
            });
            if let Statement::Let(_, Operation::Load(place)) = statement
                && let Root::Local(local) = place.root
            {
                read(first_local + local.index());
            }
        }
        this
    }

    /// The value or local that a statement sets, if it does nothing else.
    fn written(&self, statement: &Statement, context: &Context) -> Option<usize> {
        match statement {
            Statement::Let(value, operation) => {
                context.is_removable(operation).then_some(value.index())
            }
            Statement::Store(Place { root: Root::Local(local), .. }, _) => {
                Some(self.first_local + local.index())
            }
            _ => None,
        }
    }

    /// Gives whether it removed a branch or a loop.
    fn sweep(&self, block: &mut Block, context: &Context) -> bool {
        let mut removed_control = false;
        block.retain_mut(|statement| {
            for inner in statement.blocks_mut() {
                removed_control |= self.sweep(inner, context);
            }
            if matches!(statement, Statement::If { .. } | Statement::For { .. }) {
                let is_empty = statement.blocks().all(Vec::is_empty);
                removed_control |= is_empty;
                return !is_empty;
            }
            if let Statement::Let(value, operation @ Operation::Atomic(..)) = statement
                && !self.live[value.index()]
            {
                *statement = Statement::Run(operation.clone());
            }
            self.written(statement, context).is_none_or(|written| self.live[written])
        });
        removed_control
    }
}

pub fn remove_uncalled_functions(program: &mut Program) {
    let mut called = vec![false; program.functions.len()];
    let count = called.len();
    for (index, function) in program.functions.iter_mut().enumerate().rev() {
        called[index] |= index + 1 == count;
        if called[index] {
            visit_callees(function, |callee| called[callee.index()] = true);
        }
    }
    let mut renamed = Vec::new();
    for (mut function, called) in std::mem::take(&mut program.functions).into_iter().zip(called) {
        renamed.push(FunctionId::new(program.functions.len()));
        if called {
            visit_callees(&mut function, |callee| *callee = renamed[callee.index()]);
            program.functions.push(function);
        }
    }
}

fn visit_callees(function: &mut Function, mut visit: impl FnMut(&mut FunctionId)) {
    walk_mut(&mut function.body, &mut |statement| {
        if let Some(Operation::Call(callee, _)) = operation_of(statement) {
            visit(callee);
        }
    });
}
