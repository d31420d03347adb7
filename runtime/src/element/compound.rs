//! Arrays, tuples and the enums of `core` as elements.

use super::{Element, Layout, Plain, decode_at, encode_at, encode_tag};
use std::{array, cmp::Ordering, mem::offset_of};
use twinkernel_ir::Type;

// SAFETY: an array adds no bytes and no rules to those of its elements.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const LAYOUT: Layout = Layout::of_array(T::LAYOUT, N);

    #[inline]
    fn encode(value: Self, bytes: &mut [u8]) {
        super::slice::encode(&value, bytes);
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        array::from_fn(|index| decode_at(bytes, index * T::LAYOUT.size))
    }

    #[inline]
    fn fits(value: Self) -> bool {
        value.into_iter().all(T::fits)
    }
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    fn device_type() -> Type {
        Type::Array(T::device_type().into(), N as u32)
    }
}

// SAFETY: it has no bytes.
unsafe impl Element for () {
    const LAYOUT: Layout = Layout::of_struct::<Self>(&[], &[]);

    fn encode((): Self, _: &mut [u8]) {}

    fn decode(_: &[u8]) -> Self {}
}

impl Plain for () {
    fn device_type() -> Type {
        Type::Struct([].into())
    }
}

macro_rules! tuple {
    ($($part:ident $index:tt),+) => {
        // SAFETY: `of_struct` is given every field.
        unsafe impl<$($part: Element),+> Element for ($($part,)+) {
            const FIELDS: &'static [Layout] = &[$($part::LAYOUT),+];
            const LAYOUT: Layout =
                Layout::of_struct::<Self>(Self::FIELDS, &[$(offset_of!(Self, $index)),+]);

            #[inline]
            fn encode(value: Self, bytes: &mut [u8]) {
                $(encode_at(bytes, const { Layout::offset(Self::FIELDS, $index) }, value.$index);)+
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                ($(decode_at(bytes, const { Layout::offset(Self::FIELDS, $index) }),)+)
            }

            #[inline]
            fn fits(value: Self) -> bool {
                $($part::fits(value.$index))&&+
            }
        }

        impl<$($part: Plain),+> Plain for ($($part,)+) {
            fn device_type() -> Type {
                Type::Struct([$($part::device_type()),+].into())
            }
        }
    };
}

tuple!(A 0);
for_each_tuple!(tuple);

// SAFETY: `of_enum` promises nothing about the host's value.
unsafe impl<T: Element, E: Element> Element for Result<T, E> {
    const FIELDS: &'static [Layout] = &[u32::LAYOUT, T::LAYOUT, E::LAYOUT];
    const LAYOUT: Layout = Layout::of_enum(Self::FIELDS);

    #[inline]
    fn encode(value: Self, bytes: &mut [u8]) {
        encode_tag(bytes, value.is_err().into());
        match value {
            Ok(value) => encode_at(bytes, const { Layout::offset(Self::FIELDS, 1) }, value),
            Err(error) => encode_at(bytes, const { Layout::offset(Self::FIELDS, 2) }, error),
        }
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        match decode_at(bytes, 0) {
            0u32 => Ok(decode_at(bytes, const { Layout::offset(Self::FIELDS, 1) })),
            _ => Err(decode_at(bytes, const { Layout::offset(Self::FIELDS, 2) })),
        }
    }

    #[inline]
    fn fits(value: Self) -> bool {
        value.map_or_else(E::fits, T::fits)
    }
}

/// Has the variants of `Option<T>` in the same order.
type NoneOr<T> = Result<(), T>;

// SAFETY: the layout is an enum's, which promises nothing about the host's value.
unsafe impl<T: Element> Element for Option<T> {
    const LAYOUT: Layout = NoneOr::<T>::LAYOUT;

    #[inline]
    fn encode(value: Self, bytes: &mut [u8]) {
        NoneOr::encode(value.map_or(Ok(()), Err), bytes);
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        NoneOr::decode(bytes).err()
    }

    #[inline]
    fn fits(value: Self) -> bool {
        value.is_none_or(T::fits)
    }
}

// SAFETY: `of_enum` promises nothing about the host's value.
unsafe impl Element for Ordering {
    const LAYOUT: Layout = Layout::of_enum(&[u32::LAYOUT]);

    #[inline]
    fn encode(value: Self, bytes: &mut [u8]) {
        encode_tag(bytes, (value as i32 + 1) as u32);
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        u32::decode(bytes).cmp(&1)
    }
}
