//! Well-known kernels on one axis, against plain loops.

use super::{SIZES, assert_clean, ramp};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel_tests::prelude::*;

#[gpu_kernel(workgroup_size(256))]
fn histogram(t: Thread, bytes: &[u8], bins: &[AtomicU32], #[shared] local: &[AtomicU32; 256]) {
    if let Some(&byte) = bytes.get(t.index()) {
        local[byte as usize].fetch_add(1, Relaxed);
    }
    t.barrier();
    let bin = t.local_index();
    bins[bin].fetch_add(local[bin].load(Relaxed), Relaxed);
}

#[test]
fn histogram_of_bytes() {
    on_every_backend(|context| {
        for len in [0, 1, 7, 256, 1001] {
            let bytes = random(len, |random| random.random::<u8>() | random.random::<u8>());
            let mut expected = vec![0; 256];
            bytes.iter().for_each(|&byte| expected[usize::from(byte)] += 1);
            let (kernel, buffer) = (Histogram::new(context), context.upload(&bytes).unwrap());
            let mut bins = context.zeros::<u32>(256).unwrap();
            kernel.launch(len, &buffer, &mut bins).unwrap();
            assert_eq!(bins.read().wait().unwrap(), expected);
            let input = HistogramInput { launch: len.into(), bytes, bins: expected };
            assert_clean(kernel.verify(&[input]));
        }
    });
}

/// Running totals within each workgroup, of whatever size the launch gives it.
#[gpu_kernel]
fn scan(t: Thread, values: &mut [f32], #[shared] sums: &mut [f32]) {
    let own = t.local_index();
    sums[own] = values.get(t.index()).copied().unwrap_or_default();
    let mut distance = 1;
    while distance < t.group_size().x {
        t.barrier();
        let earlier = if own >= distance { sums[own - distance] } else { 0.0 };
        t.barrier();
        sums[own] += earlier;
        distance *= 2;
    }
    if t.in_grid() {
        values[t.index()] = sums[own];
    }
}

#[test]
fn workgroup_scan() {
    on_every_backend(|context| {
        for (len, local) in pairs(&SIZES, &[1, 5, 16, 70]) {
            let values = ramp(len);
            let total = |at: usize| values[at / local * local..=at].iter().sum::<f32>();
            let expected: Vec<_> = (0..len).map(total).collect();
            let launch = KernelLaunchParameters::new(len)
                .with_local_size(local)
                .with_dynamic_shared_bytes(4 * local);
            let (kernel, input) = (Scan::new(context), ScanInput { launch, values });
            assert_eq!(kernel.execute(input.clone()).wait().unwrap().values, expected);
            assert_clean(kernel.verify(&[input]));
        }
    });
}

#[gpu]
const RUN: usize = 16;

/// One step of the network, on keys that the whole workgroup shares.
#[gpu]
fn bitonic_step(t: Thread, keys: &mut [i32], span: usize, distance: usize) {
    let own = t.local_index();
    let partner = own ^ distance;
    if own < partner && (keys[own] > keys[partner]) == (own & span == 0) {
        keys.swap(own, partner);
    }
    t.barrier();
}

#[gpu_kernel(workgroup_size(RUN))]
fn sort_runs(t: Thread, values: &mut [i32], #[shared] keys: &mut [i32; RUN]) {
    keys[t.local_index()] = if t.in_grid() { values[t.index()] } else { i32::MAX };
    t.barrier();
    for stage in 1..=RUN.ilog2() {
        for step in (0..stage).rev() {
            bitonic_step(t, keys, 1 << stage, 1 << step);
        }
    }
    if t.in_grid() {
        values[t.index()] = keys[t.local_index()];
    }
}

#[test]
fn bitonic_sort() {
    on_every_backend(|context| {
        for len in SIZES {
            let values: Vec<i32> = random(len, |random| random.random());
            let mut expected = values.clone();
            expected.chunks_mut(RUN).for_each(<[i32]>::sort_unstable);
            let (kernel, input) =
                (SortRuns::new(context), SortRunsInput { launch: len.into(), values });
            assert_eq!(kernel.execute(input.clone()).wait().unwrap().values, expected);
            assert_clean(kernel.verify(&[input]));
        }
    });
}

#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Body {
    position: [f32; 3],
    mass: f32,
}

#[gpu]
fn add_pull(total: [f32; 3], on: Body, from: Body) -> [f32; 3] {
    let offset = [0, 1, 2].map(|axis| from.position[axis] - on.position[axis]);
    let square = offset.iter().map(|part| part * part).sum::<f32>() + 0.5;
    let strength = from.mass / (square * square.sqrt());
    [0, 1, 2].map(|axis| total[axis] + offset[axis] * strength)
}

#[gpu_kernel(workgroup_size(RUN))]
fn n_body(t: Thread, bodies: &[Body], pulls: &mut [[f32; 3]], #[shared] near: &mut [Body; RUN]) {
    let body = |index: usize| bodies.get(index).copied().unwrap_or_default();
    let (own, mut total) = (body(t.index()), [0.0; 3]);
    for tile in 0..bodies.len().div_ceil(RUN) {
        near[t.local_index()] = body(tile * RUN + t.local_index());
        t.barrier();
        total = near.iter().fold(total, |total, &other| add_pull(total, own, other));
        t.barrier();
    }
    if t.in_grid() {
        pulls[t.index()] = total;
    }
}

#[test]
fn n_bodies() {
    on_every_backend(|context| {
        for len in SIZES {
            let bodies =
                random(len, |random| Body { position: random.random(), mass: random.random() });
            let pull = |&on| bodies.iter().fold([0.0; 3], |total, &from| add_pull(total, on, from));
            let expected: Vec<_> = bodies.iter().map(pull).collect();
            let input = NBodyInput { launch: len.into(), bodies, pulls: vec![[9.0; 3]; len] };
            let pulls = NBody::new(context).execute(input.clone()).wait().unwrap().pulls;
            let mut both = pulls.as_flattened().iter().zip(expected.as_flattened());
            assert!(both.all(|(a, b)| (a - b).abs() < 1e-5), "{pulls:?}, not {expected:?}");
            assert_clean(NBody::new(context).verify(&[input]));
        }
    });
}
