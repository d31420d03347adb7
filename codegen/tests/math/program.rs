//! The program that `main.rs` builds around the library's text.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

static FUSES: AtomicBool = AtomicBool::new(false);
static DIVIDES_ROUGHLY: AtomicBool = AtomicBool::new(false);
static SEED: AtomicU64 = AtomicU64::new(0);

/// SplitMix64.
fn random() -> u64 {
    let z = SEED.fetch_add(0x9e37_79b9_7f4a_7c15, Relaxed);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

mod single {
    type T = f32;
    type Bits = u32;
    include!(concat!(env!("LIBRARY"), "/f32.rs"));
    include!("intrinsics.rs");
    include!("checks.rs");
}

mod double {
    type T = f64;
    type Bits = u64;
    include!(concat!(env!("LIBRARY"), "/f64.rs"));
    include!("intrinsics.rs");
    include!("checks.rs");
}

fn main() {
    let samples = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut passed = true;
    for (fuses, roughly) in [(true, false), (false, false), (true, true), (false, true)] {
        FUSES.store(fuses, Relaxed);
        DIVIDES_ROUGHLY.store(roughly, Relaxed);
        println!("\nfused: {fuses}, rough division and roots: {roughly}");
        passed &= single::check(samples) & double::check(samples);
    }
    assert!(passed);
}
