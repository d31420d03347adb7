//! One call's side of a kernel stage.

use super::dispatcher::DEPTH;
use super::gather::{Caller, Gatherer, Reply};
use crate::Error;
use crate::pipeline::flow::{Step, Upstream};
use crate::pipeline::part::{Part, Values};
use futures_util::FutureExt;
use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Poll, Waker};

/// The first requests are no larger, so a consumer that takes little costs little.
const FIRST_REQUEST: usize = 1024;
/// Bounds the bookkeeping when items come one at a time.
const MAX_ENTRIES: usize = 4096;

pub(super) struct Feed {
    gatherer: Arc<Gatherer>,
    caller: Caller,
    /// What is owed to the next stage, in order.
    entries: VecDeque<Entry>,
    /// The items that the entries stand for.
    held: usize,
    /// The most items in one request. It doubles with each full one that is answered.
    request_len: usize,
    /// The items that have reached this stage, by which faults are numbered.
    seen: usize,
    has_yielded: bool,
}

enum Entry {
    Sent { len: usize, reply: Reply },
    Ready(Part),
}

impl Feed {
    pub fn new(gatherer: Arc<Gatherer>) -> Self {
        let (caller, request_len) = (gatherer.caller(), FIRST_REQUEST.min(gatherer.limit()));
        let entries = VecDeque::new();
        Self { gatherer, caller, entries, held: 0, request_len, seen: 0, has_yielded: false }
    }

    /// Sends all that is waiting and fits, and says whether the items have ended.
    fn fill(&mut self, upstream: &mut Upstream<'_>) -> bool {
        let mut unsent: Option<Values> = None;
        let has_ended = loop {
            let taken = unsent.as_ref().map_or(0, Values::len);
            if taken >= self.request_len {
                self.send(unsent.take());
                // The device can start while the next request is read.
                self.gatherer.drive(self.caller, upstream.turn.waker, false);
                continue;
            }
            let window = self.request_len.saturating_mul(DEPTH - 1);
            if self.held > window || self.entries.len() >= MAX_ENTRIES {
                break false;
            }
            match (upstream.poll(self.request_len - taken), &mut unsent) {
                (Poll::Ready(Some(Part::Values(more))), Some(values)) => values.append(more),
                (Poll::Ready(Some(Part::Values(values))), None) => unsent = Some(values),
                (Poll::Ready(Some(failure)), _) => {
                    self.send(unsent.take());
                    self.push(1, Entry::Ready(failure));
                }
                (Poll::Ready(None), _) => break true,
                (Poll::Pending, _) => break false,
            }
        };
        self.send(unsent);
        has_ended
    }

    fn send(&mut self, values: Option<Values>) {
        let limit = self.gatherer.limit();
        for piece in values.into_iter().flat_map(|values| values.into_pieces(limit)) {
            let (len, reply) = (piece.len(), self.gatherer.request(piece, self.seen));
            self.push(len, Entry::Sent { len, reply });
        }
    }

    fn push(&mut self, len: usize, entry: Entry) {
        self.entries.push_back(entry);
        self.held += len;
        self.seen = self.seen.wrapping_add(len);
    }

    fn next_part(&mut self, upstream: &Upstream<'_>) -> Option<Part> {
        loop {
            let (len, mut reply) = match self.entries.pop_front()? {
                Entry::Sent { len, reply } => (len, reply),
                Entry::Ready(part) => {
                    self.held -= part.len();
                    return Some(part);
                }
            };
            let Poll::Ready(parts) = reply.poll_unpin(&mut upstream.turn.context()) else {
                self.entries.push_front(Entry::Sent { len, reply });
                return None;
            };
            let lost = |_| (0..len).map(|_| Part::Failure(Error::Cancelled)).collect();
            for part in parts.unwrap_or_else(lost).into_iter().rev() {
                self.entries.push_front(Entry::Ready(part));
            }
            self.request_len = self.request_len.saturating_add(len).min(self.gatherer.limit());
        }
    }
}

impl Step for Feed {
    fn poll(&mut self, upstream: &mut Upstream<'_>, _: usize) -> Poll<Option<Part>> {
        let (seen, waker) = (self.seen, upstream.turn.waker);
        let has_ended = self.fill(upstream);
        if self.entries.is_empty() {
            return if has_ended { Poll::Ready(None) } else { Poll::Pending };
        }
        // Tasks that are ready to run get one chance to join the dispatch. Nothing else is awaited.
        self.has_yielded = self.seen != seen && !self.has_yielded;
        if self.has_yielded {
            waker.wake_by_ref();
        }
        self.gatherer.drive(self.caller, waker, !self.has_yielded);
        self.next_part(upstream).map_or(Poll::Pending, |part| Poll::Ready(Some(part)))
    }

    fn advance(&mut self, waker: &Waker) {
        if !self.entries.is_empty() {
            self.gatherer.drive(self.caller, waker, true);
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        let has_abandoned = self.entries.drain(..).count() > 0;
        self.gatherer.leave(self.caller, has_abandoned);
    }
}
