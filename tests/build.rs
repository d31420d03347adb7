//! Switches on the CPU's lane code, which a debug build otherwise leaves out, and writes the
//! fuzzer's fixed batch, some very long kernels and some with random format strings.

mod format_strings;
mod long_kernels;

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=TWINKERNEL_TEST_LANES=1");
    println!("cargo::rerun-if-changed=build.rs");
    let once_found_faults = [340, 676, 862, 988, 1318, 1_030_025];
    // Two grid kernels with a loop that waits for one thread. The second has a fault.
    let grids = [1_000_040, 1_000_240];
    let without_64_bits = 2_000_001..2_000_006;
    let text_and_calls = [3_000_001, 3_000_002, 4_000_001, 4_000_002, 4_000_003];
    let all_integers = 5_000_001..5_000_006;
    let seeds = (0..15).chain(once_found_faults).chain(grids).chain(without_64_bits);
    let seeds = seeds.chain(text_and_calls).chain(all_integers);
    let batch = twinkernel_fuzz::Batch::new(&Vec::from_iter(seeds), 5);
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("long_kernels.rs"), long_kernels::source())?;
    fs::write(Path::new(&folder).join("format_strings.rs"), format_strings::source())?;
    fs::write(Path::new(&folder).join("generated.rs"), batch.source())
}
