//! Concurrent calls share dispatches, and nothing else.

use super::*;
use futures_util::future::join_all;
use futures_util::{FutureExt, stream};
use twinkernel::{Error, GpuPipeline, Pipeline};

const BAD: u32 = 613;

fn assert_own_results(results: Vec<Result<Option<u32>>>) {
    assert_eq!(results.len(), 1000);
    for (item, result) in (1..).zip(results) {
        match item {
            BAD => fault("a bad item", "x % bad", 0).assert(result),
            _ => assert_eq!(result.unwrap(), Some(scramble(item, BAD))),
        }
    }
}

fn call_at_once(pipeline: &Pipeline<u32, u32>) -> Vec<Result<Option<u32>>> {
    pollster::block_on(join_all((1..=1000).map(|item| pipeline.process(item))))
}

#[test]
fn a_thousand_calls_share_a_few_dispatches() {
    for own in Own::all() {
        let pipeline = GpuPipeline::new().add_kernel(Scramble::new(&own.context(), BAD)).build();
        assert_own_results(call_at_once(&pipeline));
        let dispatches = own.metrics().kernels_run();
        println!("{dispatches} dispatches");
        assert!(dispatches <= 20);
    }
}

#[test]
fn a_thousand_calls_share_a_hand_written_kernel() {
    let kernel = Batched::around(Scramble::new(&ComputeContext::cpu(), BAD));
    assert_own_results(call_at_once(&GpuPipeline::new().add_kernel(kernel.clone()).build()));
    let dispatches = kernel.batches().len();
    assert!(dispatches <= 30, "{dispatches} dispatches");
}

#[test]
fn calls_from_many_threads_get_their_own_results() {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(4).build().unwrap();
    on_backends(Backend::COMPILED, |context| {
        let pipeline = GpuPipeline::new().add_kernel(Scramble::new(context, BAD)).build();
        let tasks = (1..=1000).map(|item| {
            // Calls that give up at any point must not take the others' results with them.
            runtime.spawn(pipeline.process(item).cancel_on(stall(item % 5)));
            runtime.spawn(pipeline.process(item)).map(|joined| joined.unwrap())
        });
        assert_own_results(runtime.block_on(join_all(tasks)));
    });
}

#[test]
fn a_stream_keeps_three_dispatches_going() {
    let kernel = Batched::new(|_| std::future::pending());
    let pipeline = GpuPipeline::new().add_kernel(kernel.clone()).with_max_dispatch(2).build();
    let mut outputs = pipeline.process_stream(stream::iter(0..));
    for _ in 0..100 {
        assert!(outputs.next().now_or_never().is_none());
    }
    assert_eq!(kernel.batches().len(), 3);
    assert!(kernel.batches().iter().all(|batch| batch.len() <= 2));
}

#[test]
fn a_kernel_with_only_execute_runs_each_item_once() {
    let runs = Counter::default();
    let counter = runs.clone();
    let kernel = Single(move |x| {
        counter.add();
        if x == 5 { Err(Error::other("five")) } else { Ok(x) }
    });
    let pipeline = GpuPipeline::new().add_kernel(kernel).build();
    let outputs = drain(pipeline.process_stream(stream::iter(0..100)));
    assert_eq!((outputs.iter().flatten().count(), runs.get()), (99, 100));
}

#[test]
fn a_broken_kernel_fails_items_and_not_the_pipeline() {
    let panicking = Batched::new(|items| async move {
        assert!(!items.contains(&2), "no twos");
        Ok(items)
    });
    let pipeline = GpuPipeline::new().add_kernel(panicking).build();
    let outputs = drain(pipeline.process_stream(stream::iter(1..4)));
    let [Ok(1), Err(error), Ok(3)] = &outputs[..] else { panic!("{outputs:?}") };
    assert_eq!(error.to_string(), "the kernel `hand-written` panicked: no twos");

    let short = GpuPipeline::new().add_kernel(Batched::new(|_| async { Ok(vec![]) })).build();
    let error = short.process(1).wait().unwrap_err();
    assert_eq!(error.to_string(), "`execute_batch` gave 0 outputs for 1 inputs");
}
