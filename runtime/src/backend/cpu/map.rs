//! Runs one piece of a map.

use super::bindings::Bindings;
use super::failure::Failure;
use super::lanes::{LANES, LaneSet};
use super::memory::Region;
use super::messages::{Printer, take_notes};
use super::routine::Routine;
use super::{scout::Scout, watch::Watch};
use crate::backend::host::{Column, HostMemory, MapJob};
use std::{cell::Cell, ops::Range, time::Instant};

const FEW_MEMORIES: usize = 8;

/// The items that a routine works through, in order, until one faults.
pub struct Items {
    pub start: u32,
    pub end: u32,
    failure: Option<Failure>,
}

impl Items {
    /// Lanes name the first item of their vector, whichever of them faulted.
    #[cold]
    pub fn fail(&mut self, index: u32, site: u32) {
        self.failure = Some(Failure { index, site, notes: take_notes(LaneSet::FIRST) });
    }
}

pub(super) fn table_region<'a>(table: &'a HostMemory<'_>) -> Region<'a> {
    match table {
        HostMemory::Table { bytes, len } => Region::table(bytes, *len),
        HostMemory::Writable { bytes, len } => Region::table(bytes, *len),
    }
}

pub(super) fn run(
    job: MapJob<'_>,
    scalar: &Routine<Items>,
    lanes: Option<&Routine<Items>>,
) -> Option<Failure> {
    let len = u32::try_from(job.len).expect("a piece of a map is small");
    let output = Region::private(Cell::from_mut(job.output).as_slice_of_cells(), len);
    let tables = job.tables.iter().map(table_region);
    let columns = job.columns.iter().map(|column| match column {
        Column::Bytes(bytes) => Region::table(bytes, len),
        Column::InPlace => output,
    });
    // A light kernel's piece takes a microsecond, so an allocation would show.
    let many: Vec<_>;
    let (all, mut few) = (tables.chain(columns).chain([output]), [output; FEW_MEMORIES]);
    let memories = if job.tables.len() + job.columns.len() < FEW_MEMORIES {
        few.iter_mut().zip(all).for_each(|(slot, region)| *slot = region);
        &few[..]
    } else {
        many = all.collect();
        &many[..]
    };
    let (uniforms, is_unwanted) = (Region::table(job.uniforms, 1), job.is_unwanted);
    let printer = &Printer::new(job.log, job.first_item);
    let attempt =
        |routine: &Routine<Items>, Range { start, end }, should_stop: &dyn Fn(_) -> bool| {
            let mut items = Items { start, end, failure: None };
            let watch = &Watch::new(should_stop);
            routine.run(&Bindings { uniforms, memories, watch, printer }, &mut items);
            items.failure
        };
    let in_order = |items| attempt(scalar, items, &|_| is_unwanted());
    let Some(lanes) = lanes else { return in_order(0..len) };
    let (scout, vector_at) = (Scout::default(), |first| first..len.min(first + LANES as u32));
    let until =
        |items, deadline| attempt(scalar, items, &|_| is_unwanted() || Instant::now() > deadline);
    let should_stop = |first: Option<u32>| {
        is_unwanted() || first.is_some_and(|first| scout.finds_fault(vector_at(first), until))
    };
    // Lanes give up at the first fault in time, and have stored nothing for that vector. Scalar
    // code then finds the lowest item.
    let Failure { index, .. } = attempt(lanes, 0..len, &should_stop)?;
    // The two can only disagree through the bits of a NaN or the sign of a zero minimum.
    in_order(scout.first_left(index)..len)
}
