//! The reference backend reports what a debug build would, and what does not fit a kernel's `usize`.

use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn arithmetic(operation: u8, a: i8, b: i8) -> i8 {
    match operation {
        0 => a + b,
        1 => a - b,
        2 => a * b,
        3 => a << b,
        4 => a >> i64::from(b),
        5 => -a,
        6 => a.abs(),
        7 => [a, b].iter().sum(),
        _ => a.wrapping_mul(b).saturating_add(a).wrapping_shl(b as u32),
    }
}

#[test]
fn each_operation_overflows_on_its_own_line() {
    let kernel = Arithmetic::new(&ComputeContext::reference());
    for (input, code) in [
        ((0, 127, 1), "a + b"),
        ((1, -128, 1), "a - b"),
        ((2, 64, 2), "a * b"),
        ((3, 1, 8), "a << b"),
        ((4, 1, -1), "a >> i64"),
        ((5, -128, 0), "-a"),
        ((6, -128, 0), "a.abs()"),
        ((7, 100, 28), ".sum()"),
    ] {
        let harmless = (input.0, 1, 1);
        fault("overflow", code, 1).assert(kernel.execute_batch(&[harmless, input, input]).wait());
    }
}

#[test]
fn results_at_the_limit_and_wrapping_methods_are_no_overflow() {
    let inputs = [(0, 126, 1), (1, -127, 1), (2, -64, 2), (3, 127, 7), (5, 127, 0), (8, 127, 127)];
    check(Arithmetic::new, arithmetic, &inputs);
}

#[test]
fn other_backends_wrap() {
    on_able_backends(Backend::COMPILED, Arithmetic::new, |context| {
        let results = Arithmetic::new(context).execute_batch(&[(0, 127, 1), (3, 1, 9)]).wait();
        assert_eq!(results.unwrap(), [-128, 2]);
    });
}

#[gpu_kernel(workgroup_size(2, 2))]
fn count_down(t: Thread, limit: usize, out: &mut [u32]) {
    t.barrier();
    out[t.index()] = (limit - t.index()) as u32;
}

#[test]
fn the_lowest_thread_is_named_although_its_workgroup_runs_later() {
    let context = ComputeContext::reference();
    let mut out = context.zeros::<u32>(8).unwrap();
    CountDown::new(&context).launch([4, 2], 2, &mut out).unwrap();
    fault("subtract with overflow", "limit - t.index()", 3).assert(out.read().wait());
}
