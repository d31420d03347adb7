use super::small_pairs;
use algebra::{Complex, Ring, Stack};
use twinkernel_tests::prelude::*;

#[gpu]
mod algebra {
    use std::fmt;
    use std::iter::Sum;
    use std::ops::{self, AddAssign, Index, IndexMut, Neg};

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Complex {
        pub re: i32,
        im: i32,
    }

    impl Complex {
        pub const I: Self = Self::new(0, 1);

        pub const fn new(re: i32, im: i32) -> Self {
            Self { re, im }
        }

        pub fn conjugate(&mut self) -> &mut Self {
            self.im = -self.im;
            self
        }

        /// A marked module may hold what only the host runs.
        pub fn describe(self) -> String {
            format!("{self}")
        }
    }

    impl fmt::Display for Complex {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{}{:+}i", self.re, self.im)
        }
    }

    impl ops::Add for Complex {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self::new(self.re + other.re, self.im + other.im)
        }
    }

    impl AddAssign for Complex {
        fn add_assign(&mut self, other: Self) {
            *self = *self + other;
        }
    }

    impl ops::Mul for Complex {
        type Output = Complex;

        fn mul(self, Self { re, im }: Self) -> Self::Output {
            Self::new(self.re * re - self.im * im, self.re * im + self.im * re)
        }
    }

    impl ops::Mul<Complex> for i32 {
        type Output = Complex;

        fn mul(self, other: Complex) -> Complex {
            Complex::from(self) * other
        }
    }

    impl Neg for &Complex {
        type Output = Complex;

        fn neg(self) -> Complex {
            -1 * *self
        }
    }

    impl From<i32> for Complex {
        fn from(re: i32) -> Self {
            Self { re, ..Default::default() }
        }
    }

    impl Sum for Complex {
        fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
            items.fold(0.into(), ops::Add::add)
        }
    }

    #[derive(Clone, Default)]
    pub struct Ring([u32; 5]);

    impl Index<i32> for Ring {
        type Output = u32;

        fn index(&self, at: i32) -> &u32 {
            &self.0[at.rem_euclid(5) as usize]
        }
    }

    impl IndexMut<i32> for Ring {
        fn index_mut(&mut self, at: i32) -> &mut u32 {
            &mut self.0[at.rem_euclid(5) as usize]
        }
    }

    pub struct Stack<T, const N: usize> {
        items: [Option<T>; N],
        len: usize,
    }

    impl<T: Copy, const N: usize> Stack<T, N> {
        pub fn new() -> Self {
            Stack { items: [None; N], len: 0 }
        }

        pub fn push(&mut self, item: T) -> Result<(), T> {
            *self.items.get_mut(self.len).ok_or(item)? = Some(item);
            self.len += 1;
            Ok(())
        }

        pub fn pop(&mut self) -> Option<T> {
            self.len = self.len.checked_sub(1)?;
            self.items[self.len].take()
        }
    }
}

#[gpu_kernel]
fn operators(a: u32, b: u32) -> (Complex, Complex, bool) {
    let mut z = Complex::new(a as i32, b as i32);
    z += 2 * z * Complex::I;
    z.conjugate().re += 1;
    let total: Complex = (0..b as i32).map(Complex::from).map(|k| k * z).sum();
    (-&z, total, total != Complex::default())
}

#[test]
fn methods_and_operator_impls() {
    assert_eq!(Complex::I.describe(), "0+1i");
    check(Operators::new, operators, &small_pairs());
}

#[gpu_kernel]
fn containers(a: u32, b: u32) -> (u32, u32) {
    let mut ring = Ring::default();
    ring[-(a as i32)] = 4;
    let before = ring.clone();
    ring[b as i32] += 3;
    let mut stack = Stack::<_, 6>::new();
    let refused = (0..a).filter(|k| stack.push((*k, ring[*k as i32])).is_err()).count();
    let mut digits = 0;
    while let Some((k, value)) = stack.pop() {
        digits = digits * 8 + k + value;
    }
    (digits + before[b as i32], refused as u32)
}

#[test]
fn generic_types_and_index_impls() {
    check(Containers::new, containers, &small_pairs());
}

#[gpu]
fn bumped<T: twinkernel::Element + std::ops::AddAssign>(value: &T) -> T {
    let mut copy = value.clone();
    copy += *value;
    copy
}

#[gpu_kernel]
#[allow(suspicious_double_ref_op, noop_method_call)]
fn clones(a: u32, b: u32) -> [u32; 4] {
    let values = [a, b];
    let (twice, slice) = (&&a, &values[..]);
    [bumped(&a), a, *twice.clone(), slice.clone()[1]]
}

#[test]
fn clone_takes_the_referent_where_rust_does() {
    check(Clones::new, clones, &super::small_pairs());
}
