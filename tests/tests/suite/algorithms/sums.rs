use super::{SHORT, assert_holds, at_each_size, awkward_bits};
use twinkernel::algorithms::{self, Number, exclusive_scan, inclusive_scan, sum};
use twinkernel_tests::prelude::*;

fn assert_sums<T>(context: &ComputeContext, values: &[T], add: impl Fn(T, T) -> T)
where
    T: Number + std::fmt::Debug,
{
    let mut running = vec![T::default()];
    values.iter().for_each(|&value| running.push(add(running[running.len() - 1], value)));
    let (len, input) = (values.len(), context.upload(values).unwrap());
    let (mut sums, mut total) = (context.zeros(len).unwrap(), context.zeros(1).unwrap());
    inclusive_scan(&input, &mut sums).unwrap();
    assert_holds(&sums, &running[1..]);
    exclusive_scan(&input, &mut sums).unwrap();
    assert_holds(&sums, &running[..len]);
    sum(&input, &mut total).unwrap();
    assert_holds(&total, &running[len..]);
}

#[test]
fn sums_and_scans_match_a_loop() {
    at_each_size(|context, len| {
        assert_sums(context, &awkward_bits(len), u32::wrapping_add);
        // Small whole numbers add up exactly in any order.
        assert_sums(context, &random(len, |r| r.random_range(-3..=3) as f32), |a, b| a + b);
    });
    on_every_backend(|context| assert_sums(context, &[i32::MAX, 1, -5], i32::wrapping_add));
}

#[test]
fn a_float_sum_is_accurate_and_an_infinity_stays_behind_an_exclusive_scan() {
    at_each_size(|context, len| {
        let (values, mut total) = (context.filled(len, 0.1f32).unwrap(), context.zeros(1).unwrap());
        sum(&values, &mut total).unwrap();
        let (total, exact) = (f64::from(total.read().wait().unwrap()[0]), 0.1 * len as f64);
        assert!((total - exact).abs() <= exact * 1e-5, "{total} for {len}");
    });
    on_every_backend(|context| {
        let (values, mut sums) =
            (context.upload(&[1.0, f32::INFINITY, 2.0]), context.zeros(3).unwrap());
        exclusive_scan(&values.unwrap(), &mut sums).unwrap();
        assert_holds(&sums, &[0.0, 1.0, f32::INFINITY]);
    });
}

fn extremes<T: Number>(context: &ComputeContext, values: &[T]) -> [T; 2] {
    let (values, mut both) = (context.upload(values).unwrap(), context.zeros(2).unwrap());
    algorithms::min(&values, &mut both.slice_mut(..1)).unwrap();
    algorithms::max(&values, &mut both.slice_mut(1..)).unwrap();
    let both = both.read().wait().unwrap();
    [both[0], both[1]]
}

#[test]
fn extremes_match_std() {
    at_each_size(|context, len| {
        let bits = random(len.max(1), |r| r.random::<u32>());
        assert_eq!(
            extremes(context, &bits).map(Some),
            [bits.iter().min(), bits.iter().max()].map(Option::<&_>::copied)
        );
        if SHORT.contains(&len) {
            let signed: Vec<_> = bits.iter().map(|&bits| bits as i32).collect();
            let expected = [signed.iter().min(), signed.iter().max()];
            assert_eq!(extremes(context, &signed).map(Some), expected.map(Option::<&_>::copied));
        }
        let floats: Vec<_> =
            [f32::NAN].into_iter().chain(bits.into_iter().map(f32::from_bits)).collect();
        // On Arm, `f32::min` of a number and a signalling NaN is NaN.
        let numbers = || floats.iter().copied().filter(|float| !float.is_nan());
        let expected = [f32::min, f32::max].map(|pick| numbers().fold(f32::NAN, pick));
        assert_eq!(extremes(context, &floats), expected);
    });
    on_every_backend(|context| {
        assert!(extremes(context, &[f32::NAN, -f32::NAN]).iter().all(|x| x.is_nan()));
    });
}
