//! Buffers and their parts, with no element type.

use super::History;
use crate::backend::View;
use crate::element::{Encoder, check_fits};
use crate::task::{WaitMode, block};
use crate::{ComputeContext, Error, Result};
use std::ops::{Bound, Range, RangeBounds};

/// A clone is the same memory, so only holders of a borrow or of the buffer itself make one.
#[derive(Clone)]
pub(crate) struct RawBuffer {
    pub context: ComputeContext,
    pub view: View,
    pub history: History,
}

impl RawBuffer {
    pub async fn zeroed(
        context: &ComputeContext,
        len: usize,
        element_size: usize,
        mode: WaitMode,
    ) -> Result<Self> {
        let buffer = match Self::unpaced(context, len, element_size) {
            Err(Error::OutOfMemory) => {
                context.reclaim(mode).await?;
                Self::unpaced(context, len, element_size)?
            }
            buffer => buffer?,
        };
        // Queued work keeps a dropped buffer alive.
        context.queue().pace(buffer.view.byte_len(), mode).await?;
        Ok(buffer)
    }

    pub(super) fn unpaced(
        context: &ComputeContext,
        len: usize,
        element_size: usize,
    ) -> Result<Self> {
        let limit = context.device().limits().buffer_bytes;
        let bytes = len.checked_mul(element_size).filter(|&bytes| bytes <= limit);
        let allocation = context.backend().allocate(bytes.ok_or(Error::OutOfMemory)?)?;
        let view = View { allocation, element_size, start: 0, len };
        Ok(Self { context: context.clone(), view, history: History::default() })
    }

    /// `values` must fit the device's types.
    pub async fn upload(
        context: &ComputeContext,
        values: &dyn Encoder,
        mode: WaitMode,
    ) -> Result<Self> {
        let buffer = Self::zeroed(context, values.count(), values.element_size(), mode).await?;
        super::upload(context.queue(), values, 0, &buffer.view, mode).await?;
        Ok(buffer)
    }

    pub fn region(&self) -> Region<'_> {
        Region { buffer: self, window: Window::Within { start: 0, len: self.view.len } }
    }

    pub fn region_mut(&mut self) -> RegionMut<'_> {
        RegionMut { window: self.region().window, buffer: self }
    }
}

/// The elements that a view asked for. A bad range is kept until something can return an error.
#[derive(Clone, Copy)]
pub(crate) enum Window {
    Within { start: usize, len: usize },
    Outside { start: usize, end: usize, available: usize },
}

impl Window {
    pub fn len(self) -> usize {
        self.range().map_or(0, |range| range.len())
    }

    pub fn slice(self, from: Bound<&usize>, to: Bound<&usize>) -> Self {
        let Self::Within { start: base, len: available } = self else { return self };
        let start = match from {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match to {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => available,
        };
        if start <= end && end <= available {
            Self::Within { start: base + start, len: end - start }
        } else {
            Self::Outside { start, end, available }
        }
    }

    fn range(self) -> Result<Range<usize>> {
        match self {
            Self::Within { start, len } => Ok(start..start + len),
            Self::Outside { start, end, available } => Err(Error::InvalidArgument(format!(
                "the range {start}..{end} is not within a buffer of {available} elements"
            ))),
        }
    }
}

/// A part of a buffer, to be read.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub(crate) buffer: &'a RawBuffer,
    pub(crate) window: Window,
}

impl Region<'_> {
    pub(crate) fn len(&self) -> usize {
        self.window.len()
    }

    pub(crate) fn element_size(&self) -> usize {
        self.buffer.view.element_size
    }

    pub(crate) fn slice(self, elements: Range<usize>) -> Self {
        Self { window: self.window.slice(elements.start_bound(), elements.end_bound()), ..self }
    }

    pub(crate) fn view(&self) -> Result<View> {
        Ok(self.buffer.view.slice(self.window.range()?))
    }

    /// The view, for use on `context` as the parameter `name`.
    pub(crate) fn view_on(&self, context: &ComputeContext, name: &str) -> Result<View> {
        if self.buffer.context.is(context) {
            return self.view();
        }
        Err(Error::InvalidArgument(format!(
            "the buffer given as `{name}` belongs to another context: read it, and upload it to \
             this one"
        )))
    }
}

/// A part of a buffer, to be written.
pub struct RegionMut<'a> {
    pub(crate) buffer: &'a mut RawBuffer,
    pub(crate) window: Window,
}

impl RegionMut<'_> {
    pub(crate) fn as_region(&self) -> Region<'_> {
        Region { buffer: self.buffer, window: self.window }
    }

    pub(crate) fn reborrow(&mut self) -> RegionMut<'_> {
        RegionMut { buffer: self.buffer, window: self.window }
    }

    pub(crate) fn slice(self, elements: Range<usize>) -> Self {
        Self { window: self.as_region().slice(elements).window, ..self }
    }

    /// Clears any fault in contents that `queue` replaces, as `map` does. If that fails, the old
    /// contents may remain, and so does their fault.
    pub(crate) fn replace(mut self, queue: impl FnOnce(RegionMut<'_>) -> Result<()>) -> Result<()> {
        let before = self.buffer.history.clone();
        self.overwritten(&History::default());
        queue(self.reborrow()).inspect_err(|_| self.buffer.history.join(&before))
    }

    /// Notes that the region's old contents are gone, and where the new ones come from.
    pub(crate) fn overwritten(&mut self, history: &History) {
        if self.window.len() == self.buffer.view.len {
            self.buffer.history = History::default();
        }
        self.buffer.history.join(history);
    }

    pub(super) fn write(mut self, values: &dyn Encoder) -> Result<()> {
        let view = self.as_region().view()?;
        check_len("the slice", values.count(), "the buffer", view.len)?;
        check_fits(values, "the slice")?;
        let queue = self.buffer.context.queue();
        block(super::upload(queue, values, 0, &view, WaitMode::Blocking))?;
        self.overwritten(&History::default());
        Ok(())
    }

    pub(crate) fn fill(mut self, element: &[u8]) -> Result<()> {
        let view = self.as_region().view()?;
        if view.byte_len() > 0 {
            self.buffer.context.backend().fill(&view, element)?;
        }
        self.overwritten(&History::default());
        block(self.buffer.context.queue().pace(0, WaitMode::Blocking))
    }

    pub(crate) fn copy_from(mut self, other: Region<'_>) -> Result<()> {
        let (from, to) = (other.view_on(&self.buffer.context, "other")?, self.as_region().view()?);
        check_len("the source", from.len, "the destination", to.len)?;
        if to.byte_len() > 0 {
            self.buffer.context.backend().copy(&from, &to)?;
        }
        self.overwritten(&other.buffer.history);
        block(self.buffer.context.queue().pace(0, WaitMode::Blocking))
    }
}

pub(crate) fn check_len(first: &str, first_len: usize, second: &str, len: usize) -> Result<()> {
    if first_len == len {
        return Ok(());
    }
    Err(Error::InvalidArgument(format!("{first} has {first_len} elements, but {second} has {len}")))
}
