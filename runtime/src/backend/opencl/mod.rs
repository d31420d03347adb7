//! OpenCL 1.2 and later, through a loader that is found at run time.

mod discover;
mod driver;
mod probe;
mod program;
mod text;

use super::{Discovery, native};
use std::sync::LazyLock;

pub(crate) fn providers() -> Discovery {
    static FOUND: LazyLock<discover::Devices> = LazyLock::new(discover::devices);
    native::providers(&FOUND)
}
