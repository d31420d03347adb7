//! The order of the passes.

use super::optimise::{self, Context};
use super::wide::{self, WideTypes};
use super::{
    Faults, Patience, RunProgram, approximate, endless, faults, inline, large, messages, nesting,
    reconverge, runs, serialise, share,
};
use crate::InternalError;
use crate::analysis::{Effects, divergent_barriers, record_words};
use twinkernel_ir::shader::MessageArea;
use twinkernel_ir::{Function, Program, validate};

/// Names a pass to an observer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    RemoveProvenance,
    InlineCollectives,
    RemoveJumps,
    FormSelects,
    Simplify,
    RemoveDeadCode,
    CountLoops,
    NarrowIntegers,
    RemoveUncalled,
    LiftChecks,
    NarrowBounds,
    SinkValues,
    WatchLoops,
    EmulateDoubles,
    SplitIntegers,
    ShareCalls,
    UseApproximations,
    InlineSteering,
    PinLargeValues,
    GuardEndlessLoops,
    RecordFaults,
    Reconverge,
    LimitNesting,
    OpenSharedLoops,
    EmulateCollectives,
    SpeculateRuns,
}

/// A program that a printer for a GPU can write statement by statement.
///
/// It has no `Check`, `Abandon` or `GroupFaulted`. All collective operations are in the entry, and
/// every thread of a workgroup reaches them.
pub struct GpuProgram {
    pub program: Program,
    /// `None` if no thread can stop.
    pub faults: Option<Faults>,
    pub messages: MessageArea,
    /// `None` if no item can give up.
    pub patience: Option<Patience>,
    /// Each large value is a `Load` or a `Zero` that one `Store` uses, with no store between them.
    /// It holds unless a large array steers a barrier.
    pub has_pinned_values: bool,
    /// How deeply a driver may have to nest its control flow.
    pub nesting: u32,
}

/// Takes a program through the passes.
pub struct Pipeline<'a> {
    program: Program,
    observer: Option<&'a mut Observer<'a>>,
}

type Observer<'a> = dyn FnMut(Pass, &Program) + 'a;

impl<'a> Pipeline<'a> {
    pub fn new(program: Program) -> Self {
        Self { program, observer: None }
    }

    /// `observer` sees the program after each pass.
    pub fn observed(program: Program, observer: &'a mut Observer<'a>) -> Self {
        Self { program, observer: Some(observer) }
    }

    /// The passes for every target. The parameters, sites, results and faults stay the same.
    pub fn optimise(mut self) -> Result<Program, InternalError> {
        self.run(Pass::RemoveProvenance, messages::remove_provenance);
        self.run(Pass::InlineCollectives, inline::inline_collectives);
        self.unless_divergent(Self::simplify);
        self.run(Pass::RemoveUncalled, optimise::remove_uncalled_functions);
        self.unless_divergent(Self::narrow_integers);
        self.unless_divergent(Self::lift_checks);
        self.unless_divergent(Self::narrow_bounds);
        self.sink_values();
        self.run(Pass::WatchLoops, faults::watch_loops);
        self.finish()
    }

    /// The passes between [`optimise`](Self::optimise) and [`lower_for_gpu`](Self::lower_for_gpu)
    /// for a target that lacks some 64-bit type. Values of that type are left, but are only moved,
    /// bitcast, and taken apart into words or joined from them.
    pub fn emulate(mut self, native: WideTypes) -> Result<Program, InternalError> {
        let mut is_changed = false;
        if native < WideTypes::All {
            is_changed |= self.run(Pass::EmulateDoubles, wide::emulate_doubles);
        }
        if native < WideTypes::Integers {
            is_changed |= self.run(Pass::SplitIntegers, wide::split_integers);
        }
        if !is_changed {
            return Ok(self.program);
        }
        let (context, all) = (Context::of(&mut self.program), self.all_functions());
        self.run_on(Pass::RemoveDeadCode, &all, |it| optimise::remove_dead_code(it, &context));
        self.finish()
    }

    /// The pass before [`lower_for_gpu`](Self::lower_for_gpu) for a target that inlines every call,
    /// and struggles with more than `most_statements`.
    pub fn shorten(mut self, most_statements: u32) -> Result<Program, InternalError> {
        if most_statements == u32::MAX {
            return Ok(self.program);
        }
        self.unless_divergent(|this| {
            this.run(Pass::ShareCalls, |program| share::share_calls(program, most_statements));
        });
        self.finish()
    }

    /// The passes that follow [`optimise`](Self::optimise) for a target whose threads can neither
    /// leave a workgroup early nor be trusted with an endless loop.
    /// It tries to nest no deeper than `most_levels`.
    pub fn lower_for_gpu(mut self, most_levels: u32) -> Result<GpuProgram, InternalError> {
        self.run(Pass::UseApproximations, approximate::use_approximations);
        self.run(Pass::InlineSteering, inline::inline_steering)?;
        self.run(Pass::RemoveUncalled, optimise::remove_uncalled_functions);
        let has_pinned_values =
            self.unless_divergent(|this| this.run(Pass::PinLargeValues, large::pin_large_values));
        let patience = self.run(Pass::GuardEndlessLoops, endless::guard_endless_loops);
        let record_words = record_words(&self.program);
        let faults = self.run(Pass::RecordFaults, faults::record_faults);
        let messages = MessageArea {
            has_log: Effects::of_entry(&self.program).prints,
            value_words: faults.as_ref().map_or(0, |faults| faults.values.len() as u32),
            record_words,
        };
        self.run(Pass::Reconverge, reconverge::reconverge)?;
        let nesting = self.run(Pass::LimitNesting, |it| nesting::limit_nesting(it, most_levels));
        Ok(GpuProgram {
            program: self.finish()?,
            faults,
            messages,
            patience,
            has_pinned_values,
            nesting,
        })
    }

