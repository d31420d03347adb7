//! Vectors with one thread in each lane, and Rust's arithmetic on them.
//!
//! There are 16 lanes on every instruction set. That is one register with AVX-512, two with AVX2
//! and four with NEON, and the independent registers hide the latency of dependent instructions.

/// Defines methods whose bodies may use the instructions of the level after `in`.
///
/// Each body becomes a small function of its own, which is optimised once and then inlined. A
/// kernel builds in about half the time that inlining the unoptimised bodies takes.
macro_rules! vectorised {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($parameter:tt)*) $(-> $result:ty)?, in $level:expr => $body:expr;
    )*) => {$(
        $(#[$attribute])*
        #[cfg_attr(not(debug_assertions), inline(always))]
        $visibility fn $name($($parameter)*) $(-> $result)? {
            $level.vectorize(#[inline(always)] move || $body)
        }
    )*};
}

mod arithmetic;
mod convert;
mod mask;
mod registers;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod triples;
mod vector;
mod wide;

pub use arithmetic::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
pub use mask::{LaneSet, Mask};
pub(super) use transpose::{from_fields, to_fields};
pub use vector::{LANES, Lanes, all_lanes_below};
