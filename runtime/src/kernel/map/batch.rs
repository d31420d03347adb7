//! Maps over values on the host.

use super::bound::Bound;
use crate::backend::{Cancellation, Console, FaultSlot, InPlaceMap, Source};
use crate::buffer::{Downloads, History, pieces, upload};
use crate::element::{BytesMut, Decoder, Encoder, misfit};
use crate::kernel::{CancelOnDrop, Kernel};
use crate::task::{WaitMode, block};
use crate::{Error, Result, Task, fallible};
use std::{ops::Range, sync::Arc, time::Instant};

/// The most bytes in one piece's inputs and outputs together. Only a few pieces are in flight.
const PIECE_BYTES: usize = 16 << 20;
/// Under a memory budget, pieces are small enough to leave room for buffers and other batches.
const BUDGET_SHARES: usize = 16;
/// How far `execute_each` looks ahead after a failure. It doubles while none follows.
const RETRY_ITEMS: usize = 64;

type Columns<'a> = [Box<dyn Encoder + 'a>];

impl Kernel<'_> {
    pub(super) fn batch<'a>(
        &'a self,
        columns: &'a Columns<'a>,
        outputs: &'a mut dyn Decoder,
    ) -> Task<'a, ()> {
        Task::driven(move |mode| async move {
            let batch = Batch::new(self, columns, outputs.element_size(), mode).await?;
            let (items, started) = (0..columns[0].count(), Instant::now());
            batch.run(items.clone(), outputs, true).await?;
            batch.bound.compiled.timings.record(items.len(), started.elapsed());
            Ok(())
        })
    }

    /// Gives each item that failed.
    pub(crate) fn each<'a>(
        &'a self,
        columns: &'a Columns<'a>,
        outputs: &'a mut dyn Decoder,
    ) -> Task<'a, Vec<(usize, Error)>> {
        Task::driven(move |mode| async move {
            Batch::new(self, columns, outputs.element_size(), mode).await?.each(outputs).await
        })
    }

    /// Like `each`, but it blocks until it is done or cancelled.
    pub(crate) fn each_until(
        &self,
        columns: &Columns<'_>,
        outputs: &mut dyn Decoder,
        cancellation: Cancellation,
    ) -> Result<Vec<(usize, Error)>> {
        block(async {
            let batch =
                Batch::new(self, columns, outputs.element_size(), WaitMode::Blocking).await?;
            Batch { cancellation: Some(cancellation), ..batch }.each(outputs).await
        })
    }

    /// It does not run the kernel, which might never end on made-up items.
    pub(super) fn warm_up_map(&self) -> Task<'_, ()> {
        Task::driven(move |mode| async move {
            let context = self.bind_to_target(mode).await?.context;
            let (mut bytes, scratch) = ([0u8; 4], context.scratch(4, 1)?);
            upload(context.queue(), &&bytes[..], 0, &scratch.view, mode).await?;
            let mut bytes = BytesMut { bytes: &mut bytes, element_size: 1 };
            let mut downloads = Downloads::new(context.queue(), &mut bytes, mode);
            downloads.push(&scratch.view, 0, History::default()).await?;
            downloads.finish().await
        })
    }
}

/// Binds a kernel, and waits for the work that makes its tables.
async fn ready<'a>(kernel: &'a Kernel<'_>, mode: WaitMode) -> Result<Bound<'a>> {
    let bound = kernel.bind_to_target(mode).await?;
    // A faulty table fails the whole batch. And the host's tables are read outside the queue.
    let is_on_host = bound.context.backend().shares_memory();
    if !bound.history.is_clean() || (is_on_host && !bound.tables.is_empty()) {
        bound.context.queue().finish(mode).await?;
        bound.history.check()?;
    }
    Ok(bound)
}

struct Batch<'a> {
    bound: Bound<'a>,
    /// Lets another thread stop a batch that blocks.
    cancellation: Option<Cancellation>,
    columns: &'a Columns<'a>,
    mode: WaitMode,
}

impl<'a> Batch<'a> {
    async fn new(
        kernel: &'a Kernel<'_>,
        columns: &'a Columns<'a>,
        output_size: usize,
        mode: WaitMode,
    ) -> Result<Self> {
        let bound = ready(kernel, mode).await?;
        bound
            .check_sizes(columns.iter().map(|column| column.element_size()).chain([output_size]))?;
        Ok(Self { bound, cancellation: None, columns, mode })
    }

