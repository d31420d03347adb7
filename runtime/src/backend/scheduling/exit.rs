//! Lets a process exit with work queued.
//!
//! `exit` destroys a driver's statics while other threads go on, and a software driver's threads
//! then crash in the work that they still have. So a handler first stops our own threads from giving
//! it more, and waits for what it has, which is short.

use crate::lock;
use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// A kernel that never ends must not keep the process.
pub const PATIENCE: Duration = Duration::from_secs(5);

type Stop = Box<dyn FnOnce() + Send>;

/// What has not ended yet, by number, and how to ask it to.
static DELAYS: Mutex<BTreeMap<u64, Option<Stop>>> = Mutex::new(BTreeMap::new());
static ENDED: Condvar = Condvar::new();

/// The process waits for this to be dropped before it exits.
pub struct Delay(u64);

impl Delay {
    #[cfg(feature = "gpu")]
    pub fn new() -> Self {
        Self::register(None)
    }

    /// `stop` is called at the exit.
    pub fn ended_by(stop: impl FnOnce() + Send + 'static) -> Self {
        Self::register(Some(Box::new(stop)))
    }

    fn register(stop: Option<Stop>) -> Self {
        let mut delays = lock(&DELAYS);
        let number = delays.last_key_value().map_or(0, |(last, _)| last + 1);
        delays.insert(number, stop);
        Self(number)
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        lock(&DELAYS).remove(&self.0);
        ENDED.notify_all();
    }
}

/// Handlers run from the last to the first, so this must be called after the driver made its
/// statics. Windows ends all other threads before it unloads a driver.
pub fn install_handler() {
    #[cfg(unix)]
    #[expect(unsafe_code)]
    // SAFETY: the handler is a safe function, which the C library calls before it unloads its code.
    unsafe {
        libc::atexit(settle)
    };
}

#[cfg_attr(not(unix), expect(dead_code))]
extern "C" fn settle() {
    let stops: Vec<_> = lock(&DELAYS).values_mut().filter_map(Option::take).collect();
    if !stops.is_empty() {
        stops.into_iter().for_each(|stop| stop());
        drop(ENDED.wait_timeout_while(lock(&DELAYS), PATIENCE, |delays| !delays.is_empty()));
    }
}
