//! The CPU backend: it runs the Rust code that the attribute generated, scalar or on SIMD lanes.

// What is public here is so only for generated code.
#![doc(hidden)]

mod code;
mod executor;
mod grid;
mod lanes;
mod map;
mod memory;
mod number;
mod stack;

pub use code::CpuCode;
pub use executor::CpuMode;
pub(crate) use executor::executor;

/// All that generated code names. It imports the lot, which also hides users' items of these names.
pub mod prelude {
    pub use super::code::{Bindings, CpuCode, GridTraits, Routines, Vectorised, failed};
    pub use super::grid::{ABANDONED, Group, SUBGROUP_SIZE, Strand, Thread, Workgroups};
    pub use super::lanes::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    pub use super::lanes::{LaneAccess, LaneSet, Lanes, Mask};
    pub use super::map::Items;
    pub use super::memory::{Memory, Private, Racy, Sequence, Table};
    pub use core::option::Option::Some;
    pub use core::primitive::{bool, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, usize};
    pub use core::result::Result::{self, Err, Ok};
    pub use fearless_simd::Simd;
}
