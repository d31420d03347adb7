//! What a workgroup does with its tile of the input.
//!
//! Nothing here uses subgroups or waits for another workgroup, and 16 KiB of shared memory is
//! enough, so it runs on any device.

use super::fold::Fold;
use crate::{Thread, gpu};

#[gpu(crate = crate)]
pub(super) const THREADS: usize = 256;
#[gpu(crate = crate)]
pub(super) const PER_THREAD: usize = 8;
#[gpu(crate = crate)]
pub(super) const TILE: usize = THREADS * PER_THREAD;

/// A tile in shared memory, with room for [`spaced`] positions.
#[gpu(crate = crate)]
pub(super) type Staged = [u32; TILE + TILE / 32];

/// A term for each thread, in rows of 16, and then the total of each row.
#[gpu(crate = crate)]
pub(super) type Terms = [[u32; 17]; 17];

/// One workgroup for each tile, and at least one.
pub(super) fn tile_count(len: usize) -> usize {
    len.div_ceil(TILE).max(1)
}

/// With a gap after every 32 words, threads that each take 8 in a row use different memory banks.
#[gpu(crate = crate)]
pub(super) fn spaced(position: usize) -> usize {
    position + position / 32
}

/// The thread's position in a round, when neighbouring threads take neighbouring elements.
#[gpu(crate = crate)]
pub(super) fn striped(t: Thread, round: usize) -> usize {
    round * THREADS + t.local_index()
}

/// The thread's position in a round, when each thread takes a run of elements.
#[gpu(crate = crate)]
pub(super) fn blocked(t: Thread, round: usize) -> usize {
    t.local_index() * PER_THREAD + round
}

/// Combines the terms of the threads before this one, and those of all. `terms` is in use until
/// the next barrier.
#[gpu(crate = crate)]
pub(super) fn scan_threads<F: Fold>(t: Thread, own: u32, terms: &mut Terms) -> (u32, u32) {
    let (row, column) = (t.local_index() / 16, t.local_index() % 16);
    terms[row][column] = own;
    t.barrier();
    if t.local_index() < 16 {
        let mut running = F::IDENTITY;
        for term in &mut terms[column][..16] {
            (*term, running) = (running, F::combine(running, *term));
        }
        terms[16][column] = running;
    }
    t.barrier();
    let (mut before, mut all) = (F::IDENTITY, F::IDENTITY);
    for (other, &total) in terms[16][..16].iter().enumerate() {
        before = if other == row { all } else { before };
        all = F::combine(all, total);
    }
    (F::combine(before, terms[row][column]), all)
}
