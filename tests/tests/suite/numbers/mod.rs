//! The kernel library's numbers, `Option` and `Result`, glam and half.

mod accuracy;
mod compare;
mod conversions;
mod drivers;
mod faults;
mod floats;
mod half;
mod integers;
mod option;
mod transforms;
mod vectors;
