//! Where each thread is, padding included.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::Dim3;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Position {
    ids: [[usize; 3]; 3],
    sizes: [[usize; 3]; 3],
    index: usize,
    in_grid: bool,
}

#[gpu]
fn axes(value: Dim3) -> [usize; 3] {
    [value.x, value.y, value.z]
}

#[gpu_kernel]
fn locate(t: Thread, positions: &mut [Position]) {
    let threads: usize = axes(t.group_size()).iter().product();
    t.barrier();
    positions[t.group_index() * threads + t.local_index()] = Position {
        ids: [t.global_id(), t.local_id(), t.group_id()].map(axes),
        sizes: [t.global_size(), t.group_size(), t.group_count()].map(axes),
        index: t.index(),
        in_grid: t.in_grid(),
    };
}

fn all_within([x, y, z]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..x * y * z).map(move |flat| [flat % x, flat / x % y, flat / x / y])
}

fn expected(size: [usize; 3], local: [usize; 3]) -> Vec<Position> {
    let count = [0, 1, 2].map(|axis| size[axis].div_ceil(local[axis]));
    let position = |group: [usize; 3], own: [usize; 3]| {
        let id = [0, 1, 2].map(|axis| group[axis] * local[axis] + own[axis]);
        let in_grid = (0..3).all(|axis| id[axis] < size[axis]);
        let flat = id[0] + size[0] * (id[1] + size[1] * id[2]);
        let index = if in_grid { flat } else { flat.max(size.iter().product()) };
        Position { ids: [id, own, group], sizes: [size, local, count], index, in_grid }
    };
    all_within(count)
        .flat_map(|group| all_within(local).map(move |own| position(group, own)))
        .collect()
}

#[test]
fn a_barrier_pads_the_grid_to_whole_workgroups() {
    let sizes = [[1, 1, 1], [70, 1, 1], [5, 3, 1], [4, 5, 3]];
    on_every_backend(|context| {
        for (size, local) in pairs(&sizes, &[[1, 1, 1], [33, 1, 1], [3, 2, 2]]) {
            let expected = expected(size, local);
            let mut positions = context.filled(expected.len(), Position::default()).unwrap();
            let grid = KernelLaunchParameters::new(size).with_local_size(local);
            Locate::new(context).launch(grid, &mut positions).unwrap();
            assert_eq!(positions.read().wait().unwrap(), expected, "{grid:?}");
        }
    });
}

#[test]
fn a_local_size_that_the_runtime_picks_is_the_one_that_threads_see() {
    on_every_backend(|context| {
        for size in [[300, 1, 1], [20, 9, 1], [3, 3, 3]] {
            let mut positions = context.filled(1024, Position::default()).unwrap();
            Locate::new(context).launch(size, &mut positions).unwrap();
            let positions = positions.read().wait().unwrap();
            let expected = expected(size, positions[0].sizes[1]);
            assert_eq!(positions[..expected.len()], expected, "{size:?}");
        }
    });
}

#[gpu_kernel(workgroup_size(2, 2))]
fn count_groups(t: Thread, counts: &mut [u32], #[shared] members: &[AtomicU32; 1]) {
    members[0].fetch_add(u32::from(t.in_grid()), Relaxed);
    t.barrier();
    if t.local_index() == 0 {
        counts[t.group_index()] += members[0].load(Relaxed);
    }
}

#[test]
fn workgroups_past_the_dispatch_limit_run_once_along_each_axis() {
    const GROUPS: usize = 65_537;
    let long = 2 * GROUPS - 1;
    on_backends(Backend::COMPILED, |context| {
        for (size, last) in [([long, 1, 1], 1), ([1, long, 1], 1), ([2, 1, GROUPS], 2)] {
            let mut counts = context.zeros(GROUPS).unwrap();
            CountGroups::new(context).launch(size, &mut counts).unwrap();
            let counts = counts.read().wait().unwrap();
            assert!(counts[..GROUPS - 1] == vec![2; GROUPS - 1], "{size:?}");
            assert_eq!(counts[GROUPS - 1], last, "{size:?}");
        }
    });
}

#[gpu_kernel]
fn measure(t: Thread, unused: &[f32], empty: &[u8], untouched: &mut [u16], lens: &mut [usize]) {
    let _ = (unused, untouched);
    lens[t.index()] = empty.len() + empty.iter().filter(|&&byte| byte > 0).count();
}

#[test]
fn slices_may_be_empty_or_unused() {
    on_every_backend(|context| {
        let (unused, untouched, lens) = (vec![1.0], vec![4, 5, 6], vec![9; 3]);
        let input = MeasureInput { launch: 2.into(), unused, empty: Vec::new(), untouched, lens };
        let output = Measure::new(context).execute(input).wait().unwrap();
        assert_eq!(output, MeasureOutput { untouched: vec![4, 5, 6], lens: vec![0, 0, 9] });
    });
}
