//! Well-known kernels, which are clean as written and race without any one of their barriers.
//!
//! `without` numbers the barrier to leave out, or is 0.

use super::assert_races;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::Report;
use twinkernel_tests::prelude::*;

/// `verify` must find nothing with all barriers, and `races[n - 1]` without barrier `n`.
#[track_caller]
fn check_barriers(
    verify: impl Fn(&ComputeContext, u32) -> twinkernel::Result<Report>,
    races: &[&[(&str, &str, &str)]],
) {
    on_every_backend(|context| {
        let report = verify(context, 0).unwrap();
        assert!(report.is_ok() && report.notes().is_empty(), "{report}");
    });
    for (without, races) in (1..).zip(races) {
        assert_races(&verify(&ComputeContext::cpu(), without).unwrap(), races);
    }
}

fn ramp(len: usize) -> Vec<f32> {
    (0..len).map(|index| (index * 7 % 11) as f32).collect()
}

#[gpu_kernel(workgroup_size(4, 4))]
fn multiply(
    t: Thread,
    without: u32,
    n: usize,
    a: &[f32],
    product: &mut [f32],
    #[shared] left: &mut [[f32; 4]; 4],
    #[shared] right: &mut [[f32; 4]; 4],
) {
    let (at, local) = (t.global_id(), t.local_id());
    let get =
        |row: usize, column: usize| if row < n && column < n { a[row * n + column] } else { 0.0 };
    let mut sum = 0.0;
    for tile in 0..n.div_ceil(4) {
        left[local.y][local.x] = get(at.y, tile * 4 + local.x);
        right[local.y][local.x] = get(tile * 4 + local.y, at.x);
        if without != 1 {
            t.barrier();
        }
        for k in 0..4 {
            sum += left[local.y][k] * right[k][local.x];
        }
        if without != 2 {
            t.barrier();
        }
    }
    if t.in_grid() {
        product[t.index()] = sum;
    }
}

#[test]
fn tiled_matrix_product() {
    let verify = |context: &ComputeContext, without| {
        let launch = [6, 6].into();
        let input = MultiplyInput { launch, without, n: 6, a: ramp(36), product: vec![0.0; 36] };
        Multiply::new(context).verify(&[input]).wait()
    };
    let races = [("left", "= get(at.y", "sum +="), ("right", "= get(tile", "sum +=")];
    check_barriers(verify, &[&races, &races]);
}

#[gpu_kernel(workgroup_size(4, 4))]
fn blur(t: Thread, without: u32, image: &[f32], out: &mut [f32], #[shared] halo: &mut [f32; 36]) {
    let (size, group, local) = (t.global_size(), t.group_id(), t.local_id());
    for cell in (t.local_index()..36).step_by(16) {
        let x = (group.x * 4 + cell % 6).clamp(1, size.x) - 1;
        let y = (group.y * 4 + cell / 6).clamp(1, size.y) - 1;
        halo[cell] = image[y * size.x + x];
    }
    if without != 1 {
        t.barrier();
    }
    let sum: f32 = (0..9).map(|k| halo[(local.y + k / 3) * 6 + local.x + k % 3]).sum();
    if t.in_grid() {
        out[t.index()] = sum / 9.0;
    }
}

#[test]
fn blur_with_a_halo() {
    let verify = |context: &ComputeContext, without| {
        let input =
            BlurInput { launch: [7, 5].into(), without, image: ramp(35), out: vec![0.0; 35] };
        Blur::new(context).verify(&[input]).wait()
    };
    check_barriers(verify, &[&[("halo", "halo[cell] =", "let sum")]]);
}

#[gpu_kernel(workgroup_size(4, 4))]
fn flip(t: Thread, without: u32, from: &[f32], to: &mut [f32], #[shared] tile: &mut [f32; 16]) {
    let (size, group, local) = (t.global_size(), t.group_id(), t.local_id());
    if t.in_grid() {
        tile[t.local_index()] = from[t.index()];
    }
    if without != 1 {
        t.barrier();
    }
    let (row, column) = (group.x * 4 + local.y, group.y * 4 + local.x);
    if row < size.x && column < size.y {
        to[row * size.y + column] = tile[local.x * 4 + local.y];
    }
}

#[test]
fn transpose() {
    let verify = |context: &ComputeContext, without| {
        let input = FlipInput { launch: [7, 5].into(), without, from: ramp(35), to: vec![0.0; 35] };
        Flip::new(context).verify(&[input]).wait()
    };
    check_barriers(verify, &[&[("tile", "= from[", "= tile[")]]);
}

