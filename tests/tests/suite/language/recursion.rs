//! Functions that call themselves, or each other.

use twinkernel_tests::prelude::*;

#[gpu]
mod numbers {
    pub fn gcd(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { gcd(b, a % b) }
    }

    pub const fn fibonacci(n: u32) -> u32 {
        match n {
            0 | 1 => n,
            _ => fibonacci(n - 1) + fibonacci(n - 2),
        }
    }

    pub const TABLE: [u32; fibonacci(5) as usize] = [fibonacci(12); 5];

    pub fn ackermann(m: u32, n: u32) -> u32 {
        match (m, n) {
            (0, _) => n + 1,
            (_, 0) => ackermann(m - 1, 1),
            _ => ackermann(m - 1, ackermann(m, n - 1)),
        }
    }

    pub fn extended_gcd(a: i32, b: i32) -> (i32, i32, i32) {
        if a == 0 {
            return (b, 0, 1);
        }
        let (divisor, x, y) = extended_gcd(b % a, a);
        (divisor, y - b / a * x, x)
    }

    pub fn is_even(n: u32) -> bool {
        n == 0 || is_odd(n - 1)
    }

    fn is_odd(n: u32) -> bool {
        n != 0 && is_even(n - 1)
    }

    pub fn female(n: u32) -> u32 {
        if n == 0 { 1 } else { n - male(female(n - 1)) }
    }

    fn male(n: u32) -> u32 {
        if n == 0 { 0 } else { n - female(male(n - 1)) }
    }

    pub fn power<T: Copy + std::ops::Mul<Output = T>>(base: T, exponent: u32) -> Option<T> {
        let half = if exponent > 1 { power(base, exponent / 2)? } else { base };
        match exponent {
            0 => None,
            1 => Some(base),
            _ if exponent % 2 == 0 => Some(half * half),
            _ => Some(half * half * base),
        }
    }

    /// One recursion inside another, and a call inside an iterator's closure.
    pub fn partitions(n: u32, largest: u32) -> u32 {
        if n == 0 {
            return 1;
        }
        let with_first =
            |first| partitions(n - first, first) * gcd(n, first) + fibonacci(first % 4);
        (1..=largest.min(n)).map(with_first).sum()
    }
}

#[gpu_kernel]
fn of_numbers(a: u32, b: u32) -> ([u32; 8], (i32, i32, i32), Option<f32>) {
    let all = [
        numbers::gcd(a * 91, b * 35),
        numbers::fibonacci(a) + numbers::TABLE[4],
        numbers::ackermann(a % 3, b),
        // Tail calls need no stack.
        numbers::is_even(a * 50 + b).into(),
        numbers::female(b % 8),
        numbers::power(a % 4, b).unwrap_or(7),
        numbers::partitions(a % 8, b),
        numbers::fibonacci(b % 5) + numbers::fibonacci(3),
    ];
    (all, numbers::extended_gcd(a as i32 * 6, b as i32 * 15), numbers::power(a as f32 / 2.0, b % 6))
}

#[test]
fn on_numbers() {
    let small: Vec<_> = (0..12).collect();
    check(OfNumbers::new, of_numbers, &pairs(&small, &small));
}

#[gpu]
mod slices {
    use std::cmp::Ordering;

    pub fn search<T: Ord>(items: &[T], wanted: &T) -> Option<usize> {
        let middle = items.len() / 2;
        match items.get(middle)?.cmp(wanted) {
            Ordering::Equal => Some(middle),
            Ordering::Greater => search(&items[..middle], wanted),
            Ordering::Less => search(&items[middle + 1..], wanted).map(|at| at + middle + 1),
        }
    }

    pub fn quicksort<T, F: FnMut(&T, &T) -> bool>(items: &mut [T], is_less: &mut F) {
        let Some((pivot, rest)) = items.split_last_mut() else { return };
        let mut low = 0;
        for at in 0..rest.len() {
            if is_less(&rest[at], pivot) {
                rest.swap(at, low);
                low += 1;
            }
        }
        items.swap(low, items.len() - 1);
        let (left, right) = items.split_at_mut(low);
        quicksort(left, is_less);
        quicksort(&mut right[1..], is_less);
    }

    /// Each half is sorted in an array of the caller's.
    pub fn merge_sort(items: &mut [u32]) {
        if items.len() < 2 {
            return;
        }
        let mut copy = [0; 9];
        let copy = &mut copy[..items.len()];
        copy.copy_from_slice(items);
        let (mut left, mut right) = copy.split_at_mut(items.len() / 2);
        for half in [&mut left, &mut right] {
            merge_sort(half);
        }
        let (mut i, mut j) = (0, 0);
        for item in items {
            let takes_left = j == right.len() || (i < left.len() && left[i] <= right[j]);
            *item = if takes_left { left[i] } else { right[j] };
            *(if takes_left { &mut i } else { &mut j }) += 1;
        }
    }

