use twinkernel::prelude::*;

#[gpu]
#[derive(Clone, Copy)]
struct Point(f32);

impl Point {
    fn length(self) -> f32 {
        self.0
    }
}

impl std::ops::Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[gpu_kernel]
fn unmarked_method(point: Point) -> f32 {
    point.length()
}

#[gpu_kernel]
fn unmarked_operator(point: Point) -> Point {
    -point
}

fn main() {}
