//! What a cell may hold, which grows from one round of the analysis to the next.

use crate::passes::optimise::range::Range;

pub const ANY: Range = Range { low: i64::MIN as i128, high: u64::MAX as i128 };

/// A range that keeps growing goes to the next of these, so that few rounds are needed.
const LOWS: [i128; 3] = [0, i32::MIN as i128, ANY.low];
const HIGHS: [i128; 4] = [u16::MAX as i128, i32::MAX as i128, u32::MAX as i128, ANY.high];

/// How often a range grows by no more than it must.
const EXACT_GROWTHS: u32 = 1;

/// It starts with zero, as a local does.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    range: Range,
    /// The highest that is stored other than by an increment.
    start: i128,
    /// What all increments can add up to. So a count of a loop's rounds is known to fit.
    increments: i128,
    increments_in_round: i128,
    growths: u32,
    is_read: bool,
}

impl Contents {
    pub fn holding(range: Range) -> Self {
        Self { range, start: range.high, ..Self::default() }
    }

    pub fn range(&self) -> Range {
        Range::new(self.range.low, self.range.high.min(self.start + self.increments))
    }

    pub fn read(&mut self) -> Range {
        self.is_read = true;
        self.range()
    }

    /// `increment` is the most that this store adds over all the times that it runs, if it only
    /// adds to the cell. Gives whether an earlier read is now out of date.
    pub fn write(&mut self, stored: Range, increment: Option<i128>) -> bool {
        let before = *self;
        self.range = self.range.union(stored);
        match increment {
            Some(total) => self.increments_in_round += total,
            None => self.start = self.start.max(stored.high),
        }
        self.has_outgrown(before)
    }

    /// Gives whether a read in this round is out of date.
    pub fn end_round(&mut self) -> bool {
        let before = *self;
        self.increments = self.increments.max(std::mem::take(&mut self.increments_in_round));
        let is_stale = self.has_outgrown(before);
        self.is_read = false;
        is_stale
    }

    fn has_outgrown(&mut self, before: Self) -> bool {
        if !self.is_read || self.range() == before.range() {
            return false;
        }
        self.growths += 1;
        if self.growths > EXACT_GROWTHS {
            let raise = |high: &mut i128, old| {
                if *high > old {
                    *high = HIGHS.into_iter().find(|limit| limit >= high).unwrap_or(*high);
                }
            };
            raise(&mut self.range.high, before.range.high);
            raise(&mut self.start, before.start);
            raise(&mut self.increments, before.increments);
            if self.range.low < before.range.low {
                self.range.low =
                    LOWS.into_iter().find(|low| *low <= self.range.low).unwrap_or(ANY.low);
            }
        }
        true
    }
}
