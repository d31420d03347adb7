//! Follows the dependences through one function.
//!
//! The model is threads that run in step. Those that skip or leave a construct wait at its end,
//! so a local that is stored while some wait differs between threads from that end on.

use super::sources::{Causes, Sources};
use super::{Divergence, Scopes};
use std::collections::HashMap;
use twinkernel_ir::{
    AtomicOp, Axis, Function, FunctionId, KernelForm, Label, LocalId, MemorySpace, Operand,
    Operation, Program, Root, SiteId, Statement, ThreadQuery,
};

/// A function's dependences, in terms of its parameters.
#[derive(Debug, Default)]
pub(super) struct Summary {
    pub values: Vec<Sources>,
    /// All that is ever stored in each local or loaded from it.
    pub locals: Vec<Sources>,
    pub result: Sources,
    pub loops: HashMap<Label, LoopSummary>,
    pub calls: Vec<(FunctionId, Vec<Sources>)>,
    /// Each collective operation, with what decides who gets there.
    pub collectives: Vec<(SiteId, Causes)>,
}

/// What one round of a loop passes on to the next.
#[derive(Debug, Default)]
pub(super) struct LoopSummary {
    /// Who leaves the loop, for anywhere.
    pub leaving: Causes,
    /// Who leaves it for its own end.
    breaking: Causes,
    carried: HashMap<LocalId, Sources>,
}

pub(super) fn summarise(program: &Program, callees: &[Summary], function: &Function) -> Summary {
    let scopes = Scopes::of(function);
    let mut flow = Flow {
        program,
        callees,
        scopes: &scopes,
        summary: Summary {
            values: vec![Sources::NONE; function.values.len()],
            locals: vec![Sources::NONE; function.locals.len()],
            ..Summary::default()
        },
        state: vec![Sources::NONE; function.locals.len()],
        stores: Vec::new(),
        joins: Vec::new(),
        is_settled: false,
    };
    for (index, parameter) in function.parameters.iter().enumerate() {
        flow.summary.values[parameter.index()] = Sources::parameter(index);
    }
    while !flow.is_settled {
        flow.is_settled = true;
        flow.stores.clear();
        flow.summary.calls.clear();
        flow.summary.collectives.clear();
        flow.joined(End::Function, Causes::default(), |flow| flow.block(&function.body));
    }
    flow.summary
}

/// A point where threads wait for each other.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Function,
    Branch,
    Block(Label),
    Loop(Label),
    Round(Label),
}

struct Join {
    end: End,
    /// Who is waiting at the end.
    waiting: Causes,
    /// Where the join starts in [`Flow::stores`].
    start: usize,
    /// From which store on each cause has made threads wait.
    since: Vec<(usize, Sources)>,
}

struct Flow<'a> {
    program: &'a Program,
    callees: &'a [Summary],
    scopes: &'a Scopes,
    summary: Summary,
    /// What each local depends on at this point.
    state: Vec<Sources>,
    /// Every store so far, with the state that it replaced.
    stores: Vec<(LocalId, Sources)>,
    joins: Vec<Join>,
    is_settled: bool,
}

