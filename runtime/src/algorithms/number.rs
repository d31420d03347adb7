//! The element types that need no operator.

use super::order::Order;
use crate::Summable;

/// An integer or a float of 32 or 64 bits, but no `usize` or `isize`.
pub trait Number: Summable + PartialOrd + Default + sealed::Ordered {}

pub(super) mod sealed {
    pub trait Ordered {
        const __ORDER: super::Order;
    }
}

macro_rules! numbers {
    ($($number:ty: $order:ident),+) => {$(
        impl Number for $number {}

        impl sealed::Ordered for $number {
            const __ORDER: Order = Order::$order;
        }
    )+};
}

numbers!(u32: UNSIGNED, i32: SIGNED, f32: FLOAT, u64: UNSIGNED, i64: SIGNED, f64: FLOAT);
