//! `From` and `TryFrom` between primitives, and the methods of `char`, `u8` and `bool`.

use super::compare::{compare, equal, identical};

/// Each power of two and its neighbours, with both signs.
fn boundaries() -> Vec<(i64, u64)> {
    let near = (0..64).flat_map(|power| [-1, 0, 1].map(|step| (1i64 << power).wrapping_add(step)));
    near.flat_map(|x| [x, x.wrapping_neg()]).map(|x| (x, x as u64)).collect()
}

compare! {
    fn between_numbers(s: i64, u: u64) in boundaries();
    signed: [i64; 8] = [
        i64::from(s as i8), i64::from(u as u32), (s as i16).into(), i64::from(s < 0),
        i32::from(u as u16).into(), i16::from(u as u8).into(), isize::from(s as i16) as i64,
        usize::from(u as u16) as i64,
    ] by equal;
    floats: [f64; 5] = [
        f64::from(s as i32), f64::from(u as u32), f32::from(s as i16).into(),
        f32::from(u as u8).into(), f32::from(s < 0).into(),
    ] by identical;
    narrowed: [Option<i64>; 11] = [
        u8::try_from(s).ok().map(i64::from), i8::try_from(s).ok().map(i64::from),
        i8::try_from(u).ok().map(i64::from), i16::try_from(u as u16).ok().map(i64::from),
        u16::try_from(s as i8).ok().map(i64::from), u32::try_from(s).ok().map(i64::from),
        i32::try_from(u).ok().map(i64::from), u32::try_from(s as i32).ok().map(i64::from),
        u.try_into().ok(), u64::try_from(s).ok().map(|x| x as i64),
        i32::try_from(u as u32 as usize).ok().map(i64::from),
    ] by equal;
}

fn codes() -> Vec<(u32, u32)> {
    let others = [0x7ff, 0x800, 0x1680, 0x200a, 0x200b, 0x2028, 0x3000, 0xd7ff, 0xd800, 0xdfff];
    let high = [0xe000, 0xffff, 0x1_0000, 0x10_ffff, 0x11_0000, u32::MAX];
    (0..0x180).chain(others).chain(high).flat_map(|code| [(code, 16), (code, 36)]).collect()
}

#[twinkernel::gpu]
fn character(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

compare! {
    fn characters(code: u32, radix: u32) in codes();
    classes: [bool; 17] = [
        character(code).is_ascii(), character(code).is_ascii_alphabetic(),
        character(code).is_ascii_alphanumeric(), character(code).is_ascii_control(),
        character(code).is_ascii_digit(), character(code).is_ascii_graphic(),
        character(code).is_ascii_hexdigit(), character(code).is_ascii_lowercase(),
        character(code).is_ascii_punctuation(), character(code).is_ascii_uppercase(),
        character(code).is_ascii_whitespace(), character(code).is_whitespace(),
        character(code).is_control(), character(code).is_digit(radix),
        character(code).eq_ignore_ascii_case(&'k'),
        (code as u8).is_ascii_punctuation(), (code as u8).eq_ignore_ascii_case(&b'K'),
    ] by equal;
    characters: [Option<char>; 7] = [
        char::from_u32(code), char::try_from(code).ok(), char::from_digit(code, radix),
        Some(char::from(code as u8)), Some(character(code).to_ascii_uppercase()),
        (code < 99).then_some(char::MIN), (code > 99).then(|| character(code).min(char::MAX)),
    ] by equal;
    bytes: [Option<u8>; 3] = [
        u8::try_from(character(code)).ok(),
        { let mut byte = code as u8; byte.make_ascii_uppercase(); Some(byte) },
        { let mut byte = code as u8; byte.make_ascii_lowercase(); Some(byte) },
    ] by equal;
    numbers: [Option<u32>; 4] = [
        character(code).to_digit(radix), Some(u32::from(character(code))),
        Some(character(code).len_utf8() as u32), Some(character(code).len_utf16() as u32),
    ] by equal;
}
