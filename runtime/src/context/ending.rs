//! What a context still has to say when its last handle is dropped.

use crate::backend::{Backend, Console, Meter};
use std::task::Waker;
use std::time::{Duration, Instant};
use twinkernel_ir::format::Channel;

/// How long a profile waits for queued work, which may never end.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn report(backend: &dyn Backend, meter: &Meter) {
    let is_profiled = meter.debugging.as_ref().is_ok_and(|debugging| debugging.profile);
    if let Some(Ok(ticket)) = is_profiled.then(|| backend.flush()) {
        let started = Instant::now();
        while backend.poll(ticket, Waker::noop()).is_pending() && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    meter.console.flush();
    let table = match is_profiled {
        false => return,
        true if meter.options.profiling() => meter.profile_table(),
        true => Some("this device has no timestamps\n".to_owned()),
    };
    if let Some(table) = table {
        let label = meter.options.label().map(|label| format!("{label:?} on ")).unwrap_or_default();
        Console::write(
            Channel::Stderr,
            &format!("twinkernel profile: {label}{}\n{table}", backend.device()),
        );
    }
}
