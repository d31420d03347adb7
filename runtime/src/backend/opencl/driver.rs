//! An open OpenCL device.

#![expect(unsafe_code)]

use super::program::{Compiler, Kernel, error, set_bytes};
use super::text;
use crate::backend::foreign::{Refusal, Text};
use crate::backend::native::{Argument, Command, Driver, Launch, Reflected};
use crate::{Error, Result, lock};
use opencl3::command_queue::{self as commands, CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::event::{CL_COMPLETE, Event};
use opencl3::memory::{self, Buffer, ClMem};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};
use opencl3::{context::Context, error_codes::ClError};
use std::ptr::{NonNull, null, null_mut};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use twinkernel_middle::c::{Interface, Language};

pub struct OpenCl {
    compiler: &'static Compiler,
    /// For the blocking calls that must wait for no context's work.
    service: Arc<CommandQueue>,
    context: Context,
}

pub struct Stream {
    queue: CommandQueue,
    /// Those of the commands since the last mark. Only a command's own event tells that it failed.
    events: Mutex<Vec<Event>>,
}

/// A buffer that the driver has allocated on the host, which stays mapped.
pub struct Pinned {
    buffer: Buffer<u8>,
    address: usize,
    service: Arc<CommandQueue>,
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: the mapping is this buffer's, and nothing uses it any more.
        let unmapped = unsafe {
            self.service.enqueue_unmap_mem_object(self.buffer.get(), self.address as _, &[])
        };
        drop(unmapped.and_then(|event| event.wait()));
    }
}

impl OpenCl {
    fn buffer(&self, flags: memory::cl_mem_flags, bytes: usize) -> Result<Buffer<u8>> {
        // SAFETY: it is given no memory of the host's.
        unsafe { Buffer::create(&self.context, flags, bytes, null_mut()) }.map_err(error)
    }

    /// # Safety
    ///
    /// As for [`Driver::enqueue`].
    unsafe fn launch(&self, queue: &CommandQueue, launch: Launch<'_, Self>) -> Result<Event> {
        let (kernel, mut parts, mut count) = (launch.kernel.lock(), Vec::new(), 0);
        let mut set = |bytes: Option<&[u8]>| {
            count += 1;
            // SAFETY: the caller gives the arguments that the kernel declares.
            unsafe {
                match bytes {
                    Some(bytes) => set_bytes(&kernel, count - 1, bytes),
                    None => kernel
                        .set_arg_local_buffer(count - 1, launch.shared_bytes as usize)
                        .map_err(error),
                }
            }
        };
        let handle = |buffer: &Buffer<u8>| buffer.get().expose_provenance().to_ne_bytes();
        for argument in &launch.arguments {
            match *argument {
                Argument::Word(word) => set(Some(&word.to_le_bytes()))?,
                Argument::Bytes(bytes) => set(Some(bytes))?,
                Argument::Place(memory, start) => {
                    set(Some(&handle(memory))).and(set(Some(&(start as u64).to_le_bytes())))?;
                }
                Argument::Range { memory, start: 0, .. } => set(Some(&handle(memory)))?,
                Argument::Range { memory, start, len } => {
                    // SAFETY: the range lies within the buffer. A queued command keeps the part alive.
                    let part = unsafe { memory.create_sub_buffer(0, start, len) }.map_err(error)?;
                    set(Some(&handle(&part)))?;
                    parts.push(part);
                }
                Argument::Shared => set(None)?,
            }
        }
        let local = launch.group_size.map(|len| len as usize);
        let (global, local) = match launch.exact_threads {
            Some(threads) => (threads.map(|len| len as usize), null()),
            None => {
                ([0, 1, 2].map(|axis| launch.groups[axis] as usize * local[axis]), local.as_ptr())
            }
        };
        let axes = global.iter().rposition(|len| *len > 1).unwrap_or(0) as u32 + 1;
        // SAFETY: all arguments are set, and both sizes have three axes.
        unsafe {
            queue.enqueue_nd_range_kernel(kernel.get(), axes, null(), global.as_ptr(), local, &[])
        }
        .map_err(error)
    }
}

impl Driver for OpenCl {
    const LANGUAGE: Language = Language::OpenCl;

    type Handle = Compiler;
    type Stream = Stream;
    /// At least one.
    type Event = Vec<Event>;
    type Memory = Buffer<u8>;
    type Pinned = Pinned;
    type Kernel = Kernel;

    fn open(compiler: &'static Compiler) -> Result<Self> {
        let context = Context::from_device(&compiler.device).map_err(error)?;
        Ok(Self { compiler, service: queue(&context, 0)?.into(), context })
    }

    fn stream(&self, is_timed: bool) -> Result<Stream> {
        let properties = if is_timed { CL_QUEUE_PROFILING_ENABLE } else { 0 };
        Ok(Stream { queue: queue(&self.context, properties)?, events: Mutex::default() })
    }

    fn allocate(&self, _: &Arc<Stream>, bytes: usize) -> Result<Buffer<u8>> {
        self.buffer(memory::CL_MEM_READ_WRITE, bytes)
    }

