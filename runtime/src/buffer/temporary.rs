//! Buffers for the steps of one call, which cost no allocation after the first.

use super::{Buffer, History, RawBuffer};
use crate::{ComputeContext, Result, context::Lease};
use std::ops::{Deref, DerefMut};

pub(crate) struct Temporary<'a> {
    buffer: Buffer<u32>,
    _lease: Lease<'a>,
}

impl ComputeContext {
    /// Its contents are unspecified.
    pub(crate) fn temporary(&self, len: usize) -> Result<Temporary<'_>> {
        let lease = self.scratch(len, size_of::<u32>())?;
        let (context, view, history) = (self.clone(), lease.view.clone(), History::default());
        Ok(Temporary {
            buffer: Buffer::from_raw(RawBuffer { context, view, history }),
            _lease: lease,
        })
    }
}

impl Deref for Temporary<'_> {
    type Target = Buffer<u32>;

    fn deref(&self) -> &Buffer<u32> {
        &self.buffer
    }
}

impl DerefMut for Temporary<'_> {
    fn deref_mut(&mut self) -> &mut Buffer<u32> {
        &mut self.buffer
    }
}
