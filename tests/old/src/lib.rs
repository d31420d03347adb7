//! Paths, macros and syntax as they were in 2015.

#![no_std]
#![allow(deprecated, ellipsis_inclusive_range_patterns)]

extern crate numbers as traits;

mod macros;

pub mod deep;

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

pub trait Describe {
    fn bits(self) -> u32;
}
describe!(u8 u32);

pub fn classify(async: u32) -> u32 {
    match async {
        0...1 => 1,
        _ => doubled!(async),
    }
}

pub fn checked(x: u32) -> Result<u32, u8> {
    Ok(try!(x.checked_sub(2).ok_or(1u8)))
}
