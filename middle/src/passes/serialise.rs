//! Prepares a kernel for a target that runs the threads of a workgroup in turn, between barriers.
//!
//! [`Phases`](crate::analysis::Phases) can cut what these passes leave.

use super::open::open_counted_loop;
use crate::builder::Builder;
use crate::edit::contains;
use twinkernel_ir::{
    BinaryOp, Comparison, Literal, Memory, MemoryId, MemorySpace, Operand, Operation, Place,
    Program, Root, Scalar, SiteId, Statement, SubgroupOp, ThreadQuery, ValueId,
};

/// Afterwards no `For` has a collective operation in it. The counter of one that had is a local,
/// which a thread saves between phases like any other.
pub fn open_shared_loops(program: &mut Program) {
    let is_collective = |statement: &Statement| statement.collective_site().is_some();
    rewrite_entry(program, |b, statement| match statement {
        Statement::For { ref body, .. } if contains(body, &is_collective) => {
            open_counted_loop(b, statement)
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
