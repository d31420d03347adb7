//! Everyday functions, written as plain Rust with no GPU in mind and then marked.

mod astronomy;
mod calendars;
mod checksums;
mod ciphers;
mod colour;
mod combinatorics;
mod dynamic_programming;
mod encodings;
mod finance;
mod games;
mod geodesy;
mod geometry;
mod hashes;
mod linear_algebra;
mod networking;
mod number_theory;
mod parsers;
mod physics;
mod signals;
mod statistics;
