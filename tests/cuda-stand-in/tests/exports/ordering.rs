//! Streams, events, and the races between them.

use crate::rig::*;
use std::sync::atomic::Ordering::SeqCst;

#[test]
fn copies_and_events_wait_for_their_turn() {
    let rig = Rig::new();
    let (buffer, pinned, start) = (allocate(4), Pinned::new(1), record(rig.stream));
    let release = rig.stall();
    ok(cuMemcpyHtoDAsync_v2(buffer, pinned.0, 4, rig.stream));
    let end = record(rig.stream);
    assert_eq!(cuEventQuery(end), NotReady);
    assert_eq!(cuEventElapsedTime(Some(&mut 0.0), start, end), NotReady);
    pinned.words()[0].store(5, SeqCst);
    release();
    assert_eq!(rig.read(buffer, 1), [5]);
    ok(cuEventQuery(end));
    assert!(get(|out| cuEventElapsedTime(out, start, end)) > 0.0);

    let [unrecorded, untimed] = [0, 2].map(|flags| get(|out| cuEventCreate(out, flags)));
    ok(cuEventRecord(untimed, rig.stream));
    ok(cuEventQuery(unrecorded));
    for event in [unrecorded, untimed] {
        assert_eq!(cuEventElapsedTime(Some(&mut 0.0), start, event), InvalidHandle);
    }
}

#[test]
fn streams_share_memory_only_in_order() {
    let rig = Rig::new();
    let (buffer, other) = (allocate(8), new_stream());
    let release = rig.stall();
    ok(cuMemsetD32Async(buffer, 1, 1, rig.stream));
    ok(cuMemsetD32Async(buffer + 4, 2, 1, other));
    assert_eq!(cuMemsetD32Async(buffer, 3, 1, other), IllegalState);
    ok(cuStreamWaitEvent(other, record(rig.stream), 0));
    ok(cuMemsetD32Async(buffer, 4, 1, other));
    assert_eq!(cuEventQuery(record(other)), NotReady);
    release();
    ok(finish(other));
    assert_eq!(rig.read(buffer, 2), [4, 2]);
}

#[test]
fn kernels_race_only_on_what_they_write() {
    for (access, status) in [
        ("ld.u32 %r0, [%p];", Success),
        ("red.add.u32 [%p], 1;", Success),
        ("st.u32 [%p], 1;", IllegalState),
    ] {
        let rig = Rig::new();
        let (buffer, other, kernel) = (allocate(4), new_stream(), kernel(&module("", "", access)));
        let release = rig.stall();
        ok(launch(kernel, [1, 1, 0], rig.stream, buffer));
        ok(launch(kernel, [1, 1, 0], other, buffer));
        ok(finish(other));
        release();
        assert_eq!(finish(rig.stream), status, "{access}");
    }
}

#[test]
fn memory_in_use_cannot_be_freed() {
    let rig = Rig::new();
    let (pinned, other) = (Pinned::new(1), new_stream());
    let buffer = get(|out| cuMemAllocAsync(out, 4, rig.stream));
    ok(cuMemcpyHtoDAsync_v2(buffer, pinned.0, 4, rig.stream));
    assert_eq!(cuMemFreeHost(pinned.0), IllegalState);
    assert_eq!(cuMemFree_v2(buffer), IllegalState);
    assert_eq!(cuMemFreeAsync(buffer, other), IllegalState);
    ok(cuMemFreeAsync(buffer, rig.stream));
    assert_eq!(cuMemFreeAsync(buffer, rig.stream), InvalidValue);
    ok(finish(rig.stream));
    ok(cuMemFreeHost(pinned.0));
    ok(launch(kernel(&module("", "", "st.u32 [%p], 1;")), [1, 1, 0], rig.stream, buffer));
    assert_eq!(finish(rig.stream), IllegalAddress);
}

#[test]
fn a_plain_free_waits_for_queued_work() {
    let rig = Rig::new();
    let buffer = allocate(4);
    ok(launch(kernel(&module("", "", "st.u32 [%p], 1;")), [2000, 256, 0], rig.stream, buffer));
    let end = record(rig.stream);
    ok(cuMemFree_v2(buffer));
    ok(cuEventQuery(end));
}

#[test]
fn destroying_a_context_stops_its_kernels() {
    let waiter = Rig::new();
    let endless = Rig::new();
    ok(launch(kernel(&module("", "", "L: bra L;")), [1, 64, 0], endless.stream, 0));
    let end = record(endless.stream);
    ok(cuCtxPopCurrent_v2(None));
    ok(cuStreamWaitEvent(waiter.stream, end, 0));
    ok(cuCtxDestroy_v2(endless.context));
    ok(finish(waiter.stream));
}