    /// A backend reports only the lowest fault, so this runs the items on either side of it again.
    async fn each(&self, outputs: &mut dyn Decoder) -> Result<Vec<(usize, Error)>> {
        let len = self.columns[0].count();
        let (mut failures, mut next, mut reach) = (Vec::new(), 0, len);
        while next < len {
            let mut items = next..len.min(next.saturating_add(reach));
            let mut failure = self.first_misfit(items.clone());
            let mut is_first_run = true;
            loop {
                items.end = failure.as_ref().map_or(items.end, |(item, _)| *item);
                match self.run(items.clone(), outputs, std::mem::take(&mut is_first_run)).await {
                    Err(Error::Fault(fault)) if items.contains(&fault.index()) => {
                        failure = Some((fault.index(), fault.into()));
                    }
                    result => break result?,
                }
            }
            next = items.end + usize::from(failure.is_some());
            reach = if failure.is_some() { RETRY_ITEMS } else { reach.saturating_mul(2) };
            fallible::reserve(&mut failures, usize::from(failure.is_some()))?;
            failures.extend(failure);
        }
        Ok(failures)
    }

    fn first_misfit(&self, items: Range<usize>) -> Option<(usize, Error)> {
        let firsts = self.columns.iter().filter_map(|column| column.first_misfit(items.clone()));
        firsts.min().map(|item| (item, misfit(&format!("item {item}"))))
    }

    fn check_fits(&self, items: Range<usize>) -> Result<()> {
        self.first_misfit(items).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Items that have run before print nothing.
    async fn run(
        &self,
        items: Range<usize>,
        outputs: &mut dyn Decoder,
        is_first_run: bool,
    ) -> Result<()> {
        let context = self.bound.context;
        if items.is_empty() {
            return Ok(());
        }
        let console = Arc::new(Console::for_one_call());
        let result = if context.backend().shares_memory() && self.mode == WaitMode::Blocking {
            self.check_fits(items.clone())?;
            let cancellation = self.cancellation.clone().unwrap_or_default();
            let (arguments, columns) = (self.bound.arguments(&cancellation), self.columns);
            context.queue().map_in_place(InPlaceMap {
                arguments,
                columns,
                items,
                outputs,
                console: &console,
            })
        } else {
            self.run_staged(items, outputs, &console).await
        };
        if let Err(Error::Fault(fault)) = &result {
            console.end_at_fault(fault.index());
        }
        if is_first_run {
            console.flush();
        }
        result
    }

    /// Converts one piece while the device works on those before it. The queue's order lets them
    /// all use the same device memory.
    async fn run_staged(
        &self,
        items: Range<usize>,
        outputs: &mut dyn Decoder,
        console: &Arc<Console>,
    ) -> Result<()> {
        let Self { bound, columns, mode, .. } = self;
        let (queue, interface) = (bound.context.queue(), bound.code.interface());
        let item_size = (interface.input_size() + interface.output_size).max(1);
        let budget = bound.context.options().memory_budget().unwrap_or(usize::MAX);
        let piece_bytes = (budget / BUDGET_SHARES).clamp(1, PIECE_BYTES);
        let len = queue.transfer_len(item_size, *mode).min(piece_bytes.div_ceil(item_size));
        let scratch = |element_size| bound.context.scratch(len.min(items.len()), element_size);
        let inputs = columns.iter().map(|column| scratch(column.element_size()));
        let (inputs, output) =
            (inputs.collect::<Result<Vec<_>>>()?, scratch(interface.output_size)?);

        let guard = CancelOnDrop::new();
        let cancellation = self.cancellation.as_ref().unwrap_or(&guard.0);
        let mut downloads = Downloads::new(queue, outputs, *mode);
        for piece in pieces(items.clone(), len) {
            self.check_fits(piece.clone())?;
            let mut sources = Vec::new();
            for (column, input) in columns.iter().zip(&inputs) {
                let input = input.view.slice(0..piece.len());
                upload(queue, &**column, piece.start, &input, *mode).await?;
                sources.push(Source::Buffer(input));
            }
            let output = output.view.slice(0..piece.len());
            let (slot, outcome) = FaultSlot::new(Vec::new(), piece.start);
            bound.dispatch(&sources, &output, slot.printing_to(console), cancellation)?;
            downloads.push(&output, piece.start, History::of(outcome)).await?;
        }
        downloads.finish().await
    }
}
