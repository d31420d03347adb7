//! From linked syntax to the typed tree: the types and impls that rustc finds, found again.
//!
//! Each module builds on those before it: [`ty`] has types, [`definitions`] the items and their
//! types, [`solve`] unification and traits, and [`infer`] makes the tree of [`typed`].
//! In that tree, [`capture`] finds what each closure takes from around it.

mod capture;
pub(crate) mod definitions;
pub(crate) mod infer;
pub(crate) mod solve;
pub(crate) mod ty;
pub(crate) mod typed;
