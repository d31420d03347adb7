//! Grids, their parameters, and a grid kernel as a `GpuKernel`.

use super::assert_refused;
use super::kernels::{Shift, ShiftInput, ShiftOutput};
use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::AtomicF32;
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn locate(t: Thread, places: &mut [[usize; 3]], visits: &[AtomicU32]) {
    let id = t.global_id();
    places[t.index()] = [id.x, id.y, id.z];
    visits[0].fetch_add(1, Relaxed);
}

#[gpu_kernel(workgroup_size(8, 2))]
fn measure(
    t: Thread,
    sizes: &mut [[usize; 3]],
    #[shared] fixed: &mut [u32; 4],
    #[shared] sized: &mut [[u32; 3]],
) {
    sizes[t.index()] = [t.group_size().x, fixed.len(), sized.len()];
}

#[test]
fn exactly_the_grid_runs() {
    let grids = [[0, 5, 1], [1, 1, 1], [257, 1, 1], [33, 9, 1], [1, 300, 1], [2, 1, 70], [5, 6, 7]];
    on_every_backend(|context| {
        for ([x, y, z], local) in pairs(&grids, &[None, Some([3, 2, 2])]) {
            let grid = KernelLaunchParameters::new([x, y, z]);
            let grid = local.map_or(grid, |local| grid.with_local_size(local));
            let len: usize = x * y * z;
            let (mut places, mut visits) = (context.zeros(len).unwrap(), context.zeros(1).unwrap());
            Locate::new(context).launch(grid, &mut places, &mut visits).unwrap();
            let expected: Vec<_> = (0..len).map(|i| [i % x, i / x % y, i / x / y]).collect();
            assert_eq!(places.read().wait().unwrap(), expected, "{grid:?}");
            assert_eq!(visits.read().wait().unwrap(), [len as u32]);
        }
    });
}

#[test]
fn a_grid_is_given_in_any_integer_type() {
    let (context, mut counts) = (ComputeContext::cpu(), Vec::new());
    let (mut places, mut visits) = (context.zeros(24).unwrap(), context.zeros(1).unwrap());
    let grids = [2.into(), 3u32.into(), 4usize.into(), [2, 3].into(), [2u32, 3, 4].into()];
    for grid in grids as [KernelLaunchParameters; 5] {
        Locate::new(&context).launch(grid, &mut places, &mut visits).unwrap();
        counts.extend(visits.read().wait().unwrap());
    }
    assert_eq!(counts, [2, 5, 9, 15, 39]);
}

#[test]
fn parameters_are_plain_data() {
    let parameters = KernelLaunchParameters::new([64, 32])
        .with_local_size([16, 16])
        .with_dynamic_shared_bytes(4096);
    assert_eq!(parameters.global_size(), [64, 32, 1]);
    assert_eq!(parameters.local_size(), Some([16, 16, 1]));
    assert_eq!(parameters.dynamic_shared_bytes(), 4096);
    assert_eq!(HashSet::from([parameters, 8.into(), [8usize, 1].into()]).len(), 2);
}

#[test]
fn the_launch_sizes_dynamic_shared_memory() {
    on_every_backend(|context| {
        let mut sizes = context.zeros(3).unwrap();
        for (bytes, len) in [(0, 0), (24, 2), (4096, 341)] {
            let grid = KernelLaunchParameters::new(3).with_local_size([8, 2]);
            Measure::new(context)
                .launch(grid.with_dynamic_shared_bytes(bytes), &mut sizes)
                .unwrap();
            assert_eq!(sizes.read().wait().unwrap(), [[8, 4, len]; 3]);
        }
    });
}

