//! Ordinary Rust functions as GPU kernels, with a fast CPU twin.
