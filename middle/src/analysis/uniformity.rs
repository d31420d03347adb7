//! Which threads agree on each value, and which barriers they all reach.

use super::flow::{Summary, summarise};
use super::sources::Sources;
use twinkernel_ir::{FunctionId, Label, LocalId, Operand, Program, SiteId, ValueId};

/// The largest set of threads that is sure to agree on something, from the largest set down.
///
/// It speaks of the threads that get there together: a constant is `Launch` inside any branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Divergence {
    /// All threads, or all items of a map.
    Launch,
    Workgroup,
    /// Threads of a workgroup that differ only in x and run in step, as the CPU's lanes do. They
    /// also agree on what they read from one element of writable memory.
    Row,
    Thread,
}

impl Divergence {
    /// Whether a whole workgroup agrees.
    pub fn is_uniform(self) -> bool {
        self <= Self::Workgroup
    }
}

/// The divergence of everything in a program. In a function, it holds for all of the calls.
#[derive(Debug)]
pub struct Uniformity {
    summaries: Vec<Summary>,
    /// For each function, the widest argument given for each parameter.
    arguments: Vec<Vec<Sources>>,
}

impl Uniformity {
    pub fn of(program: &Program) -> Self {
        let mut summaries = Vec::with_capacity(program.functions.len());
        let mut arguments = Vec::with_capacity(program.functions.len());
        for function in &program.functions {
            summaries.push(summarise(program, &summaries, function));
            arguments.push(vec![Sources::NONE; function.parameters.len()]);
        }
        if let Some(items) = arguments.last_mut() {
            items.fill(Divergence::Thread.into());
        }
        for (caller, summary) in summaries.iter().enumerate().rev() {
            let (callees, callers) = arguments.split_at_mut(caller);
            for (callee, given) in &summary.calls {
                for (widest, argument) in callees[callee.index()].iter_mut().zip(given) {
                    *widest |= argument.substitute(&callers[0]);
                }
            }
        }
        Self { summaries, arguments }
    }

    /// Makes the answers about a function those of one call, whose arguments have these divergences.
    pub fn enter_call(&mut self, function: FunctionId, arguments: &[Divergence]) {
        self.arguments[function.index()] =
            arguments.iter().map(|&divergence| divergence.into()).collect();
    }

    pub fn value(&self, function: FunctionId, value: ValueId) -> Divergence {
        self.resolve(function, self.summaries[function.index()].values[value.index()])
    }

    pub fn operand(&self, function: FunctionId, operand: Operand) -> Divergence {
        match operand {
            Operand::Value(value) => self.value(function, value),
            Operand::Literal(_) => Divergence::Launch,
        }
    }

    /// The widest of all that is stored in a local or loaded from it. One load may be narrower.
    pub fn local(&self, function: FunctionId, local: LocalId) -> Divergence {
        self.resolve(function, self.summaries[function.index()].locals[local.index()])
    }

    /// What a function returns. One call's result may be narrower.
    pub fn result(&self, function: FunctionId) -> Divergence {
        self.resolve(function, self.summaries[function.index()].result)
    }

    /// Which of the threads that enter a loop agree on the round in which they leave it.
    pub fn loop_exit(&self, function: FunctionId, label: Label) -> Divergence {
        let summary = self.summaries[function.index()].loops.get(&label);
        summary.map_or(Divergence::Launch, |summary| self.resolve(function, summary.leaving.all))
    }

    fn resolve(&self, function: FunctionId, sources: Sources) -> Divergence {
        sources.substitute(&self.arguments[function.index()]).divergence()
    }
}

/// A barrier, a uniform load or a subgroup operation that only some of a workgroup may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DivergentBarrier {
    pub barrier: SiteId,
    /// The condition or the loop that parts the threads; the barrier, if that has no site.
    pub condition: SiteId,
}

/// Threads that fault do not count: each back end lets the others pass without them.
pub fn divergent_barriers(program: &Program) -> Vec<DivergentBarrier> {
    let uniformity = Uniformity::of(program);
    let mut found = Vec::new();
    for (index, summary) in uniformity.summaries.iter().enumerate() {
        let function = FunctionId::new(index);
        for (barrier, absent) in &summary.meetings {
            let mut conditions = absent.conditions.iter();
            let Some((_, condition)) = conditions
                .find(|(sources, _)| !uniformity.resolve(function, *sources).is_uniform())
            else {
                continue;
            };
            let condition = condition.unwrap_or(*barrier);
            let finding = DivergentBarrier { barrier: *barrier, condition };
            if !found.contains(&finding) {
                found.push(finding);
            }
        }
    }
    found
}
