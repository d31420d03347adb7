//! Function pointers and `dyn`.

use twinkernel_tests::prelude::*;

#[gpu]
mod pointers {
    pub type Binary = fn(u32, u32) -> u32;

    pub fn add(a: u32, b: u32) -> u32 {
        a + b
    }

    pub const OPERATIONS: [Binary; 5] = [add, u32::max, |a, b| a * b, u32::abs_diff, gcd];
    pub static NAMED: &[(u8, Binary)] = &[(b'+', add), (b'^', |a, b| a ^ b)];

    /// It reaches itself through the table.
    fn gcd(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { OPERATIONS[4 - (a / 1000) as usize](b, a % b) }
    }

    #[derive(Clone, Copy)]
    pub struct Step {
        pub apply: Binary,
        pub then: Option<fn(u32) -> u32>,
    }

    impl Step {
        pub fn run(self, a: u32, b: u32) -> u32 {
            let value = (self.apply)(a, b);
            self.then.map_or(value, |then| then(value))
        }
    }

    pub fn twice<T>(function: fn(T) -> T, value: T) -> T {
        function(function(value))
    }

    pub struct State(pub fn(&mut u32) -> Option<State>);

    pub fn halve(n: &mut u32) -> Option<State> {
        *n /= 2;
        (*n > 1).then(|| State(if *n % 2 == 0 { halve } else { triple }))
    }

    fn triple(n: &mut u32) -> Option<State> {
        *n = *n * 3 + 1;
        Some(State(halve))
    }

    pub fn fold(items: &[u32], with: impl Fn(u32, u32) -> u32) -> u32 {
        items.iter().copied().reduce(with).unwrap_or(0)
    }
}

#[gpu_kernel]
fn through_pointers(a: u32, b: u32) -> ([u32; 10], f32, Option<u32>) {
    let (low, high) = (|x: u32| x & 3, |x: u32| x >> 2);
    let step = match b % 3 {
        0 => pointers::Step { apply: pointers::add, then: None },
        1 => pointers::Step { apply: |a, b| a * 10 + b, then: Some(|x| x + 1) },
        _ => pointers::Step { apply: pointers::OPERATIONS[a as usize % 5], then: Some(high) },
    };
    let (mut n, mut state, mut steps) = (a, Some(pointers::State(pointers::halve)), 0);
    while let Some(pointers::State(next)) = state {
        (state, steps) = (next(&mut n), steps + 1);
    }
    // The call comes before the pointer that it is given in the next round.
    let (mut later, mut chain): (fn(u32) -> i32, _) = (|x| x as i32, 0);
    for round in 0..b {
        chain = chain * 2 + later(round);
        later = |x| -(x as i32);
    }
    let mut changed = pointers::add as pointers::Binary;
    let all = [
        pointers::OPERATIONS[b as usize % 5](a, b + 6),
        pointers::NAMED.iter().find(|it| it.0 as u32 % 2 == a % 2).map_or(0, |it| it.1(a, b)),
        step.run(a, b),
        [low, high, u32::isqrt][b as usize % 3](a * 7),
        pointers::twice(if a > b { low } else { high }, a * 9),
        pointers::fold(&[a, b, 3], if a % 2 == 0 { u32::min } else { u32::max }),
        pointers::fold(&[a, b, 3], step.apply.clone()),
        steps,
        chain as u32,
        changed(a, {
            changed = u32::min;
            b
        }) + changed(a, b),
    ];
    let round = if a % 2 == 0 { f32::floor } else { f32::ceil };
    let wrap: fn(u32) -> Option<u32> = if b > 4 { Some } else { |_| None };
    (all, round(b as f32 / 4.0), wrap(a))
}

#[test]
fn function_pointers() {
    let small: Vec<_> = (0..13).collect();
    check(ThroughPointers::new, through_pointers, &pairs(&small, &small));
}

#[gpu]
mod objects {
    pub trait Named {
        fn code(&self) -> u32 {
            1
        }
    }

    pub trait Shape: Named + Sync {
        fn area(&self) -> u32;
        fn grow(&mut self, _by: u32) {}
        fn doubled(&self) -> u32 {
            2 * self.area() + self.code()
        }
    }

