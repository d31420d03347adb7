//! Switches on the CPU's lane code, which a debug build otherwise leaves out, and writes the
//! fuzzer's fixed batch.

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=TWINKERNEL_TEST_LANES=1");
    println!("cargo::rerun-if-changed=build.rs");
    let batch = twinkernel_fuzz::Batch::new(&Vec::from_iter(0..20), 5);
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("generated.rs"), batch.source())
}
