//! The suite runs the CPU's lane code too, which a debug build otherwise leaves out.

fn main() {
    println!("cargo::rustc-env=TWINKERNEL_TEST_LANES=1");
    println!("cargo::rerun-if-changed=build.rs");
}
