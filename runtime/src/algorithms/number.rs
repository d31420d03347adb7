//! The element types of the algorithms.

use super::fold::Order;
use crate::Plain;

/// `u32`, `i32` or `f32`.
pub trait Number: Plain + PartialOrd + Default + sealed::Ordered {}

pub(super) mod sealed {
    pub trait Ordered {
        const __ORDER: super::Order;
    }
}

pub(super) fn bits<T: Number>(number: T) -> u32 {
    let mut bytes = [0; 4];
    T::encode(number, &mut bytes);
    u32::from_le_bytes(bytes)
}

macro_rules! numbers {
    ($($number:ty: $order:ident),+) => {$(
        impl Number for $number {}

        impl sealed::Ordered for $number {
            const __ORDER: Order = Order::$order;
        }
    )+};
}

numbers!(u32: UNSIGNED, i32: SIGNED, f32: FLOAT);
