//! What `u128` and `i128` have beside the methods of all integers.

use super::compare::{compare, equal};
use super::integers::operands;
use std::hash::{Hash, Hasher};
use twinkernel_tests::prelude::*;

#[gpu]
const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

#[gpu]
const POWERS: [u128; 6] = {
    let (mut powers, mut at) = ([1u128; 6], 1);
    while at < 6 {
        powers[at] = powers[at - 1] * 30_000_001;
        at += 1;
    }
    powers
};

#[gpu]
#[derive(Clone, Copy)]
#[repr(u64)]
enum Far {
    Near = 1,
    Top = u64::MAX,
}

#[gpu]
fn plus<const N: u128>(a: u128) -> u128 {
    a.wrapping_add(N)
}

#[gpu]
#[allow(clippy::match_overlapping_arm)]
fn class(a: i128) -> i128 {
    match a {
        i128::MIN => -170_141_183_460_469_231_731_687_303_715_884_105_728,
        ..0 => -1,
        0 | 0x1_0000_0000_0000_0000 => 0,
        small @ 1..=0xffff_ffff_ffff_ffff => -small,
        _ => 2,
    }
}

#[gpu]
fn hashed(a: u128) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    (a, [a as i128, -1]).hash(&mut hasher);
    hasher.finish()
}

compare! {
    fn operators_casts_and_constants(a: u128, b: u128, n: u32) in operands(128, |bits| bits);
    unsigned: [u128; 22] = [
        a.wrapping_mul(MULTIPLIER), (a as u64 as u128 * b as u64 as u128) >> 64, !a & b | 5 ^ a,
        a / (b | 1), a % 1_000_000_007, a / (1 << 70), a << (n % 128), a >> (b % 128),
        (1u8 << (b % 8)) as u128, u128::from(n) + u128::from(a < b), n as i8 as u128,
        f32::from_bits(a as u32) as u128, f64::from_bits(a as u64) as u128, a as f64 as u128,
        POWERS[n as usize % 6], plus::<MULTIPLIER>(a), plus::<{ u128::MAX - 1 }>(a),
        [Far::Near, Far::Top][n as usize % 2] as u128, hashed(a).into(),
        (a..=a.saturating_add(b % 3)).fold(0, |all, it| all ^ it),
        (a / 2..a / 2 + 9).rev().step_by(4).map(|it| it / 4).sum::<u128>(),
        { let mut c = a; c ^= &b; c >>= 3; c += 1; c },
    ] by equal;
    signed: [i128; 7] = [
        class(a as i128), -(a as i128 >> 1), a as i128 >> (n % 128), a as i128 / -7,
        a as i128 % (b as i128 | 2).max(1), f64::from_bits(b as u64) as i128, a as i128 as f32 as i128,
    ] by equal;
    floats: [u64; 4] = [
        (a as f64).to_bits(), (a as i128 as f64).to_bits(),
        (a as f32).to_bits() as u64, (a as i128 as f32).to_bits() as u64,
    ] by equal;
    narrowed: [Option<u64>; 2] = [a.try_into().ok(), u64::try_from(a as i128 >> 60).ok()] by equal;
    orders: [bool; 4] = [a == b, a <= b, a as i128 > b as i128, a.cmp(&b).is_gt()] by equal;
}

#[gpu_kernel]
fn operated(case: u8, a: i128, b: i128) -> i128 {
    let (x, y) = (a as u128, b as u128);
    match case {
        0 => a + b,
        1 => a - b,
        2 => a * b,
        3 => a << b,
        4 => (x + y) as i128,
        5 => (x - y) as i128,
        6 => (x * y) as i128,
        _ => a / b,
    }
}

#[test]
fn a_division_faults() {
    check_fault(Operated::new, &[(7, 1, 1), (7, 1, 0)], fault("divide by zero", "a / b", 1));
    check_fault(Operated::new, &[(7, i128::MIN, -1)], fault("divide with overflow", "a / b", 0));
}

#[test]
fn the_reference_backend_reports_each_overflow() {
    let kernel = Operated::new(&ComputeContext::reference());
    for (a, b, _) in operands(128, |bits| bits as i128) {
        let (x, y) = (a as u128, b as u128);
        let shifted = u32::try_from(b).ok().and_then(|amount| a.checked_shl(amount));
        let signed = [a.checked_add(b), a.checked_sub(b), a.checked_mul(b), shifted];
        let unsigned = [x.checked_add(y), x.checked_sub(y), x.checked_mul(y)];
        let expected = signed.into_iter().chain(unsigned.map(|it| it.map(u128::cast_signed)));
        for (case, expected) in (0..).zip(expected) {
            let actual = kernel.execute((case, a, b)).wait();
            let is_overflow =
                |error: &twinkernel::Error| error.to_string().contains("with overflow");
            assert!(actual.as_ref().err().is_none_or(is_overflow), "{actual:?}");
            assert_eq!(actual.ok(), expected, "case {case} of {a:#x} and {b:#x}");
        }
    }
}

#[gpu_kernel(workgroup_size(2))]
fn exchange(t: Thread, add: u128, rows: &mut [(u8, u128)], #[shared] own: &mut [u128; 2]) {
    own[t.local_index()] = rows[t.index()].1 + add;
    t.barrier();
    rows[t.index()].1 = own[1 - t.local_index()];
}

#[test]
fn they_are_elements() {
    on_every_backend(|context| {
        let mut rows = context.upload(&[(1, u64::MAX.into()), (2, 1u128 << 100)]).unwrap();
        Exchange::new(context).launch(2, 1 << 64 | 1, &mut rows).unwrap();
        assert_eq!(rows.read().wait().unwrap(), [(1, 1 << 100 | 1 << 64 | 1), (2, 1 << 65)]);
    });
}
