//! The 64-bit types in software give what the host gives, and leave no such type in a shader.

use crate::stages::{lower, samples};
use twinkernel_ir::interpreter::Mapper;
use twinkernel_ir::{KernelForm, Program};
use twinkernel_middle::passes::{Pipeline, WideTypes};
use twinkernel_middle::wgsl::{self, Dialect};

/// Bits that are rich in long runs, which is where carries and roundings go wrong.
fn operands(edges: &[u64]) -> impl Iterator<Item = [u64; 2]> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b]));
    pairs.chain((0..samples(1500)).map(move |_| {
        let [a, b] = [(); 2].map(|()| match random() % 4 {
            0 => random(),
            1 => random() >> (random() % 64),
            2 => random() << (random() % 64),
            _ => random() | u64::MAX >> (random() % 64),
        });
        [a, if random() % 3 == 0 { a ^ b >> (random() % 64) } else { b }]
    }))
}

fn emulated(source: &str, wide_types: WideTypes) -> Program {
    let optimised = Pipeline::new(lower(source)).optimise().unwrap();
    let (_, interface) =
        wgsl::compile(&optimised, Dialect { wide_types, ..Dialect::PORTABLE }).unwrap();
    assert!(!interface.needs.float64);
    assert_eq!(interface.needs.int64, wide_types == WideTypes::Integers);
    Pipeline::new(optimised).emulate(wide_types).unwrap()
}

/// Asserts that each expression of `a` and `b` has the same bits in a kernel as here.
macro_rules! compare {
    ($wide_types:expr, $edges:expr, |$a:ident, $b:ident| $from_bits:expr, $($expression:expr),+ $(,)?) => {{
        let labels = [$(stringify!($expression)),+];
        let (from_bits, list, count) = (stringify!($from_bits), labels.join(", "), labels.len());
        let source = format!(
            "fn bits(x: f64) -> u64 {{ if x.is_nan() {{ 1 << 63 | 1 }} else {{ x.to_bits() }} }}
             fn kernel(a: u64, b: u64) -> [u64; {count}] {{ let (a, b) = {from_bits}; [{list}] }}"
        );
        let program = emulated(&source, $wide_types);
        let KernelForm::Map { output, .. } = &program.form else { unreachable!() };
        let (mut mapper, mut bytes) = (Mapper::new(&program, &[], Vec::new()), vec![0; output.size() as usize]);
        for [$a, $b] in operands($edges) {
            mapper.set_item(0, &$a.to_le_bytes());
            mapper.set_item(1, &$b.to_le_bytes());
            assert_eq!(mapper.run(0, &mut bytes, &|| false).unwrap(), None);
            let (given, ($a, $b)) = ([$a, $b], $from_bits);
            let results = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
            for ((label, expected), actual) in labels.into_iter().zip([$($expression),+]).zip(results) {
                assert!(actual == expected, "{label} of {given:#x?} is {actual:#x}, not {expected:#x}");
            }
        }
    }};
}

fn bits(x: f64) -> u64 {
    if x.is_nan() { 1 << 63 | 1 } else { x.to_bits() }
}

const INTEGERS: [u64; 12] = [
    0,
    1,
    3,
    0xffff,
    1 << 31,
    0xffff_ffff,
    1 << 32,
    0x1_0000_0001,
    0x8000_0080_0000_0001,
    !0 >> 1,
    1 << 63,
    !0,
];

#[test]
#[rustfmt::skip]
fn integers_in_pairs() {
    compare!(
        WideTypes::None, &INTEGERS, |a, b| (a, b),
        a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a / b.max(1), a % b.max(1), a / 10,
        a / 64, a % (1 << 40), a.wrapping_mul(1 << 33), !a ^ (a & b | 5), a.min(b), a.reverse_bits(),
        a.wrapping_shl(b as u32), a.wrapping_shr(b as u32), (a as i64).wrapping_shr(b as u32) as u64,
        (a as i64).wrapping_div(b as i64 | 1) as u64, (a as i64).wrapping_rem(b as i64 | 1) as u64,
        (a as i64).max(b as i64) as u64, (a <= b) as u64, (a == b) as u64, (b as i64 > a as i64) as u64,
        a.count_ones() as u64, a.leading_zeros() as u64, a.trailing_zeros() as u64,
        a as i8 as u64, a as u16 as u64, a as i32 as u64,
        (a as f32).to_bits() as u64, (a as i64 as f32).to_bits() as u64,
        f32::from_bits(a as u32) as u64, f32::from_bits(a as u32) as i64 as u64, a as f32 as u64,
        (a..a.saturating_add(b % 4)).fold(0, |all, it| all ^ it),
        (a.saturating_sub(b % 4)..=a).fold(0, |all, it| all ^ it),
    );
}

#[rustfmt::skip]
fn doubles(wide_types: WideTypes) {
    let positive = [
        0.0, 5e-324, 1e-310, f64::MIN_POSITIVE, 1e-45, 0.5, 1.0, 1.0 + f64::EPSILON, 1.5, 2.5, 3.0,
        2147483647.5, 4503599627370497.0, 9.223372036854776e18, 3.4028235677973366e38, f64::MAX,
        f64::INFINITY, f64::NAN,
    ];
    let edges: Vec<_> = positive.into_iter().flat_map(|x: f64| [x.to_bits(), (-x).to_bits()]).collect();
    compare!(
        wide_types, &edges, |a, b| (f64::from_bits(a), f64::from_bits(b)),
        bits(a + b), bits(a - b), bits(a * b), bits(a / b), bits(a.sqrt()), bits((-a).abs()),
        bits(a.floor()), bits(a.ceil()), bits(a.trunc()), bits(a.round_ties_even()),
        bits(a.min(b) + 0.0), bits(a.max(b) + 0.0),
        (a < b) as u64, (a <= b) as u64, (a == b) as u64, (a != b) as u64, (a > b) as u64,
        a as u64, a as i64 as u64, a as u32 as u64, a as i32 as u64, a as i8 as u64,
        bits(a as f32 as f64), bits(f32::from_bits(b.to_bits() as u32) as f64),
        bits(a.to_bits() as f64), bits(a.to_bits() as i64 as f64), bits(b.to_bits() as i32 as f64),
        bits((b.to_bits() as i32 as f64 / 8.0).round_ties_even()),
    );
}

#[test]
fn doubles_in_integers() {
    doubles(WideTypes::Integers);
}

#[test]
fn doubles_in_pairs() {
    doubles(WideTypes::None);
}
