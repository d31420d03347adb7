//! Buffers for the steps of one call, which cost no allocation after the first.

use super::{History, RawBuffer};
use crate::{ComputeContext, Result, context::Lease};
use std::ops::{Deref, DerefMut};

pub(crate) struct Temporary<'a> {
    buffer: RawBuffer,
    _lease: Lease<'a>,
}

impl ComputeContext {
    /// Its contents are unspecified.
    pub(crate) fn temporary(&self, len: usize, element_size: usize) -> Result<Temporary<'_>> {
        let lease = self.scratch(len, element_size)?;
        let (context, view, history) = (self.clone(), lease.view.clone(), History::default());
        Ok(Temporary { buffer: RawBuffer { context, view, history }, _lease: lease })
    }
}

impl Deref for Temporary<'_> {
    type Target = RawBuffer;

    fn deref(&self) -> &RawBuffer {
        &self.buffer
    }
}

impl DerefMut for Temporary<'_> {
    fn deref_mut(&mut self) -> &mut RawBuffer {
        &mut self.buffer
    }
}
