//! `if`: a plain one where the lanes agree, and otherwise each side under a mask.

use super::Writer;
use crate::cpu::cost::time;
use crate::cpu::out::Emit;
use crate::cpu::syntax::Value;
use twinkernel_ir::{BinaryOp, Operand, Operation, Place, Root, Statement, Step, walk};
use twinkernel_middle::analysis::PanicBranch;

/// A branch of up to this many statements is cheaper to run than to test for lanes that take it.
const MOST_UNGUARDED_STATEMENTS: usize = 12;

/// A branch of up to this many statements may be written twice: with a mask and without.
const MOST_COPIED_STATEMENTS: usize = 16;

impl Writer<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: Operand,
        then: &[Statement],
        otherwise: &[Statement],
    ) {
        let (scalar_test, condition) = (self.scalar_test(condition), self.operand(condition));
        if condition.is_uniform() {
            return self.uniform_if(&condition, then, otherwise);
        }
        // A guard such as `if i < n` needs no mask in all but the last vector.
        if let Some(scalar) = scalar_test
            && let taken = if scalar.outcome { then } else { otherwise }
            && is_worth_copying(taken)
        {
            return self.if_else(
                scalar.test,
                |writer| writer.sometimes(0.9, taken),
                |writer| {
                    writer.weighted(0.1, |writer| writer.varying_if(&condition, then, otherwise))
                },
            );
        }
        self.varying_if(&condition, then, otherwise);
    }

    fn uniform_if(&mut self, condition: &Value, then: &[Statement], otherwise: &[Statement]) {
        self.charge(time::SCALAR);
        let write_then = |writer: &mut Self| writer.sometimes(0.5, then);
        let write_otherwise = |writer: &mut Self| writer.sometimes(0.5, otherwise);
        match (then, otherwise) {
            (_, []) => self.block(format_args!("if {condition}"), write_then),
            ([], _) => self.block(format_args!("if !{condition}"), write_otherwise),
            _ => self.if_else(condition, write_then, write_otherwise),
        }
    }

    /// Writes a block that is taken to run with this probability.
    fn sometimes(&mut self, probability: f32, block: &[Statement]) {
        self.weighted(probability, |writer| writer.statements(block));
    }

    fn varying_if(&mut self, condition: &Value, then: &[Statement], otherwise: &[Statement]) {
        let name = self.fresh("if");
        self.charge(2.0 * time::VECTOR);
        writeln!(self, "let entered_{name} = mask;");
        writeln!(self, "mask = mask.and({condition});");
        let mut has_lost = self.side(format!("{name}_then"), then);
        let mut waiting = format!("entered_{name}.without({condition})");
        if !otherwise.is_empty() {
            writeln!(self, "let waiting_{name} = mask;");
            writeln!(self, "mask = {waiting};");
            waiting = format!("waiting_{name}");
            has_lost |= self.side(format!("{name}_else"), otherwise);
        }
        if has_lost {
            writeln!(self, "mask = mask.or({waiting});");
        } else {
            writeln!(self, "mask = entered_{name};");
        }
        self.remark("the lanes reconverge");
        if has_lost {
            self.skip_if_none();
        }
    }

    /// Gives whether lanes may leave the branch early.
    fn side(&mut self, label: String, block: &[Statement]) -> bool {
        if block.is_empty() {
            return false;
        }
        self.branch(label, |writer| {
            if writer.is_short_and_harmless(block) {
                return writer.sometimes(1.0, block);
            }
            writer.skip_if_none();
            // Some lane takes a branch more often than one thread does.
            writer.sometimes(0.8, block);
        })
    }

    /// Whether running the block with no lanes changes nothing and cannot trap.
    fn is_short_and_harmless(&self, block: &[Statement]) -> bool {
        if block.len() > MOST_UNGUARDED_STATEMENTS {
            return false;
        }
        let fixed_local = |place: &Place| match place.root {
            Root::Local(local)
                if !place.steps.iter().any(|step| matches!(step, Step::Index(_))) =>
            {
                Some(self.local(local))
            }
            _ => None,
        };
        let (mut count, mut is_harmless) = (0, true);
        walk(block, &mut |statement| {
            count += 1;
            is_harmless = is_harmless
                && count <= MOST_UNGUARDED_STATEMENTS
                && match statement {
                    Statement::Let(_, operation) => match operation {
                        Operation::Binary { op, left, right, .. } => {
                            !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                                || right.as_literal().is_some_and(|divisor| divisor.bits() != 0)
                                || self.operand(*left).scalar().is_float()
                        }
                        Operation::Load(place) => fixed_local(place).is_some(),
                        Operation::Call(..) | Operation::Atomic(..) => false,
                        _ => true,
                    },
                    Statement::Store(place, _) => {
                        fixed_local(place).is_some_and(|local| !local.is_uniform())
                    }
                    Statement::If { .. } | Statement::Break(_) | Statement::Continue(_) => true,
                    _ => false,
                };
        });
        is_harmless
    }
}

/// Whether a block is short and straight, so that a second copy is cheap to build.
fn is_worth_copying(block: &[Statement]) -> bool {
    block.len() <= MOST_COPIED_STATEMENTS
        && block.iter().all(|statement| match statement {
            Statement::Let(_, operation) | Statement::Run(operation) => {
                !matches!(operation, Operation::Call(..))
            }
            Statement::Store(..) | Statement::Check { .. } => true,
            _ => PanicBranch::of(statement).is_some(),
        })
}
