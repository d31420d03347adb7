//! A process that ends while its device is at work.

use twinkernel_tests::{is_child, prelude::*, run_child};

#[gpu_kernel]
fn relax(x: f32) -> f32 {
    (x + 1.0).sin()
}

/// A crash depends on timing, so `TWINKERNEL_SAMPLES` asks for more processes.
#[test]
fn a_process_exits_with_work_queued() {
    if !is_child() {
        let runs = std::env::var("TWINKERNEL_SAMPLES").map_or(2, |runs| runs.parse().unwrap());
        return (0..runs).for_each(|_| drop(run_child(|command| command)));
    }
    on_backends(Backend::DEVICES, |context| {
        let (kernel, mut values) = (Relax::new(context), context.zeros(1024).unwrap());
        // Some exit during the driver's first dispatch, and some much later.
        let launches = [1, 1500][std::process::id() as usize % 2];
        (0..launches).for_each(|_| kernel.map(InPlace, &mut values).unwrap());
        std::mem::forget(values);
    });
}
