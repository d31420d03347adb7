//! The NaN check.

use glam::Vec3;
use twinkernel::{AtomicF32, ContextOptions, DeviceManager};
use twinkernel_tests::prelude::*;

/// The CPU, the reference backend and the devices, with the check.
fn on_checked_contexts(test: impl Fn(&ComputeContext)) {
    let (manager, options) =
        (DeviceManager::new().wait().unwrap(), ContextOptions::new().with_nan_check(true));
    let cpu = manager.devices().last().unwrap();
    let mut all = vec![(cpu, options.clone()), (cpu, options.clone().with_debug_validation(true))];
    for backend in Backend::selected().filter(|backend| backend.is_device()) {
        all.push((&manager.devices()[backend.context().device().index()], options.clone()));
    }
    for (device, options) in all {
        println!("on {device}");
        test(&manager.create_context(device, options).wait().unwrap());
    }
}

fn ratio(a: f32, b: f32) -> f32 {
    a / b
}

#[gpu_kernel]
fn compute(case: u32, a: f32, b: f32) -> f32 {
    match case {
        0 => ratio(a, b),
        1 => (a - b).abs() * 2.0,
        2 => a.sqrt() + 1.0,
        3 => a.powf(b),
        4 => a.ln().max(b),
        5 => [a, b].iter().sum(),
        6 => Vec3::splat(a).normalize().x,
        7 => a % b,
        8 => a.sin_cos().1,
        // Neither side's NaN is ever made in Rust.
        9 => (if a >= 0.0 { a.sqrt() } else { b }) + if b == 0.0 { 0.0 } else { a * b },
        _ => a.exp() + b.tanh() + a.cbrt() + a.atan2(b) + a.hypot(b),
    }
}

#[test]
fn the_first_nan_is_a_fault_with_its_line_and_operands() {
    const INF: f32 = f32::INFINITY;
    let cases = [
        ((0, 0.0, 0.0), "a / b", "0.0 / 0.0"),
        ((1, INF, INF), "(a - b)", "inf - inf"),
        ((2, -4.0, 0.0), "a.sqrt() + 1.0", "sqrt(-4.0)"),
        ((3, -1.0, 0.5), "powf", "powf(-1.0, 0.5)"),
        ((4, -1.0, 3.0), "a.ln()", "ln(-1.0)"),
        ((5, INF, -INF), "sum()", "inf + -inf"),
        ((6, 0.0, 0.0), "normalize", "0.0 * inf"),
        ((7, 1.5, 0.0), "a % b", "1.5 % 0.0"),
        ((8, INF, 0.0), "sin_cos", "sin_cos(inf)"),
    ];
    on_checked_contexts(|context| {
        for (item, code, operation) in cases {
            let result =
                Compute::new(context).execute_batch(&[(0, 1.0, 2.0), item, (0, 0.0, 0.0)]).wait();
            let details = result.clone().unwrap_err().as_fault().unwrap().details().to_owned();
            assert_eq!(details, format!("an operation made a NaN: {operation}"));
            fault("made a NaN", code, 1).assert(result);
        }
    });
}

#[test]
fn a_nan_that_is_passed_on_or_never_made_is_no_fault() {
    let mut items: Vec<_> = (0..9).map(|case| (case, f32::NAN, 2.0)).collect();
    items.extend([(9, -1.0, 2.0), (9, f32::INFINITY, 0.0), (0, 1.0, 0.0)]);
    let edges = [0.0, -3.0, f32::INFINITY, f32::MAX];
    items.extend(pairs(&edges, &edges).into_iter().map(|(a, b)| (10, a, b)));
    on_checked_contexts(|context| {
        let results = Compute::new(context).execute_batch(&items).wait().unwrap();
        for (&(case, a, b), result) in items.iter().zip(results) {
            assert_eq!(result.is_nan(), compute(case, a, b).is_nan(), "{case} of {a} and {b}");
        }
    });
}

#[gpu_kernel(workgroup_size(4))]
fn share(t: Thread, values: &[f32], total: &[AtomicF32], #[shared] tile: &mut [f32; 4]) {
    tile[t.local_index()] = values[t.index()].sqrt();
    t.barrier();
    total[0].fetch_add(tile[3 - t.local_index()] / tile[3], std::sync::atomic::Ordering::Relaxed);
}

#[test]
fn a_grid_names_the_thread_and_not_its_neighbours() {
    on_checked_contexts(|context| {
        let run = |values: [f32; 4], total: f32| {
            let (values, mut total) =
                (context.upload(&values).unwrap(), context.upload(&[total]).unwrap());
            Share::new(context).launch(4, &values, &mut total).unwrap();
            total.read().wait()
        };
        assert_eq!(run([4.0, 4.0, 4.0, 1.0], 0.0).unwrap(), [7.0]);
        fault("made a NaN", "sqrt", 3).assert(run([0.0, 0.0, 0.0, -1.0], 0.0));
        fault("made a NaN", "fetch_add", 3)
            .assert(run([f32::INFINITY, 1.0, 1.0, 1.0], f32::NEG_INFINITY));
    });
}

#[test]
fn it_reaches_an_operator_and_each_stage_of_a_fused_kernel() {
    #[gpu_kernel]
    fn plus(a: f32, b: f32) -> f32 {
        a + b
    }

    #[gpu_kernel]
    fn root(x: f32) -> f32 {
        x.sqrt()
    }

    on_checked_contexts(|context| {
        let values = context.upload(&[f32::INFINITY, f32::NEG_INFINITY]).unwrap();
        let mut total = context.zeros(1).unwrap();
        twinkernel::algorithms::reduce(&values, 0.0, &Plus::new(context), &mut total).unwrap();
        fault("NaN", "a + b", 0).assert(total.read().wait());
        let both = twinkernel::fuse(Plus::new(context), Root::new(context));
        both.map_sum((&values, &values), &mut total).unwrap();
        fault("NaN", "x.sqrt()", 1).assert(total.read().wait());
    });
}
