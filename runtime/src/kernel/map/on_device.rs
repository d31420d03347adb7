//! Maps over data that stays on the device.

use super::sources::{RawSource, check_lengths};
use crate::backend::{Cancellation, FaultSlot, MOST_MAP_ITEMS, Source};
use crate::buffer::{History, RegionMut, pieces};
use crate::task::{WaitMode, block};
use crate::{Result, kernel::Kernel};

impl Kernel<'_> {
    /// The index of a fault counts from `first_item`.
    pub(crate) fn map_from(
        &self,
        first_item: usize,
        sources: &[RawSource<'_>],
        mut output: RegionMut<'_>,
    ) -> Result<()> {
        let (context, view) = (&self.context, output.as_region().view_on(&self.context, "output")?);
        let bound = block(self.bind(context, WaitMode::Blocking))?;
        let items = &bound.code.interface().items;
        check_lengths(context, items, sources, Some(view.len))?;
        let sizes = sources.iter().zip(items).map(|(source, item)| source.element_size(item));
        bound.check_sizes(sizes.chain([view.element_size]))?;

        let (mut history, mut steering) = (bound.history.clone(), bound.steering.clone());
        for (index, source) in sources.iter().enumerate() {
            let buffer = match source {
                RawSource::Buffer(region) => region.buffer,
                RawSource::InPlace => &*output.buffer,
                RawSource::Range { .. } => continue,
            };
            history.join(&buffer.history);
            if bound.code.is_steered_by(index) {
                steering.join(&buffer.history);
            }
        }
        for items in pieces(0..view.len, MOST_MAP_ITEMS) {
            let part = |source: &RawSource| match source.slice(items.clone()) {
                RawSource::Buffer(region) => region.view().map(Source::Buffer),
                RawSource::Range { start, .. } => Ok(Source::Range { start }),
                RawSource::InPlace => Ok(Source::InPlace),
            };
            let sources = sources.iter().map(part).collect::<Result<Vec<_>>>()?;
            let (slot, outcome) = FaultSlot::new(history.into_outcomes(), first_item + items.start);
            let slot = slot.steered_by(steering.clone().into_outcomes());
            let slot = slot.reporting_to(context.queue().unreported());
            bound.dispatch(&sources, &view.slice(items), slot, &Cancellation::default())?;
            history = History::of(outcome);
        }
        output.overwritten(&history);
        block(context.queue().pace(0, WaitMode::Blocking))
    }
}
