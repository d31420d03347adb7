//! Runs one piece of a fused map: each stage's own code in turn, on blocks that stay in the cache.

use crate::backend::code::KernelCode;
use crate::backend::host::{Column, Executor, HostMemory, MAX_COLUMNS, MapJob};
use crate::bytes::{AlignedBytes, with_known_size};
use crate::{Error, Result, parallel::Unwanted};
use std::{cell::Cell, mem::swap, ops::Range};
use twinkernel_ir::Type;
use twinkernel_middle::compose::UNIFORM_ALIGN;

/// Two blocks fit a first-level cache. Entering a stage takes as long as a light one spends on 4 KiB.
const BLOCK_BYTES: usize = 16 << 10;
/// Blocks are whole groups of lanes, which also keeps their columns aligned.
const LANES: usize = 16;

// A light kernel's piece takes a microsecond, so an allocation would show.
thread_local!(static BLOCKS: Cell<Option<AlignedBytes>> = const { Cell::new(None) });

/// There are at least two stages.
pub(super) fn run(executor: &dyn Executor, stages: &[&KernelCode], mut job: MapJob) -> Result<()> {
    let widest = stages.iter().map(|stage| stage.interface().output_size).fold(1, usize::max);
    let len = (BLOCK_BYTES / widest).max(1).next_multiple_of(LANES);
    let kept = BLOCKS.take().filter(|kept| kept.len() == 2 * len * widest);
    let mut blocks = kept.map_or_else(|| AlignedBytes::zeroed(2 * len * widest), Ok)?;
    for first in (0..job.len).step_by(len) {
        let items = first..job.len.min(first + len);
        let result = run_block(executor, stages, &mut job, items, &mut blocks);
        result.map_err(|error| error.offset_by(first))?;
    }
    BLOCKS.set(Some(blocks));
    Ok(())
}

fn run_block(
    executor: &dyn Executor,
    stages: &[&KernelCode],
    job: &mut MapJob,
    items: Range<usize>,
    blocks: &mut [u8],
) -> Result<()> {
    let (mut given, mut made) = blocks.split_at_mut(blocks.len() / 2);
    let MapJob { uniforms, tables, is_unwanted, .. } = *job;
    let mut chain =
        Chain { executor, uniforms, tables, is_unwanted, len: items.len(), fault: None };
    let part = |size: usize| items.start * size..items.end * size;
    let sources = job.columns.iter().zip(&stages[0].interface().items);
    let sources = sources.map(|(column, item)| match column {
        Column::Bytes(bytes) => &bytes[part(item.size)],
        Column::InPlace => &job.output[part(item.size)],
    });
    chain.run(stages[0], sources, made)?;

    for (position, (before, stage)) in stages.iter().zip(&stages[1..]).enumerate() {
        let (interface, room) = (stage.interface(), chain.len.next_multiple_of(LANES));
        match &before.program().entry().result {
            Some(tuple) if interface.items.len() > 1 => split_fields(tuple, room, made, given),
            _ => swap(&mut given, &mut made),
        }
        let mut rest = &*given;
        let columns = interface.items.iter().map(|item| take(&mut rest, room * item.size));
        let is_last = position + 2 == stages.len();
        chain.run(
            stage,
            columns,
            if is_last { &mut job.output[part(interface.output_size)] } else { made },
        )?;
    }
    chain.fault.map_or(Ok(()), Err)
}

/// What is left for the stages that have not run yet.
struct Chain<'a> {
    executor: &'a dyn Executor,
    uniforms: &'a [u8],
    tables: &'a [HostMemory<'a>],
    is_unwanted: &'a Unwanted<'a>,
    /// The items before a fault go on, since one of them may fault in a later stage.
    len: usize,
    fault: Option<Error>,
}

impl Chain<'_> {
    /// The columns and the output may be longer than the items.
    fn run<'a>(
        &mut self,
        code: &KernelCode,
        columns: impl Iterator<Item = &'a [u8]>,
        output: &mut [u8],
    ) -> Result<()> {
        let (interface, is_unwanted) = (code.interface(), self.is_unwanted);
        let padded = interface.uniform_bytes.next_multiple_of(UNIFORM_ALIGN);
        let uniforms = &take(&mut self.uniforms, padded)[..interface.uniform_bytes];
        let tables = take(&mut self.tables, interface.slices.len());
        let mut whole = [&[][..]; MAX_COLUMNS];
        whole.iter_mut().zip(columns).for_each(|(slot, column)| *slot = column);
        while let len @ 1.. = self.len {
            let mut columns = [Column::InPlace; MAX_COLUMNS];
            for ((column, bytes), item) in columns.iter_mut().zip(whole).zip(&interface.items) {
                *column = Column::Bytes(&bytes[..len * item.size]);
            }
            let job = MapJob {
                code,
                uniforms,
                tables,
                len,
                columns: &columns[..interface.items.len()],
                output: &mut output[..len * interface.output_size],
                is_unwanted,
                log: None,
                first_item: 0,
            };
            match self.executor.map(job) {
                Err(Error::Fault(fault)) => {
                    (self.len, self.fault) = (fault.index(), Some(fault.into()))
                }
                result => return result,
            }
        }
        Ok(())
    }
}

fn take<'a, T>(all: &mut &'a [T], len: usize) -> &'a [T] {
    let (first, rest) = all.split_at(len);
    *all = rest;
    first
}

/// Makes a column of each field of `len` tuples.
fn split_fields(tuple: &Type, len: usize, tuples: &[u8], mut columns: &mut [u8]) {
    let stride = tuple.size() as usize;
    for field in (0..tuple.part_count()).filter(|&field| tuple.part(field).size() > 0) {
        let (size, offset) = (tuple.part(field).size() as usize, tuple.offset_of(field) as usize);
        let (column, rest) = columns.split_at_mut(len * size);
        with_known_size(
            size,
            #[inline(always)]
            |size| {
                for (to, from) in column.chunks_exact_mut(size).zip(tuples.chunks_exact(stride)) {
                    to.copy_from_slice(&from[offset..][..size]);
                }
            },
        );
        columns = rest;
    }
}
