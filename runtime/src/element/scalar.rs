//! Numbers, `bool` and `char` as elements.

use super::{Element, Layout, Plain};
use twinkernel_ir::{Scalar, Type};

macro_rules! numbers {
    ($($number:ty: $scalar:ident),*) => {$(
        // SAFETY: any bits are a number, and it has no padding.
        unsafe impl Element for $number {
            const LAYOUT: Layout = Layout::of_number::<Self>();

            #[inline]
            fn encode(value: Self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&value.to_le_bytes());
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                let mut own = [0; size_of::<Self>()];
                own.copy_from_slice(bytes);
                Self::from_le_bytes(own)
            }
        }

        impl Plain for $number {
            fn device_type() -> Type {
                Scalar::$scalar.into()
            }
        }
    )*};
}

numbers!(u8: U8, u16: U16, u32: U32, u64: U64, f32: F32, f64: F64);
numbers!(i8: I8, i16: I16, i32: I32, i64: I64);
#[cfg(feature = "half")]
numbers!(half::f16: U16);

macro_rules! pairs {
    ($($number:ty),*) => {$(
        // SAFETY: it is not direct, and zero is a number.
        unsafe impl Element for $number {
            const LAYOUT: Layout = <[u64; 2]>::LAYOUT.converted();

            #[inline]
            fn encode(value: Self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&value.to_le_bytes());
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                let [low, high] = <[u64; 2]>::decode(bytes).map(Self::from);
                high << 64 | low
            }
        }

        impl Plain for $number {
            fn device_type() -> Type {
                <(u64, u64)>::device_type()
            }
        }
    )*};
}

pairs!(u128, i128);

macro_rules! sizes {
    ($($size:ty as $device:ty),*) => {$(
        // SAFETY: it is not direct, and zero is a size.
        unsafe impl Element for $size {
            const LAYOUT: Layout = Layout { narrowed: true, ..<$device>::LAYOUT.converted() };

            #[inline]
            fn encode(value: Self, bytes: &mut [u8]) {
                <$device>::encode(value as $device, bytes);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                <$device>::decode(bytes) as Self
            }

            #[inline]
            fn fits(value: Self) -> bool {
                <$device>::try_from(value).is_ok()
            }
        }

        impl Plain for $size {
            fn device_type() -> Type {
                <$device>::device_type()
            }
        }
    )*};
}

sizes!(usize as u32, isize as i32);

// SAFETY: it is not direct, and zero is `false`.
unsafe impl Element for bool {
    const LAYOUT: Layout = u8::LAYOUT.converted();

    #[inline]
    fn encode(value: Self, bytes: &mut [u8]) {
        bytes[0] = value.into();
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

// SAFETY: it is not direct, and zero is `'\0'`.
unsafe impl Element for char {
    const LAYOUT: Layout = u32::LAYOUT.converted();

    #[inline]
    fn encode(value: Self, bytes: &mut [u8]) {
        u32::encode(value.into(), bytes);
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        Self::from_u32(u32::decode(bytes)).unwrap_or(Self::REPLACEMENT_CHARACTER)
    }
}
