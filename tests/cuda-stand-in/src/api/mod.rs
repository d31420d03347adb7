//! The exported functions. Their contracts are those of `cuda.h`.

#![allow(unsafe_code, non_snake_case, clippy::missing_safety_doc)]

mod device;
mod memory;
mod module;
mod stream;

pub use {device::*, memory::*, module::*, stream::*};

use crate::Status;
use crate::status::{Result, refusal};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the body of an exported function, which no panic may leave.
fn call(name: &str, body: impl FnOnce() -> Result) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    let outcome = outcome.unwrap_or_else(|_| Err(refusal!(Unknown, "it panicked")));
    outcome.map_or_else(|error| error.report(name), |()| Status::Success)
}

/// Where a function puts a result.
type Out<'a, T> = Option<&'a mut T>;

/// Runs the body of an exported function that has one result.
fn answer<T>(name: &str, out: Out<T>, body: impl FnOnce() -> Result<T>) -> Status {
    call(name, || {
        let out = out.ok_or_else(|| refusal!(InvalidValue, "the result's pointer is null"))?;
        *out = body()?;
        Ok(())
    })
}

/// Writes as much of `text` as fits before a terminator, and gives that length.
///
/// # Safety
/// `buffer` must be null, or have room for `capacity` bytes.
unsafe fn write_text(text: &str, buffer: *mut c_char, capacity: usize) -> usize {
    if buffer.is_null() || capacity == 0 {
        return 0;
    }
    let len = text.len().min(capacity - 1);
    // SAFETY: `len` is below the capacity.
    unsafe {
        buffer.copy_from_nonoverlapping(text.as_ptr().cast(), len);
        buffer.add(len).write(0);
    }
    len
}
