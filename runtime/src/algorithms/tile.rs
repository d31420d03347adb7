//! What a workgroup of a fixed size does with its tile of the input.

use crate::kernel::stand_ins::{Value, combine};
use crate::reduction::tiles::RUN;
use crate::{Thread, gpu};

#[gpu(crate = crate)]
pub(super) const THREADS: usize = 256;
#[gpu(crate = crate)]
pub(super) const TILE: usize = THREADS * RUN;

/// A count for each thread, in rows of 16, and then the total of each row.
#[gpu(crate = crate)]
pub(super) type Counts = [[u32; 17]; 17];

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
    round * t.group_size().x + t.local_index()
}

/// The thread's position in a round, when each thread takes a run of elements.
#[gpu(crate = crate)]
pub(super) fn blocked(t: Thread, round: usize) -> usize {
    t.local_index() * RUN + round
}

/// Adds up the counts of the threads before this one, and those of all. `counts` is in use until
/// the next barrier.
#[gpu(crate = crate)]
pub(super) fn scan_threads(t: Thread, own: u32, counts: &mut Counts) -> (u32, u32) {
    let (row, column) = (t.local_index() / 16, t.local_index() % 16);
    counts[row][column] = own;
    t.barrier();
    if t.local_index() < 16 {
        let mut running = 0;
        for count in &mut counts[column][..16] {
            (*count, running) = (running, running + *count);
        }
        counts[16][column] = running;
    }
    t.barrier();
    let (mut before, mut all) = (0, 0);
    for (other, &total) in counts[16][..16].iter().enumerate() {
        before = if other == row { all } else { before };
        all += total;
    }
    (before + counts[row][column], all)
}

/// Combines from one to [`RUN`] values in turn, which takes one copy of the operator.
#[gpu(crate = crate)]
pub(super) fn fold_run(count: usize, value: impl Fn(usize) -> Value) -> Value {
    let mut total = value(0);
    for index in 1..RUN {
        if index < count {
            total = combine(total, value(index));
        }
    }
    total
}
