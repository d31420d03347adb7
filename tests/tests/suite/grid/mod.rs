//! Grid kernels: shared memory, barriers, atomics and subgroups.

mod atomics;
mod barriers;
mod faults;
mod lists;
mod matrices;
mod positions;
mod shared;
mod subgroups;

use twinkernel::{Report, Task};

/// Empty, one, odd, whole workgroups, and more than that.
const SIZES: [usize; 5] = [0, 1, 7, 16, 37];

/// Small whole numbers, whose sums and products are exact in any order.
fn ramp(len: usize) -> Vec<f32> {
    (0..len).map(|index| (index * 7 % 11) as f32 - 4.0).collect()
}

#[track_caller]
fn assert_clean(verification: Task<'_, Report>) {
    let report = verification.wait().unwrap();
    assert!(report.is_ok() && report.notes().is_empty(), "{report}");
}
