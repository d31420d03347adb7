//! What each stage promises, beyond the model.

use super::*;
use futures_channel::mpsc;
use futures_util::{FutureExt, stream};
use std::num::ParseIntError;
use std::time::{Duration, Instant};
use twinkernel::{Error, GpuPipeline, Pipeline};

#[test]
fn process_gives_the_output_or_none() {
    let odd = GpuPipeline::<u32>::new().filter(|x| x % 2 == 1).transform(|x| x.to_string()).build();
    assert_eq!(odd.process(3).wait().unwrap().as_deref(), Some("3"));
    assert_eq!(odd.process(4).wait().unwrap(), None);

    let batched = GpuPipeline::<u32>::new().batch(100, None).build();
    assert_eq!(batched.process(7).wait().unwrap(), Some(vec![7]));
}

#[test]
fn process_refuses_to_lose_outputs() {
    let pipeline = GpuPipeline::<u64>::new().transform(|count| 0..count).flatten().build();
    assert_eq!(pipeline.process(0).wait().unwrap(), None);
    assert_eq!(pipeline.process(1).wait().unwrap(), Some(0));
    let error = pipeline.process(u64::MAX).wait().unwrap_err();
    assert!(error.to_string().contains("process_many"), "{error}");
}

#[test]
fn try_transform_keeps_the_error() {
    let parse = GpuPipeline::<&str>::new().try_transform(str::parse::<u32>).build();
    let Err(Error::Other(error)) = parse.process("x").wait() else { panic!("another result") };
    assert!(error.is::<ParseIntError>());

    let ours = GpuPipeline::<()>::new().try_transform(|()| Err::<(), _>(Error::OutOfMemory));
    assert!(matches!(ours.build().process(()).wait(), Err(Error::OutOfMemory)));
}

#[test]
fn a_batch_goes_by_size_and_at_the_end() {
    for timeout in [None, Some(Duration::MAX)] {
        let pipeline = GpuPipeline::<u32>::new().batch(2, timeout).build();
        assert_eq!(pipeline.process_many(0..5).wait().unwrap(), [vec![0, 1], vec![2, 3], vec![4]]);
        assert!(pipeline.process_many([]).wait().unwrap().is_empty());
    }
    let whole = GpuPipeline::<u32>::new().batch(usize::MAX, None).build();
    assert_eq!(whole.process_many(0..3).wait().unwrap(), [[0, 1, 2]]);

    let empty = GpuPipeline::<u32>::new().batch(0, None).build();
    assert!(matches!(empty.process(1).wait(), Err(Error::InvalidArgument(_))));
}

#[test]
fn a_batch_goes_by_its_timer_while_the_source_is_silent() {
    let timeout = Duration::from_millis(30);
    let pipeline = GpuPipeline::<u32>::new().batch(100, Some(timeout)).build();
    let (sender, receiver) = mpsc::unbounded();
    let mut batches = pipeline.process_stream(receiver);
    for item in [1, 2] {
        let started = Instant::now();
        sender.unbounded_send(item).unwrap();
        assert_eq!(pollster::block_on(batches.next()).unwrap().unwrap(), [item]);
        assert!(started.elapsed() >= timeout);
    }
    drop(sender);
    assert!(pollster::block_on(batches.next()).is_none());
}

#[test]
fn a_batch_goes_by_its_timer_while_the_source_is_busy() {
    let pipeline = GpuPipeline::<u64>::new()
        .filter(|&x| x == 0)
        .batch(100, Some(Duration::from_millis(5)))
        .build();
    assert_eq!(
        drain(pipeline.process_stream(stream::iter(0..)).take(1))[0].as_ref().unwrap(),
        &[0]
    );
}

#[test]
fn parallel_keeps_as_many_futures_going_as_asked() {
    let cores = std::thread::available_parallelism().unwrap().get();
    for (concurrency, expected) in [(1, 1), (5, 5), (0, cores)] {
        let started = Counter::default();
        let counter = started.clone();
        let start = move |_| {
            counter.add();
            std::future::pending::<()>()
        };
        let pipeline = GpuPipeline::<u32>::new().parallel(start, concurrency).build();
        let mut outputs = pipeline.process_stream(stream::iter(0..));
        for _ in 0..100 {
            assert!(outputs.next().now_or_never().is_none());
        }
        assert_eq!(started.get(), expected);
    }
}

#[test]
fn a_full_stage_does_not_starve_the_futures_before_it() {
    let lock = Arc::new(futures_util::lock::Mutex::new(()));
    let hold = move |x: u32| {
        let lock = Arc::clone(&lock);
        async move {
            let _held = lock.lock().await;
            stall(3).await;
            x
        }
    };
    let pipeline =
        GpuPipeline::<u32>::new().parallel(hold.clone(), 4).transform_async(hold).build();
    assert_eq!(pipeline.process_many(0..20).wait().unwrap(), Vec::from_iter(0..20));
}

#[test]
fn a_pipeline_is_shared_and_its_streams_outlive_it() {
    fn shared<T: Send + Sync + Clone + 'static>(pipeline: T) -> T {
        pipeline
    }
    let pipeline: Pipeline<std::cell::Cell<u32>, u32> =
        shared(GpuPipeline::new().transform(std::cell::Cell::into_inner).build());
    let outputs = pipeline.process_stream(stream::iter([4.into()]));
    drop(pipeline);
    let outputs = std::thread::spawn(|| drain(outputs)).join().unwrap();
    assert!(matches!(outputs[..], [Ok(4)]));
}
