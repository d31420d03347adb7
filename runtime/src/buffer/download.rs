//! Moves elements to the host, in pieces that overlap with their conversion.

use super::{History, RawBuffer, Region, check_len, pieces};
use crate::backend::{Download, Ticket, View};
use crate::context::Queue;
use crate::element::{Decoder, Element, blank_vec, decode_in_parallel};
use crate::{ComputeContext, Result, Task, task::WaitMode};
use std::collections::VecDeque;
use std::ops::Range;

/// Pieces that are on their way to the host while an earlier one is decoded.
const PIECES_AHEAD: usize = 2;

/// One download that has been started.
struct Piece {
    /// Absent if there are no bytes.
    download: Option<Box<dyn Download>>,
    ticket: Ticket,
    history: History,
    /// Where the values go.
    items: Range<usize>,
}

impl Piece {
    fn start(queue: &Queue, from: &View, first: usize, history: History) -> Result<Self> {
        let download = (from.byte_len() > 0).then(|| queue.backend().download(from)).transpose()?;
        let ticket = queue.backend().flush()?;
        Ok(Self { download, ticket, history, items: first..first + from.len })
    }

    /// The ticket must have been reached.
    fn decode(self, values: &mut dyn Decoder) -> Result<()> {
        self.history.check()?;
        let mut decoded = Ok(());
        if let Some(download) = self.download {
            download.read(&mut |bytes| {
                decoded = decode_in_parallel(bytes, values, self.items.clone());
            })?;
        }
        decoded
    }
}

/// Downloads into one destination, of which only a few are unfinished at a time.
pub(crate) struct Downloads<'a> {
    queue: &'a Queue,
    values: &'a mut dyn Decoder,
    mode: WaitMode,
    started: VecDeque<Piece>,
}

impl<'a> Downloads<'a> {
    pub fn new(queue: &'a Queue, values: &'a mut dyn Decoder, mode: WaitMode) -> Self {
        Self { queue, values, mode, started: VecDeque::new() }
    }

    /// `from` must fit one transfer. It goes to the values from `first` on.
    pub async fn push(&mut self, from: &View, first: usize, history: History) -> Result<()> {
        self.started.push_back(Piece::start(self.queue, from, first, history)?);
        self.finish_all_but(PIECES_AHEAD).await
    }

    pub async fn finish(mut self) -> Result<()> {
        self.finish_all_but(0).await
    }

    async fn finish_all_but(&mut self, ahead: usize) -> Result<()> {
        while self.started.len() > ahead
            && let Some(piece) = self.started.pop_front()
        {
            self.queue.reach(piece.ticket, self.mode).await?;
            piece.decode(self.values)?;
            if !self.started.is_empty() {
                self.mode.pause().await;
            }
        }
        Ok(())
    }
}

impl Region<'_> {
    pub(crate) async fn read_into(
        self,
        values: &mut dyn Decoder,
        len: usize,
        mode: WaitMode,
    ) -> Result<()> {
        let (view, queue) = (self.view()?, self.buffer.context.queue());
        check_len("the slice", len, "the buffer", view.len)?;
        let mut downloads = Downloads::new(queue, values, mode);
        // Even an empty buffer reports the faults that it was computed from.
        for piece in pieces(0..len.max(1), queue.transfer_len(view.element_size, mode)) {
            let from = view.slice(piece.start..piece.end.min(len));
            downloads.push(&from, piece.start, self.buffer.history.clone()).await?;
        }
        downloads.finish().await
    }

    pub(super) fn read<T: Element>(self) -> Task<'static, Vec<T>> {
        let (frozen, len) = (self.freeze(), self.window.len());
        Task::driven(move |mode| async move {
            match frozen? {
                Frozen::Copy(copy) => {
                    let mut values = blank_vec(len)?;
                    copy.region().read_into(&mut &mut values[..], len, mode).await?;
                    Ok(values)
                }
                Frozen::Downloads(context, pieces) => {
                    for ticket in pieces.iter().map(|piece| piece.ticket).collect::<Vec<_>>() {
                        context.queue().reach(ticket, mode).await?;
                    }
                    let decode = move || {
                        let mut values = blank_vec(len)?;
                        pieces
                            .into_iter()
                            .try_for_each(|piece| piece.decode(&mut &mut values[..]))?;
                        Ok(values)
                    };
                    let is_quick = len <= context.queue().transfer_len(T::LAYOUT.size, mode);
                    if is_quick { decode() } else { mode.offload(decode).await }
                }
            }
        })
    }

    /// Keeps the contents as they are at this point in the queue.
    fn freeze(self) -> Result<Frozen> {
        let RawBuffer { context, history, .. } = self.buffer;
        let view = self.view()?;
        if view.byte_len() > context.backend().transfer_bytes()
            && let Ok(copy) = RawBuffer::unpaced(context, view.len, view.element_size)
        {
            context.backend().copy(&view, &copy.view)?;
            return Ok(Frozen::Copy(RawBuffer { history: history.clone(), ..copy }));
        }
        let queue = context.queue();
        let start = |piece: Range<usize>| {
            let from = view.slice(piece.start..piece.end.min(view.len));
            Piece::start(queue, &from, piece.start, history.clone())
        };
        let len = queue.transfer_len(view.element_size, WaitMode::Blocking);
        let started = pieces(0..view.len.max(1), len).map(start).collect::<Result<_>>()?;
        Ok(Frozen::Downloads(context.clone(), started))
    }
}

enum Frozen {
    /// Just one, unless the device has no room for a copy.
    Downloads(ComputeContext, Vec<Piece>),
    /// On the device, since staging memory is bounded.
    Copy(RawBuffer),
}
