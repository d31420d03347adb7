//! The program, with all that the writers need to know about it.

use super::names::Names;
use super::syntax::Shape;
use twinkernel_ir::{FunctionId, KernelForm, Program, Type, ValueId};
use twinkernel_middle::analysis::{
    Divergence, Effects, Scopes, Uniformity, call_counts, record_words,
};
use twinkernel_middle::passes::RunProgram;

/// Which of a kernel's two versions is being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Scalar,
    Lanes,
}

/// How a function tells its caller of a failed check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FailureProtocol {
    /// It has no check.
    None,
    /// It gives `Err(site)`.
    Result,
    /// It reports the fault itself, and gives the lanes that still run beside its result.
    Mask,
}

pub struct Kernel<'a> {
    pub program: &'a Program,
    pub names: Names,
    /// There is a check, and a loop that may never end.
    pub may_hide_faults: bool,
    /// Some panic's message has records before its check.
    pub has_panic_records: bool,
    /// For each function, as are `scopes` and `call_counts`. A loop that is given up counts as a
    /// fault.
    pub effects: Vec<Effects>,
    pub scopes: Vec<Scopes>,
    pub call_counts: Vec<usize>,
    uniformity: Uniformity,
    /// The struct of all uniforms.
    pub uniforms: Type,
    /// The parameter that is the lane, in the version for a run.
    pub lane: Option<(FunctionId, ValueId)>,
}

impl<'a> Kernel<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self::with(program, Uniformity::of(program))
    }

    pub fn of_run(RunProgram { program, item }: &'a RunProgram) -> Self {
        let lane = program.entry().parameters.last().map(|&lane| (program.entry_id(), lane));
        Self { lane, ..Self::with(program, Uniformity::of_run(program, *item)) }
    }

    fn with(program: &'a Program, uniformity: Uniformity) -> Self {
        let mut effects = Effects::of_functions(program);
        let entry = effects[program.entry_id().index()];
        effects.iter_mut().for_each(|effects| effects.faults |= effects.may_not_end);
        Self {
            program,
            may_hide_faults: entry.faults && entry.may_not_end,
            has_panic_records: record_words(program) > 0,
            names: Names::of(program),
            effects,
            scopes: program.functions.iter().map(Scopes::of).collect(),
            call_counts: call_counts(program),
            uniformity,
            lane: None,
            uniforms: program.uniforms_type(),
        }
    }

    /// `Varying` if the lanes may disagree on what `divergence` looks up, and else `Uniform`.
    pub fn shape(
        &self,
        target: Target,
        divergence: impl FnOnce(&Uniformity) -> Divergence,
    ) -> Shape {
        let varies = target == Target::Lanes && divergence(&self.uniformity) == Divergence::Thread;
        if varies { Shape::Varying } else { Shape::Uniform }
    }

    /// Whether lanes that fail a check leave the mask while the others go on. Otherwise a function
    /// gives `Err(site)`. A map's lanes can do that, since scalar code can run their items again
    /// to say which one failed. A grid's threads have already stored things, so they cannot.
    pub fn masks_failed_lanes(&self, target: Target) -> bool {
        target == Target::Lanes && matches!(self.program.form, KernelForm::Grid { .. })
    }

    /// Whether code notes the numbers in a panic's message. A map's lanes leave that to scalar code.
    pub fn explains_faults(&self, target: Target) -> bool {
        target == Target::Scalar || self.masks_failed_lanes(target)
    }

    pub fn prints(&self) -> bool {
        self.effects[self.program.entry_id().index()].prints
    }

    pub fn failure_protocol(&self, function: FunctionId, target: Target) -> FailureProtocol {
        match (self.effects[function.index()].faults, self.masks_failed_lanes(target)) {
            (false, _) => FailureProtocol::None,
            (true, false) => FailureProtocol::Result,
            (true, true) => FailureProtocol::Mask,
        }
    }

    pub fn takes_thread(&self, function: FunctionId, target: Target) -> bool {
        self.effects[function.index()].reads_thread
            || self.failure_protocol(function, target) == FailureProtocol::Mask
    }

    pub fn function_name(&self, function: FunctionId, target: Target) -> String {
        let prefix = if target == Target::Lanes { "lanes" } else { "scalar" };
        format!("{prefix}_{}", self.names.functions[function.index()])
    }
}
