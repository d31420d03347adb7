//! The same bytes as other elements.

use super::Buffer;
use crate::{Element, Error, Plain};
use std::fmt;

impl<T: Plain> Buffer<T> {
    /// The same bytes, in their [device layout](Plain), as elements of another type. It copies nothing.
    ///
    /// # Errors
    ///
    /// If the bytes make no whole number of `U`s. The error holds the buffer, and `?` drops that.
    pub fn cast<U: Plain>(mut self) -> Result<Buffer<U>, CastError<T>> {
        let (view, size) = (&mut self.raw.view, U::LAYOUT.size);
        if size != view.element_size {
            if size == 0 || !view.byte_len().is_multiple_of(size) {
                return Err(CastError { buffer: self, element_size: size });
            }
            (view.len, view.element_size) = (view.byte_len() / size, size);
        }
        Ok(Buffer::from_raw(self.raw))
    }
}

/// A buffer that [`Buffer::cast`] left as it was.
pub struct CastError<T> {
    buffer: Buffer<T>,
    element_size: usize,
}

impl<T> CastError<T> {
    /// Gives the buffer back.
    pub fn into_buffer(self) -> Buffer<T> {
        self.buffer
    }
}

impl<T> fmt::Display for CastError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, size) = (self.buffer.raw.view.byte_len(), self.element_size);
        write!(f, "a buffer of {bytes} bytes does not divide into elements of {size}")
    }
}

impl<T: Element> fmt::Debug for CastError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CastError")
            .field("buffer", &self.buffer)
            .field("element_size", &self.element_size)
            .finish()
    }
}

impl<T: Element> std::error::Error for CastError<T> {}

impl<T> From<CastError<T>> for Error {
    fn from(error: CastError<T>) -> Self {
        Self::InvalidArgument(error.to_string())
    }
}
