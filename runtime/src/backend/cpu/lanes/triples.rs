//! Transposes elements of three numbers with AVX2, in fewer steps than perfect shuffles take.
//!
//! Eight such elements fill three registers, and no two numbers of one field have the same lane. So
//! two blends gather a field, and one permutation puts it in order.

use super::arithmetic::U32;
use super::vector::{LANES, Lanes};
use bytemuck::cast;
use fearless_simd::{Avx2, Simd};
use std::arch::x86_64::{__m256i, _mm256_blend_epi32, _mm256_permutevar8x32_epi32};

/// `None` unless `N` is 3 and the level is AVX2.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn transposed<L: Simd, const N: usize, const TO_FIELDS: bool>(
    mut vectors: [U32<L>; N],
) -> Option<[U32<L>; N]> {
    let level = vectors[0].level();
    let avx2 = level.level().as_avx2().filter(|_| N == 3 && level.level().as_avx512().is_none())?;
    let mut numbers = [[0; LANES]; 3];
    for at in 0..3 {
        numbers[at] = vectors[at].to_array();
    }
    let [a, b, c, d, e, f]: [__m256i; 6] = cast(numbers);
    let numbers: [[u32; LANES]; 3] = if TO_FIELDS {
        let ([x, y, z], [u, v, w]) = (to_fields(avx2, [a, b, c]), to_fields(avx2, [d, e, f]));
        cast([x, u, y, v, z, w])
    } else {
        cast([from_fields(avx2, [a, c, e]), from_fields(avx2, [b, d, f])])
    };
    for at in 0..3 {
        vectors[at] = U32::from_array(level, numbers[at]);
    }
    Some(vectors)
}

#[inline(always)]
fn to_fields(level: Avx2, registers: [__m256i; 3]) -> [__m256i; 3] {
    let lanes = [[0, 3, 6, 1, 4, 7, 2, 5], [1, 4, 7, 2, 5, 0, 3, 6], [2, 5, 0, 3, 6, 1, 4, 7]];
    permuted(level, blended(level, registers), lanes)
}

#[inline(always)]
fn from_fields(level: Avx2, fields: [__m256i; 3]) -> [__m256i; 3] {
    let lanes = [[0, 3, 6, 1, 4, 7, 2, 5], [5, 0, 3, 6, 1, 4, 7, 2], [2, 5, 0, 3, 6, 1, 4, 7]];
    blended(level, permuted(level, fields, lanes))
}

fearless_simd::kernel!(
    #[inline(always)]
    fn blended(_level: Avx2, registers: [__m256i; 3]) -> [__m256i; 3] {
        let [a, b, c] = registers;
        let in_turns = |first, second, third| {
            _mm256_blend_epi32::<0b0010_0100>(
                _mm256_blend_epi32::<0b1001_0010>(first, second),
                third,
            )
        };
        [in_turns(a, b, c), in_turns(c, a, b), in_turns(b, c, a)]
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn permuted(_level: Avx2, registers: [__m256i; 3], lanes: [[u32; 8]; 3]) -> [__m256i; 3] {
        let permute = |at: usize| _mm256_permutevar8x32_epi32(registers[at], cast(lanes[at]));
        [permute(0), permute(1), permute(2)]
    }
);
