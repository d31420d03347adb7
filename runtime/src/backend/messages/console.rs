//! Where printed lines wait for the user's thread.
//!
//! A test harness captures only what its own threads print. So no backend prints anything, and the
//! thread that waits for the work does.

use super::Log;
use crate::lock;
use std::panic::catch_unwind;
use std::sync::Mutex;
use twinkernel_ir::format::Channel;

/// Text is printed in pieces of about this size.
const PIECE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(crate) struct Console {
    waiting: Mutex<Vec<Log>>,
    /// Keeps a thread from returning while another still prints its lines.
    printing: Mutex<()>,
    /// All that it gets are parts of one call, which share one log.
    is_for_one_call: bool,
}

impl Console {
    pub fn for_one_call() -> Self {
        Self { is_for_one_call: true, ..Self::default() }
    }

    /// `first_index` is where the log's dispatch starts within its call.
    pub fn push(&self, log: Log, first_index: usize) {
        let mut waiting = lock(&self.waiting);
        if !self.is_for_one_call {
            return waiting.push(log);
        } else if waiting.is_empty() {
            waiting.push(log.emptied());
        }
        waiting[0].append(&log, first_index);
    }

    pub fn end_at_fault(&self, index: usize) {
        lock(&self.waiting).iter_mut().for_each(|log| log.end_at_fault(index));
    }

    pub fn flush(&self) {
        let _printing = lock(&self.printing);
        let logs = std::mem::take(&mut *lock(&self.waiting));
        let (mut channel, mut piece) = (Channel::Stdout, String::new());
        for log in logs {
            log.render(&mut |next, text| {
                if next != channel || piece.len() > PIECE_BYTES {
                    Self::write(channel, &std::mem::take(&mut piece));
                }
                channel = next;
                piece.push_str(text);
            });
        }
        Self::write(channel, &piece);
    }

    /// A closed pipe is no reason for a read to panic.
    pub fn write(channel: Channel, text: &str) {
        let print =
            || if channel == Channel::Stdout { print!("{text}") } else { eprint!("{text}") };
        if !text.is_empty() {
            _ = catch_unwind(print);
        }
    }
}
