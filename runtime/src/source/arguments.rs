//! What a launch of source text is given.

use crate::buffer::{Region, RegionMut};
use crate::{AsBuffer, AsBufferMut, Plain, element::encode_to_vec};
use std::{any::type_name, fmt};
use twinkernel_ir::Type;

/// Values and buffers for a [`CompiledKernel`](crate::CompiledKernel), by the names in its source.
///
/// The launch reports any that is missing, extra or of another type.
#[derive(Default)]
#[must_use]
pub struct Arguments<'a>(pub(super) Vec<Given<'a>>);

#[cfg_attr(not(any(feature = "__scheduling", feature = "rust-source")), expect(dead_code))]
pub(super) struct Given<'a> {
    pub name: &'a str,
    /// Of the value, or of an element.
    pub ty: Type,
    pub type_name: &'static str,
    pub content: Content<'a>,
}

#[cfg_attr(not(any(feature = "__scheduling", feature = "rust-source")), expect(dead_code))]
pub(super) enum Content<'a> {
    /// `None` if it does not fit the device's type.
    Value(Option<Vec<u8>>),
    Read(Region<'a>),
    Write(RegionMut<'a>),
}

impl<'a> Arguments<'a> {
    /// No arguments yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a uniform, a member of a uniform struct, or a by-value parameter of a Rust kernel.
    pub fn value<T: Plain>(self, name: &'a str, value: T) -> Self {
        self.with::<T>(name, Content::Value(T::fits(value).then(|| encode_to_vec(value))))
    }

    /// Gives a buffer that the kernel only reads.
    pub fn buffer<T: Plain>(self, name: &'a str, buffer: &'a impl AsBuffer<T>) -> Self {
        self.with::<T>(name, Content::Read(buffer.region()))
    }

    /// Gives a buffer that the kernel may write.
    pub fn buffer_mut<T: Plain>(self, name: &'a str, buffer: &'a mut impl AsBufferMut<T>) -> Self {
        self.with::<T>(name, Content::Write(buffer.region_mut()))
    }

    fn with<T: Plain>(mut self, name: &'a str, content: Content<'a>) -> Self {
        self.0.push(Given { name, ty: T::device_type(), type_name: type_name::<T>(), content });
        self
    }
}

impl fmt::Debug for Arguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.0.iter().map(|given| (given.name, given.type_name))).finish()
    }
}
