//! Where a device lacks `f64`, its arithmetic in software is the host's, bit for bit.

use rand::{Rng, SeedableRng, rngs::SmallRng};
use twinkernel_tests::Backend;
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn operations(a: f64, b: f64) -> ([f64; 9], [u64; 2], [bool; 3]) {
    let from_integers = [a.to_bits() as f64, b.to_bits() as i64 as f64];
    let [single, from_single] = [a as f32 as f64, f32::from_bits(b.to_bits() as u32) as f64];
    (
        [
            a + b,
            a - b,
            a * b,
            a / b,
            a.sqrt(),
            single,
            from_single,
            from_integers[0],
            from_integers[1],
        ],
        [a as u64, b as i32 as u64],
        [a < b, a <= b, a == b],
    )
}

/// Of any size, but often subnormal, nearly too large or near one, and with long runs of bits.
fn operand(random: &mut SmallRng) -> f64 {
    let exponent: u64 = match random.random_range(0..6) {
        0 => random.random_range(0..3),
        1 => random.random_range(2044..2048),
        2 => random.random_range(860..900),
        3 => random.random_range(960..1090),
        _ => random.random_range(0..2048),
    };
    let (bits, run) = (random.random::<u64>(), u64::MAX >> random.random_range(12..64));
    let fraction = [bits, bits, bits | run, bits & !run, bits & run, 0][random.random_range(0..6)];
    f64::from_bits(bits & 1 << 63 | exponent << 52 | fraction & ((1 << 52) - 1))
}

/// Every fourth pair is close together, so that a difference cancels.
fn pair(random: &mut SmallRng) -> (f64, f64) {
    let (a, b) = (operand(random), operand(random));
    let near = f64::from_bits(a.to_bits() ^ b.to_bits() >> random.random_range(8..64));
    (a, if random.random_ratio(1, 4) { near } else { b })
}

#[test]
fn software_rounds_as_the_host_does() {
    let count = std::env::var("TWINKERNEL_SAMPLES").map_or(20_000, |count| count.parse().unwrap());
    // A device's own `f64` need not be exact.
    let is_exact =
        |it: &Backend| *it == Backend::Scalar || !it.context().device().features().float64;
    for backend in Backend::selected().filter(is_exact) {
        let (kernel, mut random) =
            (Operations::new(&backend.context()), SmallRng::seed_from_u64(3));
        for first in (0..count).step_by(1 << 18) {
            let inputs: Vec<_> = (first..count).take(1 << 18).map(|_| pair(&mut random)).collect();
            for (&(a, b), actual) in
                inputs.iter().zip(kernel.execute_batch(&inputs).wait().unwrap())
            {
                let [actual, expected] =
                    [actual, operations(a, b)].map(|(floats, whole, order)| {
                        (floats.map(|it| (!it.is_nan()).then(|| it.to_bits())), whole, order)
                    });
                assert_eq!(actual, expected, "for {a:e} and {b:e} on {backend:?}");
            }
        }
    }
}