#[test]
fn an_invalid_launch_names_the_value_and_the_limit() {
    on_every_backend(|context| {
        let limits = context.device().limits();
        let (threads, shared) = (limits.local_threads.to_string(), limits.shared_bytes.to_string());
        let (mut places, mut visits) = (context.zeros(4).unwrap(), context.zeros(1).unwrap());
        let grid = KernelLaunchParameters::new(4);
        let mut locate = |grid| Locate::new(context).launch(grid, &mut places, &mut visits);
        assert_refused(locate(KernelLaunchParameters::new([0, -1])), &["[0, -1, 1]", "negative"]);
        assert_refused(locate([65536, 65536].into()), &["65536", "4294967295"]);
        assert_refused(locate([usize::MAX; 3].into()), &["4294967295"]);
        assert_refused(locate(grid.with_local_size([4, 0])), &["[4, 0, 1]", "at least 1"]);
        assert_refused(locate(grid.with_local_size([64, 64])), &["[64, 64, 1]", &threads]);
        assert_refused(locate(grid.with_local_size([usize::MAX; 3])), &[&threads]);
        assert_refused(locate(grid.with_dynamic_shared_bytes(8)), &["8 dynamic", "#[shared]"]);
        let mut measure = |grid| Measure::new(context).launch(grid, &mut places);
        assert_refused(measure(grid.with_local_size(16)), &["[16, 1, 1]", "[8, 2, 1]"]);
        assert_refused(measure(grid.with_dynamic_shared_bytes(usize::MAX)), &[&shared]);
        let mut foreign = ComputeContext::cpu().zeros(4).unwrap();
        assert_refused(Measure::new(context).launch(0, &mut foreign), &["`sizes`", "context"]);
        assert_eq!(visits.read().wait().unwrap(), [0]);
    });
}

#[test]
fn views_are_slices_of_their_own() {
    fn there_and_back(kernel: &Shift, a: &mut Buffer<u32>, b: &mut Buffer<u32>) {
        kernel.launch(2, 1, &a.slice(1..), &mut b.slice_mut(3..)).unwrap();
        kernel.launch(5, 0, b, a).unwrap();
    }

    on_every_backend(|context| {
        let kernel = Shift::new(context);
        let (mut a, mut b) = (context.upload(&[1, 2, 3, 4, 5]).unwrap(), context.zeros(5).unwrap());
        there_and_back(&kernel, &mut a, &mut b);
        assert_eq!(a.read().wait().unwrap(), [0, 0, 0, 3, 4]);
        kernel.launch(3, 0, &a, &mut b.slice_mut(1..3)).unwrap();
        fault("out of bounds", "to[t.index()]", 2).assert(b.read().wait());
    });
}

#[test]
fn a_grid_kernel_executes_on_vectors() {
    let input = |by| ShiftInput { launch: 2.into(), by, from: vec![1, 2, 3], to: vec![0, 0, 9] };
    let output = |first| ShiftOutput { to: vec![first, first + 1, 9] };
    on_every_backend(|context| {
        let kernel: Box<dyn GpuKernel<ShiftInput, ShiftOutput>> = Box::new(Shift::new(context));
        assert_eq!(kernel.execute(input(1)).wait().unwrap(), output(2));
        let both = pollster::block_on(kernel.execute_batch(&[input(0), input(1)])).unwrap();
        assert_eq!(both, [output(1), output(2)]);
        let mut each = kernel.execute_each(&[input(2), input(0)]).wait().unwrap();
        assert_eq!(each.pop().unwrap().unwrap(), output(1));
        fault("out of bounds", "from[t.index() + by]", 1).assert(each.pop().unwrap());

        let empty = ShiftInput { launch: 0.into(), ..input(0) };
        assert_eq!(kernel.execute(empty).wait().unwrap().to, [0, 0, 9]);
        let invalid = ShiftInput { launch: (-1).into(), ..input(1 << 40) };
        assert_eq!(kernel.validate_input(&invalid).reasons().len(), 2);
        assert_refused(kernel.execute(invalid).wait(), &["negative"]);
        context.synchronize().wait().unwrap();
    });
}

#[test]
fn atomics_and_generics_are_plain_vectors_in_the_structs() {
    #[gpu_kernel(instances(<u8, 4>))]
    fn total<T: Copy + Into<f32>, const N: usize>(t: Thread, values: &[[T; N]], sum: &[AtomicF32]) {
        sum[0].fetch_add(values[t.index()][N - 1].into(), Relaxed);
    }

    on_every_backend(|context| {
        let input = TotalInput { launch: 9.into(), values: vec![[0, 0, 0, 2]; 9], sum: vec![0.5] };
        let output = Total::<u8, 4>::new(context).execute(input).wait().unwrap();
        assert_eq!(output, TotalOutput { sum: vec![18.5] });
    });
}

#[test]
fn a_kernel_that_writes_nothing_still_faults() {
    #[gpu_kernel]
    fn insist(t: Thread) {
        assert!(t.index() < 70, "too many threads");
    }

    on_every_backend(|context| {
        let (kernel, expected) = (Insist::new(context), fault("too many threads", "assert!", 70));
        expected.assert(kernel.execute(InsistInput { launch: 99.into() }).wait());
        kernel.launch(99).unwrap();
        expected.assert(context.synchronize().wait());
    });
}