    pub fn largest<'a>(items: &'a [u32], floor: &'a u32) -> &'a u32 {
        match items {
            [] => floor,
            [first, rest @ ..] => first.max(largest(rest, floor)),
        }
    }

    /// The two swap places in each call, and one is in a buffer.
    pub fn interleave(first: &[u32], second: &[u32]) -> u32 {
        first
            .split_first()
            .map_or(1, |(head, rest)| interleave(second, rest).wrapping_mul(7) ^ head)
    }

    pub fn reverse(items: &mut [u32]) {
        if let [first, middle @ .., last] = items {
            std::mem::swap(first, last);
            reverse(middle);
        }
    }

    pub fn sum_by(items: &[u32], mut weigh: impl FnMut(u32) -> u32) -> u32 {
        let [first, rest @ ..] = items else { return 0 };
        weigh(*first) + 2 * sum_by(rest, weigh)
    }
}

#[gpu_kernel]
fn of_slices(items: [u32; 9], table: &[u32]) -> ([[u32; 9]; 2], [u32; 6]) {
    let (mut quick, mut merged, mut comparisons) = (items, items, 0);
    slices::quicksort(&mut quick, &mut |a, b| {
        comparisons += 1;
        a > b
    });
    slices::quicksort(&mut quick[2..7], &mut |a, b| a < b);
    slices::merge_sort(&mut merged);
    let found = slices::search(table, &items[0]).map_or(99, |at| at as u32);
    slices::reverse(&mut merged[1..]);
    let (mut step, largest) = (0, *slices::largest(&items[..4], &table[2]));
    let weighted = slices::sum_by(&items, move |x| {
        step += 1;
        x * step
    });
    let nested = slices::sum_by(table, |x| slices::sum_by(&items[..3], |y| x ^ y));
    (
        [quick, merged],
        [comparisons, found, largest, slices::interleave(&items, table), weighted, nested],
    )
}

#[test]
fn on_slices() {
    let (inputs, table) =
        (random(64, |r| [(); 9].map(|()| r.random_range(0..12))), [1, 3, 4, 7, 8, 11]);
    check(|c| OfSlices::new(c, &table), |items| of_slices(items, &table), &inputs);
}

#[gpu]
mod searches {
    pub struct Queens {
        pub columns: [u8; 6],
        pub size: usize,
    }

    impl Queens {
        pub fn count(&mut self, row: usize) -> u32 {
            let mut found = u32::from(row == self.size);
            for column in 0..self.size as u8 {
                let mut placed = self.columns[..row].iter().enumerate();
                if placed.any(|(r, &c)| c == column || usize::from(c.abs_diff(column)) == row - r) {
                    continue;
                }
                self.columns[row] = column;
                found += self.count(row + 1);
            }
            found
        }
    }

    /// Completes a Latin square, of which each call has a copy.
    pub fn latin(mut cells: [u8; 9]) -> Option<[u8; 9]> {
        let Some(at) = cells.iter().position(|cell| *cell == 0) else { return Some(cells) };
        for digit in 1..=3 {
            if (0..3).all(|k| cells[at / 3 * 3 + k] != digit && cells[k * 3 + at % 3] != digit) {
                cells[at] = digit;
                if let Some(solved) = latin(cells) {
                    return Some(solved);
                }
            }
        }
        None
    }

    pub fn flood(walls: &mut [[bool; 4]; 4], x: i32, y: i32, area: &mut u32) {
        if !(0..4).contains(&x) || !(0..4).contains(&y) || walls[y as usize][x as usize] {
            return;
        }
        walls[y as usize][x as usize] = true;
        // Each call counts into a variable of its caller.
        let mut beyond = 1;
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            flood(walls, x + dx, y + dy, &mut beyond);
        }
        *area += beyond;
    }

    pub struct Path<'a> {
        pub node: u32,
        pub before: Option<&'a Path<'a>>,
    }

    impl Path<'_> {
        fn has(&self, node: u32) -> bool {
            self.node == node || self.before.is_some_and(|before| before.has(node))
        }

        /// The list is made of the calls' own variables.
        pub fn longest(&self, edges: u32) -> u32 {
            let next = (0..4).filter(|to| edges >> (self.node * 4 + to) & 1 == 1 && !self.has(*to));
            next.map(|node| 1 + Path { node, before: Some(self) }.longest(edges)).max().unwrap_or(0)
        }
    }

    pub enum Tree<'a> {
        Leaf(u32),
        Fork(&'a Tree<'a>, &'a Tree<'a>),
    }

    pub fn weigh(tree: &Tree) -> u32 {
        match tree {
            Tree::Leaf(weight) => *weight,
            Tree::Fork(left, right) => 2 * weigh(left) + 3 * weigh(right),
        }
    }

    pub struct Parser<'a> {
        pub rest: &'a [u8],
    }

    impl Parser<'_> {
        fn eat(&mut self, wanted: u8) -> bool {
            self.rest.strip_prefix(&[wanted]).map(|rest| self.rest = rest).is_some()
        }

        pub fn sum(&mut self) -> Result<i32, u32> {
            let mut total = self.factor()?;
            while self.eat(b'+') {
                total += self.factor()?;
            }
            Ok(total)
        }

        fn factor(&mut self) -> Result<i32, u32> {
            let (first, rest) = self.rest.split_first().ok_or(0u32)?;
            self.rest = rest;
            match first {
                b'-' => Ok(-self.factor()?),
                b'(' => {
                    // A parser of this call's own, which the next call moves on.
                    let mut inner = Parser { rest };
                    let value = inner.sum()?;
                    self.rest = inner.rest;
                    if self.eat(b')') { Ok(2 * value) } else { Err(self.rest.len() as u32) }
                }
                _ => char::from(*first).to_digit(10).map(|it| it as i32).ok_or(rest.len() as u32),
            }
        }
    }
}

