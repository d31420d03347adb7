//! Turns a counted loop into an open one.

use crate::builder::Builder;
use twinkernel_ir::{BinaryOp, Block, Comparison, Literal, Operand, Operation, Scalar, Statement};

/// Writes a `For` as a `Loop` whose counter is a local.
pub fn open_counted_loop(b: &mut Builder, counted: Statement) {
    let Statement::For { label, counter, start, end, inclusive, body, site } = counted else {
        return b.push(counted);
    };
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
