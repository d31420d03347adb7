use super::{arrays, small_pairs};
use twinkernel_tests::prelude::*;

#[gpu]
fn larger<'a>(a: &'a mut u32, b: &'a mut u32) -> &'a mut u32 {
    if *a > *b { a } else { b }
}

#[gpu]
const FALLBACK: [u32; 5] = [50, 60, 70, 80, 90];

#[gpu_kernel]
fn choose(mut a: u32, mut b: u32, table: &[u32]) -> (u32, u32, u32, u32) {
    *larger(&mut a, &mut b) += 100;
    let local = [a, b, a + b];
    let source: &[u32] = match a % 3 {
        0 => &local,
        1 => &table[1..],
        _ => &FALLBACK,
    };
    let mut best = &b;
    for item in source {
        if item % 7 > best % 7 {
            best = item;
        }
    }
    (a, b, *best, source[b as usize % source.len()])
}

#[test]
fn a_reference_may_point_to_one_of_several_places() {
    let table = [3, 5, 13, 6];
    check(|c| Choose::new(c, &table), |a, b| choose(a, b, &table), &small_pairs());
}

#[gpu_kernel]
fn ping_pong(start: [u32; 6]) -> ([u32; 6], [u32; 6]) {
    let (mut first, mut second) = (start, [0; 6]);
    let (mut from, mut to) = (&mut first, &mut second);
    for _ in 0..start[0] {
        for i in 0..6 {
            to[i] = (from[i] + from[(i + 1) % 6]) % 1000;
        }
        std::mem::swap(&mut from, &mut to);
    }
    from[0] = 7;
    (first, second)
}

#[test]
fn references_can_be_swapped_in_a_loop() {
    check(PingPong::new, ping_pong, &arrays());
}

#[gpu]
mod scene {
    pub struct Cursor<'a> {
        pub rest: &'a [u32],
        pub reads: &'a mut u32,
    }

    impl<'a> Cursor<'a> {
        pub fn take(&mut self) -> Option<&'a u32> {
            *self.reads += 1;
            let (first, rest) = self.rest.split_first()?;
            self.rest = rest;
            Some(first)
        }
    }
}

#[gpu_kernel]
fn cursor(items: [u32; 7]) -> (u32, u32, [[u32; 3]; 2]) {
    let mut reads = 0;
    let mut cursor = scene::Cursor { rest: &items[items[0] as usize % 7..], reads: &mut reads };
    let mut last_odd = None;
    while let Some(item) = cursor.take() {
        if item % 2 == 1 {
            last_odd = Some(item);
        }
    }
    let mut grid = [[0; 3]; 2];
    let row = &mut grid[items[1] as usize % 2];
    let cell = &mut row[items[2] as usize % 3];
    *cell = 5;
    let rows: [&[u32]; 2] = [&items[..2], &items[3..]];
    row[0] += rows[items[3] as usize % 2].iter().sum::<u32>();
    (last_odd.copied().unwrap_or(99), reads, grid)
}

#[test]
fn values_hold_references() {
    check(Cursor::new, cursor, &arrays());
}

/// Large enough to stay a function of its own when it is called again.
#[gpu]
fn stir(state: &mut [u32; 6], key: &(u32, u32), table: &[u32]) -> u32 {
    for round in 0..key.0 % 3 {
        for i in 0..6 {
            let mixed = state[i].rotate_left(5) ^ state[(i + 1) % 6].wrapping_mul(key.1 | 1);
            state[i] = mixed.wrapping_add(table[(i + round as usize) % table.len()]);
        }
        state.reverse();
        if state.iter().filter(|word| *word % 2 == 0).count() > 4 {
            return round;
        }
    }
    state.iter().fold(0, |all, word| all ^ word)
}

#[gpu_kernel]
fn repeated_calls(mut state: [u32; 6], table: &[u32]) -> ([u32; 6], u32) {
    let first = stir(&mut state, &(2, 5), table);
    let second = stir(&mut state, &(first, 9), &table[1..]);
    let third = stir(&mut state, &(second, first), table);
    let fourth = stir(&mut state, &(third, 1), &[first, second]);
    (state, fourth)
}

#[test]
fn a_large_helper_is_shared_between_calls() {
    let table = [1, 20, 300];
    check(|c| RepeatedCalls::new(c, &table), |state| repeated_calls(state, &table), &arrays());
}

#[gpu]
fn swap_in(word: &mut u32, next: u32) -> Option<u32> {
    std::mem::replace(word, next).checked_sub(next)
}

/// Each name doubles the rounds.
macro_rules! long_kernel {
    ($state:ident [$($rounds:tt)*] $_:ident $($more:ident)*) => {
        long_kernel!($state [$($rounds)* $($rounds)*] $($more)*);
    };
    ($state:ident [$($rounds:tt)*]) => {
        #[gpu_kernel]
        fn long(mut $state: [u32; 6]) -> ([u32; 6], Option<u32>) {
            $($rounds)*
            let (position, next) = ($state[0] as usize % 6, $state[1]);
            let difference = swap_in(&mut $state[position], next);
            ($state, difference)
        }
    };
}

long_kernel!(state [
    state[0] = (state[0] ^ state[1] >> 3).wrapping_mul(state[2] | 1).rotate_left(7);
    state[1] = state[1].wrapping_add(state[0] ^ state[3]);
] two four eight sixteen thirty_two sixty_four more most);

#[test]
fn a_long_kernel_calls_its_helpers_and_does_not_inline_them() {
    assert!(Long::source().source_code().contains("fn swap_in("));
    check(Long::new, long, &arrays());
}
