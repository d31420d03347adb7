//! Treats a workgroup's threads as the rounds of three more loops, so that one test holds for all.

use super::affine::{Affine, Counter, Preheader, Term, keeps_agreement};
use std::collections::HashMap;
use twinkernel_ir::{
    Axis, BinaryOp, Comparison, Operand, Operation, Scalar, Statement, ThreadQuery, ValueId, walk,
};

const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

/// The definitions of the values that may differ between the threads of a workgroup. A counter is
/// not among them, since all threads agree on a loop around a barrier.
pub fn varying_values(body: &[Statement], parameters: &[ValueId]) -> HashMap<ValueId, Operation> {
    let mut varying = HashMap::from_iter(parameters.iter().map(|value| (*value, Operation::Zero)));
    walk(body, &mut |statement| {
        if let Statement::Let(value, operation) = statement {
            let mut agrees = keeps_agreement(operation);
            operation.operands(&mut |it| {
                agrees &= !matches!(it, Operand::Value(it) if varying.contains_key(it))
            });
            if !agrees {
                varying.insert(*value, operation.clone());
            }
        }
    });
    varying
}

impl Preheader<'_> {
    pub(super) fn position(&mut self, query: ThreadQuery) -> Option<Affine> {
        let (zero, one) = (Operand::from(0u32), Operand::from(1u32));
        let (first, strides, holds) = match query {
            ThreadQuery::LocalId(axis) => (zero, vec![(axis, one)], true.into()),
            ThreadQuery::GlobalId(axis) => (self.origin(axis), vec![(axis, one)], true.into()),
            ThreadQuery::LocalIndex => (zero, self.strides(ThreadQuery::GroupSize), true.into()),
            ThreadQuery::Index => {
                let (strides, mut first, mut is_whole) =
                    (self.strides(ThreadQuery::GlobalSize), zero, true.into());
                for &(axis, stride) in &strides {
                    let (origin, size) =
                        (self.origin(axis), self.ask(ThreadQuery::GlobalSize(axis)));
                    let skipped = self.binary(BinaryOp::Multiply, origin, stride);
                    first = self.binary(BinaryOp::Add, first, skipped);
                    // A thread outside the grid has an index of another form.
                    let (left, needed) = (
                        self.binary(BinaryOp::Subtract, size, origin),
                        self.ask(ThreadQuery::GroupSize(axis)),
                    );
                    let fits = self.compare(Comparison::LessOrEqual, needed, left);
                    is_whole = self.and(is_whole, fits);
                }
                (first, strides, is_whole)
            }
            _ => return None,
        };
        let terms = strides.into_iter().map(|(axis, stride)| {
            let size = self.ask(ThreadQuery::GroupSize(axis));
            let last_round = self.binary(BinaryOp::Subtract, size, one);
            Term { counter: Counter::Thread(axis), last_round, stride, descends: false }
        });
        Some(Affine { first, terms: terms.collect(), holds })
    }

    fn strides(&mut self, size: fn(Axis) -> ThreadQuery) -> Vec<(Axis, Operand)> {
        let [width, height] = [Axis::X, Axis::Y].map(|axis| self.ask(size(axis)));
        AXES.into_iter()
            .zip([1u32.into(), width, self.binary(BinaryOp::Multiply, width, height)])
            .collect()
    }

    fn origin(&mut self, axis: Axis) -> Operand {
        let [group, size] =
            [ThreadQuery::GroupId, ThreadQuery::GroupSize].map(|it| self.ask(it(axis)));
        self.binary(BinaryOp::Multiply, group, size)
    }

    fn ask(&mut self, query: ThreadQuery) -> Operand {
        self.emit(Scalar::U32.into(), Operation::Thread(query))
    }
}
