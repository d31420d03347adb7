use super::{assert_holds, at_each_size, at_modest_sizes, awkward_bits};
use twinkernel::algorithms::{Number, compact, histogram};
use twinkernel_tests::prelude::*;

#[test]
fn compaction_is_a_filter_and_leaves_the_rest() {
    at_each_size(|context, len| {
        let (values, share) = (awkward_bits(len), [0.3, 1.0, 0.0, 0.6][len % 4]);
        let flags = random(len, |r| r.random_bool(share));
        let mut expected: Vec<_> =
            values.iter().zip(&flags).filter(|it| *it.1).map(|it| *it.0).collect();
        let (values, flags) = (context.upload(&values).unwrap(), context.upload(&flags).unwrap());
        let [mut kept, mut count] = [len, 1].map(|len| context.filled(len, 77).unwrap());
        compact(&values, &flags, &mut kept, &mut count).unwrap();
        assert_holds(&count, &[expected.len() as u32]);
        expected.resize(len, 77);
        assert_holds(&kept, &expected);
    });
}

/// `exact` must lose nothing.
fn assert_counts<T: Number>(
    context: &ComputeContext,
    values: &[T],
    (first, width, bins): (T, T, usize),
    exact: fn(T) -> f64,
) {
    let mut expected = vec![0; bins];
    let positions = values.iter().map(|&value| (exact(value) - exact(first)) / exact(width));
    positions
        .filter(|at| (0.0..bins as f64).contains(at))
        .for_each(|at| expected[at as usize] += 1);
    let mut counts = context.filled(bins, 5).unwrap();
    histogram(&context.upload(values).unwrap(), first, width, &mut counts).unwrap();
    assert_holds(&counts, &expected);
}

#[test]
fn histograms_count_each_value_between_its_edges() {
    at_each_size(|context, len| {
        assert_counts(context, &awkward_bits(len), (5, 1 << 24, 256), f64::from);
        let whole = random(len, |r| r.random_range(-9000..9000));
        assert_counts(context, &whole, (-8000, 3, 5000), f64::from);
        // The reciprocal of 41 is rounded down, which would put each edge in the bin below.
        let mut floats: Vec<_> = whole.iter().map(|&value| (value / 8) as f32).collect();
        floats.extend([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX]);
        assert_counts(context, &floats, (-820.0, 41.0, 40), f64::from);
    });
    on_every_backend(|context| {
        assert_counts(context, &[i32::MIN, -1, i32::MAX], (i32::MIN, 1 << 30, 9), f64::from);
        assert_counts(context, &[i64::MIN, -1 << 40, 1 << 62], (i64::MIN, 1 << 62, 9), |it| {
            it as f64
        });
        assert_counts(context, &[0, 7 << 32, u64::MAX], (0, 1, 9), |it| it as f64);
        assert_counts(
            context,
            &[-820.0, -779.0, 41.0, f64::NAN, 1e300],
            (-820.0, 41.0, 40),
            |it| it,
        );
        assert_counts(context, &[1u32], (0, 1, 0), f64::from);
    });
}

#[test]
fn any_element_is_compacted() {
    at_modest_sizes(|context, len| {
        let values = random(len, |r| r.random::<[u8; 3]>());
        let flags = Vec::from_iter(values.iter().map(|value| value[0] < 100));
        let expected = Vec::from_iter(values.iter().copied().filter(|value| value[0] < 100));
        let (values, flags) = (context.upload(&values).unwrap(), context.upload(&flags).unwrap());
        let (mut kept, mut count) = (context.zeros(len).unwrap(), context.zeros(1).unwrap());
        compact(&values, &flags, &mut kept, &mut count).unwrap();
        assert_holds(&count, &[expected.len() as u32]);
        assert_holds(&kept, &expected);
    });
}
