//! Spreads a map over the cores, in pieces whose converted columns stay in the cache.

use super::{Column, Executor, HostMemory, MAX_COLUMNS, MapJob};
use crate::backend::{Cancellation, Log};
use crate::element::{Decoder, Encoder};
use crate::{Error, Result, backend::code::KernelCode, bytes::AlignedBytes, parallel};
use std::ops::Range;
use std::sync::Mutex;

/// Pieces are whole groups of lanes, but for the last.
const LANES: usize = 16;
/// Half of a small first-level cache.
const PIECE_BYTES: usize = 16 << 10;
/// Bounds the time between looks at the cancellation.
const PIECE_ITEMS: usize = 4096;
/// Blocks are long enough for the prefetcher, and many enough to even out uneven items.
const BLOCK_ITEMS: usize = 512 << 10;
const BLOCKS_PER_THREAD: usize = 8;

/// A map over host memory, be it buffers or the caller's slices.
pub(crate) struct HostMap<'a> {
    pub executor: &'a dyn Executor,
    pub code: &'a KernelCode,
    pub uniforms: &'a [u8],
    pub tables: &'a [HostMemory<'a>],
    /// `None` is the old value of the output.
    pub columns: &'a [Option<&'a dyn Encoder>],
    pub cancellation: &'a Cancellation,
    pub log: Option<&'a Mutex<Log>>,
}

impl HostMap<'_> {
    /// Maps `items` of the columns to the same items of `output`.
    pub fn run(&self, items: Range<usize>, output: &mut dyn Decoder) -> Result<()> {
        let pace = self.code.pace();
        let shares = if pace.is_worth_sharing(items.len()) {
            parallel::threads() * BLOCKS_PER_THREAD
        } else {
            1
        };
        let even = items.len().div_ceil(shares);
        let len = even.next_multiple_of(LANES).clamp(LANES, BLOCK_ITEMS);
        let blocks = items.clone().step_by(len).zip(output.blocks(items.clone(), len));
        parallel::try_for_each_watched(blocks, |(first, mut output), is_overtaken| {
            let block = first..items.end.min(first + len);
            let is_unwanted = || self.cancellation.is_cancelled() || is_overtaken();
            pace.measure(block.len(), || self.run_block(block, &mut *output, &is_unwanted))
        })
    }

    /// Runs on this thread. `output` holds these items alone.
    pub fn run_block(
        &self,
        items: Range<usize>,
        output: &mut dyn Decoder,
        is_unwanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let output_size = output.element_size();
        let converted = self.columns.iter().flatten().filter(|column| column.direct().is_none());
        let staged_size = converted.map(|column| column.element_size()).sum::<usize>()
            + if output.direct().is_some() { 0 } else { output_size };

        let fitting = (PIECE_BYTES / staged_size.max(1)).clamp(1, PIECE_ITEMS).min(items.len());
        // A whole number of lanes also keeps each staged column aligned.
        let capacity = fitting.next_multiple_of(LANES);
        let mut staging = AlignedBytes::zeroed(capacity * staged_size)?;

        for first in items.clone().step_by(capacity) {
            if is_unwanted() {
                return Err(Error::Cancelled);
            }
            let piece = first..items.end.min(first + capacity);
            let (done, len) = (first - items.start, piece.len());
            let mut free = &mut staging[..];
            let mut columns = [Column::InPlace; MAX_COLUMNS];
            for (column, values) in columns.iter_mut().zip(self.columns) {
                let Some(values) = values else { continue };
                let size = values.element_size();
                *column = Column::Bytes(match values.direct() {
                    Some(bytes) => &bytes[first * size..][..len * size],
                    None => {
                        let (staged, rest) = free.split_at_mut(capacity * size);
                        free = rest;
                        values.encode(piece.clone(), &mut staged[..len * size]);
                        &staged[..len * size]
                    }
                });
            }
            let columns = &columns[..self.columns.len()];
            match output.direct() {
                Some(bytes) => {
                    let bytes = &mut bytes[done * output_size..][..len * output_size];
                    self.run_piece(piece, columns, bytes, is_unwanted)?;
                }
                None => {
                    let staged = &mut free[..len * output_size];
                    self.run_piece(piece, columns, staged, is_unwanted)?;
                    output.decode(done..done + len, staged);
                }
            }
        }
        Ok(())
    }

    fn run_piece(
        &self,
        items: Range<usize>,
        columns: &[Column<'_>],
        output: &mut [u8],
        is_unwanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let Self { code, uniforms, tables, log, .. } = *self;
        let job = MapJob {
            code,
            uniforms,
            tables,
            len: items.len(),
            columns,
            output,
            is_unwanted,
            log,
            first_item: items.start,
        };
        self.executor.map(job).map_err(|error| error.offset_by(items.start))
    }
}
