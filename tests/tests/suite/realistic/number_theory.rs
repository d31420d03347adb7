//! Primes, congruences and continued fractions.

use std::cmp::Ordering;
use twinkernel_tests::prelude::*;

#[gpu]
fn pow_mod(mut base: u64, mut exponent: u32, modulus: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * base % modulus;
        }
        base = base * base % modulus;
        exponent >>= 1;
    }
    result
}

#[gpu]
fn is_prime(n: u32) -> bool {
    if n < 2 {
        return false;
    }
    if let Some(p) = [2, 3, 5, 7, 61].into_iter().find(|&p| n.is_multiple_of(p)) {
        return n == p;
    }
    let twos = (n - 1).trailing_zeros();
    let modulus = u64::from(n);
    'witness: for witness in [2, 7, 61] {
        let mut x = pow_mod(witness, (n - 1) >> twos, modulus);
        if x == 1 {
            continue;
        }
        for _ in 0..twos {
            if x == modulus - 1 {
                continue 'witness;
            }
            x = x * x % modulus;
        }
        return false;
    }
    true
}

#[gpu_kernel]
fn next_prime(after: u32) -> Option<u32> {
    (after.checked_add(1)?..=u32::MAX).find(|&candidate| is_prime(candidate))
}

#[test]
fn next_prime_matches() {
    let mut inputs = random(60, |rng| rng.random::<u32>() >> rng.random_range(0..28u32));
    inputs.extend([0, 2, 60, u32::MAX - 3, u32::MAX]);
    check(NextPrime::new, next_prime, &inputs);
}

#[gpu]
mod factors {
    #[derive(Default)]
    pub struct Factorisation {
        powers: [(u32, u32); 9],
        len: usize,
    }

    impl Factorisation {
        pub fn of(mut n: u32) -> Self {
            let mut found = Self::default();
            for divisor in std::iter::once(2).chain((3..=n.isqrt()).step_by(2)) {
                let mut exponent = 0;
                while n.is_multiple_of(divisor) {
                    n /= divisor;
                    exponent += 1;
                }
                if exponent > 0 {
                    found.push(divisor, exponent);
                }
            }
            if n > 1 {
                found.push(n, 1);
            }
            found
        }

        fn push(&mut self, prime: u32, exponent: u32) {
            self.powers[self.len] = (prime, exponent);
            self.len += 1;
        }

        pub fn as_slice(&self) -> &[(u32, u32)] {
            &self.powers[..self.len]
        }
    }
}

/// Euler's totient, the number of divisors, and how their sum compares with `2n`.
#[gpu_kernel]
fn divisor_functions(n: u32) -> (u32, u32, Ordering) {
    let factorisation = factors::Factorisation::of(n);
    let powers = factorisation.as_slice();
    let totient = powers.iter().fold(n, |acc, (prime, _)| acc / prime * (prime - 1));
    let count = powers.iter().map(|(_, exponent)| exponent + 1).product();
    let sum: u64 = powers
        .iter()
        .map(|&(prime, exponent)| (0..=exponent).map(|k| u64::from(prime).pow(k)).sum::<u64>())
        .product();
    (totient, count, sum.cmp(&(2 * u64::from(n))))
}

#[test]
fn divisor_functions_matches() {
    let mut inputs = random(100, |rng| rng.random_range(1..2_000_000));
    inputs.extend([1, 2, 28, 8128, 720_720]);
    check(DivisorFunctions::new, divisor_functions, &inputs);
}

/// The greatest common divisor `g`, and an `x` with `a * x = g` modulo `b`.
#[gpu]
fn extended_gcd(mut a: i64, mut b: i64) -> (i64, i64) {
    let (mut x, mut next_x) = (1, 0);
    while b != 0 {
        let quotient = a / b;
        (a, b) = (b, a % b);
        (x, next_x) = (next_x, x - quotient * next_x);
    }
    (a, x)
}

#[gpu_kernel]
fn chinese_remainder(congruences: [(i64, i64); 4]) -> Option<(i64, i64)> {
    congruences.into_iter().try_fold((0, 1), |(solution, period), (residue, modulus)| {
        let (gcd, inverse) = extended_gcd(period, modulus);
        let gap = residue - solution;
        if gap % gcd != 0 {
            return None;
        }
        let reduced = modulus / gcd;
        let steps = (gap / gcd % reduced * inverse).rem_euclid(reduced);
        Some((solution + period * steps, period * reduced))
    })
}

#[test]
fn chinese_remainder_matches() {
    let inputs = random(120, |rng| {
        let secret = rng.random_range(0..1_000_000_000_000i64);
        std::array::from_fn(|_| {
            let modulus = rng.random_range(2..3000i64);
            ((secret + i64::from(rng.random_bool(0.1))) % modulus, modulus)
        })
    });
    check(ChineseRemainder::new, chinese_remainder, &inputs);
}

/// The least solution of `x² - d y² = 1`, if there is one that fits.
#[gpu_kernel]
fn solve_pell(d: u64) -> Option<(u64, u64)> {
    let root = d.isqrt();
    if root * root == d {
        return None;
    }
    let (mut offset, mut denominator, mut term) = (0, 1, root);
    let (mut x, mut y) = ([1, root], [0, 1]);
    let advance = |[older, newer]: [u64; 2], term: u64| {
        Some([newer, term.checked_mul(newer)?.checked_add(older)?])
    };
    let mut odd = true;
    loop {
        offset = denominator * term - offset;
        denominator = (d - offset * offset) / denominator;
        odd ^= true;
        if denominator == 1 && odd {
            break Some((x[1], y[1]));
        }
        term = (root + offset) / denominator;
        x = advance(x, term)?;
        y = advance(y, term)?;
    }
}

#[test]
fn solve_pell_matches() {
    let inputs: Vec<u64> = (1..150).chain([421, 661]).collect();
    check(SolvePell::new, solve_pell, &inputs);
}

#[gpu_kernel]
fn jacobi_symbol(numerator: i64, denominator: u64) -> i8 {
    assert!(denominator % 2 == 1, "the denominator must be odd, got {denominator}");
    let mut n = denominator;
    let mut a = numerator.unsigned_abs() % n;
    let mut sign = if numerator.is_negative() && n % 4 == 3 { -1 } else { 1 };
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        if twos % 2 == 1 && matches!(n % 8, 3 | 5) {
            sign = -sign;
        }
        if (a % 4, n % 4) == (3, 3) {
            sign *= -1;
        }
        (a, n) = (n % a, a);
    }
    if n == 1 { sign } else { 0 }
}

#[test]
fn jacobi_symbol_matches() {
    let inputs = random(150, |rng| (rng.random::<i64>(), rng.random::<u64>() | 1));
    check(JacobiSymbol::new, jacobi_symbol, &inputs);
}
