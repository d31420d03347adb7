//! Tasks on executors and threads.

use super::kernels::{Increment, Saxpy, Shift};
use rayon::prelude::*;
use std::future::{Future, pending, poll_fn, ready};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use twinkernel::Error;
use twinkernel_tests::prelude::*;

/// Slow enough that a large batch of it would outlast the suite.
#[gpu_kernel]
fn churn(seed: u32) -> u32 {
    let mut state = seed;
    for round in 0..1000 {
        state = state.wrapping_mul(state | 3) ^ round;
    }
    state
}

fn poll_once<F: Future + Unpin>(future: &mut F) -> Poll<F::Output> {
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop()))
}

#[test]
fn a_poll_never_waits_and_a_drop_cancels() {
    let inputs = vec![1; 50_000_000];
    on_backends(&[Backend::Scalar, Backend::Lanes], |context| {
        let kernel = Churn::new(context);
        kernel.initialize().wait().unwrap();
        let mut task = kernel.execute_batch(&inputs);
        assert!((0..10).all(|_| poll_once(&mut task).is_pending()));
        drop(task);
        context.synchronize().wait().unwrap();
        assert_eq!(pollster::block_on(kernel.execute(5)).unwrap(), churn(5));
    });
}

#[test]
fn a_signal_cancels_a_running_task() {
    let context = ComputeContext::cpu();
    let (kernel, inputs) = (Churn::new(&context), vec![1; 50_000_000]);
    kernel.initialize().wait().unwrap();
    let mut polls = 0;
    let soon = poll_fn(move |context| {
        polls += 1;
        context.waker().wake_by_ref();
        if polls > 5 { Poll::Ready(()) } else { Poll::Pending }
    });
    assert!(matches!(kernel.execute_batch(&inputs).cancel_on(soon).wait(), Err(Error::Cancelled)));
    assert!(matches!(kernel.execute(1).cancel_on(ready(())).wait(), Err(Error::Cancelled)));
    assert_eq!(kernel.execute(1).cancel_on(pending::<()>()).wait().unwrap(), churn(1));
}

#[test]
fn a_forgotten_task_touches_nothing_that_it_borrowed() {
    on_every_backend(|context| {
        let kernel = Churn::new(context);
        kernel.initialize().wait().unwrap();
        let (inputs, mut outputs) = (vec![1; 100], vec![0; 100]);
        let mut task = kernel.execute_batch_into(&inputs, &mut outputs);
        let _ = poll_once(&mut task);
        std::mem::forget(task);
        drop(inputs);
        outputs.fill(7);
        context.synchronize().wait().unwrap();
        assert_eq!(outputs, [7; 100]);
    });
}

#[test]
fn a_task_can_change_hands_halfway() {
    on_every_backend(|context| {
        let kernel = Saxpy::new(context, 2.0);
        let mut task = kernel.execute((3.0, 1.0));
        let result = match poll_once(&mut task) {
            Poll::Ready(result) => result,
            Poll::Pending => {
                std::thread::scope(|scope| scope.spawn(|| task.wait()).join().unwrap())
            }
        };
        assert_eq!(result.unwrap(), 7.0);
    });
}

#[test]
fn a_finished_task_gives_an_error_if_polled_again() {
    let mut task = ComputeContext::cpu().synchronize();
    assert!(matches!(poll_once(&mut task), Poll::Ready(Ok(()))));
    assert!(matches!(poll_once(&mut task), Poll::Ready(Err(_))));
}

/// Launches, maps, reads and executes, with values that no other caller has.
fn exercise(context: &ComputeContext, caller: u32) {
    let values: Vec<u32> = (0..600).map(|i| caller * 1000 + i).collect();
    let (from, mut to) = (context.upload(&values).unwrap(), context.zeros(599).unwrap());
    Shift::new(context).launch(599, 0, &from, &mut to).unwrap();
    Increment::new(context).map(InPlace, &mut to).unwrap();
    assert_eq!(to.read().wait().unwrap(), values[1..]);
    let kernel = Increment::new(context);
    assert_eq!(kernel.execute_batch(&values[..599]).wait().unwrap(), values[1..]);
    assert_eq!(pollster::block_on(kernel.execute(caller)).unwrap(), caller + 1);
}

#[test]
fn sixteen_threads_share_contexts_and_make_their_own() {
    for backend in Backend::selected() {
        let shared = backend.context();
        std::thread::scope(|scope| {
            for caller in 0..16 {
                let shared = &shared;
                scope.spawn(move || {
                    exercise(&backend.context(), caller);
                    (0..3).for_each(|round| exercise(shared, caller + 16 * round));
                });
            }
        });
    }
}

#[test]
fn waiting_inside_a_parallel_loop_does_not_deadlock() {
    on_every_backend(|context| {
        (0..32).into_par_iter().for_each(|caller| exercise(context, caller))
    });
}
