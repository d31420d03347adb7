//! Bounded buffering, and stopping.

use super::*;
use futures_channel::{mpsc, oneshot};
use futures_util::{FutureExt, stream};
use twinkernel::{Error, GpuPipeline};

#[test]
fn a_slow_consumer_slows_the_source() {
    let context = ComputeContext::cpu();
    let pipeline = GpuPipeline::<u32>::new()
        .add_kernel(Scramble::new(&context, NEVER))
        .batch(10, None)
        .parallel(std::future::ready, 4)
        .flatten()
        .add_kernel(Batched::new(|items| async { Ok(items) }))
        .with_max_dispatch(100)
        .build();
    let read = Counter::default();
    let mut outputs = pipeline.process_stream(stream::repeat_with(|| read.add() as u32));
    for (taken, expected) in scrambled(1..5000).into_iter().enumerate() {
        assert_eq!(pollster::block_on(outputs.next()).unwrap().unwrap(), expected);
        assert!(read.get() <= taken + 1000, "{} read for {taken} taken", read.get());
    }
}

#[test]
fn a_stalled_stage_stops_the_source() {
    let pipeline = GpuPipeline::<u32>::new()
        .add_kernel(Scramble::new(&ComputeContext::cpu(), NEVER))
        .transform_async(|_| std::future::pending::<()>())
        .build();
    let read = Counter::default();
    let task = pipeline.process_many(std::iter::repeat_with(|| read.add() as u32));
    let patience = futures_timer::Delay::new(std::time::Duration::from_millis(100));
    assert!(matches!(task.cancel_on(patience).wait(), Err(Error::Cancelled)));
    assert!(read.get() <= 10_000, "{} read", read.get());
}

#[test]
fn a_kernel_stage_never_waits_for_more_items() {
    on_every_backend(|context| {
        let pipeline = GpuPipeline::<u32>::new().add_kernel(Scramble::new(context, NEVER)).build();
        let (sender, receiver) = mpsc::unbounded();
        let mut outputs = pipeline.process_stream(receiver);
        for item in 1..4 {
            sender.unbounded_send(item).unwrap();
            assert_eq!(pollster::block_on(outputs.next()).unwrap().unwrap(), scramble(item, NEVER));
        }
    });
}

#[test]
fn work_that_never_gives_an_output_still_yields() {
    let endless = [
        GpuPipeline::<u64>::new().filter(|_| false),
        GpuPipeline::new().transform(|_| std::iter::repeat(1)).flatten().filter(|_| false),
        GpuPipeline::new().transform(|_| None).flatten(),
        GpuPipeline::new().batch(usize::MAX, None).flatten(),
        GpuPipeline::new().transform_async(std::future::ready).filter(|_| false),
    ];
    for builder in endless {
        let task = builder.build().process_many(0..).cancel_on(stall(3));
        assert!(matches!(task.wait(), Err(Error::Cancelled)));
    }
}

#[test]
fn slow_items_are_not_worked_on_in_bulk() {
    let done = Counter::default();
    let counter = done.clone();
    let slow = move |_: &u32| {
        std::thread::sleep(std::time::Duration::from_millis(3));
        counter.add();
    };
    let task = GpuPipeline::new().tap(slow).build().process_many(0..100_000);
    assert!(matches!(task.cancel_on(stall(5)).wait(), Err(Error::Cancelled)));
    assert!(done.get() <= 5, "{} done", done.get());
}

#[test]
fn a_dispatch_stops_when_its_last_caller_is_dropped() {
    let (sender, mut stopped) = oneshot::channel::<()>();
    let sender = Mutex::new(Some(sender));
    let kernel = Batched::new(move |_| {
        let held = sender.lock().unwrap().take();
        async move {
            let _held = held;
            std::future::pending().await
        }
    });
    let pipeline = GpuPipeline::new().add_kernel(kernel.clone()).build();
    let mut calls = vec![pipeline.process(1), pipeline.process(2)];
    while kernel.batches().is_empty() {
        calls.iter_mut().for_each(|call| assert!(call.now_or_never().is_none()));
    }
    assert_eq!(kernel.batches(), [[1, 2]]);
    calls.remove(0).cancel_on(async {}).wait().unwrap_err();
    assert_eq!(stopped.try_recv(), Ok(None));
    drop(calls);
    assert!(stopped.try_recv().is_err());
}

#[gpu_kernel]
fn churn(rounds: u32) -> u32 {
    let mut state = 1u32;
    for round in 0..rounds {
        state = state.wrapping_mul(state) ^ round;
    }
    state
}

#[test]
fn dropping_a_call_stops_the_cpu_and_frees_the_kernel() {
    let kernel = Arc::new(Churn::new(&ComputeContext::reference()));
    let pipeline = GpuPipeline::new().add_kernel(Arc::clone(&kernel)).build();
    let hours = pipeline.process_many([u32::MAX; 1000]);
    let patience = futures_timer::Delay::new(std::time::Duration::from_millis(50));
    assert!(matches!(hours.cancel_on(patience).wait(), Err(Error::Cancelled)));
    assert_eq!(pipeline.process(9).wait().unwrap(), Some(churn(9)));

    // A thread holds the kernel for as long as it runs it.
    drop(pipeline);
    let waits = (0..6000).take_while(|_| Arc::strong_count(&kernel) > 1);
    waits.for_each(|_| std::thread::sleep(std::time::Duration::from_millis(5)));
    assert_eq!(Arc::strong_count(&kernel), 1);
}

#[test]
fn a_call_that_is_left_unpolled_holds_up_no_other() {
    let pipeline = GpuPipeline::new()
        .add_kernel(Batched::around(Scramble::new(&ComputeContext::cpu(), NEVER)))
        .with_max_dispatch(4)
        .build();
    let mut idle = pipeline.process_stream(stream::iter(1..));
    let first = idle.next().now_or_never();
    assert_eq!(pipeline.process_many(1..100).wait().unwrap(), scrambled(1..100));
    let outputs = first.flatten().into_iter().chain(drain(idle.take(50))).take(50);
    assert_eq!(Vec::from_iter(outputs.map(Result::unwrap)), scrambled(1..51));
}
