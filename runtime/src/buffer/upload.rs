//! Moves elements to a device, in pieces that overlap with their conversion.

use crate::element::{Encoder, encode_in_parallel};
use crate::{Result, backend::View, context::Queue, task::WaitMode};
use std::ops::Range;

/// Cuts `items` into ranges of at most `len`.
pub(crate) fn pieces(items: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    items.clone().step_by(len).map(move |first| first..items.end.min(first.saturating_add(len)))
}

/// Queues the upload of as many values as `to` holds, from `first` on.
pub(crate) async fn upload(
    queue: &Queue,
    values: &dyn Encoder,
    first: usize,
    to: &View,
    mode: WaitMode,
) -> Result<()> {
    if to.byte_len() == 0 {
        return Ok(());
    }
    for piece in pieces(0..to.len, queue.transfer_len(to.element_size, mode)) {
        if piece.start > 0 {
            mode.pause().await;
        }
        let (to, items) = (to.slice(piece.clone()), first + piece.start..first + piece.end);
        let mut encoded = Ok(());
        queue.backend().upload(&to, &mut |bytes| {
            encoded = encode_in_parallel(values, items.clone(), bytes);
        })?;
        encoded?;
        queue.pace(to.byte_len(), mode).await?;
    }
    Ok(())
}
