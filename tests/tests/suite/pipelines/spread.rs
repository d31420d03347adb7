//! `for_kernel`.

use super::*;
use futures_timer::Delay;
use std::time::Duration;
use twinkernel::{Error, GpuPipeline};
use twinkernel_tests::needs_gpu;

/// A task that is waited for uses threads, and one that is awaited does not.
fn both_ways<'a, T>(task: impl Fn() -> Task<'a, T>) -> [Result<T>; 2] {
    [task().wait(), pollster::block_on(task())]
}

#[test]
fn batches_come_back_in_order_from_every_backend() {
    let mut kernels = Vec::new();
    on_every_backend(|context| kernels.push(Scramble::new(context, NEVER)));
    let spread = || GpuPipeline::for_kernel(kernels.clone());
    let settings = [
        spread(),
        spread().with_batch_size(333).with_max_concurrency(1),
        spread().with_batch_size(100).with_max_concurrency(0),
        spread().with_batch_size(usize::MAX).with_max_concurrency(usize::MAX),
    ];
    for spread in settings {
        for len in [0, 1, 5000] {
            let items = Vec::from_iter(1..=len);
            for outputs in both_ways(|| spread.execute(&items)) {
                assert_eq!(outputs.unwrap(), scrambled(1..=len));
            }
        }
    }
}

#[test]
fn the_lowest_fault_is_reported() {
    let mut kernels = Vec::new();
    on_every_backend(|context| kernels.push(Scramble::new(context, 777)));
    let (spread, items) =
        (GpuPipeline::for_kernel(kernels).with_batch_size(100), Vec::from_iter(1..9000));
    for outputs in both_ways(|| spread.execute(&items)) {
        fault("a bad item", "x % bad", 776).assert(outputs);
    }
}

#[test]
fn a_kernel_that_is_stuck_gets_no_more_than_its_share() {
    let items = Vec::from_iter(0..1000);
    let fast = Batched::new(|items| async { Ok(items) });
    let watched = fast.clone();
    let slow = Batched::new(move |items| {
        let fast = watched.clone();
        async move {
            while fast.batches().len() < 98 {
                Delay::new(Duration::from_millis(1)).await;
            }
            Ok(items)
        }
    });
    let spread = GpuPipeline::for_kernel([slow.clone(), fast]).with_batch_size(10);
    assert_eq!(pollster::block_on(spread.execute(&items)).unwrap(), items);
    assert!((1..=2).contains(&slow.batches().len()));
}

#[test]
fn a_reset_in_the_middle_loses_and_repeats_nothing() {
    needs_gpu!();
    let items = Vec::from_iter(1..=20_000);
    for (doomed, is_awaited) in [(Own::gpu(), false), (Own::gpu(), true), (Own::cpu(), false)] {
        let (doomed, finished) = (Arc::new(doomed), Arc::new(Mutex::new(Vec::new())));
        let (batches, losses) = (Counter::default(), Counter::default());
        let kernel = |own: Arc<Own>, is_doomed: bool| {
            let kernel = Arc::new(Scramble::new(&own.context(), NEVER));
            let shared = (own, kernel, batches.clone(), losses.clone(), Arc::clone(&finished));
            Batched::new(move |items| {
                let (own, kernel, batches, losses, finished) = shared.clone();
                async move {
                    // The other waits, or it might be done before the reset.
                    while !is_doomed && losses.get() == 0 {
                        Delay::new(Duration::from_millis(1)).await;
                    }
                    if is_doomed && batches.add() == 5 {
                        own.manager.reset_device(&own.device).await?;
                    }
                    let outputs =
                        kernel.execute_batch(&items).await.inspect_err(|_| _ = losses.add())?;
                    finished.lock().unwrap().extend(items);
                    Ok(outputs)
                }
            })
        };
        let kernels = [kernel(doomed, true), kernel(Arc::new(Own::gpu()), false)];
        let task = GpuPipeline::for_kernel(kernels).with_batch_size(500).execute(&items);
        let outputs = if is_awaited { pollster::block_on(task) } else { task.wait() };
        assert!(outputs.unwrap() == scrambled(items.clone()));
        finished.lock().unwrap().sort_unstable();
        assert!(*finished.lock().unwrap() == items && losses.get() > 0);
    }
}

#[test]
fn no_more_batches_run_at_once_than_allowed() {
    let kernels = [(); 2].map(|()| Batched::new(|_| std::future::pending()));
    let spread =
        GpuPipeline::for_kernel(kernels.clone()).with_batch_size(1).with_max_concurrency(3);
    let task = spread.execute(&[0; 100]).cancel_on(stall(10));
    assert!(matches!(task.wait(), Err(Error::Cancelled)));
    assert_eq!(kernels.map(|kernel| kernel.batches().len()), [2, 1]);
}

#[test]
fn nothing_to_run_on_is_an_error() {
    let lost = || Batched::new(|_| async { Err(Error::DeviceLost) });
    let spread = GpuPipeline::for_kernel([lost(), lost()]);
    for outputs in both_ways(|| spread.execute(&[1, 2, 3])) {
        assert!(matches!(outputs, Err(Error::DeviceLost)));
    }
    for spread in [GpuPipeline::for_kernel([]), spread.with_batch_size(0)] {
        assert!(matches!(spread.execute(&[1]).wait(), Err(Error::InvalidArgument(_))));
    }
}
