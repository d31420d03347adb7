//! `fuse`.

use super::assert_refused;
use twinkernel::{ComputeDevice, ContextOptions, DeviceManager, GpuPipeline, fuse};
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn weigh(x: u32, kind: u8, #[uniform] extra: u8, weights: &[u16]) -> (u8, u64, bool) {
    (kind + extra, u64::from(x) * u64::from(weights[usize::from(kind)]), x % 2 == 1)
}

#[gpu_kernel]
fn settle(kind: u8, weight: u64, is_odd: bool, #[uniform] limit: u64) -> u32 {
    assert!(weight != limit, "{} is at the limit", if is_odd { "odd" } else { "even" });
    (weight >> 1) as u32 + u32::from(kind) + u32::from(is_odd)
}

#[gpu_kernel]
fn shift(x: u32, #[uniform] by: u32) -> u32 {
    assert!(x != u32::MAX, "{} is too large", if by > 1 { "far" } else { "near" });
    x.rotate_left(by) ^ by
}

const WEIGHTS: [u16; 3] = [2, 300, 7];

#[test]
fn fused_kernels_give_what_they_give_in_turn() {
    let kinds = random(5003, |r| r.random_range(0..3u8));
    let plain = |(x, kind): (u32, u8)| {
        let (kind, weight, is_odd) = weigh(shift(x, 1), kind, 5, &WEIGHTS);
        shift(shift(settle(kind, weight, is_odd, 1), 3), 9)
    };
    let expected = Vec::from_iter((0..).zip(kinds.iter().copied()).map(plain));
    on_every_backend(|context| {
        let weights = context.upload(&WEIGHTS).unwrap();
        let shifts = fuse(Shift::new(context, 3), Shift::new(context, 9));
        let all = fuse(fuse(Weigh::new(context, 5, &weights), Settle::new(context, 1)), &shifts);
        let mut values = context.zeros(5003).unwrap();
        Shift::new(context, 1).map(0..5003, &mut values).unwrap();
        all.map((InPlace, &context.upload(&kinds).unwrap()), &mut values).unwrap();
        assert_eq!(values.read().wait().unwrap(), expected);
        assert_eq!(all.execute((shift(7, 1), kinds[7])).wait().unwrap(), expected[7]);
        assert_eq!(all.display_name(), "weigh+settle+shift+shift");

        let mut total = context.zeros(1).unwrap();
        shifts.map_sum(0..100, &mut total).unwrap();
        let sum = (0..100).map(|x| shift(shift(x, 3), 9)).fold(0, u32::wrapping_add);
        assert_eq!(total.read().wait().unwrap(), [sum]);
    });
}

#[test]
fn each_item_has_the_fault_of_its_own_stage() {
    on_every_backend(|context| {
        let both = fuse(Weigh::new(context, 0, WEIGHTS), Settle::new(context, 900));
        let all = fuse(both, Shift::new(context, 0));
        let mut items = vec![(1, 0); 2000];
        (items[1500], items[1501]) = ((3, 1), (1, 3));
        let error = all.execute_batch(&items).wait().unwrap_err();
        assert_eq!(error.as_fault().unwrap().details(), "odd is at the limit");
        fault("at the limit", "weight != limit", 1500).assert(Err::<(), _>(error));
        let mut each = all.execute_each(&items).wait().unwrap();
        fault("out of bounds", "weights[usize", 1501).assert(each.remove(1501));
        assert_eq!(each.iter().filter(|result| result.is_ok()).count(), 1998);

        let late = fuse(Shift::new(context, 2), Shift::new(context, 1));
        let error = late.execute((!2u32).rotate_right(2)).wait().unwrap_err();
        assert_eq!(error.as_fault().unwrap().details(), "near is too large");
    });
}

#[test]
fn kernels_of_two_contexts_are_refused() {
    on_every_backend(|context| {
        let both = fuse(Shift::new(context, 1), Shift::new(&ComputeContext::cpu(), 1));
        assert_refused(both.execute(1).wait(), &["`shift`", "different contexts"]);
        assert_refused(both.map(0..1, &mut context.zeros(1).unwrap()), &["different contexts"]);
    });
}

#[test]
fn five_maps_are_one_dispatch_by_hand_and_in_a_pipeline() {
    on_backends(Backend::DEVICES_AND_CPU, |like| {
        let manager = DeviceManager::isolated().wait().unwrap();
        let is_like = |device: &&ComputeDevice| device.backend() == like.device().backend();
        let device = manager.devices().iter().find(is_like).unwrap();
        let context = manager.create_context(device, ContextOptions::new()).wait().unwrap();
        let dispatches = || {
            context.synchronize().wait().unwrap();
            manager.device_metrics(device).wait().unwrap().kernels_run()
        };
        let (stage, expected) = (|by| Shift::new(&context, by), (1..=5).fold(7, shift));
        let five = fuse(fuse(fuse(fuse(stage(1), stage(2)), stage(3)), stage(4)), stage(5));
        let (before, mut values) = (dispatches(), context.zeros(100_000).unwrap());
        five.map(0..100_000, &mut values).unwrap();
        assert_eq!((values.read().wait().unwrap()[7], dispatches() - before), (expected, 1));
        five.map_sum(0..200, &mut values.slice_mut(..1)).unwrap();
        assert_eq!(dispatches() - before, 2);

        let pipeline = (1..=5).fold(GpuPipeline::new(), |so_far, by| so_far.add_kernel(stage(by)));
        assert_eq!(pipeline.build().process(7).wait().unwrap(), Some(expected));
        assert_eq!(dispatches() - before, 3);
    });
}
