//! `macro_rules!` in unmarked code, which the compiler expands itself.

use super::INPUTS;
use twinkernel_tests::prelude::*;

macro_rules! unit {
    ($(#[$meta:meta])* $vis:vis $name:ident($inner:ty): $($op:ident $method:ident $sign:tt),+ $(,)?) => {
        $(#[$meta])*
        $vis struct $name($inner);
        $(impl std::ops::$op for $name {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(self.0 $sign other.0)
            }
        })+
    };
}
unit!(
    /// Whole seconds.
    #[derive(Clone, Copy)]
    pub(crate) Seconds(u32): Add add +, BitXor bitxor ^,
);

macro_rules! count {
    () => { 0 };
    ($head:tt $($rest:tt)*) => { 1 + count!($($rest)*) };
}

macro_rules! pair {
    (type $t:ty) => {
        ($t, $t)
    };
    ($a:pat, $b:pat) => {
        ($a, $b)
    };
}

macro_rules! kind_of {
    (0) => {
        10
    };
    ($value:literal) => {
        20
    };
    ($name:ident) => {
        30
    };
    ($other:expr) => {
        40
    };
}

macro_rules! pass_on {
    ($value:expr) => {
        kind_of!($value)
    };
}

#[gpu_kernel]
fn made_by_macros(x: u32) -> [u32; 9] {
    let pair!(a, b): pair!(type u32) = (x, 3);
    let seconds = (Seconds(a) + Seconds(b)) ^ Seconds(1);
    let text =
        concat!("a", 1, stringify!(b)).len() + include_str!("unmarked/included.rs").lines().count();
    [
        seconds.0,
        2 * count!(a => (b c) 'd),
        kind_of!(0),
        kind_of!(-1),
        kind_of!(x),
        kind_of!(x.min(1)),
        pass_on!(0),
        pass_on!(x),
        text as u32,
    ]
}

#[test]
fn macros_make_items_types_patterns_and_expressions() {
    assert_eq!(made_by_macros(1)[..8], [5, 8, 10, 20, 30, 40, 20, 40]);
    check(MadeByMacros::new, made_by_macros, INPUTS);
}

fn step() -> u32 {
    1000
}

macro_rules! stepped {
    ($value:expr) => {{
        let x = step();
        $value * 2 + x
    }};
}

macro_rules! twice {
    ($body:block) => {
        'outer: for _ in 0..2 {
            $body;
            continue 'outer;
        }
    };
}

#[gpu_kernel]
fn hygienic(x: u32) -> [u32; 4] {
    macro_rules! first_x {
        () => {
            x
        };
    }
    macro_rules! declare {
        ($name:ident) => {
            let x = 9;
            let $name = x + first_x!();
        };
    }
    let (x, step) = (x + 1, 5);
    declare!(sum);
    let mut rounds = 0;
    'outer: for _ in 0..3 {
        twice!({
            rounds += 1;
            if rounds % 2 == 1 {
                continue 'outer;
            }
        });
    }
    [first_x!() + 100 * x, sum, stepped!(x + step), rounds]
}

#[test]
fn macros_are_hygienic() {
    assert_eq!(hygienic(2), [302, 11, 1016, 5]);
    check(Hygienic::new, hygienic, INPUTS);
}
