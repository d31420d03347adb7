//! What a [`Template`](super::Template) is written with. `twinkernel_middle::compose` knows each by
//! the operation in it, and puts the real thing there.
//!
//! `#[cold]` keeps them calls. Inlined, they would look cheap enough to run in a branch that is not taken.

use crate::gpu;

/// An element of any type. A template only moves it, and hands it to these functions.
#[gpu(crate = crate)]
pub(crate) type Value = i16;

/// The element of the [`Input`](super::Input) at this position, which must be inside it.
#[gpu(crate = crate)]
#[cold]
pub(crate) fn input(position: usize) -> Value {
    position as u32 as Value
}

/// The operator's result.
#[gpu(crate = crate)]
#[cold]
pub(crate) fn combine(left: Value, right: Value) -> Value {
    left ^ right
}

/// Whether the operator gives `Ordering::Less`.
#[cfg(feature = "algorithms")]
#[gpu(crate = crate)]
#[cold]
pub(crate) fn precedes(left: Value, right: Value) -> bool {
    left < right
}
