//! The counters of bytes, and running out of memory.

use super::Own;
use super::kernels::{Add, LookUp, Reverse, ReverseInput};
use twinkernel::{ContextOptions, Error, algorithms, prelude::*};
use twinkernel_tests::prelude::fault;

const MIB: usize = 1 << 20;

#[test]
fn bytes_are_counted_as_they_move_and_while_they_are_held() {
    for own in Own::all() {
        let context = own.context();
        let (from, mut to) = (context.upload(&[7u16; 500]).unwrap(), context.zeros(500).unwrap());
        to.copy_from(&from).unwrap();
        assert_eq!(to.slice(..3).read().wait().unwrap(), [7; 3]);
        drop(from);
        let metrics = own.metrics();
        assert_eq!((metrics.bytes_uploaded(), metrics.bytes_downloaded()), (1000, 6));
        assert_eq!((metrics.bytes_allocated(), metrics.peak_bytes_allocated()), (1000, 2000));
    }
}

#[test]
fn past_the_budget_or_the_device_the_context_stays_usable() {
    for own in Own::all() {
        let context = own.context_with(ContextOptions::new().with_memory_budget(MIB));
        let mut kept = context.filled(MIB / 2, 1u8).unwrap();
        assert!(matches!(context.zeros::<u8>(MIB / 2 + 1), Err(Error::OutOfMemory)));
        assert!(matches!(context.upload(&vec![0u8; MIB]), Err(Error::OutOfMemory)));
        // What queued work still holds of a dropped buffer does not count against the next.
        for round in 0..20 {
            kept.copy_from(&context.filled(MIB / 2, round).unwrap()).unwrap();
        }
        assert_eq!(kept.read().wait().unwrap(), vec![19; MIB / 2]);

        let unlimited = own.context();
        for bytes in [1 << 60, usize::MAX] {
            assert!(matches!(unlimited.zeros::<u8>(bytes), Err(Error::OutOfMemory)));
        }
        assert_eq!(unlimited.filled(2, 5u8).unwrap().read().wait().unwrap(), [5, 5]);
        assert_eq!(own.metrics().peak_bytes_allocated(), MIB as u64);
    }
}

#[gpu_kernel]
fn share(parts: u32) -> u32 {
    120 / parts
}

#[test]
fn a_result_keeps_its_fault_if_there_is_no_memory_to_replace_it() {
    for own in Own::devices() {
        let context = own.context_with(ContextOptions::new().with_memory_budget(2 * MIB));
        let [parts, mut sums] = [(); 2].map(|()| context.zeros(MIB / 4).unwrap());
        Share::new(&context).map(&parts, &mut sums).unwrap();
        assert!(matches!(algorithms::inclusive_scan(&parts, &mut sums), Err(Error::OutOfMemory)));
        fault("divide by zero", "120 / parts", 0).assert(sums.read().wait());
    }
}

#[test]
fn a_buffer_that_fills_the_budget_can_be_read() {
    for own in Own::devices() {
        let context = own.context_with(ContextOptions::new().with_memory_budget(17 * MIB));
        let mut buffer = context.filled(17 * MIB / 4, 3u32).unwrap();
        let before = buffer.read();
        buffer.fill(0).unwrap();
        assert!(before.wait().unwrap() == vec![3; 17 * MIB / 4]);
    }
}

#[test]
fn snapshots_count_for_as_long_as_they_are_held() {
    let own = Own::cpu();
    let context = own.context_with(ContextOptions::new().with_memory_budget(3 * MIB));
    let (mut buffer, mut frames) = (context.filled(MIB, 0u8).unwrap(), Vec::new());
    for frame in 1..=3 {
        frames.push(buffer.read());
        assert_eq!(matches!(buffer.fill(frame), Err(Error::OutOfMemory)), frame == 3);
    }
    // With no room for a copy, a part is read from the buffer itself.
    assert_eq!(buffer.slice(..1000).read().wait().unwrap(), [2; 1000]);
    drop(buffer);
    assert_eq!(own.metrics().bytes_allocated(), 3 * MIB as u64);
    for (frame, snapshot) in (0..).zip(frames) {
        assert!(snapshot.wait().unwrap() == vec![frame; MIB]);
    }

    let part = context.filled(MIB, 9u8).unwrap().slice(..1000).read();
    context.synchronize().wait().unwrap();
    let metrics = own.metrics();
    assert_eq!((metrics.bytes_allocated(), metrics.peak_bytes_allocated()), (1000, 3 * MIB as u64));
    assert_eq!(part.wait().unwrap(), [9; 1000]);
}

#[test]
fn one_snapshot_at_a_time_needs_room_for_one_copy() {
    let context = Own::cpu().context_with(ContextOptions::new().with_memory_budget(2 * MIB));
    let mut buffer = context.zeros::<u8>(MIB).unwrap();
    for round in 0..50 {
        let _snapshot = buffer.read();
        buffer.slice_mut(round..=round).fill(1).unwrap();
    }
    assert_eq!(buffer.read().wait().unwrap().into_iter().sum::<u8>(), 50);
}

#[test]
fn a_batch_larger_than_the_budget_runs_in_pieces_and_gives_its_memory_back() {
    let inputs: Vec<_> = (0..300_000).map(|i| (i, 1)).collect();
    for own in Own::all() {
        let context = own.context_with(ContextOptions::new().with_memory_budget(MIB));
        let sums = pollster::block_on(Add::new(&context).execute_batch(&inputs)).unwrap();
        assert!(sums.into_iter().eq(1..=300_000));
        assert_eq!(context.zeros::<u8>(MIB).unwrap().len(), MIB);
    }
}

#[test]
fn memory_requirements_agree_with_the_counters() {
    const ITEMS: usize = 1001;
    for own in Own::all() {
        let context = own.context();
        let kernel = LookUp::new(&context, vec![9; 50]);
        let needs = kernel.memory_requirements(ITEMS);
        let (indices, mut found) = (context.zeros(ITEMS).unwrap(), context.zeros(ITEMS).unwrap());
        kernel.map(&indices, &mut found).unwrap();
        assert_eq!(own.metrics().bytes_allocated(), needs.total_bytes() as u64);

        let before = own.metrics();
        pollster::block_on(kernel.execute_batch(&[0; ITEMS])).unwrap();
        let after = own.metrics();
        assert_eq!(after.bytes_uploaded() - before.bytes_uploaded(), needs.input_bytes() as u64);
        assert_eq!(after.bytes_downloaded(), needs.output_bytes() as u64);
    }
    for own in Own::all() {
        let kernel = Reverse::new(&own.context());
        let input = ReverseInput { launch: ITEMS.into(), from: vec![1; ITEMS], to: vec![0; ITEMS] };
        kernel.execute(input).wait().unwrap();
        let (needs, metrics) = (kernel.memory_requirements(ITEMS), own.metrics());
        assert_eq!(metrics.peak_bytes_allocated(), needs.input_bytes() as u64);
        assert_eq!(metrics.bytes_downloaded(), needs.output_bytes() as u64);
    }
}
