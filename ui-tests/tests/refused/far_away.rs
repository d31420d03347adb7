use twinkernel::prelude::*;

fn total(x: u32) -> u32 {
    vec![x, 1].iter().sum()
}

struct Basket(u32);

impl std::ops::Neg for Basket {
    type Output = u32;

    fn neg(self) -> u32 {
        total(self.0)
    }
}

#[gpu_kernel]
fn first(x: u32) -> u32 {
    -Basket(x)
}

// The cause is the same, so there is no second error.
#[gpu_kernel]
fn second(x: u32) -> u32 {
    total(x)
}

#[gpu_kernel]
fn before_its_helper(x: u32) -> u32 {
    later::boxed(x)
}

#[gpu]
mod later {
    pub fn boxed(x: u32) -> u32 {
        *Box::new(x)
    }
}

fn peek(table: &[u32]) -> u32 {
    unsafe { *table.as_ptr() }
}

#[gpu_kernel]
fn through_a_pointer(x: u32) -> u32 {
    peek(&[x])
}

unsafe extern "C" {
    safe fn abs(x: i32) -> i32;
}

#[gpu_kernel]
fn foreign(x: i32) -> i32 {
    abs(x)
}

struct Solver;

impl Solver {
    #[gpu_kernel]
    fn double(x: f32) -> f32 {
        2.0 * x
    }
}

#[derive(Clone, Copy)]
struct Point(f32);

#[gpu_kernel]
fn unmarked_item(point: Point) -> f32 {
    point.0
}

fn main() {}
