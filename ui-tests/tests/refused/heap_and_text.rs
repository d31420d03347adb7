use twinkernel::prelude::*;

#[gpu_kernel]
fn all_errors_come_in_one_build(n: u32) -> u32 {
    let mut list = Vec::new();
    list.push(n);
    let zeros = vec![0; 4];
    let boxed = Box::new(n);
    let evens: [u32; 2] = (0..n).collect::<Vec<_>>().try_into().unwrap();
    let name = String::from("kernel");
    let digits = n.to_string().len();
    let label = format!("{n}");
    zeros[0] + *boxed + evens[0] + (name.len() + digits + label.len()) as u32
}

#[gpu]
fn parse(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| text.into())
}

fn main() {}
