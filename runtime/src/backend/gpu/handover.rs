//! Gives a finished batch to the driver, and learns whether it ran and for how long.

use super::{failure::scoped, staging::Staging};
use crate::Error;
use crate::backend::scheduling::{Dependent, Failure, Progress, Timer};
use std::sync::Arc;

pub struct Handover {
    pub commands: wgpu::CommandBuffer,
    /// Buffers, and what each must start with when the commands run.
    pub writes: Vec<(wgpu::Buffer, Vec<u8>)>,
    /// To be mapped afterwards.
    pub staging: Vec<Arc<Staging>>,
    pub receipt: Receipt,
    pub progress: Arc<Progress>,
    /// Among the context's submissions.
    pub number: u64,
}

/// What a batch's last commands copy to the host.
pub struct Receipt {
    pub staging: Arc<Staging>,
    /// What it starts with if all of the batch ran.
    pub expected: Vec<u8>,
}

impl Handover {
    /// Gives wgpu's index of the submission. An error goes to the batch's context.
    pub fn submit(
        self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        failure: &Arc<Failure>,
        timer: Timer,
    ) -> Option<u64> {
        let Self { commands, writes, staging, receipt, progress, number } = self;
        // A lost context's work is not worth running.
        progress.health().ok()?;
        let busy = progress.meter.busy();
        let submitted = failure.capture(device, |_| {
            writes.iter().for_each(|(buffer, bytes)| queue.write_buffer(buffer, 0, bytes));
            // Only wgpu's core tells the index that `Failure::poll` needs.
            queue.as_core()?.submit(&[commands.as_core()?])
        });
        let submitted =
            submitted.and_then(|index| index.ok_or_else(|| failure.note(Error::DeviceLost)));
        let index = submitted.map_err(|error| progress.fail(error)).ok()?;
        progress.note_start(number, index, busy);
        // The callback hears of any error too.
        scoped(device, |_| {
            for buffer in staging {
                let (progress, failure) = (progress.clone(), failure.clone());
                buffer.map(move |succeeded| match succeeded {
                    true => progress.note_ending(number, None),
                    false => failure.set(Error::DeviceLost),
                });
            }
            let failure = failure.clone();
            receipt.staging.clone().map(move |_| match receipt.confirms() {
                true => progress.note_ending(number, Some(timer.end())),
                // The batch may have held writes for any context of the device.
                false => failure.set(Error::DeviceLost),
            });
        });
        Some(index)
    }
}

impl Receipt {
    fn confirms(self) -> bool {
        let is_right = self.staging.read(|bytes| bytes.starts_with(&self.expected));
        if let Ok(false) = is_right {
            tracing::error!("giving up a device that did not run all of a submission");
        }
        is_right.unwrap_or(false)
    }
}
