//! The types that travel to and from a device. Nothing else in the runtime knows Rust types.
#![allow(unsafe_code)]

mod compound;
#[cfg(feature = "glam-034")]
mod glam_034;
mod layout;
mod scalar;
mod slice;
mod stream;

pub use layout::Layout;
pub use slice::blank_vec;
pub(crate) use slice::encode_to_vec;
pub(crate) use stream::{Bytes, BytesMut, Counting, Projection};
pub use stream::{Decoder, Decoders, Encoder, Encoders, decoder, encoder};
pub(crate) use stream::{check_fits, decode_in_parallel, encode_in_parallel, misfit};
use twinkernel_ir::Type;

/// A type that can be a kernel's item, result or uniform, or a buffer's element.
///
/// Numbers, `bool` and `char` are elements, and so are arrays, tuples, `Option` and `Result` of
/// elements, and [`Ordering`](std::cmp::Ordering). Mark a `Copy` struct or enum with `#[gpu]` to
/// make it one: it needs no `repr(C)` and no padding fields.
///
/// # Safety
///
/// Only `#[gpu]` implements this. The hidden items are not stable, and the runtime trusts them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot travel to or from a device",
    label = "not an `Element`",
    note = "a struct or an enum needs `#[gpu]` and `#[derive(Clone, Copy)]`, and no reference in it"
)]
pub unsafe trait Element: Copy + Send + Sync + 'static {
    /// The parts of a struct, or an enum's tag and then the fields of all its variants.
    #[doc(hidden)]
    const FIELDS: &'static [Layout] = &[];

    #[doc(hidden)]
    const LAYOUT: Layout;

    /// `bytes` has the layout's size, and is not read.
    #[doc(hidden)]
    fn encode(value: Self, bytes: &mut [u8]);

    /// Accepts any bits, since a race in a kernel can leave them.
    #[doc(hidden)]
    fn decode(bytes: &[u8]) -> Self;

    /// Whether every `usize` and `isize` in the value fits 32 bits.
    #[doc(hidden)]
    #[inline]
    fn fits(_value: Self) -> bool {
        true
    }
}

/// An [`Element`] in which any bits are valid: numbers, and arrays, tuples and structs of them.
///
/// On a device it is laid out as `repr(C)` would, in declaration order and little-endian, with each
/// number aligned to its size. `usize` and `isize` take 4 bytes, a 128-bit integer is aligned to 8,
/// and glam's types are plain structs of their components. Only `#[gpu]` implements this.
#[diagnostic::on_unimplemented(
    message = "not all bits are a valid `{Self}`",
    label = "not `Plain`",
    note = "`filled(len, value)` makes a buffer of any `Element`"
)]
pub trait Plain: Element {
    #[doc(hidden)]
    fn device_type() -> Type;
}

#[doc(hidden)]
pub const fn assert_element<T: Element>() {}

/// Encodes one field of a value.
#[inline(always)]
pub fn encode_at<T: Element>(bytes: &mut [u8], offset: usize, field: T) {
    T::encode(field, &mut bytes[offset..offset + T::LAYOUT.size]);
}

/// Decodes one field of a value.
#[inline(always)]
pub fn decode_at<T: Element>(bytes: &[u8], offset: usize) -> T {
    T::decode(&bytes[offset..offset + T::LAYOUT.size])
}

/// Starts an enum's value, with zeros in the fields of its other variants.
#[inline(always)]
pub fn encode_tag(bytes: &mut [u8], tag: u32) {
    bytes.fill(0);
    encode_at(bytes, 0, tag);
}
