//! Allocation, copies and memsets.

use super::{Out, answer, call};
use crate::Status;
use crate::driver::context::{Context, Handle};
use crate::driver::memory::{Allocation, Origin};
use crate::driver::order::{HOST, Use};
use crate::driver::stream::Stream;
use crate::driver::{lock, pose::pose};
use crate::status::{Result, require};
use std::ffi::c_void;

#[unsafe(no_mangle)]
pub extern "C" fn cuMemAlloc_v2(address: Out<u64>, len: usize) -> Status {
    answer("cuMemAlloc", address, || {
        Ok(Context::current()?.heap.allocate(len, Origin::Plain)?.address)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemHostAlloc(pointer: Out<*mut c_void>, len: usize, flags: u32) -> Status {
    answer("cuMemHostAlloc", pointer, || {
        let context = Context::current()?;
        require!(flags <= 7, InvalidValue, "{flags:#x} are not valid flags");
        Ok(context.heap.allocate(len, Origin::Pinned)?.address as *mut c_void)
    })
}

fn free_now(context: &Context, allocation: &Allocation) -> Result {
    let stamp = lock(&context.seen).step(HOST);
    allocation.free(&stamp).map(|()| context.heap.unmap(allocation))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemFree_v2(address: u64) -> Status {
    call("cuMemFree", || {
        let context = Context::current()?;
        let allocation = context.heap.starting_at(address, false)?;
        if allocation.origin != Origin::Pool {
            context.synchronize()?;
        }
        free_now(&context, &allocation)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemFreeHost(pointer: *mut c_void) -> Status {
    call("cuMemFreeHost", || {
        let context = Context::current()?;
        free_now(&context, &*context.heap.starting_at(pointer as u64, true)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemAllocAsync(address: Out<u64>, len: usize, stream: Handle) -> Status {
    answer("cuMemAllocAsync", address, || {
        let (stream, context) = Stream::current(stream)?;
        require!(!pose()?.no_pools, NotSupported, "there are no memory pools");
        let allocation = context.heap.allocate(len, Origin::Pool)?;
        stream.enqueue(|stamp| {
            allocation.record(Use::Allocate, 0..len, &stamp).map(|()| |_: &Context| Ok(()))
        })?;
        Ok(allocation.address)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemFreeAsync(address: u64, stream: Handle) -> Status {
    call("cuMemFreeAsync", || {
        let (stream, context) = Stream::current(stream)?;
        require!(!pose()?.no_pools, NotSupported, "there are no memory pools");
        let allocation = context.heap.starting_at(address, false)?;
        stream.enqueue(|stamp| {
            allocation.free(&stamp)?;
            Ok(move |context: &Context| {
                context.heap.unmap(&allocation);
                Ok(())
            })
        })?;
        Ok(())
    })
}

enum Place {
    Global(u64),
    Pinned(*const c_void),
}

fn copy(to: Place, from: Place, len: usize, stream: Handle) -> Result {
    let (stream, context) = Stream::current(stream)?;
    if len == 0 {
        return Ok(());
    }
    let span = |place| match place {
        Place::Global(address) => context.heap.span(address, len, false),
        Place::Pinned(pointer) => context.heap.span(pointer as u64, len, true),
    };
    let ((target, to), (source, from)) = (span(to)?, span(from)?);
    let apart = target.address != source.address || to.abs_diff(from) >= len;
    require!(apart, InvalidValue, "the source and the destination overlap");
    stream.enqueue(|stamp| {
        source.record(Use::Read, from..from + len, &stamp)?;
        target.record(Use::Write, to..to + len, &stamp)?;
        Ok(move |_: &Context| {
            target.bytes.copy_from(to, &source.bytes, from, len);
            Ok(())
        })
    })?;
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemcpyHtoDAsync_v2(
    to: u64,
    from: *const c_void,
    len: usize,
    stream: Handle,
) -> Status {
    call("cuMemcpyHtoDAsync", || copy(Place::Global(to), Place::Pinned(from), len, stream))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemcpyDtoHAsync_v2(
    to: *mut c_void,
    from: u64,
    len: usize,
    stream: Handle,
) -> Status {
    call("cuMemcpyDtoHAsync", || copy(Place::Pinned(to), Place::Global(from), len, stream))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, len: usize, stream: Handle) -> Status {
    call("cuMemcpyDtoDAsync", || copy(Place::Global(to), Place::Global(from), len, stream))
}

fn set(address: u64, word: u32, count: usize, size: usize, stream: Handle) -> Result {
    let (stream, context) = Stream::current(stream)?;
    require!(address.is_multiple_of(size as u64), InvalidValue, "{address:#x} is misaligned");
    if count == 0 {
        return Ok(());
    }
    let len = count.saturating_mul(size);
    let (target, offset) = context.heap.span(address, len, false)?;
    stream.enqueue(|stamp| {
        target.record(Use::Write, offset..offset + len, &stamp)?;
        Ok(move |_: &Context| {
            target.bytes.set(offset, len, word);
            Ok(())
        })
    })?;
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemsetD8Async(address: u64, byte: u8, count: usize, stream: Handle) -> Status {
    call("cuMemsetD8Async", || set(address, u32::from_ne_bytes([byte; 4]), count, 1, stream))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemsetD32Async(
    address: u64,
    word: u32,
    count: usize,
    stream: Handle,
) -> Status {
    call("cuMemsetD32Async", || set(address, word, count, 4, stream))
}
