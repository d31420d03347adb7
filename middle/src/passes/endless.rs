//! Keeps a driver from reasoning about a loop that never ends.
//!
//! A driver may assume that every loop ends, and drop the checks that would follow one that does
//! not. So each loop that is not counted gets an exit that is never taken, and that depends on a
//! number which the driver cannot know.
//!
//! In a map that can fault, the exit is real. Items run in lockstep, so one that never ends would
//! keep a lower one from getting to its fault. It gives up instead, and the printer starts it again
//! with more patience unless a lower item has faulted by then.

use crate::analysis::Effects;
use crate::builder::Builder;
use crate::edit::contains;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Initial, Intrinsic, KernelForm, Label, Private, PrivateId,
    Program, Root, Scalar, SiteId, Statement,
};

/// Any number would do, since the count stays at zero.
const LAST_ROUND: u32 = 10_000;

/// Two `U32`s that the printer sets before each attempt at an item.
#[derive(Clone, Copy)]
pub struct Patience {
    /// The item gives up when this reaches [`Self::LIMIT`].
    pub spent: PrivateId,
    /// What each round of a loop adds to it. With 0, it never does.
    pub round_cost: PrivateId,
}

impl Patience {
    pub const LIMIT: u32 = 1 << 31;
    /// The rounds of a first attempt. Few items need more, and so are computed twice.
    pub const FIRST_ROUNDS: u32 = 1 << 20;
    /// Each attempt has 16 times the rounds of the last.
    pub const GROWTH_BITS: u32 = 4;

    fn add_to(program: &mut Program) -> Self {
        let [spent, round_cost] = ["spent", "round_cost"].map(|name| {
            let (name, ty) = (name.into(), Scalar::U32.into());
            program.privates.push(Private { name, ty, initial: Initial::Zeros, is_output: false });
            PrivateId::new(program.privates.len() - 1)
        });
        Self { spent, round_cost }
    }

    fn guarded(self, b: &mut Builder, site: SiteId, body: Block) -> Block {
        let spent = Root::Private(self.spent).into();
        let cost = b.load(&Root::Private(self.round_cost).into(), Scalar::U32.into());
        b.nested(|b| {
            let before = b.load(&spent, Scalar::U32.into());
            let total = b.binary(BinaryOp::Add, before, cost);
            b.store(&spent, total);
            let condition = b.compare(Comparison::GreaterOrEqual, total, Self::LIMIT.into());
            b.push(Statement::Abandon { condition, site });
            b.extend(body);
        })
    }
}

/// Gives a [`Patience`] if items can give up.
pub fn guard_endless_loops(program: &mut Program) -> Option<Patience> {
    let (entry, is_map) =
        (Effects::of_entry(program), matches!(program.form, KernelForm::Map { .. }));
    let patience = (is_map && entry.faults && entry.may_not_end).then(|| Patience::add_to(program));
    for function in &mut program.functions {
        if !contains(&function.body, &needs_exit) {
            continue;
        }
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, mut statement| {
                if (patience.is_some() || needs_exit(&statement))
                    && let Statement::Loop { label, body, site } = &mut statement
                {
                    *body = match patience {
                        Some(patience) => patience.guarded(b, *site, std::mem::take(body)),
                        None => guarded(b, *label, std::mem::take(body)),
                    };
                }
                b.push(statement);
            });
            // The new exit may be the only way past a loop.
            if b.function.result.is_some() {
                b.return_zero();
            }
        });
    }
    patience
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
