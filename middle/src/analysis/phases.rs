//! Cuts a kernel at its barriers into phases, for a target that runs a workgroup's threads in turn.
//!
//! The workgroup goes through the phases in order, and runs each for the threads that are pending
//! for it. A loop around a barrier repeats its phases while any thread is pending for the first.

use super::{dependence::has_reliant_checks, scopes::Scopes};
use std::collections::HashMap;
use twinkernel_ir::{
    Label, LocalId, Operand, Operation, Place, Program, Root, Scalar, SiteId, Statement, SubgroupOp,
};

#[derive(Default)]
pub struct Phase<'a> {
    /// The barrier or subgroup operation that it follows, if it does.
    pub barrier: Option<SiteId>,
    /// What must first be done to the values that the threads have stored for their subgroups.
    pub subgroup_operation: Option<(SubgroupOp, Scalar)>,
    pub statements: Vec<&'a Statement>,
    /// If this is false at the end, threads go to the phase given here instead of `next`.
    pub condition: Option<(Operand, usize)>,
    /// With none, the kernel ends.
    pub next: Option<usize>,
    /// If a loop starts with this phase, the first phase after that loop.
    pub loop_end: Option<usize>,
    /// What starts each round of that loop, if `watch_loops` watches it.
    pub watch: Option<Watch<'a>>,
}

/// The statements that count a loop's rounds, poll for a fault and may abandon the loop. All
/// threads would do the same in them, so they are in no phase, and run once for the workgroup.
pub struct Watch<'a> {
    /// The only variable that they use. It is zero when the loop is entered.
    pub counter: LocalId,
    pub statements: &'a [Statement],
}

impl<'a> Watch<'a> {
    /// They run from the load of the counter to the `If` that polls.
    fn at_start_of(body: &'a [Statement]) -> Option<Self> {
        let polls = |statement: &Statement| {
            matches!(statement, Statement::If { then, .. }
                if matches!(then[..], [Statement::Let(_, Operation::GroupFaulted(_)), ..]))
        };
        let statements = &body[..=body.iter().position(polls)?];
        let Statement::Let(_, Operation::Load(Place { root: Root::Local(counter), .. })) = body[0]
        else {
            unreachable!("a watched loop starts with its counter")
        };
        Some(Self { counter, statements })
    }
}

#[derive(Default)]
pub struct Phases<'a> {
    pub list: Vec<Phase<'a>>,
    /// The locals of the blocks that were cut.
    pub locals: Vec<LocalId>,
    /// A phase after a barrier is never empty, since the target must note each barrier.
    pub keeps_barriers: bool,
    breaks: HashMap<Label, usize>,
    continues: HashMap<Label, usize>,
}

impl<'a> Phases<'a> {
    /// Those of the entry, after `Pipeline::lower_for_cpu`.
    pub fn of(program: &'a Program, scopes: &Scopes) -> Self {
        let keeps_barriers = has_reliant_checks(program);
        let mut phases = Self { list: vec![Phase::default()], keeps_barriers, ..Self::default() };
        phases.cut(&program.entry().body, scopes);
        phases
    }

    /// Where a jump out of a phase goes.
    pub fn target(&self, jump: &Statement) -> Option<usize> {
        self.skip_empty(match jump {
            Statement::Break(label) => Some(self.breaks[label]),
            Statement::Continue(label) => Some(self.continues[label]),
            Statement::Return(_) => None,
            _ => unreachable!("not a jump"),
        })
    }

    /// The first phase from `target` on that has something to do.
    pub fn skip_empty(&self, mut target: Option<usize>) -> Option<usize> {
        while let Some(index) = target.filter(|&index| self.is_empty(index)) {
            target = self.list[index].next;
        }
        target
    }

    /// The first phase of the kernel or of a loop never is, so that threads have somewhere to wait.
    pub fn is_empty(&self, index: usize) -> bool {
        let phase = &self.list[index];
        index > 0
            && phase.statements.is_empty()
            && phase.condition.is_none()
            && phase.loop_end.is_none()
            && !(self.keeps_barriers && phase.barrier.is_some())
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
        self.cut_statements(block, scopes);
    }

    fn cut_statements(&mut self, statements: &'a [Statement], scopes: &Scopes) {
        for statement in statements {
            let before = self.last();
            match statement {
                _ if !synchronises(statement) => self.list[before].statements.push(statement),
                Statement::Let(_, Operation::Subgroup(op, Operand::Literal(zero), site)) => {
                    let phase = self.start();
                    self.list[phase].barrier = Some(*site);
                    self.list[phase].subgroup_operation = Some((*op, zero.scalar()));
                }
                Statement::Barrier(site) => {
                    let phase = self.start();
                    self.list[phase].barrier = Some(*site);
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
                    let (head, watch) = (self.start(), Watch::at_start_of(body));
                    let watched = watch.as_ref().map_or(0, |watch| watch.statements.len());
                    self.list[head].watch = watch;
                    self.locals.extend(scopes.declared_in(body));
                    self.cut_statements(&body[watched..], scopes);
                    let end = self.start();
                    self.list[end - 1].next = Some(head);
                    self.list[head].loop_end = Some(end);
                    self.continues.insert(*label, head);
                    self.breaks.insert(*label, end);
                }
                _ => unreachable!("threads meet inside nothing but `If`, `Block` and `Loop`"),
            }
        }
    }
}

fn synchronises(statement: &Statement) -> bool {
    statement.collective_site().is_some() || statement.blocks().flatten().any(synchronises)
}
