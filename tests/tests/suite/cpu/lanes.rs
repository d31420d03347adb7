//! Map kernels whose neighbouring items go different ways.

use super::CPU;
use twinkernel_tests::prelude::*;

#[gpu]
fn first_divisor(n: u32) -> u32 {
    for divisor in 2..=n / 2 {
        if n % divisor == 0 {
            return divisor;
        }
    }
    n
}

#[gpu_kernel]
fn wander(seed: u32, #[uniform] rounds: u32) -> (u32, u32, bool) {
    let (mut total, mut last, mut has_left) = (0u32, 0, false);
    'outer: for round in 0..rounds {
        let mut step = 0;
        loop {
            step += 1;
            match (seed + round * step) % 7 {
                0 => continue 'outer,
                1 if round > 2 => {
                    has_left = true;
                    break 'outer;
                }
                2 if step < 5 => continue,
                _ if step > seed % 4 => break,
                _ => total += first_divisor(seed % 50 + step),
            }
            // The same for the lanes that get here, but not for those that have gone.
            last = step;
        }
        if total > 90 {
            return (total, round, false);
        }
    }
    (total, last, has_left)
}

#[test]
fn lanes_leave_loops_one_by_one() {
    for len in [1, 15, 16, 17, 500] {
        let seeds = random(len, |r| r.random_range(0..10_000));
        Check::exact().on(CPU).run(|c| Wander::new(c, 6), |seed| wander(seed, 6), &seeds);
    }
}

#[gpu_kernel]
fn guarded(a: i32, b: i32, table: &[[u8; 3]]) -> i64 {
    let mut counts = [0i64; 5];
    if b != 0 && a != i32::MIN {
        counts[(a % b).unsigned_abs() as usize % 5] += i64::from(a / b);
    }
    if a >= 0 && (a as usize) < table.len() {
        counts[a as usize % 5] += i64::from(table[a as usize][b.unsigned_abs() as usize % 3]);
    }
    if b < 0 {
        counts[0] += i64::from(a) / i64::from(b);
    }
    counts[0] + 3 * counts[1] + 5 * counts[2] + 7 * counts[3] + 11 * counts[4]
}

#[test]
fn idle_lanes_neither_divide_nor_index() {
    let numbers = [0, 1, -1, 2, 3, 4, 7, -7, 1 << 24, i32::MAX, i32::MIN + 1, i32::MIN];
    for len in [0, 4] {
        let table = random(len, |r| r.random());
        let plain = |a, b| guarded(a, b, &table);
        Check::exact().on(CPU).run(|c| Guarded::new(c, &table), plain, &pairs(&numbers, &numbers));
    }
}

#[gpu_kernel]
fn divide_all(a: u32, #[uniform] divisor: u32) -> (u32, u32, i32) {
    (a / divisor, a % divisor, (a as i32).wrapping_div(divisor as i32))
}

#[test]
fn a_shared_divisor_gives_exact_quotients() {
    for divisor in [1, 3, 7, 49, 641, 65_535, 0x7fff_ffff, 0x8000_0001, u32::MAX] {
        let multiples = random(100, |r| r.random_range(0..=u32::MAX / divisor) * divisor);
        let near = |m: u32| [m.wrapping_sub(1), m, m.wrapping_add(1), m.wrapping_neg()];
        let inputs: Vec<_> = multiples.into_iter().flat_map(near).collect();
        Check::exact().on(CPU).run(
            |c| DivideAll::new(c, divisor),
            |a| divide_all(a, divisor),
            &inputs,
        );
    }
}

#[gpu_kernel]
fn fail_after(rounds: u32) -> u32 {
    for round in 0..40 {
        assert!(round != rounds, "out of rounds");
    }
    rounds
}

#[test]
fn the_lowest_item_wins_over_one_that_faults_sooner() {
    let mut inputs = [99; 100];
    (inputs[35], inputs[38], inputs[90]) = (30, 1, 0);
    check_fault(FailAfter::new, &inputs, fault("out of rounds", "round != rounds", 35));
}

#[gpu_kernel]
fn roomy(seed: u32) -> u32 {
    let mut scratch = [0u32; 4000];
    for step in 0..20 {
        scratch[((seed + step * 977) % 4000) as usize] += step;
    }
    let copy = scratch;
    copy[(seed % 4000) as usize] + copy[((seed + 977) % 4000) as usize] + seed
}

#[test]
fn a_large_private_array_does_not_overflow_the_stack() {
    Check::exact().on(CPU).run(Roomy::new, roomy, &random(40, |r| r.random_range(0..100_000)));
}
