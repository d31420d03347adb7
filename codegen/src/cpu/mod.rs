//! From the core IR to Rust, scalar and on SIMD lanes.
