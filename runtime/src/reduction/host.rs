//! The reduction on the CPU: each core combines whole branches of the tree, block by block.

use super::Operator;
use crate::backend::cpu::operator::{Combining, Loops, Segments};
use crate::backend::{Cancellation, host::HostMap};
use crate::buffer::{RegionMut, pieces};
use crate::bytes::AlignedBytes;
use crate::element::{Bytes, BytesMut, Counting, Encoder};
use crate::kernel::{Input, RawSource};
use crate::parallel::{self, Unwanted};
use crate::{Result, backend::Pace};
use std::ops::Range;

/// A block and the levels above it stay in the first-level cache.
const BLOCK_BYTES: usize = 16 << 10;
/// Branches are many enough to even out uneven items, and long enough for the prefetcher.
const BRANCHES_PER_THREAD: usize = 8;
const BRANCH_ITEMS: Range<usize> = 16..512 << 10;

/// Where the leaves of a tree come from.
#[derive(Clone, Copy)]
pub(crate) enum Leaves<'a> {
    Stored(&'a [u8]),
    Mapped(&'a HostMap<'a>),
}

/// The input is not empty, and is no plain range.
pub(super) fn queue_reduction(
    input: &Input,
    initial: Option<&[u8]>,
    operator: &Operator,
    total: RegionMut<'_>,
) -> Result<()> {
    let (len, initial) = (input.len, initial.map(<[u8]>::to_vec));
    let name = input.map.map_or("reduce", |map| &map.code.program().name);
    let map = input.map.map(|map| map.detach()).transpose()?;
    let start = |source: &RawSource| match *source {
        RawSource::Range { start, .. } => Some(start),
        _ => None,
    };
    let starts = Vec::from_iter(input.sources.iter().map(start));
    let tables = input.map.iter().flat_map(|map| &map.tables).copied();
    let inputs = Vec::from_iter(tables.chain(input.buffers()));
    operator.queue_any(name, &inputs, &mut [total], move |executor, loops, read, written| {
        let Some(map) = map else {
            return reduce(loops, Leaves::Stored(read[0]), len, initial.as_deref(), written[0]);
        };
        let mut read = read.iter().copied();
        let (code, tables, mut columns) = (map.code, &map.tables(&mut read), Vec::new());
        for (start, item) in starts.into_iter().zip(&code.interface().items) {
            let (count, element_size) = (len, item.size);
            columns.push(match start {
                Some(start) => {
                    Box::new(Counting { start, count, element_size }) as Box<dyn Encoder>
                }
                None => {
                    Box::new(Bytes { bytes: read.next().unwrap_or_default(), count, element_size })
                }
            });
        }
        let columns = &Vec::from_iter(columns.iter().map(|column| Some(&**column)));
        let (uniforms, cancellation) = (&map.uniforms, &Cancellation::default());
        let map = HostMap { executor, code, uniforms, tables, columns, cancellation, log: None };
        reduce(loops, Leaves::Mapped(&map), len, initial.as_deref(), written[0])
    })
}

/// Reduces one or more leaves on all cores.
pub(crate) fn reduce(
    loops: &Loops,
    leaves: Leaves,
    len: usize,
    initial: Option<&[u8]>,
    total: &mut [u8],
) -> Result<()> {
    let (size, pace) = (loops.size(), leaves.pace(loops));
    let shares =
        if pace.is_worth_sharing(len) { parallel::threads() * BRANCHES_PER_THREAD } else { 1 };
    let branch =
        len.div_ceil(shares).clamp(BRANCH_ITEMS.start, BRANCH_ITEMS.end).next_power_of_two();
    let mut totals = AlignedBytes::zeroed(len.div_ceil(branch).saturating_mul(size))?;
    let branches = (0..len).step_by(branch).zip(totals.chunks_exact_mut(size));
    parallel::try_for_each_watched(branches, |(first, total), is_unwanted| {
        let items = first..len.min(first.saturating_add(branch));
        let mut tree = Tree::new(loops, items.len(), is_unwanted)?;
        pace.measure(items.len(), || tree.reduce(leaves, items, None, total))
    })?;
    let count = totals.len() / size;
    Tree::new(loops, count, &|| false)?.reduce(Leaves::Stored(&totals), 0..count, initial, total)
}

impl<'a> Leaves<'a> {
    fn pace(self, loops: &Loops<'a>) -> &'a Pace {
        match self {
            Self::Stored(_) => loops.code.pace(),
            Self::Mapped(map) => map.code.pace(),
        }
    }
}

/// Room for reductions on one thread.
pub(crate) struct Tree<'a> {
    loops: &'a Loops<'a>,
    is_unwanted: &'a Unwanted<'a>,
    block_len: usize,
    /// A block of results, the levels above a block, and the totals of the blocks.
    room: AlignedBytes,
}

impl<'a> Tree<'a> {
    /// For up to `len` leaves.
    pub fn new(loops: &'a Loops<'a>, len: usize, is_unwanted: &'a Unwanted<'a>) -> Result<Self> {
        let block_len = (1 << (BLOCK_BYTES / loops.size()).max(16).ilog2()).min(len.max(1));
        let blocks = len.div_ceil(block_len);
        let elements = block_len + Self::levels(block_len.max(blocks)) + blocks + 1;
        Ok(Self {
            loops,
            is_unwanted,
            block_len,
            room: AlignedBytes::zeroed(elements * loops.size())?,
        })
    }

    fn levels(len: usize) -> usize {
        len / 2 + 2
    }

    /// There is at least one item.
    pub fn reduce(
        &mut self,
        leaves: Leaves,
        items: Range<usize>,
        initial: Option<&[u8]>,
        total: &mut [u8],
    ) -> Result<()> {
        let Self { loops, is_unwanted, block_len, .. } = *self;
        let (size, is_exact) = (loops.size(), loops.is_exact());
        let fold = |initial, values: &[u8], totals: &mut [u8]| {
            let segments = Segments::OfLength(values.len() / size);
            loops.combine(Combining::Fold { initial, segments, values, totals }, is_unwanted)
        };
        let join = |values: &[u8], room: &mut [u8], total: &mut [u8]| match is_exact {
            true => fold(None, values, total),
            false => loops.combine(Combining::Tree { values, room, total }, is_unwanted),
        };
        let (results, rest) = self.room.split_at_mut(block_len * size);
        let (totals, rest) = rest.split_at_mut(items.len().div_ceil(block_len) * size);
        let (all, room) = rest.split_at_mut(size);
        for (block, total) in pieces(items, block_len).zip(totals.chunks_exact_mut(size)) {
            let values = match leaves {
                Leaves::Stored(values) => &values[block.start * size..block.end * size],
                Leaves::Mapped(map) => {
                    let bytes = &mut results[..block.len() * size];
                    map.run_block(block, &mut BytesMut { bytes, element_size: size }, is_unwanted)?;
                    bytes
                }
            };
            join(values, room, total)?;
        }
        join(totals, room, all)?;
        fold(initial, all, total)
    }
}