    fn pin(&self, bytes: usize) -> Result<(Pinned, NonNull<u8>)> {
        let (buffer, mut start) = (self.buffer(memory::CL_MEM_ALLOC_HOST_PTR, bytes)?, null_mut());
        let access = memory::CL_MAP_READ | memory::CL_MAP_WRITE;
        // SAFETY: it maps the whole of a new buffer.
        unsafe {
            self.service.enqueue_map_buffer(&buffer, CL_BLOCKING, access, 0, bytes, &mut start, &[])
        }
        .map_err(error)?;
        let pinned =
            Pinned { buffer, address: start.expose_provenance(), service: self.service.clone() };
        Ok((pinned, NonNull::new(start.cast()).ok_or(Error::OutOfMemory)?))
    }

    fn compile(&self, code: &str, interface: &Interface) -> Result<Kernel> {
        let Compiler { device, subgroup_option, rounds_correctly, .. } = *self.compiler;
        let version =
            subgroup_option.filter(|option| interface.needs.subgroups && !option.is_empty());
        let rounding = if rounds_correctly { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" };
        let options = format!("{} {rounding}", version.unwrap_or("-cl-std=CL1.2"));
        Kernel::new(
            &self.compiler.build(&self.context, code, &options)?,
            &interface.entry_point,
            device,
        )
    }

    fn compile_foreign(&self, text: &Text<'_>) -> Result<Reflected<Self>, Refusal> {
        let text::Described { kernel, parameters, workgroup_size, shared_bytes } =
            text::compile(self.compiler, &self.context, &self.service, text)?;
        Ok(Reflected { kernel, parameters, workgroup_size, shared_bytes })
    }

    fn most_threads(kernel: &Kernel) -> u32 {
        kernel.most_threads
    }

    unsafe fn enqueue(&self, stream: &Stream, command: Command<'_, Self>) -> Result<()> {
        let queue = stream.queue.get();
        // SAFETY: the caller vouches for the ranges and the arguments, and each handle lives.
        let event = unsafe {
            match command {
                Command::Upload { from, to: (to, start), len } => {
                    let from = from.as_ptr().cast();
                    commands::enqueue_write_buffer(
                        queue,
                        to.get(),
                        CL_NON_BLOCKING,
                        start,
                        len,
                        from,
                        0,
                        null(),
                    )
                }
                Command::Download { from: (from, start), to, len } => {
                    let to = to.as_ptr().cast();
                    commands::enqueue_read_buffer(
                        queue,
                        from.get(),
                        CL_NON_BLOCKING,
                        start,
                        len,
                        to,
                        0,
                        null(),
                    )
                }
                Command::Copy { from, to, len } => commands::enqueue_copy_buffer(
                    queue,
                    from.0.get(),
                    to.0.get(),
                    from.1,
                    to.1,
                    len,
                    0,
                    null(),
                ),
                Command::Clear { to: (to, start), len } => {
                    // Some drivers write one pattern at a time.
                    let (zeros, width) = ([0u8; 16], 1 << (start | len | 16).trailing_zeros());
                    commands::enqueue_fill_buffer(
                        queue,
                        to.get(),
                        zeros.as_ptr().cast(),
                        width,
                        start,
                        len,
                        0,
                        null(),
                    )
                }
                Command::Await(events) => {
                    let last = events.last().map(Event::get);
                    commands::enqueue_barrier_with_wait_list(
                        queue,
                        last.iter().len() as u32,
                        last.as_slice().as_ptr(),
                    )
                }
                Command::Launch(launch) => {
                    let event = self.launch(&stream.queue, launch)?;
                    lock(&stream.events).push(event);
                    return Ok(());
                }
            }
        };
        lock(&stream.events).push(Event::new(event.map_err(|code| error(code.into()))?));
        Ok(())
    }

    fn mark(&self, stream: &Stream) -> Result<Vec<Event>> {
        let mut events = std::mem::take(&mut *lock(&stream.events));
        if events.is_empty() {
            // SAFETY: it waits for no other event.
            events.push(unsafe { stream.queue.enqueue_marker_with_wait_list(&[]) }.map_err(error)?);
        }
        stream.queue.flush().map_err(error).and(Ok(events))
    }

    fn has_ended(&self, events: &Vec<Event>) -> Result<bool> {
        for event in events.iter().rev() {
            match event.command_execution_status().map_err(error)?.0 {
                CL_COMPLETE => {}
                1.. => return Ok(false),
                failure => return Err(error(ClError(failure))),
            }
        }
        Ok(true)
    }

    fn wait(&self, events: &Vec<Event>) -> Result<()> {
        let waited =
            events.iter().rev().map(|event| event.wait().map_err(error)).fold(Ok(()), Result::and);
        self.has_ended(events).and(waited)
    }

    fn elapsed(&self, _: &Vec<Event>, end: &Vec<Event>) -> Option<Duration> {
        let (first, last) =
            (end.first()?.profiling_command_start(), end.last()?.profiling_command_end());
        Some(Duration::from_nanos(last.ok()?.checked_sub(first.ok()?)?))
    }
}

// It is deprecated only for those who can do without OpenCL 1.2.
#[allow(deprecated)]
fn queue(
    context: &Context,
    properties: commands::cl_command_queue_properties,
) -> Result<CommandQueue> {
    CommandQueue::create_default(context, properties).map_err(error)
}
