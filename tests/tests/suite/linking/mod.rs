//! How a kernel finds the items that it uses.

mod macro_rules;
mod macros;
mod modules;
mod other_crate;
mod published;
mod unmarked;

const INPUTS: &[u32] = &[0, 1, 2, 7, 100];
