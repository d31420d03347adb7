use super::small_pairs;
use std::ops::{Add, Mul};
use twinkernel_tests::prelude::*;

#[gpu]
fn dot<T: Copy + Default + Add<Output = T> + Mul<Output = T>, const N: usize>(
    a: [T; N],
    b: [T; N],
) -> T {
    let mut total = T::default();
    for i in 0..N {
        total = total + a[i] * b[i];
    }
    total
}

#[gpu_kernel(instances(<f32, 2>, <u8, 5>))]
fn square_length<T: Copy + Default + Add<Output = T> + Mul<Output = T>, const N: usize>(
    v: [T; N],
) -> T {
    dot(v, v)
}

#[test]
fn a_generic_kernel_has_its_instances() {
    check(SquareLength::<f32, 2>::new, square_length, &[[1.5, 2.0], [0.0, -4.0]]);
    check(SquareLength::<u8, 5>::new, square_length, &[[1, 2, 3, 4, 5]]);
}

#[gpu]
mod measures {
    pub trait Size {
        const UNIT: u32;
        type Part: Into<u32>;

        fn part(&self) -> Self::Part;

        fn size(&self) -> u32 {
            self.part().into() * Self::UNIT
        }

        /// Not the `abs` of `i32`, where a generic function calls it.
        fn abs(self) -> u32
        where
            Self: Sized,
        {
            1000 + self.size()
        }
    }

    #[derive(Clone, Copy)]
    pub struct Both<A, B = i32>(pub A, pub B);

    impl Size for i32 {
        const UNIT: u32 = 2;
        type Part = u8;

        fn part(&self) -> u8 {
            *self as u8
        }
    }

    impl Size for bool {
        const UNIT: u32 = 5;
        type Part = bool;

        fn part(&self) -> bool {
            *self
        }
    }

    impl<A: Size, B: Size> Size for Both<A, B> {
        const UNIT: u32 = A::UNIT + B::UNIT;
        type Part = u32;

        fn part(&self) -> u32 {
            self.0.size() + self.1.size()
        }
    }

    pub fn absolute<T>(value: T) -> u32
    where
        T: Size,
    {
        value.abs()
    }
}

#[gpu_kernel]
fn dispatch(a: u32, b: u32) -> [u32; 5] {
    use measures::{Both, Size, absolute};
    let signed = a as i32 - 6;
    let both: Both<bool> = Both(a > b, signed);
    [
        signed.abs() as u32,
        absolute(signed),
        both.size(),
        Both(both, true).abs(),
        <Both<i32, i32> as Size>::UNIT,
    ]
}

#[test]
fn traits_dispatch_statically() {
    check(Dispatch::new, dispatch, &small_pairs());
}

#[gpu]
fn multiples(of: u32) -> impl Iterator<Item = u32> + Clone {
    (1..6).map(move |k| k * of)
}

#[gpu]
fn spread<I>(items: I) -> Option<u32>
where
    I: IntoIterator<Item = u32>,
    I::IntoIter: Clone,
{
    let items = items.into_iter();
    Some(items.clone().max()? - items.min()?)
}

#[gpu]
fn largest<T: PartialOrd + Copy>(items: &[T]) -> T {
    items.iter().fold(items[0], |most, &item| if item > most { item } else { most })
}

#[gpu_kernel]
fn bounds(a: u32, b: u32) -> (Option<u32>, Option<u32>, (u32, bool), f32) {
    let tuples = [(a, true), (b, false), (5, a > b)];
    (spread(multiples(a)), spread(a..b), largest(&tuples), largest(&[a as f32, 4.5]))
}

#[test]
fn bounds_of_the_standard_traits() {
    check(Bounds::new, bounds, &small_pairs());
}
