//! Keeps the printed records of padding threads apart.

use crate::builder::Builder;
use twinkernel_ir::format::Channel;
use twinkernel_ir::{Axis, BinaryOp, Operation, Program, Scalar, Statement, ThreadQuery};

/// Threads past the edge of a grid can share an index, and their records would then be mixed. So in
/// a padded grid each starts with the thread's position among those that run.
pub fn label_printing_threads(program: &mut Program) {
    let records = &program.formats.records;
    if !program.is_padded || records.iter().all(|record| record.channel == Channel::Panic) {
        return;
    }
    for function in &mut program.functions {
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, mut statement| {
                if let Statement::Show { record, values } = &mut statement
                    && records[record.index()].channel != Channel::Panic
                {
                    let mut ask = |query| b.emit(Operation::Thread(query), Scalar::U32);
                    let sizes =
                        [Axis::X, Axis::Y, Axis::Z].map(ThreadQuery::GroupSize).map(&mut ask);
                    let [group, local] =
                        [ThreadQuery::GroupIndex, ThreadQuery::LocalIndex].map(ask);
                    let first =
                        sizes.into_iter().fold(group, |x, y| b.binary(BinaryOp::Multiply, x, y));
                    values.insert(0, b.binary(BinaryOp::Add, first, local));
                }
                b.push(statement);
            });
        });
    }
}
