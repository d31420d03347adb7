//! Makes one program of several, as they are before any pass.
//!
//! The result has the uniforms and the slices of its parts, in the order in which they are named
//! here. Each part's uniforms keep their layout, and are padded to [`UNIFORM_ALIGN`] bytes.

mod feed;
mod fuse;
mod link;
mod sum;
mod template;

pub use feed::{Feed, Supply};
pub use fuse::fuse;
pub use link::UNIFORM_ALIGN;
pub use sum::sum_operator;
pub use template::{Filling, Group, instantiate};
