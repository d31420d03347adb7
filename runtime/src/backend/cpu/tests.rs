//! Operations whose code depends on the instruction set, on each one that this processor has.

use super::element_access::{load_elements, store_elements};
use super::lane_access::LaneAccess;
use super::lanes::{F32, I64, LANES, Lanes, Mask, U32, U64};
use super::memory::{Private, Region, Table};
use fearless_simd::{Level, Simd, dispatch};
use std::array::from_fn;
use std::cell::Cell;

macro_rules! on_each_level {
    ($test:ident) => {
        dispatch!(Level::new(), simd => $test(simd));
        #[cfg(target_arch = "x86_64")]
        Level::new().as_avx2().map($test);
    };
}

/// Numbers beside the ties between `f32`s, at each magnitude.
fn wide_numbers() -> Vec<[u64; LANES]> {
    let around = |shift: u32| {
        let tie = |odd: u64| ((1 << 24 | odd << 1 | 1) << 39) >> shift;
        from_fn(|lane| {
            let number = tie(lane as u64 & 1).wrapping_add([0, 1, u64::MAX, 1 << 10][lane / 2 % 4]);
            if lane < 8 { number } else { number.wrapping_neg() }
        })
    };
    (0..64).map(around).flat_map(|all| [all, from_fn(|lane| all[lane % 8])]).collect()
}

#[test]
fn wide_integers_round_once() {
    fn test<L: Simd>(simd: L) {
        for numbers in wide_numbers() {
            let vector = U64::from_array(simd, numbers);
            assert_eq!(vector.to_f32().to_array(), numbers.map(|it| it as f32));
            assert_eq!(
                I64::from_bits(vector).to_f32().to_array(),
                numbers.map(|it| it as i64 as f32)
            );
        }
    }
    on_each_level!(test);
}

#[test]
fn floats_become_wide_integers() {
    fn test<L: Simd>(simd: L) {
        let end = (1u32 << 31) as f32;
        let edges = [-end, -1.0, 0.0, end, 2.0 * end, f32::INFINITY, f32::NAN];
        for edge in edges.into_iter().flat_map(|it| [it.next_down(), it, it.next_up()]) {
            let numbers = from_fn(|lane| if lane == 9 { edge } else { lane as f32 * 1.7 });
            let vector = F32::from_array(simd, numbers);
            assert_eq!(vector.to_u64().to_array(), numbers.map(|it| it as u64));
            assert_eq!(vector.to_i64().to_array(), numbers.map(|it| it as i64));
        }
    }
    on_each_level!(test);
}

#[test]
fn wide_integers_divide() {
    fn test<L: Simd>(simd: L) {
        for divisor in [1, 3, 1_000_000_007, (1 << 50) + 1, (1 << 51) - 1, 1 << 51, u64::MAX - 2] {
            let multiples =
                from_fn(|lane| ((1 << 51) / divisor * divisor).wrapping_sub(lane as u64 + 1));
            for numbers in wide_numbers().into_iter().chain([multiples]) {
                let (a, b) = (U64::from_array(simd, numbers), U64::splat(simd, divisor));
                assert_eq!(a.divide(b).to_array(), numbers.map(|it| it / divisor));
                let signed = I64::from_bits(a).divide(I64::from_bits(b));
                assert_eq!(signed.to_array(), numbers.map(|it| it as i64 / divisor as i64));
            }
        }
    }
    on_each_level!(test);
}

#[test]
fn elements_are_transposed_and_back() {
    fn of_size<L: Simd, const N: usize, const SIZE: usize>(simd: L) {
        const LEN: u32 = 20;
        let words: Vec<_> = (0..LEN * N as u32).collect();
        let table = Region::table(bytemuck::cast_slice(&words), LEN).view::<Table, SIZE>();
        let copy = vec![Cell::new(u32::MAX); words.len()];
        for first in [0, LANES as u32] {
            let fields: [U32<L>; N] = load_elements(simd, table, first);
            for (field, vector) in fields.iter().enumerate() {
                let expected = (first..LEN).map(|at| at * N as u32 + field as u32);
                assert!(vector.to_array().into_iter().zip(expected).all(|(a, b)| a == b), "{N}");
            }
            store_elements(fields, Region::private(&copy, LEN).view::<Private, SIZE>(), first);
        }
        assert_eq!(Vec::from_iter(copy.iter().map(Cell::get)), words);
    }
    fn test<L: Simd>(simd: L) {
        macro_rules! sizes {
            ($($n:literal)*) => {$(of_size::<L, $n, { 4 * $n }>(simd);)*};
        }
        sizes!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }
    on_each_level!(test);
}

#[test]
fn a_gather_survives_the_indices_of_idle_lanes() {
    fn test<L: Simd>(simd: L) {
        let words: Vec<_> = (0..300u32).collect();
        let column = Region::table(bytemuck::cast_slice(&words), 100).view::<Table, 12>().field(8);
        let indices =
            from_fn(|lane| if lane < 9 { 99 - 11 * lane as u32 } else { u32::MAX >> (lane % 3) });
        let values = U32::gather(column, U32::from_array(simd, indices), Mask::lowest(simd, 9));
        assert_eq!(
            values.to_array()[..9],
            indices.map(|at| at.wrapping_mul(3).wrapping_add(2))[..9]
        );
    }
    on_each_level!(test);
}
