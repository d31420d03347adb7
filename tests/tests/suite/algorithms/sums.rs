use super::{SHORT, assert_holds, at_each_size, at_modest_sizes, awkward_bits};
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

#[test]
fn wide_numbers_are_added_too() {
    at_modest_sizes(|context, len| {
        assert_sums(context, &random(len, |r| r.random::<i64>()), i64::wrapping_add);
        assert_sums(context, &random(len, |r| f64::from(r.random::<i32>())), |a, b| a + b);
    });
}

#[test]
fn a_float_sum_is_the_same_on_every_backend() {
    let (values, mut sums) = (random(4500, |r| r.random_range(-1e3..1e3f32)), Vec::new());
    on_every_backend(|context| {
        let mut total = context.zeros(1).unwrap();
        sum(&context.upload(&values).unwrap(), &mut total).unwrap();
        sums.extend(total.read().wait().unwrap());
    });
    assert!(sums.iter().all(|&sum| sum == sums[0]), "{sums:?}");
}

fn assert_finds<T: Number + std::fmt::Debug>(context: &ComputeContext, values: &[T]) {
    let numbers = || (0..).zip(values).filter(|(_, value)| value.partial_cmp(value).is_some());
    let least = numbers().reduce(|best, next| if next.1 < best.1 { next } else { best }).unwrap();
    let most = numbers().reduce(|best, next| if next.1 > best.1 { next } else { best }).unwrap();
    assert_eq!(extremes(context, values), [*least.1, *most.1]);
    let (values, mut both) = (context.upload(values).unwrap(), context.zeros(2).unwrap());
    algorithms::argmin(&values, &mut both.slice_mut(..1)).unwrap();
    algorithms::argmax(&values, &mut both.slice_mut(1..)).unwrap();
    assert_holds(&both, &[least.0, most.0]);
}

#[test]
fn the_first_of_equal_extremes_is_found_past_any_nan() {
    at_modest_sizes(|context, len| {
        let whole = random(len + 1, |r| r.random_range(-500..500i64));
        assert_finds(context, &Vec::from_iter(whole.iter().map(|&value| value << 30)));
        let floats =
            whole.iter().map(|&value| if value % 9 == 0 { f64::NAN } else { value as f64 });
        let floats = Vec::from_iter([-f64::NAN].into_iter().chain(floats).chain([1.0]));
        assert_finds(context, &floats);
        assert_finds(context, &Vec::from_iter(floats.iter().map(|&value| value as f32)));
    });
    on_every_backend(|context| assert_finds(context, &[u64::MAX; 3]));
}
