//! Cuts a flattened kernel into phases, in none of which threads meet.
//!
//! The workgroup goes through the phases in order, and runs each for the threads that are due for
//! it. A loop around a barrier repeats its phases while any thread is due for the first.

use std::collections::HashMap;
use twinkernel_ir::{Label, LocalId, Operand, Operation, Scalar, Statement, SubgroupOp};
use twinkernel_middle::analysis::Scopes;

/// A phase, or the end of the kernel.
pub type Target = Option<usize>;

#[derive(Default)]
pub struct Phase<'a> {
    /// What the runtime does to the exchanged values first.
    pub exchange: Option<(SubgroupOp, Scalar)>,
    pub statements: Vec<&'a Statement>,
    /// If this is false at the end, threads go to the phase given here instead of `next`.
    pub condition: Option<(Operand, usize)>,
    pub next: Target,
    pub starts_loop: bool,
    /// The first phase of the loop that ends with this one.
    pub ends_loop: Option<usize>,
}

#[derive(Default)]
pub struct Phases<'a> {
    pub list: Vec<Phase<'a>>,
    /// The locals of the blocks that were cut.
    pub locals: Vec<LocalId>,
    breaks: HashMap<Label, usize>,
    continues: HashMap<Label, usize>,
}

impl<'a> Phases<'a> {
    pub fn of(body: &'a [Statement], scopes: &Scopes) -> Self {
        let mut phases = Self { list: vec![Phase::default()], ..Self::default() };
        phases.cut(body, scopes);
        phases
    }

    /// Where a jump out of a phase goes.
    pub fn target(&self, jump: &Statement) -> Target {
        self.resolve(match jump {
            Statement::Break(label) => Some(self.breaks[label]),
            Statement::Continue(label) => Some(self.continues[label]),
            _ => None,
        })
    }

    /// Skips phases with nothing to do.
    pub fn resolve(&self, mut target: Target) -> Target {
        while let Some(index) = target.filter(|&index| self.is_idle(index)) {
            target = self.list[index].next;
        }
        target
    }

    pub fn is_idle(&self, index: usize) -> bool {
        let phase = &self.list[index];
        index > 0 && phase.statements.is_empty() && phase.condition.is_none() && !phase.starts_loop
    }

    fn last(&self) -> usize {
        self.list.len() - 1
    }

    /// Starts a phase that follows the last one.
    fn start(&mut self) -> usize {
        let last = self.last();
        self.list[last].next = Some(last + 1);
        self.list.push(Phase::default());
        last + 1
    }

    fn cut(&mut self, block: &'a [Statement], scopes: &Scopes) {
        self.locals.extend(scopes.declared_in(block));
        for statement in block {
            let before = self.last();
            match statement {
                _ if !meets(statement) => self.list[before].statements.push(statement),
                Statement::Run(Operation::Subgroup(op, Operand::Literal(zero), _)) => {
                    let phase = self.start();
                    self.list[phase].exchange = Some((*op, zero.scalar()));
                }
                Statement::If { condition, then, otherwise, .. } => {
                    self.start();
                    self.cut(then, scopes);
                    let then_end = self.last();
                    self.list[before].condition = Some((*condition, then_end + 1));
                    self.start();
                    self.cut(otherwise, scopes);
                    self.list[then_end].next = Some(self.start());
                }
                Statement::Block { label, body } => {
                    self.cut(body, scopes);
                    let end = self.start();
                    self.breaks.insert(*label, end);
                }
                Statement::Loop { label, body, .. } => {
                    let head = self.start();
                    self.list[head].starts_loop = true;
                    self.cut(body, scopes);
                    let end = self.start();
                    self.list[end - 1].next = Some(head);
                    self.list[end - 1].ends_loop = Some(head);
                    self.continues.insert(*label, head);
                    self.breaks.insert(*label, end);
                }
                _ => drop(self.start()),
            }
        }
    }
}

fn meets(statement: &Statement) -> bool {
    matches!(statement, Statement::Barrier(_) | Statement::Run(Operation::Subgroup(..)))
        || statement.blocks().flatten().any(meets)
}
