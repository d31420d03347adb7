use super::{assert_holds, at_each_size, at_modest_sizes, at_sizes, awkward_bits};
use rayon::prelude::*;
use std::cmp::Ordering;
use twinkernel::algorithms::{Number, argsort, sort, sort_by, sort_by_key, top_k};
use twinkernel_tests::prelude::*;

fn assert_sorts<T: Number>(
    context: &ComputeContext,
    len: usize,
    of_bits: fn(u32) -> T,
    to_bits: fn(T) -> u32,
    order: fn(&T, &T) -> Ordering,
) {
    let keys: Vec<_> = awkward_bits(len).into_iter().map(of_bits).collect();
    let mut pairs: Vec<_> = keys.iter().copied().zip(0..len as u32).collect();
    let (mut sorted, mut positions) =
        (context.upload(&keys).unwrap(), context.upload(&Vec::from_iter(0..len as u32)).unwrap());
    pairs.sort_by(|a, b| order(&a.0, &b.0));
    let is_sorted = |keys: &Buffer<T>| {
        keys.read().wait().unwrap().into_iter().map(to_bits).eq(pairs.iter().map(|p| to_bits(p.0)))
    };
    sort_by_key(&mut sorted, &mut positions).unwrap();
    assert_holds(&positions, &Vec::from_iter(pairs.iter().map(|pair| pair.1)));
    assert!(is_sorted(&sorted), "{len} pairs");
    if len < 100_000 {
        sorted.write(&keys).unwrap();
        sort(&mut sorted).unwrap();
        assert!(is_sorted(&sorted), "{len} keys");
    }
}

#[test]
fn floats_are_sorted_stably_in_their_total_order() {
    at_each_size(|context, len| {
        assert_sorts(context, len, f32::from_bits, f32::to_bits, f32::total_cmp)
    });
}

#[test]
fn integers_are_sorted_stably() {
    let test = |context: &ComputeContext| {
        assert_sorts(context, 2100, |bits| bits, |key| key, u32::cmp);
        assert_sorts(context, 2100, u32::cast_signed, i32::cast_unsigned, i32::cmp);
    };
    on_backends(Backend::COMPILED, test);
}

#[test]
fn a_view_is_sorted_by_itself() {
    let test = |context: &ComputeContext| {
        let mut keys = context.upload(&[9, 3, -1, 2, 0]).unwrap();
        sort(&mut keys.slice_mut(1..4)).unwrap();
        assert_holds(&keys, &[9, -1, 2, 3, 0]);
    };
    on_every_backend(test);
}

#[test]
fn every_thread_of_rayon_can_wait_for_a_sort() {
    let context = ComputeContext::cpu();
    (0..32u32).into_par_iter().for_each(|first| {
        let sorted = Vec::from_iter(first..20_000);
        let mut keys = context.upload(&Vec::from_iter((first..20_000).rev())).unwrap();
        sort(&mut keys).unwrap();
        assert_holds(&keys, &sorted);
    });
}

#[test]
fn wide_keys_carry_values_of_any_size() {
    at_sizes(&[140_001], |context, len| {
        let widened = |bits: u32| f64::from(f32::from_bits(bits)) * 1.000_000_1;
        let keys = Vec::from_iter(awkward_bits(len).into_iter().map(widened));
        let mut order = Vec::from_iter(0..len as u32);
        order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
        let tag = |at: u32| (at % 3 > 0).then_some((at, at as u8));
        let mut values = context.upload(&Vec::from_iter((0..len as u32).map(tag))).unwrap();
        let mut sorted = context.upload(&keys).unwrap();
        sort_by_key(&mut sorted, &mut values).unwrap();
        assert_holds(&values, &Vec::from_iter(order.iter().map(|&at| tag(at))));
        let bits = Vec::from_iter(order.iter().map(|&at| keys[at as usize].to_bits()));
        assert_holds(&sorted.cast().unwrap(), &bits);
    });
}

