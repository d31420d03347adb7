//! glam's vectors, quaternions and matrices as elements.

use super::{Element, Layout, Plain};
use glam::*;

/// Each type travels as the array of its components.
macro_rules! as_arrays {
    ($to:ident, $from:expr; $($name:ident: $array:ty),+ $(,)?) => {$(
        // SAFETY: glam documents these types as their components in order, perhaps with padding,
        // which the size then shows.
        unsafe impl Element for $name {
            const LAYOUT: Layout = if size_of::<Self>() == size_of::<$array>() {
                <$array>::LAYOUT
            } else {
                <$array>::LAYOUT.converted()
            };

            #[inline]
            fn encode(value: Self, bytes: &mut [u8]) {
                <$array>::encode(value.$to(), bytes);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                $from(<$array>::decode(bytes))
            }
        }

        impl Plain for $name {
            fn device_type() -> twinkernel_ir::Type {
                <$array>::device_type()
            }
        }
    )+};
}

as_arrays! {
    to_array, Self::from_array;
    Vec2: [f32; 2], Vec3: [f32; 3], Vec3A: [f32; 3], Vec4: [f32; 4], Quat: [f32; 4],
    DVec2: [f64; 2], DVec3: [f64; 3], DVec4: [f64; 4], DQuat: [f64; 4],
    IVec2: [i32; 2], IVec3: [i32; 3], IVec4: [i32; 4],
    UVec2: [u32; 2], UVec3: [u32; 3], UVec4: [u32; 4],
}

as_arrays! {
    to_cols_array, |columns| Self::from_cols_array(&columns);
    Mat2: [f32; 4], Mat3: [f32; 9], Mat3A: [f32; 9], Mat4: [f32; 16],
    DMat2: [f64; 4], DMat3: [f64; 9], DMat4: [f64; 16],
    Affine2: [f32; 6], Affine3A: [f32; 12],
}

macro_rules! masks {
    ($($name:ident: $len:literal),+) => {$(
        // SAFETY: it is not direct, and zeros are all `false`.
        unsafe impl Element for $name {
            const LAYOUT: Layout = <[bool; $len]>::LAYOUT;

            #[inline]
            fn encode(value: Self, bytes: &mut [u8]) {
                <[bool; $len]>::encode(value.into(), bytes);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                Self::from_array(<[bool; $len]>::decode(bytes))
            }
        }
    )+};
}

masks!(BVec2: 2, BVec3: 3, BVec4: 4, BVec3A: 3, BVec4A: 4);
