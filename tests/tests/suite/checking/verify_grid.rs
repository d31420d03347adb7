//! `verify` for grid kernels, apart from races.

use super::{assert_at, assert_races};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::{Error, Finding, FindingKind, Tolerance};
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn spread(t: Thread, scale: f32, from: &[u8], to: &mut [Option<f32>], total: &[AtomicU32]) {
    let value = from[t.index()];
    to[t.index()] = (value > 0).then_some((f32::from(value) * scale).tan());
    total[0].fetch_add(t.global_id().y as u32, Relaxed);
}

fn spread_input(size: [i32; 2], scale: f32) -> SpreadInput {
    let (from, to) = ((0..200).collect(), vec![Some(9.0); 200]);
    SpreadInput { launch: size.into(), scale, from, to, total: vec![5] }
}

#[test]
fn each_launch_is_compared_with_the_plain_function() {
    let inputs = [([20, 10], 0.0), ([0, 2], 1.0), ([20, 10], 1.0), ([21, 10], 1.0)];
    let inputs = inputs.map(|(size, scale)| spread_input(size, scale));
    on_every_backend(|context| {
        let kernel = Spread::new(context);
        // The library's `tan` and `std`'s sometimes differ in the last bit.
        let results = kernel.execute(inputs[2].clone()).wait().unwrap().to;
        let inexact = (1..200).filter(|&at| results[at] != Some((at as f32).tan()));
        let messages = inexact.map(|at| format!("`to[{at}]` differs from the plain function's"));
        let report = kernel.verify_with(&inputs, Tolerance::exact()).wait().unwrap();
        let [differences @ .., overrun] = report.findings() else { panic!("{report}") };
        assert!(differences.iter().map(Finding::message).eq(messages), "{report}");
        assert!(differences[0].input().contains("scale = 1.0, from = [0, 1, 2, "), "{report}");
        assert_at(overrun, FindingKind::Fault, "from[t.index()]");
        assert_eq!((differences[0].index(), overrun.index(), overrun.thread()), (2, 3, Some(200)));
        assert!(kernel.verify(&inputs[..3]).wait().unwrap().is_ok());
    });
}

#[test]
fn an_invalid_launch_is_an_error() {
    let result = Spread::new(&ComputeContext::cpu()).verify(&[spread_input([-1, 1], 0.0)]).wait();
    assert!(matches!(result, Err(Error::InvalidArgument(_))), "{result:?}");
}

#[gpu_kernel]
fn compact(t: Thread, kept: &mut [u32], len: &[AtomicU32]) {
    if t.index().is_multiple_of(3) {
        kept[len[0].fetch_add(1, Relaxed) as usize] = t.index() as u32;
    }
}

#[test]
fn the_order_of_atomics_makes_no_finding() {
    let input = [CompactInput { launch: 3000.into(), kept: vec![0; 1000], len: vec![0] }];
    on_every_backend(|context| {
        let report = pollster::block_on(Compact::new(context).verify(&input)).unwrap();
        assert!(report.is_ok(), "{report}");
        assert!(report.notes().iter().all(|note| note.starts_with("`kept` was not")), "{report}");
    });
}

#[gpu_kernel(workgroup_size(64))]
fn across_lanes(t: Thread, out: &mut [[u32; 4]]) {
    let own = t.index() as u32;
    let next = t.subgroup_shuffle(own, (t.subgroup_lane() + 1) % t.subgroup_size());
    let is_near = u32::from(t.subgroup_any(own == 40));
    out[t.index()] = [t.subgroup_sum(own), t.subgroup_exclusive_sum(1), next, is_near];
}

#[test]
fn the_subgroup_size_makes_no_finding() {
    let input = AcrossLanesInput { launch: 64.into(), out: vec![[0; 4]; 64] };
    let out =
        AcrossLanes::new(&ComputeContext::reference()).execute(input.clone()).wait().unwrap().out;
    assert_eq!([out[31], out[33]], [[496, 31, 0, 0], [1520, 1, 34, 1]]);
    on_able_backends(Backend::ALL, AcrossLanes::new, |context| {
        let report = AcrossLanes::new(context).verify(std::slice::from_ref(&input)).wait().unwrap();
        assert!(report.is_ok(), "{report}");
    });
}

#[gpu_kernel(workgroup_size(4))]
fn elect(t: Thread, waits: bool, peeks: bool, out: &mut [u32], #[shared] best: &[AtomicU32; 1]) {
    let bid = t.index() as u32 + 10;
    if t.local_index() == 0 {
        best[0].store(7, Relaxed);
    }
    if waits {
        t.barrier();
    }
    if !peeks || best[0].load(Relaxed) < bid {
        best[0].fetch_max(bid, Relaxed);
    }
    t.barrier();
    out[t.index()] = best[0].load(Relaxed);
}

#[test]
fn unordered_shared_atomics_are_a_finding_only_if_the_results_depend_on_them() {
    let verify = |waits, peeks| {
        let input = ElectInput { launch: 4.into(), waits, peeks, out: vec![0; 4] };
        Elect::new(&ComputeContext::cpu()).verify(&[input]).wait().unwrap()
    };
    assert!(verify(true, true).is_ok());
    assert_races(&verify(false, false), &[("best", "store(7", "fetch_max")]);
}
