//! Switches on the CPU's lane code, which a debug build otherwise leaves out, and writes the
//! fuzzer's fixed batch and some very long kernels.

mod long_kernels;

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=TWINKERNEL_TEST_LANES=1");
    println!("cargo::rerun-if-changed=build.rs");
    // The high seeds each once found a fault.
    let seeds = Vec::from_iter((0..15).chain([340, 676, 862, 988, 1318]));
    // Two grid kernels with a loop that waits for one thread. The second has a fault.
    let batch = twinkernel_fuzz::Batch::new(&[seeds, vec![1_000_040, 1_000_240]].concat(), 5);
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("long_kernels.rs"), long_kernels::source())?;
    fs::write(Path::new(&folder).join("generated.rs"), batch.source())
}
