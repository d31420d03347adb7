//! Memory stays flat, and running out of it is an error. This has a binary of its own, since it
//! counts and limits the whole process's heap.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use twinkernel::{Error, GpuPipeline, Result};
use twinkernel_tests::prelude::*;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
/// Allocations of this size or more fail.
static REFUSED: AtomicUsize = AtomicUsize::new(usize::MAX);
/// Held by the test that has the heap to itself.
static HEAP: Mutex<()> = Mutex::new(());

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it refuses an allocation, or passes the call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= REFUSED.load(Relaxed) {
            return std::ptr::null_mut();
        }
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: our caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: our caller keeps the same contract.
        unsafe { System.dealloc(start, layout) }
    }
}

#[gpu_kernel]
fn step(t: Thread, from: &[u32], to: &mut [u32]) {
    to[t.index()] = from[t.index()] + 1;
}

#[gpu_kernel]
fn look_up(index: u32, table: &[u32]) -> u32 {
    table[index as usize]
}

/// How far the heap rises while `work` runs.
fn growth(work: impl FnOnce()) -> usize {
    let before = LIVE.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    PEAK.load(Relaxed) - before
}

/// A full queue fits, but not even a few words for each launch.
const SLACK: usize = 2 << 20;

fn swapping_launches(context: &ComputeContext) {
    let kernel = Step::new(context);
    let (mut a, mut b) = (context.zeros(4).unwrap(), context.zeros(4).unwrap());
    let mut launch = |count| {
        for _ in 0..count {
            kernel.launch(4, &a, &mut b).unwrap();
            std::mem::swap(&mut a, &mut b);
        }
    };
    launch(5_000);
    let rise = growth(|| launch(100_000));
    assert!(rise < SLACK, "100,000 launches took {rise} bytes");
    assert_eq!(a.read().wait().unwrap(), [105_000; 4]);
}

fn kernels_and_buffers_come_and_go(context: &ComputeContext) {
    let cycle = |count| {
        for _ in 0..count {
            let mut output = context.zeros(1).unwrap();
            LookUp::new(context, vec![1; 1000]).map(0..1, &mut output).unwrap();
        }
        context.synchronize().wait().unwrap();
        LIVE.load(Relaxed)
    };
    let (before, after) = (cycle(1_000), cycle(3_000));
    assert!(after < before + SLACK / 8, "the heap went from {before} to {after} bytes");
}

fn a_batch_is_not_copied_whole(context: &ComputeContext) {
    let (inputs, mut outputs) = (vec![0; 12 << 20], vec![0; 12 << 20]);
    let kernel = LookUp::new(context, [9]);
    let waited = growth(|| kernel.execute_batch_into(&inputs, &mut outputs).wait().unwrap());
    let awaited =
        growth(|| pollster::block_on(kernel.execute_batch_into(&inputs, &mut outputs)).unwrap());
    assert!(waited < SLACK && awaited < 24 << 20, "a batch took {waited} and {awaited} bytes");
    assert!(outputs == vec![9; inputs.len()]);
}

#[test]
fn memory_stays_flat() {
    let _heap = HEAP.lock().unwrap_or_else(PoisonError::into_inner);
    on_backends(Backend::DEVICES_AND_CPU, |context| {
        swapping_launches(context);
        kernels_and_buffers_come_and_go(context);
        a_batch_is_not_copied_whole(context);
    });
}

#[gpu_kernel]
fn increment(x: u32) -> u32 {
    x + 1
}

/// Longer than any part of a pipeline.
const MANY: usize = 2 << 20;

/// `work` must fail where there is no room for `MANY` words.
#[track_caller]
fn runs_out<T>(work: impl FnOnce() -> Result<T>) {
    REFUSED.store(MANY * 4, Relaxed);
    let result = work().map(drop);
    REFUSED.store(usize::MAX, Relaxed);
    assert!(matches!(result, Err(Error::OutOfMemory)), "it gave {result:?}");
}

#[test]
fn a_write_with_no_room_for_its_copy_changes_nothing() {
    let _heap = HEAP.lock().unwrap_or_else(PoisonError::into_inner);
    let context = &ComputeContext::cpu();
    let (one, mut buffer) = (context.zeros(1).unwrap(), context.filled(MANY, 7).unwrap());
    let snapshot = buffer.read();
    runs_out(|| Increment::new(context).map(InPlace, &mut buffer));
    runs_out(|| Step::new(context).launch(1, &one, &mut buffer));
    runs_out(|| twinkernel::algorithms::sort(&mut buffer));
    runs_out(|| buffer.fill(0));
    runs_out(|| buffer.slice_mut(..1).write(&[0]));
    runs_out(|| buffer.slice_mut(..1).copy_from(&one));
    runs_out(|| buffer.read().wait());
    context.synchronize().wait().unwrap();

    Increment::new(context).map(InPlace, &mut buffer).unwrap();
    assert!(snapshot.wait().unwrap() == vec![7; MANY]);
    assert!(buffer.read().wait().unwrap() == vec![8; MANY]);
}

#[test]
fn results_and_tables_with_no_room_are_errors() {
    let _heap = HEAP.lock().unwrap_or_else(PoisonError::into_inner);
    let (context, inputs) = (&ComputeContext::cpu(), vec![1; MANY]);
    let kernel = Increment::new(context);
    runs_out(|| kernel.execute_batch(&inputs).wait());
    runs_out(|| kernel.execute_each(&inputs[..MANY / 2]).wait());
    runs_out(|| GpuPipeline::for_kernel([Increment::new(context)]).execute(&inputs).wait());
    runs_out(|| LookUp::new(context, &inputs).execute(0).wait());
    let items = || inputs.iter().copied();
    runs_out(|| GpuPipeline::<u32>::new().build().process_many(items()).wait());
    runs_out(|| GpuPipeline::<u32>::new().batch(MANY, None).build().process_many(items()).wait());
    assert_eq!(kernel.execute(1).wait().unwrap(), 2);
}

#[test]
fn a_result_for_each_item_is_small() {
    assert!(size_of::<Result<u32>>() <= 32);
}

#[test]
fn an_algorithm_with_no_room_to_work_changes_nothing() {
    let _heap = HEAP.lock().unwrap_or_else(PoisonError::into_inner);
    let context = &ComputeContext::cpu();
    let [mut keys, mut values] = [3u32, 7].map(|value| context.filled(MANY, value).unwrap());
    runs_out(|| twinkernel::algorithms::sort_by_key(&mut keys, &mut values));
    assert_eq!([keys, values].map(|it| it.read().wait().unwrap()[0]), [3, 7]);
}
