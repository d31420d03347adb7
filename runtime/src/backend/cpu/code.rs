//! What the generator hands over for each kernel.

use super::grid::{GridProperties, Workgroups};
use super::map::Items;
use super::routine::Routines;

/// A kernel's Rust code, scalar and on lanes.
pub enum CpuCode {
    Map(Routines<Items>),
    Grid { routines: Routines<Workgroups>, properties: GridProperties },
}

/// Puts the items that the generator wrote in a module of their own, which sees none of the user's
/// names. Otherwise a constant called `mask` would turn `let mask` into a pattern, and a trait could
/// take over a method.
#[doc(hidden)]
#[macro_export]
macro_rules! __cpu_module {
    ($name:ident { $($items:tt)* }) => {
        #[allow(unused, nonstandard_style, arithmetic_overflow, unconditional_panic)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        mod $name {
            use $crate::__private::cpu::*;
            $($items)*
        }
    };
}
