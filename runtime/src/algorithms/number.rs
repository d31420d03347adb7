//! The element types of the algorithms.

use super::fold::Order;
use crate::Plain;

/// `u32`, `i32` or `f32`.
pub trait Number: Plain + PartialOrd + Default + sealed::Bits {}

pub(super) mod sealed {
    pub trait Bits {
        const ORDER: super::Order;

        fn bits(self) -> u32;
    }
}

macro_rules! numbers {
    ($($number:ty: $order:ident),+) => {$(
        impl Number for $number {}

        impl sealed::Bits for $number {
            const ORDER: Order = Order::$order;

            fn bits(self) -> u32 {
                bytemuck::cast(self)
            }
        }
    )+};
}

numbers!(u32: UNSIGNED, i32: SIGNED, f32: FLOAT);
