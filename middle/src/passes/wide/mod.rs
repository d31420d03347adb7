//! Computes the 64-bit types in software, for the devices that lack them.
//!
//! Their values stay, since any target can move 8 bytes, and so does the layout of all data. Only
//! the operations are replaced: those on `F64` by those on `U64`, and those by pairs of words.

mod doubles;
mod integers;
mod routines;
mod soft_float;

pub use doubles::emulate_doubles;
pub use integers::split_integers;

/// Which 64-bit types a target computes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WideTypes {
    None,
    Integers,
    /// The `F64`s of a GPU need its 64-bit integers for their bits.
    All,
}
