//! The kernel library's numbers, `Option` and `Result`, glam and half.

mod accuracy;
mod compare;
mod conversions;
mod doubles;
mod drivers;
mod faults;
mod floats;
mod half;
mod int128;
mod integers;
mod option;
mod random;
mod sizes;
mod transforms;
mod vectors;
