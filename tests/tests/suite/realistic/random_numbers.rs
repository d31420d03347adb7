//! Generators and the sampling of distributions.

use twinkernel_tests::prelude::*;

#[gpu]
mod generators {
    use std::num::Wrapping;

    pub trait Generator {
        fn next_u32(&mut self) -> u32;

        /// Uniform between 0 and 1, both left out.
        fn next_f64(&mut self) -> f64 {
            (f64::from(self.next_u32()) + 0.5) / (u32::MAX as f64 + 1.0)
        }

        fn below(&mut self, bound: u32) -> u32 {
            let threshold = bound.wrapping_neg() % bound;
            loop {
                let product = u64::from(self.next_u32()) * u64::from(bound);
                if product as u32 >= threshold {
                    return (product >> 32) as u32;
                }
            }
        }
    }

    pub struct Pcg32 {
        state: u64,
    }

    impl Pcg32 {
        const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

        pub fn seeded(seed: u64) -> Self {
            let mut generator = Self { state: seed };
            let _ = generator.next_u32();
            generator
        }
    }

    impl Generator for Pcg32 {
        fn next_u32(&mut self) -> u32 {
            let old = self.state;
            self.state = old.wrapping_mul(Self::MULTIPLIER).wrapping_add(1);
            (((old >> 18 ^ old) >> 27) as u32).rotate_right((old >> 59) as _)
        }
    }

    pub struct SplitMix(Wrapping<u64>);

    impl SplitMix {
        pub fn seeded(seed: u64) -> Self {
            Self(Wrapping(seed))
        }
    }

    impl Generator for SplitMix {
        fn next_u32(&mut self) -> u32 {
            self.0 += 0x9E37_79B9_7F4A_7C15;
            let mut z = self.0;
            z = (z ^ z >> 30) * Wrapping(0xBF58_476D_1CE4_E5B9);
            z = (z ^ z >> 27) * Wrapping(0x94D0_49BB_1331_11EB);
            (z.0 >> 32) as u32
        }
    }
}
use generators::{Generator, Pcg32, SplitMix};

#[gpu]
fn shuffle<T>(items: &mut [T], generator: &mut impl Generator) {
    for i in (1..items.len()).rev() {
        items.swap(i, generator.below(i as u32 + 1) as usize);
    }
}

#[gpu_kernel]
fn deal_hands(seed: u64) -> [[u8; 5]; 4] {
    let mut deck: [u8; 52] = std::array::from_fn(|card| card as u8);
    shuffle(&mut deck, &mut Pcg32::seeded(seed));
    let mut hands = [[0; 5]; 4];
    for (hand, cards) in hands.iter_mut().zip(deck.chunks_exact(5)) {
        hand.copy_from_slice(cards);
        hand.sort_unstable();
    }
    hands
}

#[test]
fn deal_hands_matches() {
    check(DealHands::new, deal_hands, &random(80, |rng| rng.random::<u64>()));
}

#[gpu]
fn standard_normal<G: Generator>(generator: &mut G) -> f64 {
    let (u, square) = loop {
        let u = 2.0 * generator.next_f64() - 1.0;
        let v = 2.0 * generator.next_f64() - 1.0;
        let square = u * u + v * v;
        if square < 1.0 {
            break (u, square);
        }
    };
    u * (-2.0 * square.ln() / square).sqrt()
}

/// Marsaglia and Tsang's method.
#[gpu_kernel]
fn sample_gamma(seed: u64, shape: f64) -> f64 {
    assert!(shape > 0.0, "the shape must be positive, not {shape}");
    let generator = &mut Pcg32::seeded(seed);
    let (shape, boost) = match shape {
        ..1.0 => (shape + 1.0, generator.next_f64().powf(shape.recip())),
        _ => (shape, 1.0),
    };
    let d = shape - 1.0 / 3.0;
    loop {
        let z = standard_normal(generator);
        let v = (1.0 + z / (9.0 * d).sqrt()).powi(3);
        if v > 0.0 && generator.next_f64().ln() < 0.5 * z * z + d * (1.0 - v + v.ln()) {
            return boost * d * v;
        }
    }
}

#[test]
fn sample_gamma_matches() {
    let inputs = random(120, |rng| (rng.random(), rng.random_range(0.3..5.0)));
    Check::ulps(256).or_within(1e-9).run(SampleGamma::new, sample_gamma, &inputs);
}

/// How often each outcome comes up in a hundred weighted draws.
#[gpu_kernel]
fn multinomial(seed: u64, weights: [u8; 8]) -> Option<[u16; 8]> {
    let mut cumulative = [0; 8];
    let sums = weights.iter().scan(0, |sum, &weight| {
        *sum += u32::from(weight);
        Some(*sum)
    });
    for (slot, sum) in cumulative.iter_mut().zip(sums) {
        *slot = sum;
    }
    let total = cumulative.last().copied().filter(|&total| total > 0)?;
    let mut generator = SplitMix::seeded(seed);
    let mut counts = [0; 8];
    for _ in 0..100 {
        let ticket = generator.below(total);
        counts[cumulative.partition_point(|&sum| sum <= ticket)] += 1;
    }
    Some(counts)
}

#[test]
fn multinomial_matches() {
    let mut inputs = random(80, |rng| rng.random::<(u64, [u8; 8])>());
    inputs.push((1, [0; 8]));
    check(Multinomial::new, multinomial, &inputs);
}

#[gpu]
fn widening_product(a: u32, b: u32) -> (u32, u32) {
    let product = a as u64 * b as u64;
    ((product >> 32) as u32, product as u32)
}

/// One block of Philox 4x32 as bytes.
#[gpu_kernel]
fn philox_bytes(mut counter: [u32; 4], seed: u64) -> [u8; 16] {
    let mut key = [seed as u32, (seed >> 32) as u32];
    for _ in 0..10 {
        let [a, b, c, d] = counter;
        let (high0, low0) = widening_product(0xD251_1F53, a);
        let (high1, low1) = widening_product(0xCD9E_8D57, c);
        counter = [high1 ^ b ^ key[0], low1, high0 ^ d ^ key[1], low0];
        key[0] = key[0].wrapping_add(0x9E37_79B9);
        key[1] = key[1].wrapping_add(0xBB67_AE85);
    }
    let mut bytes = [0; 16];
    for (chunk, word) in bytes.chunks_exact_mut(size_of::<u32>()).zip(counter) {
        chunk.copy_from_slice(&word.to_le_bytes());
    }
    bytes
}

#[test]
fn philox_bytes_matches() {
    check(PhiloxBytes::new, philox_bytes, &random(100, |rng| rng.random::<([u32; 4], u64)>()));
}

#[gpu]
fn radical_inverse(index: u32, base: u32) -> f64 {
    if base == 2 {
        return f64::from(index.reverse_bits()) * 2f64.powi(-32);
    }
    std::iter::successors(Some(index), |&rest| (rest >= base).then_some(rest / base))
        .zip(1..)
        .map(|(rest, place)| f64::from(rest % base) / f64::from(base).powi(place))
        .sum()
}

/// A point of the Halton sequence, shifted around the unit torus.
#[gpu_kernel]
fn halton_point(index: u32, seed: u64) -> [f64; 4] {
    let mut generator = Pcg32::seeded(seed);
    [2, 3, 5, 7].map(|base| (radical_inverse(index, base) + generator.next_f64()).fract())
}

#[test]
fn halton_point_matches() {
    let inputs = random(100, |rng| (rng.random_range(0..1_000_000), rng.random()));
    Check::ulps(256).or_within(1e-9).run(HaltonPoint::new, halton_point, &inputs);
}
