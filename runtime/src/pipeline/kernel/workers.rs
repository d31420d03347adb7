//! Threads that convert items and wait for the device, which an executor's thread should not.

use crate::{Error, Result, lock, task};
use futures_channel::oneshot;
use std::sync::{Mutex, mpsc};

type Job = Box<dyn FnOnce() + Send>;

/// The idle ones. Each ends when its sender is dropped.
#[derive(Default)]
pub(super) struct Workers(Mutex<Vec<mpsc::Sender<Job>>>);

impl Workers {
    /// Starts a thread if none is idle. If the future is dropped, that thread ends after `work`.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let idle = lock(&self.0).pop();
        let worker = idle.map_or_else(start, Ok)?;
        let (sender, receiver) = oneshot::channel();
        // If the thread is gone, this drops the job, and the receiver says so.
        drop(worker.send(Box::new(move || drop(sender.send(work())))));
        let result = receiver.await.map_err(|_| Error::internal("a worker thread panicked"))?;
        lock(&self.0).push(worker);
        result
    }
}

fn start() -> Result<mpsc::Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    task::spawn("twinkernel-stage", move || jobs.into_iter().for_each(|job| job()))?;
    Ok(sender)
}
