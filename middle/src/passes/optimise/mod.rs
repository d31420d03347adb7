//! Rewrites of the core IR that serve both generators.

mod affine;
mod context;
mod counted;
mod dead;
mod facts;
mod fold;
mod jumps;
mod lift;
mod range;
mod select;
mod simplify;
#[cfg(test)]
mod tests;

use crate::analysis::{Effects, divergent_barriers};
use context::Context;
use twinkernel_ir::{Function, Program, SiteId, Statement};

/// Makes a program faster. Its parameters, sites, results and faults stay the same.
pub fn optimise(program: &mut Program) {
    let context = Context::of(program);
    for function in &mut program.functions {
        jumps::remove_jumps(&mut function.body);
        select::form_selects(&mut function.body, &mut function.values, &function.locals);
        clean(function, &context);
        if counted::count_loops(&mut function.body, &mut function.values) {
            clean(function, &context);
        }
    }
    dead::remove_uncalled_functions(program);

    if !context.synchronises {
        lift_checks(program);
        return;
    }
    // Threads may choose different copies of a loop, which then must not steer a barrier.
    let unlifted = program.functions.clone();
    if lift_checks(program) && !divergent_barriers(program).is_empty() {
        program.functions = unlifted;
    }
    // Whether a grid is padded depends on there being a barrier, even one that never runs.
    if Effects::of_functions(program).last().is_some_and(|entry| !entry.synchronises)
        && let Some(entry) = program.functions.last_mut()
    {
        entry.body.insert(0, Statement::Barrier(SiteId(0)));
    }
}

fn lift_checks(program: &mut Program) -> bool {
    let context = Context::of(program);
    let mut changed = false;
    for function in &mut program.functions {
        if lift::lift_checks(function, &context) {
            clean(function, &context);
            changed = true;
        }
    }
    changed
}

fn clean(function: &mut Function, context: &Context) {
    simplify::simplify(function, context);
    dead::remove_dead_code(function, context);
}
