//! Specialises a map for a *run*: a vector whose lanes have consecutive integers as one item.
//!
//! In a run, `i / width` is the same for all lanes and `i % width` is consecutive again, except at
//! the end of a row. So a stencil's tests become scalar branches, and its loads contiguous. Each
//! such assumption is a *guard*, a check whose failure only means that the general code must run.

mod linear;
mod speculate;

pub use speculate::speculate;

use crate::analysis::{PanicBranch, inlined_sizes};
use crate::builder::Builder;
use twinkernel_ir::{
    BinaryOp, Item, KernelForm, Operand, Operation, Program, Scalar, Site, SiteId, Statement,
};

/// The most lanes of a run.
pub const RUN_LANES: u32 = 16;

/// A second copy of more statements would take too long to build.
const MOST_STATEMENTS: u32 = 2000;

/// A map whose item `item` is that of lane 0, and which takes the lane as a last `u32`. For any
/// lane below [`RUN_LANES`], it either fails a check or gives what the original gives for their sum.
pub struct RunProgram {
    pub program: Program,
    pub item: usize,
}

/// The items that may count.
pub fn candidates(program: &Program) -> Vec<usize> {
    let KernelForm::Map { items, .. } = &program.form else { return Vec::new() };
    let size = inlined_sizes(program)[program.entry_id().index()];
    if program.memories.is_empty() || size > MOST_STATEMENTS {
        return Vec::new();
    }
    let counts = |&at: &usize| items[at].ty.as_scalar().is_some_and(linear::can_count);
    (0..items.len()).filter(counts).collect()
}

/// Gives the program the parameters of a [`RunProgram`], and a last site for its guards.
pub fn split_item(program: &mut Program, item: usize) {
    if let KernelForm::Map { items, .. } = &mut program.form {
        items.push(Item { name: "lane".into(), ty: Scalar::U32.into() });
    }
    program.sites.push(Site { message: "the items are no run".into(), ..Site::default() });
    let guard = guard_site(program);
    for function in &mut program.functions {
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, statement| drop_message(b, statement, guard));
        });
    }
    let entry = program.functions.last_mut().expect("a program has an entry");
    Builder::rewrite(entry, |b, body| {
        let whole = b.function.parameters[item];
        let scalar = b.scalar_of(Operand::Value(whole));
        b.function.parameters[item] = b.value(scalar.into());
        let (left, lane) =
            (Operand::Value(b.function.parameters[item]), b.parameter(Scalar::U32.into()));
        let right = b.cast(lane, scalar);
        let sum = Operation::Binary { op: BinaryOp::Add, left, right, overflow: None };
        b.push(Statement::Let(whole, sum));
        b.extend(body);
    });
}

fn guard_site(program: &Program) -> SiteId {
    SiteId::new(program.sites.len() - 1)
}

/// The general code finds any fault again, and explains it.
fn drop_message(b: &mut Builder, statement: Statement, guard: SiteId) {
    if let Some(PanicBranch { condition, fails_if, .. }) = PanicBranch::of(&statement) {
        let holds = if fails_if { b.not(condition) } else { condition };
        return b.push(Statement::check(holds, guard));
    }
    match statement {
        Statement::Check { condition, .. } => b.push(Statement::check(condition, guard)),
        Statement::Show { .. } => {}
        other => b.push(other),
    }
}
