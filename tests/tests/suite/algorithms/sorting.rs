use super::{assert_holds, at_each_size, awkward_bits};
use rayon::prelude::*;
use std::cmp::Ordering;
use twinkernel::algorithms::{Number, sort, sort_by_key};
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
    test(&ComputeContext::cpu());
}

#[test]
fn a_view_is_sorted_by_itself() {
    let test = |context: &ComputeContext| {
        let mut keys = context.upload(&[9, 3, -1, 2, 0]).unwrap();
        sort(&mut keys.slice_mut(1..4)).unwrap();
        assert_holds(&keys, &[9, -1, 2, 3, 0]);
    };
    on_every_backend(test);
    test(&ComputeContext::cpu());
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
