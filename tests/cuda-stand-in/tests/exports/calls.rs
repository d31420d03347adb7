//! What single calls give and refuse.

use crate::rig::*;

#[test]
fn it_describes_itself_and_its_errors() {
    ok(cuInit(0));
    assert_eq!([name(64), name(6)], ["stand-in for the CUDA driver", "stand"]);
    assert_eq!(get(|out| cuDeviceTotalMem_v2(out, 0)), 16 << 30);
    assert_eq!(cuDeviceGet(Some(&mut 0), 1), InvalidDevice);
    assert_eq!(cuDeviceGetCount(None), InvalidValue);
    assert_eq!([700, 12345].map(error_name), [Some(c"CUDA_ERROR_ILLEGAL_ADDRESS"), None]);
}

#[test]
fn calls_need_a_live_current_context() {
    let rig = Rig::new();
    assert_eq!(get(|out| cuCtxPopCurrent_v2(out)), rig.context);
    assert_eq!(cuMemAlloc_v2(Some(&mut 0), 4), InvalidContext);
    assert_eq!(cuCtxPopCurrent_v2(None), InvalidContext);
    ok(cuCtxPushCurrent_v2(rig.context));
    std::thread::scope(|scope| _ = scope.spawn(|| ok(cuCtxDestroy_v2(rig.context))));
    assert_eq!(cuMemAlloc_v2(Some(&mut 0), 4), ContextIsDestroyed);
    assert_eq!(cuCtxPushCurrent_v2(rig.context), InvalidContext);
}

#[test]
fn handles_must_be_live_and_of_this_context() {
    let first = Rig::new();
    let (buffer, event) = (allocate(4), record(first.stream));
    let second = Rig::new();
    assert_eq!(cuEventRecord(event, second.stream), InvalidHandle);
    assert_eq!(cuStreamDestroy_v2(first.stream), InvalidHandle);
    assert_eq!(cuMemsetD8Async(buffer, 0, 4, second.stream), InvalidValue);
    ok(cuStreamWaitEvent(second.stream, event, 0));
    assert_eq!(cuEventQuery(second.stream), InvalidHandle);

    let loaded = load(&module("", "", "")).unwrap();
    let kernel = function(loaded, c"k").unwrap();
    assert_eq!(function(loaded, c"other"), Err(NotFound));
    ok(cuModuleUnload(loaded));
    assert_eq!(launch(kernel, [1, 1, 0], second.stream, 0), InvalidHandle);
    ok(cuStreamDestroy_v2(second.stream));
    assert_eq!(cuStreamDestroy_v2(second.stream), InvalidHandle);
}

#[test]
fn ranges_must_lie_in_one_allocation() {
    let rig = Rig::new();
    let (stream, buffer, pinned) = (rig.stream, allocate(16), Pinned::new(2));
    assert_eq!(cuMemAlloc_v2(Some(&mut 0), 0), InvalidValue);
    assert_eq!(cuMemsetD8Async(buffer + 1, 0, 16, stream), InvalidValue);
    assert_eq!(cuMemsetD32Async(buffer + 2, 0, 1, stream), InvalidValue);
    assert_eq!(cuMemcpyDtoDAsync_v2(buffer + 4, buffer, 8, stream), InvalidValue);
    assert_eq!(cuMemcpyHtoDAsync_v2(buffer, pinned.0, 12, stream), InvalidValue);
    assert_eq!(cuMemcpyHtoDAsync_v2(buffer, [0u8; 4].as_ptr().cast(), 4, stream), InvalidValue);
    ok(cuMemsetD32Async(buffer, 0x0102_0304, 1, stream));
    ok(cuMemcpyDtoDAsync_v2(buffer + 8, buffer, 8, stream));
    assert_eq!(rig.read(buffer, 4), [0x0102_0304, 0xCDCD_CDCD].repeat(2));
    assert_eq!(cuMemFree_v2(buffer + 4), InvalidValue);
    ok(cuMemFree_v2(buffer));
    assert_eq!(cuMemFree_v2(buffer), InvalidValue);
}

