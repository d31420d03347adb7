//! Which threads agree on each value, and which barriers they all reach.

use super::Divergence;
use super::flow::{Summary, summarise};
use super::sources::Sources;
use twinkernel_ir::{FunctionId, Label, LocalId, Operand, Program, SiteId, ValueId};

/// The divergence of everything in a program. In a function, it holds for all of the calls.
#[derive(Debug)]
pub struct Uniformity {
    summaries: Vec<Summary>,
    /// For each function, the widest argument given for each parameter.
    arguments: Vec<Vec<Sources>>,
}

impl Uniformity {
    pub fn of(program: &Program) -> Self {
        Self::from_function(program, FunctionId(0), None)
    }

    /// For a [`RunProgram`](crate::passes::RunProgram), whose lanes agree on one item.
    pub fn of_run(program: &Program, item: usize) -> Self {
        Self::from_function(program, FunctionId(0), Some(item))
    }

    /// Looks at the entry alone, and takes what any call gives to vary between threads.
    pub fn without_calls(program: &Program) -> Self {
        Self::from_function(program, program.entry_id(), None)
    }

    fn from_function(program: &Program, first: FunctionId, uniform_item: Option<usize>) -> Self {
        let mut summaries = Vec::with_capacity(program.functions.len());
        let mut arguments = Vec::with_capacity(program.functions.len());
        for (index, function) in program.functions.iter().enumerate() {
            summaries.push(match index < first.index() {
                true => Summary { result: Divergence::Thread.into(), ..Summary::default() },
                false => summarise(program, &summaries, function),
            });
            arguments.push(vec![Sources::NONE; function.parameters.len()]);
        }
        if let Some(items) = arguments.last_mut() {
            items.fill(Divergence::Thread.into());
            uniform_item.into_iter().for_each(|item| items[item] = Sources::NONE);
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

    /// Threads that fault do not count: each target lets the others pass without them.
    pub fn divergent_barriers(&self) -> Vec<DivergentBarrier> {
        let mut found = Vec::new();
        for (index, summary) in self.summaries.iter().enumerate() {
            let varies = |sources| !self.resolve(FunctionId::new(index), sources).is_uniform();
            for (barrier, absent) in &summary.collectives {
                let cause = absent.conditions.iter().find(|(sources, _)| varies(*sources));
                let Some((_, condition)) = cause else { continue };
                let condition = condition.unwrap_or(*barrier);
                let finding = DivergentBarrier { barrier: *barrier, condition };
                if !found.contains(&finding) {
                    found.push(finding);
                }
            }
        }
        found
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

pub fn divergent_barriers(program: &Program) -> Vec<DivergentBarrier> {
    Uniformity::of(program).divergent_barriers()
}
