//! Maps over data that stays on the device.

use super::{bound::Bound, sources::RawSource};
use crate::backend::{Cancellation, FaultSlot, MOST_MAP_ITEMS, Source, View};
use crate::buffer::{History, RegionMut, pieces};
use crate::task::{WaitMode, block};
use crate::{Error, Result, element::misfit, kernel::Kernel};
use std::ops::Range;

/// Sources that have been checked against each other.
pub(super) struct Sources {
    sources: Vec<Source>,
    pub len: usize,
    /// What they and the tables were computed from.
    pub history: History,
    /// The same for those that can keep a loop going.
    steering: History,
}

impl Sources {
    /// Without an `output`, the first source gives the length.
    pub fn check(
        bound: &Bound<'_>,
        given: &[RawSource<'_>],
        output: Option<&View>,
        output_size: usize,
    ) -> Result<Self> {
        let items = &bound.code.interface().items;
        let mut expected = output.map(|view| (None, view.len as u128));
        let (mut sources, mut history) = (Vec::new(), bound.history.clone());
        let mut steering = bound.steering.clone();
        for (index, (source, item)) in given.iter().zip(items).enumerate() {
            let name = &item.name;
            let (source, len) = match *source {
                RawSource::Buffer(region) => {
                    history.join(&region.buffer.history);
                    if bound.code.is_steered_by(index) {
                        steering.join(&region.buffer.history);
                    }
                    let view = region.view_on(bound.context, name)?;
                    (Source::Buffer(view), region.window.len() as u128)
                }
                RawSource::Range { fits: false, .. } => {
                    return Err(misfit(&format!("the range given as `{name}`")));
                }
                RawSource::Range { start, len, .. } => (Source::Range { start }, len),
                RawSource::InPlace => (Source::InPlace, expected.map_or(0, |(_, len)| len)),
            };
            let (other, other_len) = *expected.get_or_insert((Some(name), len));
            if len != other_len {
                let other = other.map_or("the output".into(), |other| format!("`{other}`"));
                return Err(Error::InvalidArgument(format!(
                    "`{name}` has {len} items, but {other} has {other_len}"
                )));
            }
            sources.push(source);
        }
        let sizes = sources.iter().zip(items).map(|(source, item)| match source {
            Source::Buffer(view) => view.element_size,
            Source::Range { .. } => item.size,
            Source::InPlace => output_size,
        });
        bound.check_sizes(sizes.chain([output_size]))?;
        let len = expected.map_or(0, |(_, len)| len);
        let too_long = |_| Error::InvalidArgument(format!("{len} items are too many to count"));
        Ok(Self { sources, len: len.try_into().map_err(too_long)?, history, steering })
    }

    /// Queues the map of `items` to all of `output`, after which `history` stands for it too.
    pub fn dispatch(
        &mut self,
        bound: &Bound<'_>,
        items: Range<usize>,
        output: &View,
    ) -> Result<()> {
        let part = |source: &Source| match source {
            Source::Buffer(view) => Source::Buffer(view.slice(items.clone())),
            Source::Range { start } => {
                Source::Range { start: start.wrapping_add(items.start as u64) }
            }
            Source::InPlace => Source::InPlace,
        };
        let sources: Vec<_> = self.sources.iter().map(part).collect();
        let (slot, outcome) = FaultSlot::new(self.history.clone().into_outcomes(), items.start);
        let slot = slot.steered_by(self.steering.clone().into_outcomes());
        let slot = slot.reporting_to(bound.context.queue().unreported());
        bound.dispatch(&sources, output, slot, &Cancellation::default())?;
        self.history = History::of(outcome);
        Ok(())
    }
}

impl Kernel<'_> {
    pub(super) fn map(&self, given: &[RawSource<'_>], mut output: RegionMut<'_>) -> Result<()> {
        let view = output.as_region().view_on(&self.context, "output")?;
        let bound = block(self.bind(&self.context, WaitMode::Blocking))?;
        let mut sources = Sources::check(&bound, given, Some(&view), view.element_size)?;
        for index in (0..given.len()).filter(|&index| matches!(given[index], RawSource::InPlace)) {
            sources.history.join(&output.buffer.history);
            if bound.code.is_steered_by(index) {
                sources.steering.join(&output.buffer.history);
            }
        }
        for items in pieces(0..sources.len, MOST_MAP_ITEMS) {
            sources.dispatch(&bound, items.clone(), &view.slice(items))?;
        }
        output.overwritten(&sources.history);
        block(self.context.queue().pace(0, WaitMode::Blocking))
    }
}