#[test]
fn huge_allocations_work_up_to_the_capacity() {
    let rig = Rig::new();
    let len = 9 << 30;
    let buffer = allocate(len);
    assert_eq!(cuMemAlloc_v2(Some(&mut 0), len), OutOfMemory);
    let middle = buffer + (5 << 30);
    ok(cuMemsetD32Async(middle, 7, 1, rig.stream));
    assert_eq!(rig.read(middle, 1), [7]);
    ok(cuMemsetD8Async(buffer + 1, 0, len - 2, rig.stream));
    let probes = [buffer, middle, buffer + len as u64 - 4].map(|at| rig.read(at, 1)[0]);
    assert_eq!(probes, [0xCD, 0, 0xCD00_0000]);
    drop(rig);
    let _rig = Rig::new();
    ok(cuMemFree_v2(allocate(len)));
}

#[test]
fn pool_allocations_must_be_freed_before_their_context() {
    let rig = Rig::new();
    get(|out| cuMemAllocAsync(out, 4, rig.stream));
    assert_eq!(cuCtxDestroy_v2(rig.context), InvalidValue);
}

#[test]
fn launches_must_keep_to_the_limits() {
    let rig = Rig::new();
    let shared = ".shared .align 4 .b8 used[1024]; .shared .b8 unused[49152];";
    let bounded = kernel(&module(shared, ".maxntid 32, 2", ".local .b8 l[40]; mov.u32 %r0, used;"));
    let attributes = [0, 1, 3].map(|which| get(|out| cuFuncGetAttribute(out, which, bounded)));
    assert_eq!(attributes, [64, 1024, 40]);
    ok(launch(bounded, [1, 64, 47 << 10], rig.stream, 0));
    for sizes in [[0, 1, 0], [1 << 31, 1, 0], [1, 65, 0], [1, 1025, 0], [1, 1, (47 << 10) + 1]] {
        assert_eq!(launch(bounded, sizes, rig.stream, 0), InvalidValue, "{sizes:?}");
    }
    let exact = kernel(&module("", ".reqntid 64", ""));
    assert_eq!(launch(exact, [1, 32, 0], rig.stream, 0), InvalidValue);
    let greedy = kernel(".version 8.0 .entry k(.param .align 8 .b8 p[4104]) { ret; }");
    assert_eq!(launch(greedy, [1, 1, 0], rig.stream, 0), InvalidValue);
}

#[test]
fn a_load_names_what_it_cannot_run() {
    let _rig = Rig::new();
    for (body, message) in [
        ("add.s32 %r0 %r1;", "Parsing error near '%r1'"),
        ("frobnicate.b32 %r0, %r1;", "Unknown instruction in 'frobnicate.b32'"),
        ("add.odd.s32 %r0, %r1, 1;", "Unknown modifier '.odd'"),
        ("add.s32 %r0, %r1;", "Arguments mismatch"),
        ("mov.b32 %r4, 0;", "Unknown symbol '%r4'"),
    ] {
        let (status, log) = load(&module("", "", body)).unwrap_err();
        assert_eq!(status, InvalidPtx);
        let start = format!("ptxas application ptx input, line 8; error   : {message}");
        assert!(log.starts_with(&start), "{log}");
    }
    let (_, log) = load(&module(".extern .func absent();", "", "call absent;")).unwrap_err();
    assert!(log.contains("Unresolved extern function 'absent'"), "{log}");
    assert_eq!(load("\x7fELF").unwrap_err().0, NoBinaryForGpu);
}

#[test]
fn a_module_that_is_cut_short_is_an_error() {
    let _rig = Rig::new();
    let text = module(".global .b8 g[2] = {1, 2};", "", "L: ld.v2.u32 {%r0, %r1}, [%p+-8]; bra L;");
    for end in text.find(" k(").unwrap()..text.len() {
        assert_eq!(load(&text[..end]).unwrap_err().0, InvalidPtx);
    }
}
