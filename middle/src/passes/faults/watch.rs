//! Ends the loops that might wait for ever on a thread that has faulted.
//!
//! The other threads go on after a fault, since a lower one may fault too. But a loop that is not
//! counted may be waiting for a value that the faulted thread never stored. So it asks now and then
//! whether its workgroup has a fault, and gives up some rounds after the answer turns to yes.

use crate::analysis::Effects;
use crate::builder::Builder;
use crate::edit::contains;
use twinkernel_ir::{BinaryOp, Block, Comparison, Operation, Program, Scalar, SiteId, Statement};

/// A power of two. On a GPU, asking can take two barriers.
const ROUNDS_PER_POLL: u32 = 256;

/// The rounds that a loop is sure to get after a fault, if the workgroup synchronises in it.
const SHARED_GRACE_ROUNDS: u32 = 256;

/// The same for a loop that each thread runs by itself, whose rounds are usually far shorter.
const OWN_GRACE_ROUNDS: u32 = 10_240;

pub fn watch_loops(program: &mut Program) {
    let entry = Effects::of_entry(program);
    if !(entry.synchronises && entry.faults) {
        return;
    }
    for function in &mut program.functions {
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, mut statement| {
                if let Statement::Loop { body, site, .. } = &mut statement {
                    *body = watched(b, std::mem::take(body), *site);
                }
                b.push(statement);
            });
        });
    }
}

/// `analysis::Watch` finds these statements again, by the first and the last of them.
fn watched(b: &mut Builder, body: Block, site: SiteId) -> Block {
    let is_shared = contains(&body, &|statement| statement.collective_site().is_some());
    let grace = if is_shared { SHARED_GRACE_ROUNDS } else { OWN_GRACE_ROUNDS };
    // It counts from the last poll that found no fault.
    let rounds = b.variable(0u32.into());
    b.nested(|b| {
        let before = b.load(&rounds, Scalar::U32.into());
        let count = b.binary(BinaryOp::Add, before, 1u32.into());
        b.store(&rounds, count);
        let since_poll = b.binary(BinaryOp::And, count, (ROUNDS_PER_POLL - 1).into());
        let is_due = b.compare(Comparison::Equal, since_poll, 0u32.into());
        b.when(is_due, |b| {
            let has_fault = b.emit(Operation::GroupFaulted(site), Scalar::Bool);
            let is_late = b.compare(Comparison::Greater, count, grace.into());
            let condition = b.binary(BinaryOp::And, has_fault, is_late);
            b.push(Statement::Abandon { condition, site });
            let kept = b.select(has_fault, count, 0u32.into());
            b.store(&rounds, kept);
        });
        b.extend(body);
    })
}
