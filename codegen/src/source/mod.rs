//! Reads the crate that is being compiled, and its dependencies, from their files.
//!
//! [`build`] finds out what rustc was asked to compile, [`syntax`] turns text into items, and
//! [`index`] resolves names among those. Each does only the work that a question needs. All that
//! they make is leaked, since it serves every attribute until the compiler's process ends.

mod build;
mod index;
pub(crate) mod syntax;

pub(crate) use build::{Host, Invocation, has_debug_assertions};
pub(crate) use index::{
    Anchor, Body, Crate, Expanded, Implemented, Index, Item, Located, Meaning, Namespace, Scope,
    Site, Subject, WrittenPath,
};

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
