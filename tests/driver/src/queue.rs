//! Follows what is recorded, and decides what of it runs.

use crate::{Control, Failure, Orders, Submission};
use ash::vk::{self, Handle};
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

static CONTROL: LazyLock<Option<Control>> = LazyLock::new(Control::from_environment);
/// By the handle of the command buffer.
static RECORDED: Mutex<BTreeMap<u64, Submission>> = Mutex::new(BTreeMap::new());

fn orders() -> Orders {
    CONTROL.as_ref().map(Control::orders).unwrap_or_default()
}

pub fn is_ordered(failure: Failure) -> bool {
    orders().failure == Some(failure)
}

pub fn record<T>(buffer: vk::CommandBuffer, change: impl FnOnce(&mut Submission) -> T) -> T {
    change(RECORDED.lock().unwrap().entry(buffer.as_raw()).or_default())
}

/// Gives whether the dispatch is to run.
pub fn dispatch(buffer: vk::CommandBuffer, groups: [u32; 3]) -> bool {
    let is_first = record(buffer, |work| {
        work.dispatches.push(groups);
        work.dispatches.len() == 1
    });
    is_first || !is_ordered(Failure::KillPasses)
}

/// Logs a submission, takes its time, and gives the command buffers that are to run.
pub fn submit(buffers: &[vk::CommandBuffer]) -> Vec<vk::CommandBuffer> {
    let (orders, mut all, mut kept) = (orders(), Submission::default(), Vec::new());
    for &buffer in buffers {
        let work = record(buffer, std::mem::take);
        let has_work = work != Submission::default();
        let is_dropped = has_work && orders.failure == Some(Failure::DropBuffer(all.buffers));
        if !is_dropped && orders.failure != Some(Failure::DropAll) {
            kept.push(buffer);
        }
        all.dispatches.extend(work.dispatches);
        all.bytes += work.bytes;
        all.buffers += usize::from(has_work);
    }
    if let Some(control) = &*CONTROL {
        control.note(&all);
        let copying = orders.mebibyte_time * (all.bytes >> 20) as u32;
        std::thread::sleep(orders.group_time * all.groups() + copying);
    }
    kept
}
