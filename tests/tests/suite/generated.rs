//! The fuzzer's fixed batch. `cargo run -p twinkernel-fuzz` runs any other.

#[allow(warnings, clippy::all, arithmetic_overflow, unconditional_panic, unsafe_code)]
mod batch {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));

    #[test]
    fn every_backend_agrees_with_rustc() {
        for case in cases() {
            assert_eq!(case.difference(cfg!(debug_assertions)), None, "seed {}", case.seed);
        }
        for case in grid_cases() {
            assert_eq!(case.difference(), None, "seed {}", case.seed);
        }
    }
}
