//! Grid kernels whose rows do not fill the lanes, and ones that race.

use super::CPU;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering::Relaxed};
use twinkernel_tests::prelude::*;

/// Passes values round the workgroup, so each phase needs all of the one before.
#[gpu_kernel]
fn rotate(t: Thread, turns: u32, out: &mut [u32], #[shared] ring: &mut [u32; 128]) {
    let size = t.group_size();
    let (own, threads) = (t.local_index(), size.x * size.y * size.z);
    let mut carried = own as u32;
    let mut seen = [0; 20];
    for turn in 0..turns {
        ring[own] += carried;
        t.barrier();
        if own % 3 != 0 {
            carried = ring[(own + 1) % threads];
        }
        seen[own % 20] += turn;
        t.barrier();
    }
    if t.in_grid() {
        out[t.index()] = carried + seen[own % 20];
    }
}

#[test]
fn phases_keep_each_threads_values_in_any_workgroup_shape() {
    let grid = [37, 5, 3];
    for local in [[1, 1, 1], [3, 2, 2], [16, 2, 1], [17, 3, 1], [40, 1, 2]] {
        let run = |context: &ComputeContext| {
            let mut out = context.zeros::<u32>(grid.iter().product()).unwrap();
            let launch = KernelLaunchParameters::new(grid).with_local_size(local);
            Rotate::new(context).launch(launch, 3, &mut out).unwrap();
            out.read().wait().unwrap()
        };
        let expected = run(&ComputeContext::reference());
        on_backends(CPU, |context| assert_eq!(run(context), expected, "{local:?}"));
    }
}

#[gpu_kernel(workgroup_size(24))]
fn shift(t: Thread, input: &[u16], out: &mut [(u16, bool)]) {
    let i = t.index();
    if i > 0 && i % 5 != 0 {
        out[i - 1] = (input[i - 1] + input[i], i % 2 == 0);
    }
}

#[test]
fn idle_lanes_store_nothing() {
    let input = random(77, |r| r.random_range(0..1000));
    let stored = |i: usize| (i % 5 != 0).then(|| (input[i - 1] + input[i], i % 2 == 0));
    let expected: Vec<_> = (1..77).map(|i| stored(i).unwrap_or((9, true))).collect();
    on_backends(CPU, |context| {
        let mut out = context.filled(76, (9, true)).unwrap();
        Shift::new(context).launch(77, &context.upload(&input).unwrap(), &mut out).unwrap();
        assert_eq!(out.read().wait().unwrap(), expected);
    });
}

/// An index that other threads keep changing is checked and used as one value.
#[gpu_kernel]
fn chase(t: Thread, cells: &mut [u32]) {
    for _ in 0..8 {
        let next = cells[0] as usize;
        if next < cells.len() {
            cells[next] = t.index() as u32 % 7;
        }
        cells[0] = if t.index() % 2 == 0 { u32::MAX } else { t.index() as u32 % 7 };
    }
}

#[test]
fn a_racy_kernel_stays_in_its_view() {
    on_backends(CPU, |context| {
        let mut cells = context.filled(15, 100).unwrap();
        Chase::new(context).launch(20_000, &mut cells.slice_mut(4..11)).unwrap();
        let cells = cells.read().wait().unwrap();
        assert_eq!([&cells[..4], &cells[11..]].concat(), [100; 8]);
        assert!(cells[4..11].iter().all(|&cell| cell < 7 || cell == 100 || cell == u32::MAX));
    });
}

#[gpu_kernel(workgroup_size(8, 4))]
fn fail_in_turn(t: Thread, early: usize, late: usize) {
    assert!(t.index() != early, "early");
    t.barrier();
    assert!(t.index() != late, "late");
}

#[test]
fn the_lowest_thread_wins_over_earlier_phases_and_workgroups() {
    on_backends(CPU, |context| {
        // Thread 64 is in the first workgroup, and 20 in the third.
        for (early, late) in [(64, 20), (21, 20)] {
            FailInTurn::new(context).launch([32, 8], early, late).unwrap();
            fault("late", "t.index() != late", 20).assert(context.synchronize().wait());
        }
    });
}

#[gpu_kernel]
fn count_up_and_down(
    t: Thread,
    marks: &[u8],
    counts: &[AtomicI32],
    tickets: &[AtomicU32],
    seen: &mut [u32],
) {
    if let Some(&mark) = marks.get(t.index()) {
        counts[mark as usize].fetch_add(3, Relaxed);
        counts[0].fetch_sub(1, Relaxed);
        seen[tickets[0].fetch_add(1, Relaxed) as usize] = 1;
    }
}

/// Each core adds to its own copy of `counts`, but not of `tickets`, whose old values matter.
#[test]
fn counts_that_cores_keep_apart_add_up() {
    let marks = random(20_001, |r| r.random_range(0..5));
    let mut expected = [7; 5];
    marks.iter().for_each(|&mark| expected[usize::from(mark)] += 3);
    expected[0] -= marks.len() as i32;
    on_backends(CPU, |context| {
        let input = CountUpAndDownInput {
            launch: 20_100.into(),
            marks: marks.clone(),
            counts: vec![7; 5],
            tickets: vec![1],
            seen: vec![0; marks.len() + 1],
        };
        let output = CountUpAndDown::new(context).execute(input).wait().unwrap();
        assert_eq!(output.counts, expected);
        assert_eq!(output.seen.iter().rposition(|&seen| seen == 0), Some(0));
    });
}

#[gpu_kernel(workgroup_size(16))]
fn count_later(t: Thread, marks: &[u8], counts: &[AtomicU32]) {
    let mark = marks[t.global_id().x] as usize;
    t.barrier();
    counts[mark].fetch_add(1, Relaxed);
}

#[test]
fn an_atomic_takes_its_index_from_an_earlier_phase() {
    on_backends(CPU, |context| {
        let marks = (0..32).map(|thread| thread % 3).collect();
        let input = CountLaterInput { launch: 32.into(), marks, counts: vec![0; 3] };
        assert_eq!(CountLater::new(context).execute(input).wait().unwrap().counts, [11, 11, 10]);
    });
}