    impl dyn Shape + '_ {
        pub fn is_large(&self) -> bool {
            self.area() > 20
        }
    }

    pub struct Square(pub u32);
    pub struct Sum<'a>(pub &'a dyn Shape, pub &'a dyn Shape);

    impl Named for Square {}
    impl Named for Sum<'_> {}

    impl Named for [u32; 2] {
        fn code(&self) -> u32 {
            self[0]
        }
    }

    impl Shape for Square {
        fn area(&self) -> u32 {
            self.0 * self.0
        }

        fn grow(&mut self, by: u32) {
            self.0 += by;
        }
    }

    impl Shape for [u32; 2] {
        fn area(&self) -> u32 {
            self[0] * self[1]
        }

        fn grow(&mut self, by: u32) {
            self[1] += by;
        }

        fn doubled(&self) -> u32 {
            7
        }
    }

    impl Shape for Sum<'_> {
        fn area(&self) -> u32 {
            self.0.area() + 3 * self.1.area()
        }
    }

    /// A `dyn` has no size, so the first impl is not for it.
    pub trait Kind {
        fn kind(&self) -> u32;
    }

    impl<T: Shape> Kind for T {
        fn kind(&self) -> u32 {
            100
        }
    }

    impl Kind for dyn Shape + '_ {
        fn kind(&self) -> u32 {
            200
        }
    }

    pub fn total<S: Shape + ?Sized>(shapes: &[&S]) -> u32 {
        shapes.iter().map(|shape| shape.doubled()).sum()
    }

    pub const UNIT: &dyn Shape = &Square(1);

    pub trait Source<T> {
        type Extra;
        fn take(&mut self) -> (T, Self::Extra);
    }

    impl Source<u32> for u32 {
        type Extra = bool;

        fn take(&mut self) -> (u32, bool) {
            *self += 1;
            (*self, *self % 2 == 0)
        }
    }

    pub fn apply(function: &dyn Fn(u32) -> u32, x: u32) -> u32 {
        function(x)
    }

    pub fn each_digit(n: u32, visit: &mut dyn FnMut(u32)) {
        if n >= 3 {
            each_digit(n / 3, visit);
        }
        visit(n % 3);
    }

    /// Each call wraps the closure that it was given in a new one.
    pub fn continued(n: u32, then: &dyn Fn(u32) -> u32) -> u32 {
        if n == 0 { then(1) } else { continued(n - 1, &|x| then(x * 2 + n)) }
    }

    pub struct Knot<'a>(pub &'a dyn Fn(&Knot, u32) -> u32);
}

#[gpu_kernel]
fn through_objects(a: u32, b: u32, pairs: &[[u32; 2]]) -> [u32; 8] {
    let (mut square, mut pair) = (objects::Square(a), [a, b]);
    let chosen: &mut dyn objects::Shape = if a < b { &mut square } else { &mut pair };
    chosen.grow(2);
    let sum = objects::Sum(&square, &pairs[a as usize % 2]);
    let outer = objects::Sum(&sum, objects::UNIT);
    let shapes: [&dyn objects::Shape; 4] = [&square, &pair, &sum, &outer];
    let one = shapes[b as usize % 4];
    let named: &dyn objects::Named = one;
    let mut count = a;
    let source = &mut count as &mut dyn objects::Source<u32, Extra = bool>;
    let (taken, is_even) = source.take();
    let kinds = objects::Kind::kind(one) + objects::Kind::kind(&square);
    let large = one.is_large().into();
    [objects::total(&shapes), one.area(), named.code(), large, kinds, taken, is_even.into(), count]
}

#[gpu_kernel]
fn through_closures(a: u32, b: u32) -> [u32; 7] {
    let (shifted, scaled) = (|x| x + a, |x| x * b);
    let all: [&dyn Fn(u32) -> u32; 3] = [&shifted, &scaled, &u32::isqrt];
    let mut digits = 0;
    objects::each_digit(a * 13 + b, &mut |digit| digits = digits * 10 + digit);
    let knot = objects::Knot(&|own, n| if n == 0 { a } else { n + 2 * own.0(own, n - 1) });
    let (mut up, mut down) = (a..a + 5, (0..b).rev().map(scaled));
    let items: &mut dyn Iterator<Item = u32> = if a % 2 == 0 { &mut up } else { &mut down };
    let second = items.nth(1).unwrap_or(77);
    [
        all.iter().fold(1, |x, function| function(x)),
        objects::apply(&|x| objects::apply(all[a as usize % 3], x) + 1, b),
        digits,
        objects::continued(b, &shifted),
        knot.0(&knot, b),
        second,
        items.filter(|x| x % 3 != 0).map(all[b as usize % 3]).sum(),
    ]
}

#[test]
fn trait_objects() {
    let (small, table): (Vec<_>, _) = ((0..9).collect(), [[2, 3], [5, 7]]);
    let inputs = pairs(&small, &small);
    check(|c| ThroughObjects::new(c, &table), |a, b| through_objects(a, b, &table), &inputs);
    check(ThroughClosures::new, through_closures, &inputs);
}
