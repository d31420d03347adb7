//! What the lanes of a subgroup compute together.

use super::instruction::Collective;
use super::thread::Thread;
use crate::{BinaryOp, Intrinsic, Literal, SubgroupOp, eval};

/// Gives each lane its result. A lane that has faulted is `None` and takes no part.
pub(super) fn exchange(collective: Collective, lanes: &mut [Option<&mut Thread>]) {
    let Collective { to, op, value, lane, .. } = collective;
    let values: Vec<_> = lanes.iter().map(|it| Some(it.as_ref()?.registers[value])).collect();
    let total = values.iter().flatten().copied().reduce(|a, b| combine(op, a, b));
    let mut before: Option<Literal> = None;
    for thread in lanes.iter_mut().flatten() {
        let own = thread.registers[value];
        let through = before.map_or(own, |before| combine(op, before, own));
        let result = match op {
            SubgroupOp::Shuffle(_) => {
                values.get(thread.registers[lane].bits() as usize).copied().flatten()
            }
            SubgroupOp::InclusiveSum => Some(through),
            SubgroupOp::ExclusiveSum => before,
            _ => total,
        };
        thread.registers[to] = result.unwrap_or(Literal::zero(own.scalar()));
        before = Some(through);
    }
}

fn combine(op: SubgroupOp, a: Literal, b: Literal) -> Literal {
    let op = match op {
        SubgroupOp::Min => return eval::intrinsic(Intrinsic::Min, &[a, b]),
        SubgroupOp::Max => return eval::intrinsic(Intrinsic::Max, &[a, b]),
        SubgroupOp::Any => BinaryOp::Or,
        SubgroupOp::All => BinaryOp::And,
        _ => BinaryOp::Add,
    };
    eval::binary(op, a, b).expect("only a division can fail")
}
