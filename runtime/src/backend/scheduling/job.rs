//! One call's work on a GPU, which is recorded when its turn comes.

use super::{cost::Cost, tally::Reporter};
use crate::Result;
use crate::backend::{Cancellation, FaultSlot, View};
use std::{ops::Range, sync::Arc};

type Work<R> = dyn Fn(&mut R, Range<usize>) -> Result<usize> + Send;

pub struct Job<R> {
    /// Records all of the work, or as much of the start of a part as suits it, and gives where
    /// that ends. After an error it has recorded nothing.
    pub record: Box<Work<R>>,
    /// Absent for work that is too small to matter.
    pub cost: Option<Cost>,
    /// The smallest slice. Its parts start at multiples of this, unless `record` chose otherwise.
    pub least: usize,
    pub report: Option<Report>,
    /// A bind group that is made after its buffer was dropped would keep that memory.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    bound: Vec<View>,
}

/// Who hears how a launch ended.
pub struct Report {
    pub slot: FaultSlot,
    pub reporter: Arc<Reporter>,
    pub cancellation: Cancellation,
}

impl<R: 'static> Job<R> {
    pub fn divisible(
        cost: Cost,
        least: usize,
        record: impl Fn(&mut R, Range<usize>) -> Result<usize> + Send + 'static,
    ) -> Self {
        Self { record: Box::new(record), cost: Some(cost), least, report: None, bound: Vec::new() }
    }

    pub fn whole(
        cost: Option<Cost>,
        record: impl Fn(&mut R) -> Result<()> + Send + 'static,
    ) -> Self {
        let record =
            Box::new(move |recorder: &mut _, all: Range<_>| record(recorder).and(Ok(all.end)));
        Self { record, cost, least: usize::MAX, report: None, bound: Vec::new() }
    }

    /// For views that `record` binds, but does not hold.
    #[cfg(feature = "gpu")]
    pub fn keeping(mut self, views: Vec<View>) -> Self {
        self.bound = views;
        self
    }

    pub fn reporting(
        self,
        slot: FaultSlot,
        reporter: &Arc<Reporter>,
        cancellation: &Cancellation,
    ) -> Self {
        if !reporter.can_fault {
            slot.note_no_checks();
        }
        let (reporter, cancellation) = (reporter.clone(), cancellation.clone());
        Self { report: Some(Report { slot, reporter, cancellation }), ..self }
    }

    pub fn size(&self) -> usize {
        self.cost.as_ref().map_or(1, |cost| cost.size)
    }
}