impl Flow<'_> {
    fn operand(&self, operand: Operand) -> Sources {
        match operand {
            Operand::Value(value) => self.summary.values[value.index()],
            Operand::Literal(_) => Sources::NONE,
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for local in self.scopes.declared_in(block) {
            self.state[local.index()] = Sources::NONE;
        }
        // A jump that only threads which have panicked could take parts no threads.
        let mut has_panicked = false;
        for statement in block {
            match statement {
                Statement::Check { condition, .. } => has_panicked |= *condition == false.into(),
                Statement::Break(_) | Statement::Continue(_) | Statement::Return(_)
                    if has_panicked => {}
                _ => self.statement(statement),
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let mut read = Sources::NONE;
        statement.operands(&mut |operand| read |= self.operand(*operand));
        match statement {
            Statement::Let(value, operation) => {
                let sources = self.operation(operation, read);
                self.summary.values[value.index()] |= sources;
            }
            Statement::Run(operation) => drop(self.operation(operation, read)),
            Statement::Store(place, _) => {
                if let Root::Local(local) = place.root {
                    let old = self.state[local.index()];
                    self.stores.push((local, old));
                    self.state[local.index()] =
                        if place.steps.is_empty() { read } else { old | read };
                    self.summary.locals[local.index()] |= read;
                }
            }
            Statement::If { then, otherwise, site, .. } => {
                let mut skipping = Causes::default();
                skipping.add(read, *site);
                for branch in [then, otherwise] {
                    self.joined(End::Branch, skipping.clone(), |flow| flow.block(branch));
                }
            }
            Statement::Block { label, body } => {
                self.joined(End::Block(*label), Causes::default(), |flow| flow.block(body));
            }
            Statement::Loop { label, body, .. } => self.repeat(*label, body),
            Statement::For { label, counter, start, body, site, .. } => {
                let first = self.operand(*start);
                self.summary.values[counter.index()] |= first;
                let summary = self.summary.loops.entry(*label).or_default();
                summary.leaving.add(read, Some(*site));
                summary.breaking.add(read, Some(*site));
                self.repeat(*label, body);
            }
            Statement::Break(label) => {
                self.jump(|end| end == End::Block(*label) || end == End::Loop(*label));
            }
            Statement::Continue(label) => drop(self.jump(|end| end == End::Round(*label))),
            Statement::Return(_) => {
                let taking = self.jump(|end| end == End::Function);
                self.summary.result |= read | taking;
            }
            Statement::Barrier(site) => self.collective(*site),
            Statement::Check { .. }
            | Statement::Show { .. }
            | Statement::Computed { .. }
            | Statement::Abandon { .. } => {}
        }
    }

    fn operation(&mut self, operation: &Operation, read: Sources) -> Sources {
        match operation {
            Operation::Load(place) | Operation::Atomic(AtomicOp::Load, place) => match place.root {
                Root::Local(local) => {
                    self.summary.locals[local.index()] |= self.state[local.index()];
                    read | self.state[local.index()]
                }
                Root::Private(_) => Divergence::Thread.into(),
                Root::Element { memory, .. }
                    if self.program.memories[memory.index()].space != MemorySpace::Table =>
                {
                    read | Divergence::Row.into()
                }
                _ => read,
            },
            Operation::Atomic(..) => Divergence::Thread.into(),
            Operation::Thread(query) => thread_divergence(self.program, *query).into(),
            Operation::UniformLoad(_, site) => {
                self.collective(*site);
                read | Divergence::Workgroup.into()
            }
            // Where a whole workgroup asks, each target sees to it that all hear the same.
            Operation::GroupFaulted(_) => Divergence::Workgroup.into(),
            Operation::Subgroup(_, _, site) => {
                self.collective(*site);
                Divergence::Thread.into()
            }
            Operation::Call(callee, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|&a| self.operand(a)).collect();
                let summary = &self.callees[callee.index()];
                if let Some((site, _)) = summary.collectives.first() {
                    self.collective(*site);
                }
                let result = summary.result.substitute(&arguments);
                self.summary.calls.push((*callee, arguments));
                result
            }
            _ => read,
        }
    }

    /// Runs `body` in a new join, and merges all the paths that reach the join's end.
    fn joined(&mut self, end: End, waiting: Causes, body: impl FnOnce(&mut Self)) {
        let start = self.stores.len();
        self.joins.push(Join { end, start, since: vec![(start, waiting.all)], waiting });
        body(self);
        let join = self.joins.pop().expect("the join was pushed above");
        for &(local, old) in &self.stores[start..] {
            self.state[local.index()] |= old;
        }
        for (since, sources) in join.since {
            if sources != Sources::NONE {
                for (local, _) in &self.stores[since..] {
                    self.state[local.index()] |= sources;
                }
            }
        }
    }

    fn repeat(&mut self, label: Label, body: &[Statement]) {
        let summary = self.summary.loops.entry(label).or_default();
        for (local, &sources) in &summary.carried {
            self.state[local.index()] |= sources;
        }
        let breaking = summary.breaking.clone();
        self.joined(End::Loop(label), breaking, |flow| {
            let start = flow.stores.len();
            flow.joined(End::Round(label), Causes::default(), |flow| flow.block(body));
            let carried = &mut flow.summary.loops.entry(label).or_default().carried;
            for &(local, _) in &flow.stores[start..] {
                let state = flow.state[local.index()];
                if state != Sources::NONE {
                    let known = carried.entry(local).or_default();
                    flow.is_settled &= known.contains(state);
                    *known |= state;
                }
            }
        });
    }

    /// Sends the running threads to the end of a join. Gives what tells them from the threads
    /// that they leave behind.
    fn jump(&mut self, is_target: impl Fn(End) -> bool) -> Sources {
        let target = self.joins.iter().rposition(|join| is_target(join.end));
        let target = target.expect("a jump is inside its target");
        let mut taking = Causes::default();
        let mut since = self.stores.len();
        for join in self.joins[target + 1..].iter().rev() {
            taking.extend(self.absent(join));
        }
        for join in self.joins[target..].iter().rev() {
            if let End::Loop(label) = join.end {
                // The later rounds run the whole loop without these threads.
                since = join.start;
                let summary = self.summary.loops.entry(label).or_default();
                self.is_settled &= !summary.leaving.extend(&taking);
            }
        }
        let join = &mut self.joins[target];
        if join.waiting.extend(&taking) || since < self.stores.len() {
            join.since.push((since, taking.all));
        }
        if let End::Loop(label) = join.end {
            let summary = self.summary.loops.entry(label).or_default();
            self.is_settled &= !summary.breaking.extend(&taking);
        }
        taking.all
    }

    fn collective(&mut self, site: SiteId) {
        let mut absent = Causes::default();
        for join in &self.joins {
            absent.extend(self.absent(join));
        }
        self.summary.collectives.push((site, absent));
    }

    /// Who entered a join and is not here. An earlier round may have sent them past a loop.
    fn absent<'a>(&'a self, join: &'a Join) -> &'a Causes {
        match join.end {
            End::Loop(label) => &self.summary.loops[&label].leaving,
            _ => &join.waiting,
        }
    }
}

fn thread_divergence(program: &Program, query: ThreadQuery) -> Divergence {
    let local = |axis: Axis| match (&program.form, axis) {
        (_, Axis::X) => Divergence::Thread,
        (KernelForm::Grid { workgroup_size: Some(size) }, _) if size[axis as usize] == 1 => {
            Divergence::Launch
        }
        _ => Divergence::Row,
    };
    match query {
        ThreadQuery::LocalId(axis) => local(axis),
        ThreadQuery::GlobalId(axis) => local(axis).max(Divergence::Workgroup),
        ThreadQuery::GroupId(_) | ThreadQuery::GroupIndex => Divergence::Workgroup,
        ThreadQuery::GlobalSize(_)
        | ThreadQuery::GroupSize(_)
        | ThreadQuery::GroupCount(_)
        | ThreadQuery::SubgroupSize => Divergence::Launch,
        ThreadQuery::Index
        | ThreadQuery::LocalIndex
        | ThreadQuery::InGrid
        | ThreadQuery::SubgroupLane => Divergence::Thread,
    }
}
