//! One call's work on a GPU, which is recorded when its turn comes.

use super::{cost::Cost, recorder::Recorder, tally::Reporter};
use crate::Result;
use crate::backend::{Cancellation, FaultSlot, View};
use std::{ops::Range, sync::Arc};

type Record = dyn Fn(&mut Recorder, Range<usize>) -> Result<usize> + Send;

pub struct Job {
    /// Records all of the work, or as much of the start of a part as suits it, and gives where
    /// that ends. After an error it has recorded nothing.
    pub record: Box<Record>,
    /// Absent for work that is too small to matter.
    pub cost: Option<Cost>,
    /// The smallest slice. Its parts start at multiples of this, unless `record` chose otherwise.
    pub least: usize,
    pub report: Option<Report>,
    /// A bind group that is made after its buffer was dropped would keep that memory.
    bound: Vec<View>,
}

/// Who hears how a launch ended.
pub struct Report {
    pub slot: FaultSlot,
    pub reporter: Arc<Reporter>,
    pub cancellation: Cancellation,
    /// Later slices have only higher indices, so a fault ends it.
    pub is_ordered: bool,
}

impl Job {
    pub fn divisible(
        cost: Cost,
        least: usize,
        record: impl Fn(&mut Recorder, Range<usize>) -> Result<usize> + Send + 'static,
    ) -> Self {
        Self { record: Box::new(record), cost: Some(cost), least, report: None, bound: Vec::new() }
    }

    pub fn whole(
        cost: Option<Cost>,
        record: impl Fn(&mut Recorder) -> Result<()> + Send + 'static,
    ) -> Self {
        let record =
            Box::new(move |recorder: &mut _, all: Range<_>| record(recorder).and(Ok(all.end)));
        Self { record, cost, least: usize::MAX, report: None, bound: Vec::new() }
    }

    /// For views that `record` binds, but does not hold.
    pub fn keeping(mut self, views: Vec<View>) -> Self {
        self.bound = views;
        self
    }

    pub fn reporting(self, report: Report) -> Self {
        Self { report: Some(report), ..self }
    }

    pub fn size(&self) -> usize {
        self.cost.as_ref().map_or(1, |cost| cost.size)
    }
}
