use super::arrays;
use std::cmp::{Ordering, Reverse};
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn parts(items: [u32; 8]) -> ([Option<u32>; 8], [u32; 8]) {
    let (a, b) = (items[0] as usize, items[1] as usize);
    let some = &items[..a.min(8)];
    let total = |part: &[u32]| part.iter().fold(0, |total, item| total * 3 + item);
    let seen = [
        some.first().copied().xor(some.last().cloned().filter(|last| *last > 4)),
        some.get(b).copied(),
        items.get(a..b).map(total),
        items.get(a..=b).or(items.get(..=b)).map(total),
        some.split_last().map(|(last, rest)| last + total(rest)),
        some.split_at_checked(b).map(|(left, right)| total(left) + right.len() as u32),
        some.first_chunk::<3>().zip(some.last_chunk::<2>()).map(|([x, _, z], end)| x + z + end[0]),
        <[u32; 4]>::try_from(some).ok().map(|four| four[3]),
    ];
    let mut changed = items;
    let (left, right) = changed.split_at_mut(a % 7 + 1);
    std::mem::swap(&mut left[0], right.last_mut().unwrap());
    if let Some([x, y]) = right.get_mut(..2) {
        *x += std::mem::take(y);
    }
    if let Some((first, rest)) = left.split_first_mut() {
        *first += std::mem::replace(rest.first_mut().unwrap_or(&mut 0), 77);
    }
    (seen, changed)
}

#[test]
fn parts_of_slices() {
    check(Parts::new, parts, &arrays());
}

#[gpu_kernel]
fn rearrange(items: [u32; 8]) -> [[u32; 8]; 6] {
    let (a, b) = (items[0] as usize % 5, items[1] as usize % 5);
    let mut all = [items; 6];
    all[0][a..].reverse();
    all[0].swap(a, b);
    all[1].rotate_left(a);
    all[1][..6].rotate_right(b);
    all[2][a..a + 2].fill(1);
    all[2][b..b + 3].copy_from_slice(&items[5..]);
    all[3].copy_within(a..a + 4, b);
    all[4][b..].sort_unstable();
    all[5].sort_by_key(|item| Reverse(item / 3));
    all
}

#[test]
fn changing_slices() {
    check(Rearrange::new, rearrange, &arrays());
}

#[gpu_kernel]
fn search(items: [u32; 4], sorted: &[u32]) -> (Result<usize, usize>, usize, [bool; 6], Ordering) {
    let bits = items.map(|item| item % 2);
    let tests = [
        sorted.contains(&items[1]),
        bits.starts_with(&[1, 0]),
        bits.ends_with(&bits[..2]),
        items[..3].is_sorted(),
        bits[..2] == bits[2..],
        items < [5, 5, 5, 5],
    ];
    let order = bits[..items[0] as usize % 4].cmp(&bits[2..]);
    (sorted.binary_search(&items[0]), sorted.partition_point(|item| *item < items[2]), tests, order)
}

#[test]
fn searching_and_comparing() {
    for sorted in [&[][..], &[1, 3, 3, 3, 4, 8, 8]] {
        check(|c| Search::new(c, sorted), |items| search(items, sorted), &arrays());
    }
}

#[gpu_kernel]
fn text(mut line: [u8; 8]) -> (u32, bool, [u8; 8]) {
    let words = line.trim_ascii().split(|byte| *byte == b' ');
    let lengths = words.fold(0, |lengths, word| lengths * 10 + word.len() as u32);
    let is_greeting =
        line.strip_suffix(b"  ").is_some_and(|rest| rest.eq_ignore_ascii_case(b"hi you"));
    line[1..].make_ascii_uppercase();
    (lengths, is_greeting, line)
}

#[test]
fn bytes_as_text() {
    check(Text::new, text, &[*b"Hi yoU  ", *b"        ", *b" a  bc d", *b"abcdefgh"]);
}

#[gpu_kernel]
fn flattened(items: [u32; 8], rows: &[[u32; 3]]) -> ([[u32; 2]; 4], u32) {
    let mut grid = [[0; 2]; 4];
    let (first, at) = (items[0] as usize % 4, items[1] as usize);
    let cells = grid[first..].as_flattened_mut();
    cells.copy_from_slice(&items[..cells.len()]);
    cells.reverse();
    (grid, rows[1..].as_flattened().get(at..).map_or(0, |rest| rest.iter().sum()))
}

#[test]
fn rows_are_one_slice() {
    let rows = [[1, 2, 4], [8, 16, 32], [64, 128, 256]];
    check(|context| Flattened::new(context, rows), |items| flattened(items, &rows), &arrays());
}
