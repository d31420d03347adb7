//! How a kernel finds the marked items that it uses.

mod macros;
mod modules;
mod other_crate;

const INPUTS: &[u32] = &[0, 1, 2, 7, 100];
