//! Counting, ranking and stepping through arrangements.

use twinkernel_tests::prelude::*;

fn permutations<const N: usize>(count: usize) -> Vec<[u8; N]> {
    random(count, |rng| {
        let mut items = std::array::from_fn(|i| i as u8);
        for i in 1..N {
            items.swap(i, rng.random_range(0..=i));
        }
        items
    })
}

#[gpu]
fn advance<T: Ord>(items: &mut [T]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    let successor = (pivot + 1..items.len()).rfind(|&i| items[i] > items[pivot]).unwrap();
    items.swap(pivot, successor);
    items[pivot + 1..].reverse();
    true
}

#[gpu_kernel]
fn later_permutation(mut items: [u8; 7], steps: u32) -> Option<[u8; 7]> {
    (0..steps).all(|_| advance(&mut items)).then_some(items)
}

#[test]
fn later_permutation_matches() {
    let mut starts = permutations(30);
    starts.extend([[6, 5, 4, 3, 2, 0, 1], [1, 1, 2, 2, 3, 3, 3]]);
    check(LaterPermutation::new, later_permutation, &pairs(&starts, &[0, 1, 25, 200]));
}

#[gpu]
fn binomial(n: u32, k: u32) -> u64 {
    if k > n {
        return 0;
    }
    (1..=k.min(n - k)).fold(1, |product, i| product * u64::from(n - i + 1) / u64::from(i))
}

/// The lottery ticket with a given lexicographic rank.
#[gpu_kernel]
fn unrank_combination(mut rank: u64, pool: u32) -> Option<[u32; 6]> {
    let mut ticket = [0; 6];
    let mut candidates = 1..=pool;
    for (slot, still_needed) in ticket.iter_mut().zip((0..6).rev()) {
        *slot = loop {
            let candidate = candidates.next()?;
            match rank.checked_sub(binomial(pool - candidate, still_needed)) {
                Some(rest) => rank = rest,
                None => break candidate,
            }
        };
    }
    Some(ticket)
}

#[test]
fn unrank_combination_matches() {
    let inputs = random(100, |rng| (rng.random_range(0..14_000_000), rng.random_range(42..60)));
    check(UnrankCombination::new, unrank_combination, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cycles {
    count: u8,
    order: u32,
    even: bool,
    derangement: bool,
}

#[gpu]
fn lcm(a: u32, b: u32) -> u32 {
    let (mut x, mut y) = (a, b);
    while y > 0 {
        (x, y) = (y, x % y);
    }
    a / x * b
}

#[gpu_kernel]
fn cycle_structure(permutation: [u8; 12]) -> Cycles {
    let mut visited = [false; 12];
    let mut cycles = Cycles { count: 0, order: 1, even: true, derangement: true };
    while let Some(start) = visited.iter().position(|seen| !seen) {
        let orbit = std::iter::successors(Some(start), |&i| {
            Some(usize::from(permutation[i])).filter(|&next| next != start)
        });
        let mut length = 0;
        for member in orbit {
            visited[member] = true;
            length += 1;
        }
        cycles.count += 1;
        cycles.order = lcm(cycles.order, length);
        cycles.even ^= length % 2 == 0;
        cycles.derangement &= length > 1;
    }
    cycles
}

#[test]
fn cycle_structure_matches() {
    check(CycleStructure::new, cycle_structure, &permutations(100));
}

/// Backtracking over bit masks. `holes` has a byte of forbidden squares for each row.
#[gpu_kernel]
fn count_queens(size: u8, holes: u64) -> u32 {
    #[derive(Clone, Copy, Default)]
    struct Level {
        untried: u16,
        columns: u16,
        rising: u16,
        falling: u16,
    }

    let board = (1u16 << size) - 1;
    let allowed = holes.to_le_bytes().map(|row| board & !u16::from(row));
    let mut stack = [Level::default(); 8];
    stack[0].untried = allowed[0];
    let (mut depth, mut solutions) = (1, 0);
    while let Some(level) = stack[..depth].last_mut() {
        if level.untried == 0 {
            depth -= 1;
            continue;
        }
        let queen = level.untried & level.untried.wrapping_neg();
        level.untried ^= queen;
        let columns = level.columns | queen;
        if columns == board {
            solutions += 1;
            continue;
        }
        let (rising, falling) = ((level.rising | queen) << 1, (level.falling | queen) >> 1);
        let untried = allowed[depth] & !(columns | rising | falling);
        stack[depth] = Level { untried, columns, rising, falling };
        depth += 1;
    }
    solutions
}

#[test]
fn count_queens_matches() {
    let inputs = random(60, |rng| {
        let [a, b, c] = rng.random::<[u64; 3]>();
        (rng.random_range(1..=8), a & b & c)
    });
    check(CountQueens::new, count_queens, &inputs);
}

/// The number of standard Young tableaux of a shape, by the hook length formula.
#[gpu_kernel]
fn count_tableaux(shape: [u8; 5]) -> Option<u64> {
    if !shape.is_sorted_by(|upper, lower| upper >= lower) {
        return None;
    }
    let cells: u64 = shape.iter().map(|&width| width as u64).sum();
    let factorial = (1..=cells).try_fold(1, u64::checked_mul)?;
    let mut hooks = 1;
    for (row, &width) in shape.iter().enumerate() {
        for column in 0..width {
            let leg = shape[row + 1..].iter().take_while(|&&below| below > column).count();
            hooks *= u64::from(width - column) + leg as u64;
        }
    }
    Some(factorial / hooks)
}

#[test]
fn count_tableaux_matches() {
    let inputs = random(100, |rng| {
        let mut shape = rng.random::<[u8; 5]>().map(|width| width % 7);
        if rng.random_bool(0.9) {
            shape.sort_unstable_by(|a, b| b.cmp(a));
        }
        shape
    });
    check(CountTableaux::new, count_tableaux, &inputs);
}
