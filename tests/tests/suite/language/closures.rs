use super::small_pairs;
use twinkernel_tests::prelude::*;

#[gpu]
fn twice(mut action: impl FnMut(u32) -> u32, x: u32) -> u32 {
    let once = action(x);
    action(once)
}

#[gpu]
fn compose<A, B, C>(first: impl Fn(A) -> B, second: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |x| second(first(x))
}

#[gpu]
fn counter(mut count: u32) -> impl FnMut() -> u32 + Copy {
    move || {
        count += 1;
        count
    }
}

#[gpu]
fn triple(x: u32) -> u32 {
    x * 3
}

#[gpu_kernel]
fn captures(a: u32, b: u32) -> [u32; 7] {
    let mut calls = 0;
    let mut add = |x| {
        calls += 1;
        if x > 10 {
            return x;
        }
        x + a
    };
    let borrowed = twice(&mut add, b) + add(1);
    let mut changing = a;
    let frozen = move || changing;
    changing += 5;
    let mut first = counter(b);
    first();
    let mut second = first;
    let counted = first() * 100 + first() * 10 + second();
    let nested = |x: u32| move |y: u32| x * y + b;
    let composed = compose(triple, |x| f64::from(x) / 2.0);
    [
        borrowed,
        calls,
        frozen() + changing,
        counted,
        nested(a)(3),
        composed(a) as u32,
        twice(triple, b),
    ]
}

#[test]
fn closures_borrow_move_and_return() {
    check(Captures::new, captures, &small_pairs());
}
