//! A context and a stream for one test, with safe forms of the calls that take pointers.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
pub use twinkernel_test_cuda_stand_in::{Status::*, *};

#[track_caller]
pub fn ok(status: Status) {
    assert_eq!(status, Success);
}

/// The result of a call that must succeed.
#[track_caller]
pub fn get<T: Default>(call: impl FnOnce(Option<&mut T>) -> Status) -> T {
    let mut result = T::default();
    ok(call(Some(&mut result)));
    result
}

/// A module whose kernel `k` starts with its parameter in `%p` and its thread's index in `%t`.
pub fn module(declarations: &str, bounds: &str, body: &str) -> String {
    format!(
        ".version 8.0\n.target sm_80\n.address_size 64\n{declarations}
        .visible .entry k(.param .u64 p) {bounds} {{
            .reg .b64 %p, %d<4>; .reg .b32 %t, %r<4>; .reg .b16 %h<2>; .reg .pred %q<3>;
            ld.param.u64 %p, [p]; mov.u32 %t, %tid.x;
            {body}
        }}"
    )
}

pub fn load(image: &str) -> Result<usize, (Status, String)> {
    let (image, mut module, mut log) = (CString::new(image).unwrap(), 0, [0u8; 512]);
    let mut values = [log.as_mut_ptr().cast(), log.len() as *mut c_void];
    // SAFETY: The image is a C string, and the two options describe `log`.
    let status = unsafe {
        cuModuleLoadDataEx(
            Some(&mut module),
            image.as_ptr().cast(),
            2,
            [5, 6].as_ptr(),
            values.as_mut_ptr(),
        )
    };
    let log = CStr::from_bytes_until_nul(&log).unwrap().to_str().unwrap();
    assert_eq!(values[1] as usize, log.len());
    if status == Success { Ok(module) } else { Err((status, log.into())) }
}

pub fn function(module: usize, name: &CStr) -> Result<usize, Status> {
    let mut function = 0;
    // SAFETY: The name is a C string.
    let status = unsafe { cuModuleGetFunction(Some(&mut function), module, name.as_ptr()) };
    if status == Success { Ok(function) } else { Err(status) }
}

pub fn kernel(image: &str) -> usize {
    function(load(image).unwrap(), c"k").unwrap()
}

pub fn launch(
    function: usize,
    [blocks, threads, shared]: [u32; 3],
    stream: usize,
    argument: u64,
) -> Status {
    let mut value = [argument; 1024];
    let mut parameters = [value.as_mut_ptr().cast()];
    // SAFETY: Each kernel of these tests has one parameter, of at most 8 KiB.
    unsafe {
        cuLaunchKernel(
            function,
            blocks,
            1,
            1,
            threads,
            1,
            1,
            shared,
            stream,
            parameters.as_mut_ptr(),
            null_mut(),
        )
    }
}

pub fn name(capacity: usize) -> String {
    let mut name = vec![0xFFu8; capacity];
    // SAFETY: The buffer has this capacity.
    ok(unsafe { cuDeviceGetName(name.as_mut_ptr().cast(), capacity as i32, 0) });
    CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap().into()
}

pub fn error_name(code: u32) -> Option<&'static CStr> {
    let mut name = c"stale".as_ptr();
    let status = cuGetErrorName(code, Some(&mut name));
    assert_eq!(status, if name.is_null() { InvalidValue } else { Success });
    // SAFETY: A name is a static C string.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })
}

pub fn allocate(len: usize) -> u64 {
    get(|out| cuMemAlloc_v2(out, len))
}

pub fn new_stream() -> usize {
    get(|out| cuStreamCreate(out, 1))
}

pub fn record(stream: usize) -> usize {
    let event = get(|out| cuEventCreate(out, 0));
    ok(cuEventRecord(event, stream));
    event
}

pub fn finish(stream: usize) -> Status {
    // If a kernel has failed the context already, the last call reports that too.
    let mut event = 0;
    _ = cuEventCreate(Some(&mut event), 2);
    _ = cuEventRecord(event, stream);
    cuEventSynchronize(event)
}

/// Pinned words, which a test must not use after it frees them or their context.
pub struct Pinned(pub *mut c_void, usize);

impl Pinned {
    pub fn new(words: usize) -> Self {
        Self(get(|out| cuMemHostAlloc(out, words * 4, 0)), words)
    }

    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: The memory is live, aligned and this long.
        unsafe { std::slice::from_raw_parts(self.0.cast(), self.1) }
    }
}

pub struct Rig {
    pub context: usize,
    pub stream: usize,
}

impl Rig {
    pub fn new() -> Self {
        ok(cuInit(0));
        Self { context: get(|out| cuCtxCreate_v2(out, 0, 0)), stream: new_stream() }
    }

    pub fn read(&self, address: u64, words: usize) -> Vec<u32> {
        let pinned = Pinned::new(words);
        ok(cuMemcpyDtoHAsync_v2(pinned.0, address, words * 4, self.stream));
        ok(finish(self.stream));
        pinned.words().iter().map(|word| word.load(SeqCst)).collect()
    }

    /// Runs one block on `words` zeros, and gives them back.
    pub fn run(&self, image: &str, threads: u32, words: usize) -> Result<Vec<u32>, Status> {
        let buffer = allocate(words * 4);
        ok(cuMemsetD32Async(buffer, 0, words, self.stream));
        ok(launch(kernel(image), [1, threads, 0], self.stream, buffer));
        match finish(self.stream) {
            Success => Ok(self.read(buffer, words)),
            status => Err(status),
        }
    }

    /// Holds the stream up until the function that it gives is called.
    pub fn stall(&self) -> impl FnOnce() + use<> {
        let flag = Pinned::new(1);
        let wait = "L: ld.volatile.u32 %r0, [%p]; setp.ne.u32 %q0, %r0, 1; @%q0 bra L;";
        ok(launch(kernel(&module("", "", wait)), [1, 1, 0], self.stream, flag.0 as u64));
        move || flag.words()[0].store(1, SeqCst)
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        _ = cuCtxDestroy_v2(self.context);
    }
}
