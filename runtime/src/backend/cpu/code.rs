//! What the generator hands over for each kernel.

use super::grid::{GridProperties, Workgroups};
use super::map::Items;
use super::routine::Routines;

/// A kernel's Rust code, scalar and on lanes.
pub enum CpuCode {
    Map(Routines<Items>),
    Grid { routines: Routines<Workgroups>, properties: GridProperties },
}

/// Makes a `CpuCode` of the block that the generator wrote.
///
/// The block goes in a module of its own, which sees none of the user's names. Otherwise a constant
/// called `mask` would turn `let mask` into a pattern, and a trait could take over a method.
#[doc(hidden)]
#[macro_export]
macro_rules! __cpu_code {
    ($body:tt) => {{
        #[allow(unused, nonstandard_style, arithmetic_overflow, unconditional_panic)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        mod __twinkernel_cpu {
            use $crate::__private::cpu::*;
            pub(super) const fn code() -> CpuCode $body
        }
        __twinkernel_cpu::code()
    }};
}
