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

#[gpu]
struct Reader<'a> {
    rest: &'a [u32],
    taken: u32,
}

#[gpu]
fn first(items: &[u32]) -> u32 {
    items[0]
}

#[gpu_kernel]
fn followed_references(a: u32, b: u32) -> [u32; 6] {
    let values = [a, b, a + b, 7];
    let mut rest = &values[..];
    let (head, passed) = (|| rest[0], || first(rest));
    rest = &rest[1..];

    let mut reader = Reader { rest, taken: 0 };
    let in_field = || reader.rest[0];
    let in_pattern = || {
        let Reader { rest: [_, second, ..], taken: _ } = reader else { return 0 };
        *second
    };
    reader.taken += 1;
    let second = in_pattern();
    reader.rest = &reader.rest[2..];

    let (mut x, mut y) = (a, b);
    let mut target = &mut x;
    let mut bump = || *target += 10;
    bump();
    target = &mut y;
    *target += 100;
    [
        head() * 100 + passed() * 10 + rest[0],
        in_field(),
        second,
        reader.rest[0] + reader.taken,
        x,
        y,
    ]
}

#[test]
fn a_closure_follows_references_when_it_is_made() {
    check(FollowedReferences::new, followed_references, &small_pairs());
}

#[gpu]
#[derive(Clone, Copy)]
struct Copied(u32, u32);

#[gpu]
struct Moved(u32, [u32; 6]);

#[gpu]
fn finish(moved: Moved) -> u32 {
    moved.0 + moved.1[5]
}

#[gpu_kernel]
fn taken_or_borrowed(a: u32, b: u32) -> [u32; 8] {
    let mut range = 0..a;
    let total = || range.sum::<u32>();
    range = 0..b;

    let mut moved = Moved(a, [b; 6]);
    let changed = || {
        moved.0 += 1;
        finish(moved)
    };
    moved = Moved(50, [60; 6]);

    // The same uses of a `Copy` type borrow it.
    let mut copied = Copied(a, b);
    let mut step = || {
        copied.0 += 1;
        copied
    };
    let stepped = step().0 + step().0;
    let seen = copied.0;
    if b % 2 == 0 {
        copied = Copied(0, 0);
    }

    let mut pair = (0..a, Copied(a, b));
    let part = || pair.0.count() as u32 + Copied { 0: 1, ..pair.1 }.1;
    pair.0 = 0..1;
    pair.1.0 += 1;
    let counts = part() * 100 + pair.0.count() as u32 + pair.1.0;
    [total(), range.count() as u32, changed(), finish(moved), stepped, seen, copied.0, counts]
}

#[gpu_kernel]
fn replaced_later(a: u32, b: u32) -> [u32; 2] {
    let (mut last, mut total) = (None, 0);
    let mut note = |x: u32| {
        last = Some(x);
        last.unwrap_or(0)
    };
    for round in 0..note(a) % 4 {
        let mut forget = || {
            last = None;
            last.unwrap_or(round + b)
        };
        total += forget();
    }
    [last.unwrap_or(99), total]
}

#[test]
fn a_closure_borrows_what_is_copy() {
    check(ReplacedLater::new, replaced_later, &super::small_pairs());
}

#[test]
fn a_closure_without_move_takes_what_it_consumes() {
    check(TakenOrBorrowed::new, taken_or_borrowed, &small_pairs());
}

#[gpu]
fn twice_once(action: impl FnOnce() -> u32 + Copy) -> u32 {
    action() * 100 + action()
}

#[gpu_kernel]
fn copied_state(a: u32, b: u32) -> [u32; 9] {
    let mut next = counter(a);
    let inside: u32 = (0..2).map(move |_| next()).sum();
    let borrowed: u32 = (0..b).map(|_| next()).sum();

    let mut pair = (next, Some(next));
    let (mut left, right) = pair;
    let parts = left() + left() + (pair.0)() + right.map_or(0, |mut it| it());

    let mut several = [next; 3];
    several[b as usize % 3]();
    several[0]();
    let chosen = several[0]() * 100 + several[1]() * 10 + several[2]();

    let mut either = if b > 5 { next } else { left };
    either();
    std::mem::swap(&mut either, &mut left);

    let cycled = (0..2).map(move |_| next()).cycle().take(5).fold(0, |all, n| all * 3 + n);
    let mut odd = (0..20).filter(move |_| next() % 2 == 1);
    let filtered =
        odd.next().unwrap_or(0) + odd.clone().next().unwrap_or(0) + odd.next().unwrap_or(0);
    let mut last = 0;
    let sink = &mut last;
    (0..2).chain(0..b).for_each(move |_| *sink = next());
    [
        inside,
        borrowed,
        parts,
        chosen,
        either() * 100 + left(),
        cycled,
        filtered,
        last,
        twice_once(next),
    ]
}

#[test]
fn a_copy_of_a_closure_has_its_own_state() {
    check(CopiedState::new, copied_state, &small_pairs());
}

#[gpu_kernel]
fn kept_for_later(a: u32, b: u32) -> u32 {
    let (mut earlier, mut total) = (None, 0);
    for round in 0..b {
        let (table, mut calls) = ([round, a, 2, 3, 4, round * a], round);
        let closure = move |at: u32| {
            calls += 1;
            table[at as usize % 6] + calls
        };
        if let Some(mut before) = earlier.replace(closure) {
            total += before(round + 5) * 3 + before(0);
        }
    }
    total
}

#[test]
fn a_closure_outlives_the_round_that_made_it() {
    check(KeptForLater::new, kept_for_later, &small_pairs());
}
