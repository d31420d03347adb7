//! The numbers that memory holds, and relaxed atomic access to each.

use bytemuck::{Pod, cast};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

/// No other crate can name this trait, so these are all the implementations.
pub trait Number: Pod {
    /// It has the number's size.
    type Atomic;

    /// The sum, wrapping.
    fn plus(self, other: Self) -> Self;

    fn load(cell: &Self::Atomic) -> Self;

    fn store(cell: &Self::Atomic, value: Self);

    fn update(cell: &Self::Atomic, change: impl Fn(Self) -> Self) -> Self;

    #[inline]
    fn fetch_add(cell: &Self::Atomic, value: Self) -> Self {
        Self::update(cell, |old| old.plus(value))
    }
}

macro_rules! numbers {
    ($own:tt $($number:ty: $atomic:ty,)*) => {$(numbers!(@one $own $number: $atomic);)*};
    (@one { $($own:item)* } $number:ty: $atomic:ty) => {
        impl Number for $number {
            type Atomic = $atomic;

            $($own)*

            #[inline]
            fn load(cell: &$atomic) -> Self {
                cast(cell.load(Relaxed))
            }

            #[inline]
            fn store(cell: &$atomic, value: Self) {
                cell.store(cast(value), Relaxed);
            }

            #[inline]
            fn update(cell: &$atomic, change: impl Fn(Self) -> Self) -> Self {
                let mut old = cell.load(Relaxed);
                loop {
                    let new = cast(change(cast(old)));
                    // Storing the same bits would only take the cache line from other cores.
                    if new == old {
                        return cast(old);
                    }
                    match cell.compare_exchange_weak(old, new, Relaxed, Relaxed) {
                        Ok(_) => return cast(old),
                        Err(current) => old = current,
                    }
                }
            }
        }
    };
}

numbers! {
    {
        #[inline]
        fn plus(self, other: Self) -> Self {
            self.wrapping_add(other)
        }

        #[inline]
        fn fetch_add(cell: &Self::Atomic, value: Self) -> Self {
            cast(cell.fetch_add(cast(value), Relaxed))
        }
    }
    u8: AtomicU8, u16: AtomicU16, u32: AtomicU32, u64: AtomicU64,
    i8: AtomicU8, i16: AtomicU16, i32: AtomicU32, i64: AtomicU64,
}

numbers! {
    {
        #[inline]
        fn plus(self, other: Self) -> Self {
            self + other
        }
    }
    f32: AtomicU32, f64: AtomicU64,
}