    /// The passes that follow [`optimise`](Self::optimise) for a target that runs the threads of a
    /// workgroup in turn. One that faults simply stops, so there are no survivors.
    pub fn lower_for_cpu(mut self) -> Result<Program, InternalError> {
        if !self.program.is_padded {
            return Ok(self.program);
        }
        self.run(Pass::OpenSharedLoops, serialise::open_shared_loops);
        self.run(Pass::EmulateCollectives, serialise::emulate_collectives);
        self.finish()
    }

    /// A version of an optimised map for a vector of consecutive items, if that saves much.
    pub fn specialise_for_runs(mut self) -> Result<Option<RunProgram>, InternalError> {
        const MOST_SWEEPS: usize = 12;
        let general = self.program.clone();
        for item in runs::candidates(&general) {
            self.program = general.clone();
            runs::split_item(&mut self.program, item);
            let (mut shared, mut loads) = (0, 0);
            for _ in 0..MOST_SWEEPS {
                let gains = self.run(Pass::SpeculateRuns, |it| runs::speculate(it, item));
                (shared, loads) = (shared + gains.shared, gains.contiguous_loads);
                let (context, entry) =
                    (Context::of(&mut self.program), [general.entry_id().index()]);
                self.run_on(Pass::RemoveJumps, &entry, optimise::remove_jumps);
                self.run_on(Pass::FormSelects, &entry, optimise::form_selects);
                self.clean(&entry, &context);
                if !gains.has_progressed {
                    break;
                }
            }
            // One load alone is more likely from a table of values.
            if loads > 0 && shared + loads > 1 {
                self.run(Pass::RemoveUncalled, optimise::remove_uncalled_functions);
                return Ok(Some(RunProgram { program: self.finish()?, item }));
            }
        }
        Ok(None)
    }

    fn simplify(&mut self) {
        let (context, all) = (Context::of(&mut self.program), self.all_functions());
        self.run_on(Pass::RemoveJumps, &all, optimise::remove_jumps);
        self.run_on(Pass::FormSelects, &all, optimise::form_selects);
        self.clean(&all, &context);
        self.count_loops(&all, &context);
    }

    fn count_loops(&mut self, functions: &[usize], context: &Context) {
        let counted = self.run_on(Pass::CountLoops, functions, optimise::count_loops);
        self.clean(&chosen(functions, counted), context);
    }

    fn narrow_integers(&mut self) {
        let narrowed = self.run(Pass::NarrowIntegers, optimise::narrow_integers);
        let context = Context::of(&mut self.program);
        self.clean(&narrowed, &context);
        // A cast no longer stands between a loop and its end.
        self.count_loops(&narrowed, &context);
    }

    fn narrow_bounds(&mut self) {
        let narrowed = self.run(Pass::NarrowBounds, optimise::narrow_bounds);
        let context = Context::of(&mut self.program);
        self.clean(&narrowed, &context);
    }

    fn lift_checks(&mut self) {
        let (context, all) = (Context::of(&mut self.program), self.all_functions());
        let lifted = self.run_on(Pass::LiftChecks, &all, optimise::lift_checks);
        self.clean(&chosen(&all, lifted), &context);
    }

    fn sink_values(&mut self) {
        let (context, all) = (Context::of(&mut self.program), self.all_functions());
        let sunk = self.run_on(Pass::SinkValues, &all, |it| messages::sink_values(it, &context));
        self.run_on(Pass::RemoveDeadCode, &chosen(&all, sunk), |function| {
            optimise::remove_dead_code(function, &context);
        });
    }

    fn clean(&mut self, functions: &[usize], context: &Context) {
        self.run_on(Pass::Simplify, functions, |function| optimise::simplify(function, context));
        self.run_on(Pass::RemoveDeadCode, functions, |function| {
            optimise::remove_dead_code(function, context);
        });
    }

    /// Undoes passes that hide why all threads reach a barrier. After `lift_checks`, for one,
    /// threads may choose different copies of a loop, which then must not steer a barrier.
    /// Gives whether it kept them.
    fn unless_divergent(&mut self, passes: impl FnOnce(&mut Self)) -> bool {
        let before = Effects::of_entry(&self.program).synchronises.then(|| self.program.clone());
        passes(self);
        if let Some(before) = before
            && before != self.program
            && !divergent_barriers(&self.program).is_empty()
        {
            self.program = before;
            return false;
        }
        true
    }

    fn all_functions(&self) -> Vec<usize> {
        (0..self.program.functions.len()).collect()
    }

    fn run_on<T>(
        &mut self,
        pass: Pass,
        functions: &[usize],
        rewrite: impl Fn(&mut Function) -> T,
    ) -> Vec<T> {
        self.run(pass, |program| {
            functions.iter().map(|&index| rewrite(&mut program.functions[index])).collect()
        })
    }

    fn run<T>(&mut self, pass: Pass, rewrite: impl FnOnce(&mut Program) -> T) -> T {
        let result = rewrite(&mut self.program);
        if let Some(observer) = &mut self.observer {
            observer(pass, &self.program);
        }
        result
    }

    fn finish(self) -> Result<Program, InternalError> {
        match validate(&self.program) {
            Ok(()) => Ok(self.program),
            Err(invalid) => Err(InternalError::new(format!("a pass made invalid IR, {invalid}"))),
        }
    }
}

fn chosen(functions: &[usize], flags: Vec<bool>) -> Vec<usize> {
    functions.iter().zip(flags).filter_map(|(&index, flag)| flag.then_some(index)).collect()
}