#[gpu_kernel]
fn of_searches(bits: u32, text: [u8; 10]) -> ([u32; 4], Option<[u8; 9]>, Result<i32, u32>) {
    let mut queens = searches::Queens { columns: [0; 6], size: bits as usize % 6 };
    let mut walls = std::array::from_fn(|y| [0, 1, 2, 3].map(|x| bits >> (8 * y + 2 * x) & 3 == 0));
    let (mut area, mut cells) = (0, [0; 9]);
    searches::flood(&mut walls, 1, 2, &mut area);
    (cells[1], cells[5], cells[6]) = (bits as u8 & 3, bits as u8 >> 2 & 3, bits as u8 >> 6);
    let (one, other) = (searches::Tree::Leaf(bits & 7), searches::Tree::Leaf(5));
    let fork = searches::Tree::Fork(&one, &other);
    let tree = searches::Tree::Fork(&fork, if bits & 8 == 0 { &fork } else { &one });
    let longest = searches::Path { node: 0, before: None }.longest(bits);
    let counts = [queens.count(0), area, longest, searches::weigh(&tree)];
    (counts, searches::latin(cells), searches::Parser { rest: &text }.sum())
}

#[test]
fn in_searches() {
    let texts =
        [b"1+(2+-3)+4", b"((-(5))+1)", b"(1+2      ", b"--7+(x)   ", b"((((((((((", b"9+(8)+(-1)"];
    let inputs = random(64, |r| (r.random(), *texts[r.random_range(0..6)]));
    check(OfSearches::new, of_searches, &inputs);
}

#[gpu_kernel]
fn triangle(n: u32) -> u32 {
    if n == 0 { 0 } else { n + triangle(n - 1) }
}

#[gpu_kernel(stack = 200)]
fn deep_triangle(n: u32) -> u32 {
    triangle(n) / (n ^ 7)
}

#[test]
fn the_stack_has_the_depth_of_the_option() {
    check(Triangle::new, triangle, &[0, 1, 30, 31]);
    check_fault(Triangle::new, &[31, 3, 32, 33], fault("`stack = 32`", "triangle(n - 1)", 2));
    check(DeepTriangle::new, deep_triangle, &[0, 32, 199]);
    check_fault(DeepTriangle::new, &[199, 200], fault("`stack = 200`", "triangle(n - 1)", 1));
    check_fault(DeepTriangle::new, &[8, 7], fault("divide by zero", "(n ^ 7)", 1));
}

/// All threads make the same calls, and meet in each.
#[gpu]
fn fold_tile(t: Thread, tile: &mut [u32; 16], width: usize) {
    if width > 1 {
        if t.local_index() < width / 2 {
            tile[t.local_index()] += tile[t.local_index() + width / 2];
        }
        t.barrier();
        fold_tile(t, tile, width / 2);
        t.barrier();
    }
}

#[gpu_kernel(workgroup_size(16))]
fn triangle_sums(t: Thread, sides: &[u32], sums: &mut [u32], #[shared] tile: &mut [u32; 16]) {
    tile[t.local_index()] = triangle(sides[t.index()]);
    t.barrier();
    fold_tile(t, tile, 16);
    if t.local_index() == 0 {
        sums[t.group_index()] = tile[0];
    }
}

#[test]
fn in_a_grid_with_barriers() {
    on_every_backend(|context| {
        let run = |sides: &[u32]| {
            let (sides, mut sums) = (context.upload(sides)?, context.filled(2, 0u32)?);
            TriangleSums::new(context).launch(32, &sides, &mut sums)?;
            sums.read().wait()
        };
        let mut sides: Vec<_> = (0..32).collect();
        let expected = sides.chunks(16).map(|group| group.iter().copied().map(triangle).sum());
        assert_eq!(run(&sides).unwrap(), expected.collect::<Vec<u32>>());
        sides[21] = 40;
        fault("`stack = 32`", "triangle(n - 1)", 21).assert(run(&sides));
    });
}
