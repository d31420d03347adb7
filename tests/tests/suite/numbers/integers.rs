//! The methods of integers.

use super::compare::{compare, edges_and_random, equal};
use rand::{Rng, SeedableRng, rngs::SmallRng};

/// Pairs of every magnitude as `bits`-wide patterns, each with a shift or an exponent.
pub fn operands<T>(bits: u32, narrow: fn(u128) -> T) -> Vec<(T, T, u32)> {
    let mut random = SmallRng::seed_from_u64(1);
    let (top, root) = (1 << (bits - 1), 1 << (bits / 2));
    let edges = [0, 1, 2, 10, 100, root - 1, root, root / 2, top - 1, top, top + 1, !1, !0];
    let pairs = edges_and_random(&edges, 150, || {
        let width = bits.max(64);
        (random.random::<i128>() >> random.random_range(128 - width..128)) as u128
    });
    let amounts = [0, 1, 2, 3, 5, bits / 2, bits - 1, bits, bits + 1, 200, u32::MAX];
    let with_amounts = pairs.into_iter().zip(amounts.into_iter().cycle());
    with_amounts.map(|((a, b), amount)| (narrow(a), narrow(b), amount)).collect()
}

// An operation that would panic runs only where its `checked_` form succeeds.
macro_rules! any_integer {
    ($($test:ident: $t:ident, $unsigned:ident;)*) => {$(compare! {
        fn $test(a: $t, b: $t, n: u32) in operands($t::BITS, |bits| bits as $t);
        values: [$t; 33] = [
            $t::MIN, $t::MAX, a.midpoint(b), a.min(b), a.max(b),
            a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.wrapping_neg(),
            a.wrapping_shl(n), a.wrapping_shr(n), a.wrapping_pow(n), a.wrapping_div(b | 1),
            a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), a.saturating_pow(n),
            a.saturating_div(b | 1), a.rotate_left(n), a.rotate_right(n), a.reverse_bits(),
            a.unbounded_shl(n), a.unbounded_shr(n), a.swap_bytes(), a.to_be(), a.to_le(),
            $t::from_be(a), $t::from_le(a), $t::from_be_bytes(a.to_le_bytes()),
            $t::from_ne_bytes(a.to_be_bytes()), a.to_ne_bytes()[0] as $t,
            (a & $t::MAX).isqrt(), (a % 11).pow(2),
        ] by equal;
        checked: [Option<$t>; 14] = [
            a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_neg(),
            a.checked_div(b), a.checked_rem(b), a.checked_div_euclid(b), a.checked_rem_euclid(b),
            a.checked_shl(n), a.checked_shr(n), a.checked_pow(n), a.checked_pow(n).map(|_| a.pow(n)),
            a.checked_div(b).map(|_| a.div_euclid(b)), a.checked_div(b).map(|_| a.rem_euclid(b)),
        ] by equal;
        overflowing: [($t, bool); 11] = [
            a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b), a.overflowing_neg(),
            a.overflowing_shl(n), a.overflowing_shr(n), a.overflowing_pow(n),
            a.overflowing_div(b | 1), a.overflowing_rem(b | 1),
            a.overflowing_div_euclid(b | 1), a.overflowing_rem_euclid(b | 1),
        ] by equal;
        counts: [u32; 9] = [
            $t::BITS, a.count_ones(), a.count_zeros(), a.leading_zeros(), a.leading_ones(),
            a.trailing_zeros(), a.trailing_ones(), a.max(1).ilog2(), a.max(1).ilog10(),
        ] by equal;
        logarithms: [Option<u32>; 3] = [
            a.checked_ilog2(), a.checked_ilog10(), a.checked_ilog(b),
        ] by equal;
        distances: [$unsigned; 1] = [a.abs_diff(b)] by equal;
    })*};
}

any_integer! {
    methods_of_u8: u8, u8;
    methods_of_u16: u16, u16;
    methods_of_u32: u32, u32;
    methods_of_u64: u64, u64;
    methods_of_u128: u128, u128;
    methods_of_i8: i8, u8;
    methods_of_i16: i16, u16;
    methods_of_i32: i32, u32;
    methods_of_i64: i64, u64;
    methods_of_i128: i128, u128;
}

macro_rules! by_signedness {
    ($($test:ident: $u:ident, $s:ident;)*) => {$(compare! {
        fn $test(a: $u, b: $u, n: u32) in operands($u::BITS, |bits| bits as $u);
        unsigned: [$u; 9] = [
            a.div_ceil(b | 1), (a / 2).next_power_of_two(), (a / 2).next_multiple_of(b / 4 + 1),
            a.wrapping_add_signed(b as $s), a.saturating_add_signed(b as $s),
            a.wrapping_sub_signed(b as $s), a.saturating_sub_signed(b as $s),
            (a as $s).unsigned_abs(), (a as $s).cast_unsigned(),
        ] by equal;
        signed: [$s; 10] = [
            a.cast_signed(), (a as $s | 1).abs(), (a as $s).signum(), (a as $s).wrapping_abs(),
            (a as $s).saturating_abs(), (a as $s).saturating_neg(),
            (a as $s).wrapping_add_unsigned(b), (a as $s).wrapping_sub_unsigned(b),
            (a as $s).saturating_add_unsigned(b), (a as $s).saturating_sub_unsigned(b),
        ] by equal;
        checked_unsigned: [Option<$u>; 4] = [
            a.checked_add_signed(b as $s), a.checked_sub_signed(b as $s),
            a.checked_next_power_of_two(), a.checked_next_multiple_of(b),
        ] by equal;
        checked_signed: [Option<$s>; 5] = [
            (a as $s).checked_abs(), (a as $s).checked_isqrt(), a.checked_signed_diff(b),
            (a as $s).checked_add_unsigned(b), (a as $s).checked_sub_unsigned(b),
        ] by equal;
        carries: [($u, bool); 4] = [
            a.overflowing_add_signed(b as $s), a.overflowing_sub_signed(b as $s),
            a.carrying_add(b, n & 1 == 1), a.borrowing_sub(b, n & 1 == 1),
        ] by equal;
        overflowing: [($s, bool); 3] = [
            (a as $s).overflowing_abs(),
            (a as $s).overflowing_add_unsigned(b), (a as $s).overflowing_sub_unsigned(b),
        ] by equal;
        products: [($u, $u); 2] = [
            a.carrying_mul(b, n as $u), a.carrying_mul_add(b, n as $u, a),
        ] by equal;
        tests: [bool; 4] = [
            a.is_power_of_two(), a.is_multiple_of(b),
            (a as $s).is_positive(), (a as $s).is_negative(),
        ] by equal;
    })*};
}

by_signedness! {
    signed_and_unsigned_8_bits: u8, i8;
    signed_and_unsigned_32_bits: u32, i32;
    signed_and_unsigned_64_bits: u64, i64;
    signed_and_unsigned_128_bits: u128, i128;
}
