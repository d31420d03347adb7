use twinkernel::prelude::*;

#[gpu_kernel]
fn not_in_the_library(c: char) -> usize {
    c.escape_unicode().len()
}

fn main() {}
