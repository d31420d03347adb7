//! Inputs that are the same in every run.

use rand::{SeedableRng, rngs::SmallRng};

pub fn random<T>(count: usize, mut make: impl FnMut(&mut SmallRng) -> T) -> Vec<T> {
    let mut generator = SmallRng::seed_from_u64(count as u64);
    (0..count).map(|_| make(&mut generator)).collect()
}

/// Each of `firsts` with each of `seconds`.
pub fn pairs<A: Copy, B: Copy>(firsts: &[A], seconds: &[B]) -> Vec<(A, B)> {
    firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| (first, second))).collect()
}
