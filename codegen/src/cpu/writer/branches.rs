//! `if`: a plain one where the lanes agree, and otherwise each side under a mask.

use super::{Proof, Writer};
use crate::cpu::cost::time;
use crate::cpu::syntax::Value;
use twinkernel_ir::{BinaryOp, Operand, Operation, Place, Root, Statement, Step, walk};

/// A branch of up to this many statements is cheaper to run than to test for lanes that take it.
const MOST_UNGUARDED_STATEMENTS: usize = 12;

const MOST_REPEATED_STATEMENTS: usize = 16;

impl Writer<'_> {
    pub(super) fn choose(
        &mut self,
        condition: Operand,
        then: &[Statement],
        otherwise: &[Statement],
    ) {
        let (proof, condition) = (self.proof(condition), self.operand(condition));
        if condition.is_uniform() {
            self.uniform_if(&condition, then, otherwise);
        } else {
            self.proved_if(&condition, proof, then, otherwise);
        }
    }

    fn uniform_if(&mut self, condition: &Value, then: &[Statement], otherwise: &[Statement]) {
        self.charge(time::SCALAR);
        self.scale(0.5);
        self.line(format_args!("if {condition}{{"));
        self.block(then);
        if !otherwise.is_empty() {
            self.text.push_str("}else{");
            self.block(otherwise);
        }
        self.text.push('}');
        self.scale(2.0);
    }

    /// A guard such as `if i < n` needs no mask in all but the last vector.
    fn proved_if(
        &mut self,
        condition: &Value,
        proof: Option<Proof>,
        then: &[Statement],
        otherwise: &[Statement],
    ) {
        let Some(Proof { test, value }) = proof else {
            return self.varying_if(condition, then, otherwise);
        };
        let taken = if value { then } else { otherwise };
        if is_worth_repeating(taken) {
            self.line(format_args!("if {test}{{"));
            self.scale(0.9);
            self.block(taken);
            self.text.push_str("}else{");
            self.scale(0.1 / 0.9);
            self.varying_if(condition, then, otherwise);
            self.scale(10.0);
            self.text.push('}');
        } else {
            self.varying_if(condition, then, otherwise);
        }
    }

    fn varying_if(&mut self, condition: &Value, then: &[Statement], otherwise: &[Statement]) {
        let name = self.fresh();
        self.charge(2.0 * time::VECTOR);
        self.line(format_args!("let _s{name}=_m;_m=_m.and({condition});"));
        let mut has_lost = self.side(then);
        let others = format!("_s{name}.without({condition})");
        let rest = if otherwise.is_empty() {
            others
        } else {
            self.line(format_args!("let _w{name}=_m;_m={others};"));
            has_lost |= self.side(otherwise);
            format!("_w{name}")
        };
        if has_lost {
            self.line(format_args!("_m=_m.or({rest});"));
            self.skip_if_none();
        } else {
            self.line(format_args!("_m=_s{name};"));
        }
    }

    /// Gives whether lanes may leave the branch early.
    fn side(&mut self, block: &[Statement]) -> bool {
        if block.is_empty() {
            return false;
        }
        self.branch(|writer| {
            if writer.is_short_and_harmless(block) {
                return writer.block(block);
            }
            writer.skip_if_none();
            // Some lane takes a branch more often than one thread does.
            writer.scale(0.8);
            writer.block(block);
            writer.scale(1.0 / 0.8);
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
                        Operation::Binary { op, left, .. } => {
                            !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                                || self.operand(*left).scalar().is_float()
                        }
                        Operation::Load(place) => fixed_local(place).is_some(),
                        Operation::Call(..) | Operation::Atomic(..) => false,
                        _ => true,
                    },
                    Statement::Store(place, _) => {
                        fixed_local(place).is_some_and(|x| !x.is_uniform())
                    }
                    Statement::If { .. } | Statement::Break(_) | Statement::Continue(_) => true,
                    _ => false,
                };
        });
        is_harmless
    }
}

/// Whether a block is short and straight, so that a second copy is cheap to build.
fn is_worth_repeating(block: &[Statement]) -> bool {
    block.len() <= MOST_REPEATED_STATEMENTS
        && block.iter().all(|statement| match statement {
            Statement::Let(_, operation) | Statement::Run(operation) => {
                !matches!(operation, Operation::Call(..))
            }
            Statement::Store(..) | Statement::Check { .. } => true,
            _ => false,
        })
}
