//! Kernel stages of each form.

use super::*;
use futures_util::stream;
use twinkernel::{Error, GpuPipeline};
use twinkernel_tests::needs_gpu;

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

#[test]
fn adjacent_kernels_move_no_bytes_between_them() {
    needs_gpu!();
    let (own, items) = (Own::gpu(), 1..=20_000);
    let (context, bytes) = (own.context(), 4 * 20_000);
    let start = || GpuPipeline::new().add_kernel(Scramble::new(&context, NEVER));
    let moved = |builder: GpuPipeline<u32>, model: fn(u32) -> u32| {
        let before = own.metrics();
        let outputs = builder.build().process_many(items.clone()).wait().unwrap();
        assert!(outputs.into_iter().eq(scrambled(items.clone()).into_iter().map(model)));
        let after = own.metrics();
        let uploaded = after.bytes_uploaded() - before.bytes_uploaded();
        [uploaded, after.bytes_downloaded() - before.bytes_downloaded()]
    };
    let (again, twice) = (Scramble::new(&context, NEVER), |x| scramble(x, NEVER));
    assert_eq!(moved(start().add_kernel(again.clone()), twice), [bytes; 2]);
    assert_eq!(moved(start().tap(|_| {}).add_kernel(again), twice), [2 * bytes; 2]);

    // A tuple is cut into the next kernel's parameters there too, also through a pointer.
    let merging: Arc<dyn GpuKernel<_, _>> = Arc::new(Merge::new(&context));
    let tuples = start().add_kernel(Split::new(&context)).add_kernel(merging);
    assert_eq!(moved(tuples, split_and_merge), [bytes; 2]);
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
    needs_gpu!();
    let own = Own::gpu();
    let context = own.context();
    let pipeline = GpuPipeline::new().add_kernel(Scramble::new(&context, NEVER)).build();
    assert_eq!(pipeline.process(1).wait().unwrap(), Some(scramble(1, NEVER)));
    own.reset();
    let outputs = drain(pipeline.process_stream(stream::iter(1..4)));
    let [Err(Error::DeviceLost), Err(Error::DeviceLost), Err(Error::DeviceLost)] = outputs[..]
    else {
        panic!("{outputs:?}")
    };
}
