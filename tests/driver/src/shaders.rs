//! Saves the SPIR-V that a program gives to the driver.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

pub fn save(code: &[u8]) {
    static SAVED: AtomicUsize = AtomicUsize::new(0);
    if let Some(folder) = std::env::var_os("TWINKERNEL_DRIVER_SHADERS") {
        let name = format!("{}.spv", SAVED.fetch_add(1, Ordering::Relaxed));
        std::fs::write(Path::new(&folder).join(name), code).unwrap();
    }
}
