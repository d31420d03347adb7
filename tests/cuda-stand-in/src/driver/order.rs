//! Vector clocks, which show a race whether or not its timing was unlucky.

use crate::status::{Result, require};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// The timeline of the host's own actions. Streams have those after it.
pub const HOST: usize = 0;

/// For each timeline, how many of its steps are known to be complete.
#[derive(Clone, Default)]
pub struct Clock(Vec<u64>);

impl Clock {
    fn steps(&self, timeline: usize) -> u64 {
        self.0.get(timeline).copied().unwrap_or(0)
    }

    pub fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(ours, &theirs)| *ours = theirs.max(*ours));
    }

    pub fn step(&mut self, timeline: usize) -> Stamp {
        self.0.resize(self.0.len().max(timeline + 1), 0);
        self.0[timeline] += 1;
        Stamp { timeline, clock: Arc::new(self.clone()) }
    }
}

/// The place of one step among all others.
#[derive(Clone)]
pub struct Stamp {
    timeline: usize,
    pub clock: Arc<Clock>,
}

impl Stamp {
    fn follows(&self, other: &Self) -> bool {
        self.clock.steps(other.timeline) >= other.clock.steps(other.timeline)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Read,
    Write,
    Atomic,
    Allocate,
    Free,
}

/// The latest uses of one allocation.
#[derive(Default)]
pub struct History(VecDeque<(Use, Range<usize>, Stamp)>);

impl History {
    const LONGEST: usize = 64;

    /// A copy is recorded when it is queued and a kernel when it ends, so either may be earlier.
    pub fn record(&mut self, kind: Use, range: Range<usize>, stamp: &Stamp) -> Result {
        for (other_kind, other_range, other) in &self.0 {
            let commute = kind == *other_kind && matches!(kind, Use::Read | Use::Atomic);
            let apart = range.end <= other_range.start || other_range.end <= range.start;
            require!(
                commute || apart || stamp.follows(other) || other.follows(stamp),
                IllegalState,
                "nothing orders {kind:?} of bytes {range:?} and {other_kind:?} of {other_range:?}"
            );
        }
        self.0.retain(|old| !(old.0 == kind && old.1 == range && stamp.follows(&old.2)));
        if self.0.len() == Self::LONGEST {
            self.0.pop_front();
        }
        self.0.push_back((kind, range, stamp.clone()));
        Ok(())
    }
}
