//! Prepares a kernel for a target that runs the threads of a workgroup in turn, between barriers.
//!
//! [`Phases`](crate::analysis::Phases) can cut what these passes leave.

use crate::builder::Builder;
use crate::edit::contains;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Literal, Memory, MemoryId, MemorySpace, Operand, Operation, Place,
    Program, Root, Scalar, SiteId, Statement, SubgroupOp, ThreadQuery, ValueId,
};

/// Afterwards no `For` has a collective operation in it. The counter of one that had is a local,
/// which a thread saves between phases like any other.
pub fn open_shared_loops(program: &mut Program) {
    let is_collective = |statement: &Statement| statement.collective_site().is_some();
    rewrite_entry(program, |b, statement| match statement {
        Statement::For { label, counter, start, end, inclusive, body, site }
            if contains(&body, &is_collective) =>
        {
            let next = b.variable(start);
            // An inclusive range may end at the largest number, so it looks one round ahead.
            let has_more = inclusive.then(|| {
                let has_any = b.compare(Comparison::LessOrEqual, start, end);
                b.variable(has_any)
            });
            // It steps at the top, so that no phase has to follow a last barrier.
            let body = b.nested(|b| {
                let current = Operand::Value(counter);
                b.push(Statement::Let(counter, Operation::Load(next.clone())));
                let mut condition = b.compare(Comparison::Less, current, end);
                if let Some(has_more) = has_more {
                    let goes_on = b.load(&has_more, Scalar::Bool.into());
                    b.store(&has_more, std::mem::replace(&mut condition, goes_on));
                }
                let (then, otherwise) = (Block::new(), vec![Statement::Break(label)]);
                b.push(Statement::If { condition, then, otherwise, site: Some(site) });
                let one = Literal::from_bits(b.scalar_of(start), 1);
                let stepped = b.binary(BinaryOp::Add, current, one.into());
                b.store(&next, stepped);
                b.extend(body);
            });
            b.push(Statement::Loop { label, body, site });
        }
        _ => b.push(statement),
    });
}

/// Turns uniform loads and subgroup operations into accesses to workgroup memory, and barriers.
///
/// A kernel with subgroup operations gets one more memory, the last, with a word for each thread.
/// The only `Subgroup` that is left has a zero of its type as its operand, and an unused result. It
/// asks the target to replace each thread's word with that thread's result.
pub fn emulate_collectives(program: &mut Program) {
    let (exchange, mut has_subgroups) = (MemoryId::new(program.memories.len()), false);
    rewrite_entry(program, |b, statement| match statement {
        // The second barrier keeps the next store from overtaking a slower thread's load.
        Statement::Let(result, Operation::UniformLoad(place, site)) => {
            let load = Statement::Let(result, Operation::Load(place));
            b.extend(vec![Statement::Barrier(site), load, Statement::Barrier(site)]);
        }
        Statement::Let(result, Operation::Subgroup(op, value, site)) => {
            has_subgroups = true;
            emulate_subgroup(b, exchange, result, (op, value, site));
        }
        _ => b.push(statement),
    });
    if has_subgroups {
        let (element, space) = (Scalar::U32.into(), MemorySpace::Shared { len: None });
        program.memories.push(Memory {
            name: "exchange".to_owned(),
            element,
            space,
            atomic: false,
        });
    }
}

fn emulate_subgroup(
    b: &mut Builder,
    memory: MemoryId,
    result: ValueId,
    (op, value, site): (SubgroupOp, Operand, SiteId),
) {
    let word = |index| Place::from(Root::Element { memory, index, site });
    let own = b.emit(Operation::Thread(ThreadQuery::LocalIndex), Scalar::U32);
    let scalar = b.scalar_of(value);
    let bits = match scalar {
        Scalar::Bool => b.cast(value, Scalar::U32),
        _ => b.bitcast(value, Scalar::U32),
    };
    b.store(&word(own), bits);
    let bits = if let SubgroupOp::Shuffle(lane) = op {
        b.push(Statement::Barrier(site));
        let own_lane = b.emit(Operation::Thread(ThreadQuery::SubgroupLane), Scalar::U32);
        let first = b.binary(BinaryOp::Subtract, own, own_lane);
        let other = b.binary(BinaryOp::Add, first, lane);
        let bits = b.load(&word(other), Scalar::U32.into());
        b.push(Statement::Barrier(site));
        bits
    } else {
        b.emit(Operation::Subgroup(op, Literal::zero(scalar).into(), site), scalar);
        b.load(&word(own), Scalar::U32.into())
    };
    let operation = match scalar {
        Scalar::Bool => Operation::Compare(Comparison::NotEqual, bits, 0u32.into()),
        _ => Operation::Bitcast(bits, scalar),
    };
    b.push(Statement::Let(result, operation));
}

/// `inline_collectives` has put all collective operations in the entry.
fn rewrite_entry(program: &mut Program, mut replace: impl FnMut(&mut Builder, Statement)) {
    let entry = program.entry_id().index();
    Builder::rewrite(&mut program.functions[entry], |b, body| b.expand(body, &mut replace));
}
