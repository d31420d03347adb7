use super::small;
use std::f32::consts::PI;
use twinkernel_tests::prelude::*;

#[gpu]
const BITS: usize = 3 + 2;

#[gpu]
type Table = [u32; 1 << BITS];

#[gpu]
const fn squares() -> Table {
    let mut table = [0; 1 << BITS];
    let mut i = 0;
    while i < table.len() {
        table[i] = (i * i) as u32;
        i += 1;
    }
    table
}

#[gpu]
const SQUARES: Table = squares();

#[gpu]
static PRIMES: &[u32] = &[2, 3, 5, 7, 11, 13];

#[gpu]
const WORDS: [&[u8]; 3] = [b"one", b"three", b"four"];

#[gpu]
const POINTS: [(i8, [f32; 2]); 2] = [(-1, [0.5, 1.5]), (2, [f32::INFINITY, -0.0])];

#[gpu_kernel]
fn tables(n: u32) -> (u32, u32, u8, (i8, [f32; 2]), f32, f64) {
    const OFFSET: usize = BITS * 2;
    fn wrap(index: usize, len: usize) -> usize {
        (index + OFFSET) % len
    }
    let n = n as usize;
    let word = WORDS[n % WORDS.len()];
    let angle: f32 = PI * const { 1.0 / 4.0 };
    (
        SQUARES[wrap(n, SQUARES.len())] + SQUARES[3],
        PRIMES[wrap(n, PRIMES.len())],
        word[n % word.len()],
        POINTS[n % 2],
        angle,
        std::f64::consts::E,
    )
}

#[test]
fn constants_tables_and_nested_items() {
    check(Tables::new, tables, &small());
}
