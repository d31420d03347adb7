//! Tests of the stand-in, through the functions that it exports.

#![cfg(target_os = "linux")]

mod calls;
mod instructions;
mod kernels;
mod ordering;
mod process;
mod rig;
