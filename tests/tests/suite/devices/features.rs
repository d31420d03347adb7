//! A kernel runs exactly where the device has what it needs, and else is refused or falls back.

use std::fmt::Debug;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use twinkernel::__private::gpu_context_with_fallback;
use twinkernel_tests::prelude::*;

#[track_caller]
fn assert_needs<K: GpuKernel<In, Out>, In: Clone, Out: Debug + PartialEq>(
    has: fn(&twinkernel::DeviceFeatures) -> bool,
    new: impl Fn(&ComputeContext) -> K,
    (input, expected): (In, Out),
) {
    on_every_backend(|context| {
        let result = new(context).execute(input.clone()).wait();
        match has(context.device().features()) {
            true => assert_eq!(result.unwrap(), expected),
            false => assert!(is_refused(context, &result), "{result:?}"),
        }
    });
    needs_gpu!();
    let context = gpu_context_with_fallback().unwrap();
    let kernel = new(&context);
    assert_eq!(kernel.execute(input).wait().unwrap(), expected);
    assert_eq!(kernel.backend_provider() != "CPU", has(context.device().features()));
}

#[gpu_kernel]
fn halve(x: f64) -> f64 {
    x * 0.5
}

#[gpu_kernel]
fn square(x: u64) -> u64 {
    x * x
}

#[gpu_kernel]
fn count(_t: Thread, total: &[AtomicU64]) {
    total[0].fetch_add(1 << 32, Relaxed);
}

#[gpu_kernel(workgroup_size(1))]
fn alone(t: Thread, total: &mut [u32]) {
    total[0] = t.subgroup_sum(total[0] + 1);
}

#[test]
fn each_feature_decides_whether_its_kernel_runs() {
    let input = CountInput { launch: 3.into(), total: vec![0] };
    assert_needs(|has| has.atomic64, Count::new, (input, CountOutput { total: vec![3 << 32] }));
    let input = AloneInput { launch: 1.into(), total: vec![4] };
    assert_needs(|has| has.subgroups, Alone::new, (input, AloneOutput { total: vec![5] }));
}

#[test]
fn wide_numbers_run_on_every_device() {
    check(Halve::new, halve, &[3.0]);
    check(Square::new, square, &[1 << 20]);
    needs_gpu!();
    let context = gpu_context_with_fallback().unwrap();
    assert_eq!(Square::new(&context).fallback_reason(), None);

    // `execute` prefers the CPU to software, but data that is on the device stays there.
    let (kernel, has) = (Halve::new(&context), context.device().features());
    assert_eq!(kernel.execute(3.0).wait().unwrap(), 1.5);
    let says_so = kernel.fallback_reason().is_some_and(|reason| reason.contains("in software"));
    assert_eq!(says_so, !(has.float64 && has.int64));
    let (inputs, mut halves) = (context.upload(&[3.0]).unwrap(), context.zeros::<f64>(1).unwrap());
    kernel.map(&inputs, &mut halves).unwrap();
    assert_eq!(halves.read().wait().unwrap(), [1.5]);
}
