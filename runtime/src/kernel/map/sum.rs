//! `map_sum`: a map into scratch memory, a piece at a time, and a tree of additions over that.
//!
//! The tree depends on the number of items alone, so a sum is the same in every run.

use super::on_device::Sources;
use super::partial_sums::FAN_IN;
use super::sources::RawSource;
use super::summable::Adder;
use crate::backend::{Algorithm, View};
use crate::buffer::RawBuffer;
use crate::buffer::{History, RegionMut, pieces};
use crate::task::{WaitMode, block};
use crate::{ComputeContext, Error, Result, kernel::Kernel};

/// Results that are held at a time.
const PIECE_BYTES: usize = 16 << 20;

impl Kernel<'_> {
    pub(super) fn map_sum(
        &self,
        given: &[RawSource<'_>],
        mut total: RegionMut<'_>,
        adder: Adder,
    ) -> Result<()> {
        let context = &self.context;
        let view = total.as_region().view_on(context, "total")?;
        if view.len != 1 {
            let reason = format!("`total` must have one element, but it has {}", view.len);
            return Err(Error::InvalidArgument(reason));
        }
        let size = view.element_size;
        let bound = block(self.bind(context, WaitMode::Blocking))?;
        let mut sources = Sources::check(&bound, given, None, size)?;
        if sources.len == 0 {
            total.reborrow().fill(&vec![0; size])?;
            total.overwritten(&sources.history);
            return Ok(());
        }

        let tree = Tree { context, adder };
        let len = PIECE_BYTES.div_ceil(size.max(1)).min(sources.len);
        let results = context.scratch(len, size)?;
        let sums = context.scratch(sources.len.div_ceil(len), size)?;
        for (index, items) in pieces(0..sources.len, len).enumerate() {
            let results = results.view.slice(0..items.len());
            sources.dispatch(&bound, items, &results)?;
            tree.add(&results, &sums.view.slice(index..index + 1), &mut sources.history)?;
        }
        tree.add(&sums.view, &view, &mut sources.history)?;
        total.overwritten(&sources.history);
        Ok(())
    }
}

struct Tree<'a> {
    context: &'a ComputeContext,
    adder: Adder,
}

impl Tree<'_> {
    /// Adds all of `values` into the one element of `sum`.
    fn add(&self, values: &View, sum: &View, history: &mut History) -> Result<()> {
        let len = values.len.div_ceil(FAN_IN as usize);
        if len == 1 {
            return self.add_level(values, sum, history);
        }
        let partial = self.context.scratch(len, values.element_size)?;
        self.add_level(values, &partial.view, history)?;
        self.add(&partial.view, sum, history)
    }

    fn add_level(&self, values: &View, sums: &View, history: &mut History) -> Result<()> {
        let _algorithm = Algorithm::enter("map_sum");
        let (values, mut sums) = (self.numbers(values, history), self.numbers(sums, history));
        (self.adder.add)(values.region(), sums.region_mut())?;
        *history = sums.history;
        Ok(())
    }

    /// The numbers inside the elements.
    fn numbers(&self, view: &View, history: &History) -> RawBuffer {
        let element_size = self.adder.number_size;
        let (start, len) = (view.byte_offset() / element_size, view.byte_len() / element_size);
        let view = View { allocation: view.allocation.clone(), element_size, start, len };
        RawBuffer { context: self.context.clone(), view, history: history.clone() }
    }
}
