//! `usize` and `isize` have the host's 64 bits, but 32 in a buffer, an item or a result.

use super::compare::{compare, edges_and_random, equal};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use twinkernel_tests::prelude::*;

fn operands() -> Vec<(usize, usize, u64)> {
    let mut random = SmallRng::seed_from_u64(2);
    let edges = [0, 1, 2, 7, 65_535, 65_536, 100_000, (1 << 31) - 1, 1 << 31, !1, !0];
    let pairs =
        edges_and_random(&edges, 100, || random.random::<u32>() >> random.random_range(0..32));
    let hash = |index: usize| (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (index % 48);
    pairs.into_iter().enumerate().map(|(at, (a, b))| (a as usize, b as usize, hash(at))).collect()
}

compare! {
    fn sizes_have_64_bits(a: usize, b: usize, hash: u64) in operands();
    unsigned: [u64; 24] = [
        (a * 48_000 / 44_100) as u64, (a * a % 65_535) as u64, (hash as usize % (b + 1)) as u64,
        (a as isize - 1) as usize as u64, usize::MAX as u64, usize::BITS as u64, !a as u64,
        a.wrapping_sub(b) as u64, a.wrapping_add(usize::MAX) as u64, ((a + b) / 2) as u64,
        (a << (b % 64)) as u64, (a >> (b % 64)) as u64, a.leading_zeros() as u64,
        a.trailing_zeros() as u64, a.swap_bytes() as u64, a.rotate_right(b as u32) as u64,
        a.saturating_mul(hash as usize) as u64, a.next_power_of_two() as u64, a.pow(2).isqrt() as u64,
        (a as f32 * 3.0) as usize as u64, ((a * b) as f32).to_bits() as u64, size_of::<usize>() as u64,
        (0..usize::MAX).skip(a * 8).step_by(b + 1).nth(3).unwrap_or(0) as u64,
        (0..u32::MAX).step_by((b + 1) << 31).fold(0, |all, it| all ^ it) as u64,
    ] by equal;
    signed: [i64; 6] = [
        (a as isize - b as isize) as i64, (a as i32 as isize / (b as i32 as isize | 1)) as i64,
        (a as isize - 99).rem_euclid(b as isize + 1) as i64, (hash as isize >> (b % 64)) as i64,
        isize::MIN as i64, (a as i32 as isize).abs() as i64,
    ] by equal;
    found: [Option<u8>; 7] = [
        b"lengths".get(a + b).copied(), b"lengths".get(a * b + 2).copied(),
        b"lengths".get(a.wrapping_sub(b)).copied(), b"lengths".get(a * 65_536 + b % 4).copied(),
        b"lengths".get(hash as usize).copied(), b"lengths".get(a..a + b).map(|it| it.len() as u8),
        usize::try_from(hash).ok().and_then(|it| it.checked_mul(a)).map(|it| (it >> 32) as u8),
    ] by equal;
    // The payload of a `None` is not checked, whatever was computed for it.
    narrowed: [Option<usize>; 2] = [a.checked_sub(b), (a * b < 99).then_some(a * b)] by equal;
}

#[gpu_kernel]
fn shifted(size: usize, offset: isize) -> ([usize; 6], isize) {
    ([1, 2, 3, 4, 5, size * 2], offset * 2)
}

#[gpu_kernel(workgroup_size(2))]
fn doubled(t: Thread, rows: &mut [[usize; 5]], #[shared] own: &mut [isize; 2]) {
    let mut row = rows[t.index()];
    own[t.local_index()] = -(row[0] as isize);
    row.iter_mut().for_each(|size| *size = (*size << 32) / (1 << 31));
    row[0] = own[t.local_index()].unsigned_abs();
    rows[t.index()] = row;
}

#[test]
fn a_size_that_leaves_the_kernel_must_fit_32_bits() {
    check(Shifted::new, shifted, &[(0, 0), ((1 << 31) - 1, -(1 << 30)), (9, (1 << 30) - 1)]);
    for unfit in [(1 << 31, 0), (0, 1 << 30), (0, -(1 << 30) - 1)] {
        check_fault(Shifted::new, &[(1, 1), unfit], fault("32 bits", "fn shifted", 1));
    }
    on_every_backend(|context| {
        let mut rows = context.upload(&[[1, 2, 3, 4, 5], [1 << 31, 0, 0, 0, 1 << 30]]).unwrap();
        Doubled::new(context).launch(2, &mut rows).unwrap();
        assert_eq!(rows.read().wait().unwrap(), [[1, 4, 6, 8, 10], [1 << 31, 0, 0, 0, 1 << 31]]);
        Doubled::new(context).launch(2, &mut rows).unwrap();
        fault("32 bits", "rows[t.index()] = row", 1).assert(rows.read().wait());
    });
}

#[gpu_kernel]
fn column_sum(column: usize, width: usize, table: &[u32]) -> u32 {
    (0..8).map(|row| table[row * width + column]).sum()
}

#[test]
fn an_index_does_not_wrap_into_range() {
    let table = [1; 16];
    check(
        |c| ColumnSum::new(c, &table),
        |column, width| column_sum(column, width, &table),
        &[(1, 2)],
    );
    let wraps = (15, u32::MAX as usize);
    check_fault(
        |c| ColumnSum::new(c, &table),
        &[(0, 1), wraps],
        fault("out of bounds", "row * width", 1),
    );
}

#[test]
fn a_shader_has_64_bit_types_only_if_its_source_does() {
    let is_wide = |source: twinkernel::KernelSource| source.source_code().contains("u64");
    assert!(!is_wide(ColumnSum::source()) && !is_wide(Doubled::source()));
    assert!(is_wide(AcrossLanes::source()));
}

#[gpu_kernel(workgroup_size(4))]
fn across_lanes(t: Thread, results: &mut [[u64; 4]]) {
    let own = (t.local_index() + 1) * 0xfff0_0000_0000 - t.local_index();
    let [sum, least, most] = [t.subgroup_sum(own), t.subgroup_min(own), t.subgroup_max(own)];
    results[t.index()] = [sum, least, most, t.subgroup_shuffle(own, 1)].map(|it| it as u64);
}

#[test]
fn a_subgroup_exchanges_all_64_bits() {
    on_able_backends(Backend::ALL, AcrossLanes::new, |context| {
        let mut results = context.zeros::<[u64; 4]>(4).unwrap();
        AcrossLanes::new(context).launch(4, &mut results).unwrap();
        let own = [0, 1, 2, 3].map(|lane| (lane + 1) * 0xfff0_0000_0000 - lane);
        assert_eq!(results.read().wait().unwrap(), [[own.iter().sum(), own[0], own[3], own[1]]; 4]);
    });
}