#[gpu_kernel(workgroup_size(8))]
fn prefix(t: Thread, without: u32, values: &mut [f32], #[shared] sums: &mut [f32; 8]) {
    let own = t.local_index();
    let mut sum = values.get(t.index()).copied().unwrap_or(0.0);
    for step in 0..3 {
        sums[own] = sum;
        if without != 1 {
            t.barrier();
        }
        if let Some(earlier) = own.checked_sub(1 << step) {
            sum += sums[earlier];
        }
        if without != 2 {
            t.barrier();
        }
    }
    if t.in_grid() {
        values[t.index()] = sum;
    }
}

#[test]
fn workgroup_scan() {
    let verify = |context: &ComputeContext, without| {
        Prefix::new(context)
            .verify(&[PrefixInput { launch: 13.into(), without, values: ramp(13) }])
            .wait()
    };
    let races = [("sums", "sums[own] =", "sums[earlier]")];
    check_barriers(verify, &[&races, &races]);
}

#[gpu_kernel(workgroup_size(8))]
fn bitonic_merge(t: Thread, without: u32, keys: &mut [f32]) {
    let own = t.index();
    for step in (0..3).rev() {
        let partner = own ^ (1 << step);
        if own < partner {
            let (low, high) = (keys[own], keys[partner]);
            (keys[own], keys[partner]) = (low.min(high), low.max(high));
        }
        if without != 1 {
            t.barrier();
        }
    }
}

#[test]
fn bitonic_sort_step() {
    let verify = |context: &ComputeContext, without| {
        let input = BitonicMergeInput { launch: 16.into(), without, keys: ramp(16) };
        BitonicMerge::new(context).verify(&[input]).wait()
    };
    check_barriers(verify, &[&[("keys", "let (low", "low.min"), ("keys", "low.min", "low.min")]]);
}

#[gpu_kernel(workgroup_size(4))]
fn attract(
    t: Thread,
    without: u32,
    xs: &[f32],
    pull: &mut [f32],
    #[shared] near: &mut [(f32, f32); 4],
) {
    let x = xs.get(t.index()).copied().unwrap_or(0.0);
    let mut force = 0.0;
    for first in (0..xs.len()).step_by(4) {
        let body = xs.get(first + t.local_index()).map_or((0.0, 0.0), |&x| (x, 1.0));
        near[t.local_index()] = body;
        if without != 1 {
            t.barrier();
        }
        for &(other, mass) in &*near {
            force += mass * (other - x) / ((other - x).powi(2) + 1.0).powf(1.5);
        }
        if without != 2 {
            t.barrier();
        }
    }
    if t.in_grid() {
        pull[t.index()] = force;
    }
}

#[test]
fn n_body() {
    let verify = |context: &ComputeContext, without| {
        let input = AttractInput { launch: 10.into(), without, xs: ramp(10), pull: vec![0.0; 10] };
        Attract::new(context).verify(&[input]).wait()
    };
    let races = [("near", "= body", "in &*near")];
    check_barriers(verify, &[&races, &races]);
}

/// Here `without` numbers the atomic that gives way to a plain array.
#[gpu_kernel(workgroup_size(4))]
fn tally(
    t: Thread,
    without: u32,
    bytes: &[u8],
    bins: &[AtomicU32],
    plain_bins: &mut [u32],
    #[shared] local: &[AtomicU32; 4],
    #[shared] plain_local: &mut [u32; 4],
) {
    match bytes.get(t.index()) {
        Some(&byte) if without == 1 => plain_local[byte as usize] += 1,
        Some(&byte) => _ = local[byte as usize].fetch_add(1, Relaxed),
        None => {}
    }
    if without != 3 {
        t.barrier();
    }
    let bin = t.local_index();
    let count = local[bin].load(Relaxed);
    if without == 2 {
        plain_bins[bin] += count;
    } else {
        bins[bin].fetch_add(count, Relaxed);
    }
}

fn verify_tally(context: &ComputeContext, without: u32) -> twinkernel::Result<Report> {
    let (bytes, bins) = (vec![0, 3, 3, 1, 2, 2, 2, 0, 1], vec![0; 4]);
    let input = TallyInput { launch: 9.into(), without, bytes, plain_bins: bins.clone(), bins };
    Tally::new(context).verify(&[input]).wait()
}

#[test]
fn histogram() {
    let (within, between) = ("plain_local[byte", "plain_bins[bin] +=");
    let races = [[("plain_local", within, within)], [("plain_bins", between, between)]];
    check_barriers(verify_tally, &[&races[0], &races[1]]);
}

#[test]
fn histogram_without_its_barrier() {
    let report = verify_tally(&ComputeContext::cpu(), 3).unwrap();
    assert_races(&report, &[("local", "fetch_add(1", "load(Relaxed)")]);
}