#[test]
fn positions_are_sorted_by_narrow_and_wide_keys() {
    let test = |context: &ComputeContext| {
        // The gaps make buckets of very different lengths.
        let keys = random(2100, |r| r.random_range(-40..40i64) << r.random_range(0..50));
        let (mut order, mut indices) = (Vec::from_iter(0..2100), context.zeros(2100).unwrap());
        order.sort_by_key(|&at| keys[at as usize] as i32);
        let narrow = Vec::from_iter(keys.iter().map(|&key| key as i32));
        argsort(&context.upload(&narrow).unwrap(), &mut indices).unwrap();
        assert_holds(&indices, &order);

        order.sort_by_key(|&at| (keys[at as usize], at));
        let mut wide = context.upload(&keys).unwrap();
        argsort(&wide, &mut indices).unwrap();
        assert_holds(&indices, &order);
        sort(&mut wide).unwrap();
        assert_holds(&wide, &Vec::from_iter(order.iter().map(|&at| keys[at as usize])));
    };
    on_backends(Backend::COMPILED, test);
}

#[gpu_kernel]
fn by_rank(a: (u16, u32), b: (u16, u32), ranks: &[u16]) -> Ordering {
    ranks[usize::from(b.0)].cmp(&ranks[usize::from(a.0)])
}

fn assert_sorts_by_rank(context: &ComputeContext, len: usize) {
    let ranks = random(500, |r| r.random_range(0..300u16));
    let rows = Vec::from_iter(random(len, |r| r.random_range(0..500u16)).into_iter().zip(0..));
    let mut sorted = context.upload(&rows).unwrap();
    sort_by(&mut sorted, &ByRank::new(context, &ranks)).unwrap();
    let sorted = sorted.read().wait().unwrap();
    assert!(
        sorted.is_sorted_by(|a, b| by_rank(*a, *b, &ranks).then(a.1.cmp(&b.1)).is_lt()),
        "{len}"
    );
    assert!(sorted.iter().all(|row| rows[row.1 as usize] == *row), "{len}");
}

#[test]
fn a_comparison_with_a_table_sorts_stably() {
    at_modest_sizes(assert_sorts_by_rank);
}

#[test]
#[ignore = "it takes half a minute in a debug build"]
fn a_comparison_sorts_millions() {
    on_backends(&[Backend::Scalar, Backend::Gpu], |context| assert_sorts_by_rank(context, 1 << 22));
}

#[test]
fn an_order_that_is_not_total_loses_no_value_in_silence() {
    #[gpu_kernel]
    fn at_random(a: u32, b: u32) -> Ordering {
        (a.wrapping_mul(0x9e37_79b9) ^ b.wrapping_mul(0x85eb_ca6b)).cmp(&(1 << 31))
    }

    on_every_backend(|context| {
        let mut values = context.upload(&Vec::from_iter(0..5000)).unwrap();
        let (call, queued) = (line!(), sort_by(&mut values, &AtRandom::new(context)));
        queued.unwrap();
        match values.read().wait() {
            Ok(mut shuffled) => {
                shuffled.sort_unstable();
                assert!(shuffled.into_iter().eq(0..5000));
            }
            Err(_) => {
                _ = super::assert_blames(call, &values, "the comparison is not a total order")
            }
        }
    });
}

#[test]
fn the_greatest_come_first_and_of_equals_the_first() {
    at_sizes(&[140_001], |context, len| {
        let values = Vec::from_iter(awkward_bits(len).into_iter().map(f32::from_bits));
        let mut order = Vec::from_iter(0..len as u32);
        order.sort_by(|&a, &b| values[b as usize].total_cmp(&values[a as usize]));
        let buffer = context.upload(&values).unwrap();
        let counts = if len > 5000 { vec![10, 3000] } else { vec![0, len.min(10), len / 8] };
        for count in counts.into_iter().filter(|&count| count <= 10 || len != 2048 && len != 4500) {
            let (mut best, mut indices) =
                (context.zeros(count).unwrap(), context.zeros(count).unwrap());
            top_k(&buffer, &mut best, &mut indices).unwrap();
            assert_holds(&indices, &order[..count]);
            let bits =
                Vec::from_iter(order[..count].iter().map(|&at| values[at as usize].to_bits()));
            assert_holds(&best.cast().unwrap(), &bits);
        }
    });
    on_every_backend(|context| {
        let (mut best, mut indices) = (context.zeros(2).unwrap(), context.zeros(2).unwrap());
        let rising = context.upload(&Vec::from_iter((-400..400i64).map(|it| it << 33))).unwrap();
        top_k(&rising, &mut best, &mut indices).unwrap();
        assert_holds(&best, &[399 << 33, 398 << 33]);
    });
}
