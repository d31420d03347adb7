//! Streams and events.

use super::{Out, answer, call};
use crate::Status;
use crate::driver::context::{Context, Handle, find};
use crate::driver::lock;
use crate::driver::stream::{Event, Stream};
use crate::status::{Result, refusal, require};
use std::sync::{Arc, Mutex};
use std::time::Instant;

const DISABLE_TIMING: u32 = 2;
const INTERPROCESS: u32 = 4;

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamCreate(stream: Out<Handle>, flags: u32) -> Status {
    answer("cuStreamCreate", stream, || {
        let context = Context::current()?;
        require!(flags <= 1, InvalidValue, "{flags:#x} are not valid flags");
        Ok(context.register(Arc::new(Stream::new(&context)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamDestroy_v2(stream: Handle) -> Status {
    call("cuStreamDestroy", || Context::current()?.remove::<Stream>(stream).map(drop))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamWaitEvent(stream: Handle, event: Handle, flags: u32) -> Status {
    call("cuStreamWaitEvent", || {
        let (stream, _) = Stream::current(stream)?;
        require!(flags == 0, InvalidValue, "the flags must be 0 outside a capture");
        // This one call may name an event of another context.
        let (event, owner) = find::<Event>(event)?;
        event.latest().map_or(Ok(()), |mark| stream.wait_for(mark, &owner))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventCreate(event: Out<Handle>, flags: u32) -> Status {
    answer("cuEventCreate", event, || {
        let context = Context::current()?;
        let timed = flags & DISABLE_TIMING == 0;
        let valid = flags <= 7 && !(timed && flags & INTERPROCESS != 0);
        require!(valid, InvalidValue, "{flags:#x} are not valid flags");
        Ok(context.register(Arc::new(Event { timed, mark: Mutex::default() })))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventRecord(event: Handle, stream: Handle) -> Status {
    call("cuEventRecord", || {
        let (stream, context) = Stream::current(stream)?;
        let event = context.get::<Event>(event)?;
        *lock(&event.mark) = Some(stream.enqueue(|_| Ok(|_: &Context| Ok(())))?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventQuery(event: Handle) -> Status {
    call("cuEventQuery", || {
        // Its documented errors do not include the lack of a current context.
        let (event, context) = find::<Event>(event)?;
        let mark = event.latest();
        let pending = mark.as_ref().is_some_and(|mark| mark.reached.get().is_none());
        // A failure also makes marks complete, so it is checked after them.
        context.check()?;
        if pending {
            return Err(Status::NotReady.into());
        }
        mark.inspect(|mark| mark.observe(&context));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventSynchronize(event: Handle) -> Status {
    call("cuEventSynchronize", || {
        let context = Context::current()?;
        if let Some(mark) = context.get::<Event>(event)?.latest() {
            mark.reached.wait();
            mark.observe(&context);
        }
        context.check()
    })
}

fn time_of(event: Handle) -> Result<Instant> {
    let context = Context::current()?;
    let event = context.get::<Event>(event)?;
    require!(event.timed, InvalidHandle, "an event has no timing");
    let mark = event.latest().ok_or_else(|| refusal!(InvalidHandle, "an event is not recorded"))?;
    let time = mark.reached.get().ok_or_else(|| refusal!(NotReady, "an event is not complete"))?;
    mark.observe(&context);
    Ok(*time)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventElapsedTime(milliseconds: Out<f32>, start: Handle, end: Handle) -> Status {
    answer("cuEventElapsedTime", milliseconds, || {
        let (start, end) = (time_of(start)?, time_of(end)?);
        // Each difference stops at zero.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1e3)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventDestroy_v2(event: Handle) -> Status {
    call("cuEventDestroy", || Context::current()?.remove::<Event>(event).map(drop))
}
