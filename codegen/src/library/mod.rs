//! What the compiler knows of the kernel library, whose text is in `codegen/library`.

pub(crate) mod index;
mod intrinsic;
pub(crate) mod known;
mod lang_item;
pub(crate) mod macros;
#[cfg(test)]
mod manual;
mod marker;
pub(crate) mod unicode;

pub(crate) use intrinsic::{Formatting, Intrinsic};
pub(crate) use lang_item::{LangItem, LangVariant};
pub(crate) use marker::{Marker, approximation};
