//! Kernel stages of each form.

use super::*;
use futures_util::stream;
use twinkernel::__private::losable_gpu_context;
use twinkernel::{Error, GpuPipeline};

#[test]
fn a_long_stream_keeps_its_order() {
    on_backends(Backend::COMPILED, |context| {
        let pipeline = GpuPipeline::new().add_kernel(Scramble::new(context, NEVER)).build();
        assert!(pipeline.process_many(1..700_000).wait().unwrap() == scrambled(1..700_000));
    });
}

#[test]
fn process_many_gives_the_first_fault() {
    on_every_backend(|context| {
        let pipeline = GpuPipeline::new().add_kernel(Scramble::new(context, 5000)).build();
        fault("a bad item", "x % bad", 4999).assert(pipeline.process_many(1..).wait());
    });
}

#[gpu_kernel]
fn look_up(index: usize, table: &[u32]) -> u32 {
    table[index]
}

#[test]
fn an_item_that_does_not_fit_fails_alone() {
    on_every_backend(|context| {
        let pipeline = GpuPipeline::new()
            .add_kernel(LookUp::new(context, [7, 0, 9]))
            .add_kernel(Scramble::new(context, NEVER))
            .build();
        let mut outputs = drain(pipeline.process_stream(stream::iter([0, 1 << 32, 1, 3, 2])));
        assert_eq!(outputs.pop().unwrap().unwrap(), scramble(9, NEVER));
        fault("out of bounds", "table[index]", 3).assert(outputs.pop().unwrap());
        fault("a bad item", "x % bad", 2).assert(outputs.pop().unwrap());
        let [Ok(first), Err(Error::InvalidArgument(reason))] = &outputs[..] else {
            panic!("{outputs:?}")
        };
        assert_eq!(*first, scramble(7, NEVER));
        assert!(reason.starts_with("the item holds a `usize`"), "{reason}");
    });
}

#[gpu_kernel]
fn reverse(t: Thread, from: &[u32], to: &mut [u32]) {
    to[t.index()] = from[from.len() - 1 - t.index()];
}

#[test]
fn a_grid_kernel_takes_one_launch_for_each_item() {
    on_every_backend(|context| {
        let input = |from: Vec<u32>| {
            let to = vec![0; from.len().min(4)];
            ReverseInput { launch: from.len().into(), from, to }
        };
        let pipeline = GpuPipeline::new()
            .transform(input)
            .add_kernel(Reverse::new(context))
            .transform(|output| output.to)
            .build();
        let items = [vec![1, 2, 3], vec![1; 5], vec![], vec![4, 5]];
        let mut outputs = drain(pipeline.process_stream(stream::iter(items)));
        fault("out of bounds", "to[t.index()]", 4).assert(outputs.remove(1));
        let outputs = Vec::from_iter(outputs.into_iter().map(Result::unwrap));
        assert_eq!(outputs, [vec![3, 2, 1], vec![], vec![5, 4]]);
    });
}

#[test]
fn a_lost_device_fails_each_item() {
    let (context, lose) = losable_gpu_context().unwrap();
    let pipeline = GpuPipeline::new().add_kernel(Scramble::new(&context, NEVER)).build();
    assert_eq!(pipeline.process(1).wait().unwrap(), Some(scramble(1, NEVER)));
    lose();
    let outputs = drain(pipeline.process_stream(stream::iter(1..4)));
    let [Err(Error::DeviceLost), Err(Error::DeviceLost), Err(Error::DeviceLost)] = outputs[..]
    else {
        panic!("{outputs:?}")
    };
}
