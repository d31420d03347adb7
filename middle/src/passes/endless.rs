//! Keeps a driver from reasoning about a loop that never ends.
//!
//! A driver may assume that every loop ends, and drop the checks that would follow one that does
//! not. So each loop that is not counted gets an exit that is never taken, and that depends on a
//! number which the driver cannot know.

use crate::builder::Builder;
use crate::edit::contains;
use twinkernel_ir::{BinaryOp, Block, Comparison, Intrinsic, Label, Program, Scalar, Statement};

/// Any number would do, since the count stays at zero.
const LAST_ROUND: u32 = 10_000;

pub fn guard_endless_loops(program: &mut Program) {
    for function in &mut program.functions {
        if !contains(&function.body, &needs_exit) {
            continue;
        }
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, mut statement| {
                if needs_exit(&statement)
                    && let Statement::Loop { label, body, .. } = &mut statement
                {
                    *body = guarded(b, *label, std::mem::take(body));
                }
                b.push(statement);
            });
            // The new exit may be the only way past a loop.
            if b.function.result.is_some() {
                b.return_zero();
            }
        });
    }
}

/// A watched loop already has such an exit.
fn needs_exit(statement: &Statement) -> bool {
    let abandons = |inner: &Statement| matches!(inner, Statement::Abandon { .. });
    matches!(statement, Statement::Loop { body, .. } if !contains(body, &abandons))
}

fn guarded(b: &mut Builder, label: Label, body: Block) -> Block {
    let step = b.intrinsic(Intrinsic::Opaque, vec![0u32.into()], Scalar::U32);
    let rounds = b.variable(0u32.into());
    b.nested(|b| {
        let before = b.load(&rounds, Scalar::U32.into());
        let count = b.binary(BinaryOp::Add, before, step);
        b.store(&rounds, count);
        let is_over = b.compare(Comparison::Greater, count, LAST_ROUND.into());
        b.when(is_over, |b| b.push(Statement::Break(label)));
        b.extend(body);
    })
}
