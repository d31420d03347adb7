use std::fmt::{self, Write};
use twinkernel::prelude::*;

struct Counter(usize);

impl Write for Counter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

#[gpu_kernel]
fn writes_to_its_own_sink(n: u32) -> u32 {
    let mut counter = Counter(0);
    write!(counter, "{n}").unwrap();
    counter.0 as u32
}

#[gpu_kernel]
fn prints_an_address(n: u32) -> u32 {
    println!("{:p}", &n);
    n
}

fn main() {}
