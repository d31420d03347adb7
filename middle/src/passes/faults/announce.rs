//! How a survivor tells its workgroup of its fault, and hears of an older one.
//!
//! A fault's *age* is 1, and grows with each collective operation. The workgroup's flag has the
//! greatest age so far. Only survivors count, so the other threads pay one test.

use super::record::Recorder;
use crate::builder::Builder;
use twinkernel_ir::{
    AtomicOp, BinaryOp, Comparison, Function, Intrinsic, LocalId, Operand, Operation, Place, Root,
    Scalar, SiteId, Statement,
};

/// What a barrier adds to an age, where a subgroup operation adds 1. Other subgroups may not yet
/// have counted those that follow the last barrier.
const BARRIER_AGE: u32 = 1 << 10;
/// If an age wrapped, the first fault could take itself back.
const MOST_AGE: u32 = 1 << 31;

pub struct Announcer {
    /// What this thread's fault has aged by. Only reliant checks need it.
    passed: Option<Place>,
}

impl Announcer {
    pub fn new(entry: &mut Function, recorder: &Recorder) -> Self {
        let passed = (recorder.reliant_codes > 0).then(|| {
            entry.locals.push(Scalar::U32.into());
            Root::Local(LocalId::new(entry.locals.len() - 1)).into()
        });
        Self { passed }
    }

    pub fn before_collective(&self, b: &mut Builder, recorder: &Recorder, is_subgroup: bool) {
        let Some(flag) = recorder.group_flag(SiteId(0)) else { return };
        let step = if is_subgroup { 1 } else { BARRIER_AGE };
        let has_stopped = recorder.has_stopped(b);
        b.when(has_stopped, |b| {
            let mut age = Operand::from(1u32);
            if let Some(passed) = &self.passed {
                let before = b.load(passed, Scalar::U32.into());
                let now = b.binary(BinaryOp::Add, before, step.into());
                let now = b.intrinsic(Intrinsic::Min, vec![now, MOST_AGE.into()], Scalar::U32);
                b.store(passed, now);
                age = b.binary(BinaryOp::Add, now, age);
            }
            b.push(Statement::Run(Operation::Atomic(AtomicOp::Max(age), flag)));
        });
        if let Some(hush) = recorder.hush.as_ref().filter(|_| !is_subgroup) {
            hush.before_barrier(b, has_stopped);
        }
    }

    /// Takes back the fault of a reliant check, if an older one may have caused it.
    pub fn before_return(&self, b: &mut Builder, recorder: &Recorder) {
        let (Some(passed), Some(flag)) = (&self.passed, recorder.group_flag(SiteId(0))) else {
            return;
        };
        let has_stopped = recorder.has_stopped(b);
        b.when(has_stopped, |b| {
            let oldest = b.emit(Operation::Atomic(AtomicOp::Load, flag), Scalar::U32);
            let own = b.load(passed, Scalar::U32.into());
            let own = b.binary(BinaryOp::Add, own, 1u32.into());
            let is_later = b.compare(Comparison::Less, own, oldest);
            let code = b.load(&recorder.variable(), Scalar::U32.into());
            let relies = b.compare(Comparison::LessOrEqual, code, recorder.reliant_codes.into());
            let may_be_effect = b.binary(BinaryOp::And, is_later, relies);
            b.when(may_be_effect, |b| b.store(&recorder.variable(), 0u32.into()));
        });
    }

    pub fn at_end(&self, b: &mut Builder, recorder: &Recorder) {
        // Another thread may be spinning on what this one should have stored.
        if let Some(flag) = recorder.group_flag(SiteId(0)) {
            let has_stopped = recorder.has_stopped(b);
            let set = Operation::Atomic(AtomicOp::Max(1u32.into()), flag);
            b.when(has_stopped, |b| b.push(Statement::Run(set)));
        }
        self.before_return(b, recorder);
    }
}
