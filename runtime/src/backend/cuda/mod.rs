//! CUDA, through the driver's library and NVRTC, both of which are loaded at run time.
//!
//! This declares the few functions that it calls, where `cudarc` would do that: `cudarc` fixes its
//! version of CUDA when it is built, so it finds either NVRTC 12 or 13, and it panics on a missing symbol.

mod api;
mod discover;
mod driver;
mod dwarf;
mod handles;
mod headers;
mod library;
mod nvrtc;
mod ptx;
mod text;

use super::{Discovery, native};
use std::sync::LazyLock;

pub(crate) fn providers() -> Discovery {
    static FOUND: LazyLock<discover::Devices> = LazyLock::new(discover::devices);
    native::providers(&FOUND)
}
