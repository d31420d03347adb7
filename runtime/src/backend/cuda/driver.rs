//! An open CUDA device.

#![expect(unsafe_code)]

use super::api::{Api, status};
use super::handles::{Context, Function, Memory, Owned, Pinned, Stream};
use super::nvrtc::{Compiler, Input};
use super::text;
use crate::Result;
use crate::backend::foreign::{Refusal, Text};
use crate::backend::native::{Argument, Command, Driver, Launch, Reflected};
use std::ptr::{NonNull, null_mut};
use std::{borrow::Cow, ffi::c_int, sync::Arc, time::Duration};
use twinkernel_middle::c::{Interface, Language};

pub struct Card {
    pub api: &'static Api,
    pub device: c_int,
    pub has_pools: bool,
    pub compiler: Compiler,
}

pub struct Cuda {
    card: &'static Card,
    context: Arc<Context>,
}

impl Driver for Cuda {
    const LANGUAGE: Language = Language::Cuda;

    type Handle = Card;
    type Stream = Stream;
    type Event = Owned;
    type Memory = Memory;
    type Pinned = Pinned;
    type Kernel = Function;

    fn open(card: &'static Card) -> Result<Self> {
        Ok(Self { card, context: Context::new(card.api, card.device)? })
    }

    fn stream(&self, is_timed: bool) -> Result<Stream> {
        Ok(Stream { handle: Owned::stream(&self.context)?, is_timed })
    }

    fn allocate(&self, stream: &Arc<Stream>, bytes: usize) -> Result<Memory> {
        Memory::new(stream, bytes, self.card.has_pools)
    }

    fn pin(&self, bytes: usize) -> Result<(Pinned, NonNull<u8>)> {
        Pinned::new(&self.context, bytes)
    }

    fn compile(&self, code: &str, interface: &Interface) -> Result<Function> {
        let image = self.card.compiler.image(&Input { code, ..Input::default() })?;
        Function::load(&self.context, &image.bytes, &interface.entry_point)
    }

    fn compile_foreign(&self, text: &Text<'_>) -> Result<Reflected<Self>, Refusal> {
        let (kernel, parameters, workgroup_size) =
            text::compile(&self.context, &self.card.compiler, text)?;
        Ok(Reflected { shared_bytes: kernel.shared_bytes, kernel, parameters, workgroup_size })
    }

    fn most_threads(kernel: &Function) -> u32 {
        kernel.most_threads
    }

    unsafe fn enqueue(&self, stream: &Stream, command: Command<'_, Self>) -> Result<()> {
        let stream = stream.handle.raw;
        let address = |(memory, start): (&Memory, usize)| memory.address + start as u64;
        // SAFETY: the caller vouches for the ranges and the arguments, and each handle lives.
        self.context.call(|api| unsafe {
            match command {
                Command::Upload { from, to, len } => {
                    (api.cuMemcpyHtoDAsync_v2)(address(to), from.as_ptr(), len, stream)
                }
                Command::Download { from, to, len } => {
                    (api.cuMemcpyDtoHAsync_v2)(to.as_ptr(), address(from), len, stream)
                }
                Command::Copy { from, to, len } => {
                    (api.cuMemcpyDtoDAsync_v2)(address(to), address(from), len, stream)
                }
                Command::Clear { to, len } => (api.cuMemsetD8Async)(address(to), 0, len, stream),
                Command::Await(event) => (api.cuStreamWaitEvent)(stream, event.raw, 0),
                Command::Launch(Launch {
                    kernel,
                    groups,
                    group_size,
                    shared_bytes,
                    arguments,
                    ..
                }) => {
                    let values = Vec::from_iter(arguments.iter().filter_map(value));
                    let mut pointers = Vec::from_iter(values.iter().map(|value| value.as_ptr()));
                    let ([x, y, z], [width, height, depth]) = (groups, group_size);
                    let (function, list) = (kernel.raw, pointers.as_mut_ptr());
                    (api.cuLaunchKernel)(
                        function,
                        x,
                        y,
                        z,
                        width,
                        height,
                        depth,
                        shared_bytes,
                        stream,
                        list,
                        null_mut(),
                    )
                }
            }
        })
    }

    fn mark(&self, stream: &Stream) -> Result<Owned> {
        let event = Owned::event(&self.context, stream.is_timed)?;
        // SAFETY: both live.
        self.context.call(|api| unsafe { (api.cuEventRecord)(event.raw, stream.handle.raw) })?;
        Ok(event)
    }

    fn has_ended(&self, event: &Owned) -> Result<bool> {
        // SAFETY: the event lives.
        match self.context.status(|api| unsafe { (api.cuEventQuery)(event.raw) }) {
            status::NOT_READY => Ok(false),
            status => self.card.api.check(status).and(Ok(true)),
        }
    }

    fn wait(&self, event: &Owned) -> Result<()> {
        // SAFETY: the event lives.
        self.context.call(|api| unsafe { (api.cuEventSynchronize)(event.raw) })
    }

    fn elapsed(&self, start: &Owned, end: &Owned) -> Option<Duration> {
        // SAFETY: both live.
        let millis = self
            .context
            .output(|api, it| unsafe { (api.cuEventElapsedTime)(it, start.raw, end.raw) });
        Duration::try_from_secs_f32(millis.ok()? / 1e3).ok()
    }
}

/// The bytes that the driver copies for a parameter.
fn value<'a>(argument: &Argument<'a, Cuda>) -> Option<Cow<'a, [u8]>> {
    Some(match *argument {
        Argument::Word(word) => word.to_le_bytes().to_vec().into(),
        Argument::Bytes(bytes) => bytes.into(),
        Argument::Place(memory, start) | Argument::Range { memory, start, .. } => {
            (memory.address + start as u64).to_le_bytes().to_vec().into()
        }
        Argument::Shared => return None,
    })
}
