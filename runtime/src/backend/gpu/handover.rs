//! Gives a finished batch to the driver.

use super::failure::{Failure, scoped};
use super::{progress::Progress, staging::Staging};
use crate::{Error, backend::Ticket};
use std::sync::Arc;
use wgpu::SubmissionIndex;

pub struct Handover {
    pub commands: wgpu::CommandBuffer,
    /// A buffer, and what it must start with when the commands run.
    pub launch_blocks: (wgpu::Buffer, Vec<u8>),
    /// To be mapped afterwards.
    pub staging: Vec<Arc<Staging>>,
    pub progress: Arc<Progress>,
    pub ticket: Ticket,
}

impl Handover {
    /// An error goes to the batch's context.
    pub fn submit(
        self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        failure: &Arc<Failure>,
    ) -> Option<SubmissionIndex> {
        let Self { commands, launch_blocks: (arena, blocks), staging, progress, ticket } = self;
        // A lost context's work is not worth running.
        if progress.check(ticket).is_ready() {
            return None;
        }
        let busy = progress.meter.busy();
        let submitted = failure.capture(device, |_| {
            if !blocks.is_empty() {
                queue.write_buffer(&arena, 0, &blocks);
            }
            queue.submit([commands])
        });
        let submitted =
            submitted.and_then(|index| index.ok_or_else(|| failure.note(Error::DeviceLost)));
        let index = submitted.map_err(|error| progress.fail(error)).ok()?;
        progress.note_start(ticket, index.clone(), busy);
        // The callback hears of any error too.
        scoped(device, |_| {
            for buffer in staging {
                let (progress, failure) = (progress.clone(), failure.clone());
                buffer.map(move |succeeded| match succeeded {
                    true => progress.note_mapping(ticket),
                    false => failure.set(Error::DeviceLost),
                });
            }
        });
        Some(index)
    }
}
