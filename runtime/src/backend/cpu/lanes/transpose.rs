//! Turns elements of `N` numbers into a vector for each of those numbers, and back.
//!
//! The number at position `p` of `16 N` belongs at `16 p` modulo `16 N - 1`. A perfect shuffle
//! doubles each position, so four of them do it. If `N` is a power of two, halving it is quicker.

use super::arithmetic::U32;
use super::registers::One;
#[cfg(target_arch = "x86_64")]
use super::triples;
use super::vector::{LANES, Lanes};
use fearless_simd::prelude::*;

impl<L: Simd> U32<L> {
    vectorised! {
        fn interleave(self, other: Self) -> [Self; 2], in self.level() => {
            let (low, high) = self.0.0.interleave(other.0.0);
            [Self(One(low)), Self(One(high))]
        };
        fn deinterleave(self, other: Self) -> [Self; 2], in self.level() => {
            let (even, odd) = self.0.0.deinterleave(other.0.0);
            [Self(One(even)), Self(One(odd))]
        };
        /// The high half of this, and the low half of `next`.
        fn straddle(self, next: Self) -> Self, in self.level() =>
            Self(One(self.0.0.slide::<{ LANES / 2 }>(next.0.0)));
    }
}

/// From the order of memory to a vector for each number of an element.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn to_fields<L: Simd, const N: usize>(vectors: [U32<L>; N]) -> [U32<L>; N] {
    #[cfg(target_arch = "x86_64")]
    if let Some(fields) = triples::transposed::<L, N, true>(vectors) {
        return fields;
    }
    match N {
        1 => vectors,
        2 => unshuffle(vectors),
        4 => unshuffle(unshuffle(vectors)),
        8 => unshuffle(unshuffle(unshuffle(vectors))),
        _ => shuffle(shuffle(shuffle(shuffle(vectors)))),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn from_fields<L: Simd, const N: usize>(vectors: [U32<L>; N]) -> [U32<L>; N] {
    #[cfg(target_arch = "x86_64")]
    if let Some(numbers) = triples::transposed::<L, N, false>(vectors) {
        return numbers;
    }
    match N {
        1 => vectors,
        2 => shuffle(vectors),
        4 => shuffle(shuffle(vectors)),
        8 => shuffle(shuffle(shuffle(vectors))),
        _ => unshuffle(unshuffle(unshuffle(unshuffle(vectors)))),
    }
}

/// Interleaves the first half of all numbers with the second.
#[cfg_attr(not(debug_assertions), inline(always))]
fn shuffle<L: Simd, const N: usize>(from: [U32<L>; N]) -> [U32<L>; N] {
    let mut to = from;
    for pair in 0..N.div_ceil(2) {
        let at = N / 2 + pair;
        let second = if N % 2 == 1 { from[at].straddle(from[(at + 1) % N]) } else { from[at] };
        let [low, high] = from[pair].interleave(second);
        to[2 * pair] = low;
        if 2 * pair + 1 < N {
            to[2 * pair + 1] = high;
        }
    }
    to
}

/// Puts the numbers at even positions before the others.
#[cfg_attr(not(debug_assertions), inline(always))]
fn unshuffle<L: Simd, const N: usize>(from: [U32<L>; N]) -> [U32<L>; N] {
    let mut to = from;
    // If `N` is odd, the last vector stands beside itself, and so has its share in both halves.
    let [mut before, last] = from[N - 1].deinterleave(from[N - 1]);
    for pair in 0..N / 2 {
        let [even, odd] = from[2 * pair].deinterleave(from[2 * pair + 1]);
        to[pair] = even;
        to[N / 2 + pair] = if N % 2 == 1 { before.straddle(odd) } else { odd };
        before = odd;
    }
    if N % 2 == 1 {
        to[N - 1] = before.straddle(last);
    }
    to
}
