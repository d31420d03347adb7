//! `map_sum`.

use super::assert_refused;
use super::kernels::{Increment, Saxpy, Share};
use twinkernel_tests::prelude::*;

#[test]
fn a_sum_of_any_length_replaces_the_total() {
    on_every_backend(|context| {
        let mut totals = context.filled(3, 99).unwrap();
        for len in [0, 1, 7, 8, 9, 64, 65, 4097] {
            Increment::new(context).map_sum(0..len, &mut totals.slice_mut(1..2)).unwrap();
            assert_eq!(totals.read().wait().unwrap(), [99, len * (len + 1) / 2, 99]);
        }
    });
}

#[test]
fn floats_are_added_pairwise_and_alike_everywhere() {
    let x = random(20_001, |rng| rng.random_range(1.0..2.0f32));
    let exact: f64 = x.iter().map(|&x| 2.0 * f64::from(x)).sum();
    let mut sums = Vec::new();
    on_every_backend(|context| {
        let (x, mut total) = (context.upload(&x).unwrap(), context.zeros(1).unwrap());
        for _ in 0..2 {
            Saxpy::new(context, 1.0).map_sum((&x, &x), &mut total).unwrap();
            sums.push(total.read().wait().unwrap()[0]);
        }
    });
    assert!(sums.iter().all(|&sum| sum == sums[0]), "{sums:?}");
    assert!((f64::from(sums[0]) / exact - 1.0).abs() < 2e-7, "{} for {exact}", sums[0]);
}

#[test]
fn parts_are_added_apart_across_many_pieces() {
    #[gpu_kernel]
    fn moments(i: i64) -> [(i64, i64); 3] {
        [(1, i), (-i, i % 7), (0, 2)]
    }

    let len = 800_003;
    let (sum, remainders) = (len * (len - 1) / 2, (0..len).map(|i| i % 7).sum());
    on_able_backends(Backend::COMPILED, Moments::new, |context| {
        let mut total = context.zeros(1).unwrap();
        Moments::new(context).map_sum(0..len, &mut total).unwrap();
        assert_eq!(total.read().wait().unwrap(), [[(len, sum), (-sum, remainders), (0, 2 * len)]]);
    });
}

#[test]
fn a_fault_reaches_the_total() {
    on_every_backend(|context| {
        let (kernel, mut total) = (Share::new(context), context.zeros(1).unwrap());
        let parts = context.upload(&[1, 2, 0, 4]).unwrap();
        kernel.map_sum(&parts, &mut total).unwrap();
        fault("divide by zero", "120 / parts", 2).assert(total.read().wait());
        kernel.map_sum(&parts.slice(..2), &mut total).unwrap();
        assert_eq!(total.read().wait().unwrap(), [180]);
        assert_refused(kernel.map_sum(1..3, &mut context.zeros(2).unwrap()), &["one element"]);
    });
}
