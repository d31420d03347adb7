//! `unsafe` code gives what Rust gives, and faults where Rust's behaviour would be undefined.

#![allow(unsafe_code, unnecessary_transmutes, clippy::undocumented_unsafe_blocks)]

use std::num::{NonZero, NonZeroU32};
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy)]
#[repr(i8)]
enum Level {
    Low = -1,
    Middle = 4,
    High,
}

#[gpu]
#[derive(Clone, Copy)]
#[repr(C)]
struct Header {
    kind: u8,
    flags: [u8; 1],
    len: i16,
    scale: f32,
}

#[gpu]
unsafe fn element(table: &[u32], index: u32) -> u32 {
    unsafe { *table.get_unchecked(index as usize) }
}

#[gpu_kernel]
fn assuming(case: u32, x: u32) -> u32 {
    let mut table = [7, 8, 9, 10, 11];
    unsafe {
        match case {
            0 => element(&table, x),
            1 => {
                table.get_unchecked_mut(1..x as usize).fill(1);
                table.iter().sum()
            }
            2 => x.checked_sub(1).unwrap_unchecked(),
            3 => u8::try_from(x).unwrap_unchecked().into(),
            4 if x < 9 => std::hint::black_box(x),
            4 => std::hint::unreachable_unchecked(),
            5 => (x as u8).unchecked_add(250).unchecked_sub(1).unchecked_mul(1).into(),
            6 => (x as f32 - 128.5).to_int_unchecked::<i8>() as u32,
            7 => char::from_u32_unchecked(x) as u32,
            8 => {
                std::hint::assert_unchecked(x != 3);
                std::hint::spin_loop();
                x
            }
            9 if x == 0 => std::mem::transmute::<&u32, &[u8; 4]>(&!x)[1].into(),
            9 => std::mem::transmute::<u8, bool>(x as u8).into(),
            10 => std::mem::transmute::<[u16; 2], char>([x as u16, 0]) as u32,
            11 => match std::mem::transmute::<u8, Level>(x as u8) {
                Level::Low => std::mem::transmute::<Level, u8>(Level::High).into(),
                other => std::mem::transmute::<Level, u8>(other) as u32 * 2,
            },
            12 => 100 / NonZeroU32::new_unchecked(x),
            _ => NonZero::new(x).map_or(NonZeroU32::MAX.get(), |n| n.ilog2() + u32::from(n) % n),
        }
    }
}

#[test]
fn what_unsafe_code_assumes_is_checked() {
    let broken = [
        ((0, 5), "out of bounds", "get_unchecked(index"),
        ((1, 6), "out of bounds", "get_unchecked_mut"),
        ((2, 0), "`None`", "checked_sub"),
        ((3, 256), "`Err`", "try_from"),
        ((4, 9), "unreachable_unchecked", "unreachable_unchecked"),
        ((5, 6), "`unchecked_add` overflows", "unchecked_add"),
        ((6, 257), "does not fit", "to_int_unchecked"),
        ((7, 0xd800), "invalid value for `char`", "from_u32_unchecked"),
        ((8, 3), "assert_unchecked", "assert_unchecked"),
        ((9, 2), "invalid value for `bool`", "transmute"),
        ((10, 0xdfff), "invalid value for `char`", "transmute"),
        ((11, 0), "invalid value for `Level`", "transmute"),
        ((12, 0), "zero", "new_unchecked"),
    ];
    for (input, message, code) in broken {
        check_fault(Assuming::new, &[(0, 1), input], fault(message, code, 1));
    }
    let mut fine: Vec<_> = (0..14).filter(|case| *case != 11).map(|case| (case, 1)).collect();
    fine.extend([(0, 4), (1, 5), (5, 5), (6, 0), (6, 256), (7, 0x10_ffff), (9, 0), (10, 0xe000)]);
    fine.extend([(11, 255), (11, 4), (11, 5), (12, 7), (13, 0), (13, 77)]);
    check(Assuming::new, assuming, &fine);
}

#[gpu_kernel]
fn reinterpreted(words: [u32; 6], x: f32) -> ([i16; 12], [u8; 8], [u32; 3], [u16; 4], [f32; 4]) {
    let header: Header = unsafe { std::mem::transmute([words[0], x.to_bits()]) };
    let changed = Header { kind: header.flags[0], len: header.len / 3, ..header };
    let long: [u32; 30] = std::array::from_fn(|i| words[i % 6] ^ i as u32);
    let rows: [[u8; 3]; 40] = unsafe { std::mem::transmute(long) };
    let [a, b, c] = [3, 17, 39].map(|row| rows[row]);
    let mixed = [a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2], 1, 2, 3];
    let zeros: (Header, [u16; 4]) = unsafe { std::mem::zeroed() };
    let vector: [f32; 2] = unsafe { std::mem::transmute(glam::vec2(x, zeros.0.scale)) };
    let floats = [vector[0], vector[1], libm::fmodf(x, 3.0), libm::floorf(libm::fmaxf(x, -2.5))];
    let bytes = unsafe { std::mem::transmute::<Header, [u8; 8]>(changed) };
    (bytemuck::cast(words), bytes, bytemuck::cast(mixed), zeros.1, floats)
}

#[gpu_kernel]
fn reinterpreted_wide(x: u64, y: f64) -> ([u8; 16], [i64; 2], [f64; 3]) {
    let halves: [u32; 2] = bytemuck::cast(x);
    let joined = bytemuck::cast([halves[1], halves[0], 1, u32::MAX]);
    let floats = [libm::sin(y), libm::log(libm::fabs(y) + 2.0), libm::pow(1.5, y / 64.0)];
    (bytemuck::cast([x, y.to_bits()]), joined, floats)
}

#[test]
fn plain_types_change_into_each_other() {
    let inputs = random(64, |r| (r.random(), r.random_range(-400..400) as f32 / 8.0));
    check(Reinterpreted::new, reinterpreted, &inputs);
    let inputs = random(64, |r| (r.random(), r.random_range(-100.0..100.0)));
    Check::ulps(4).run(ReinterpretedWide::new, reinterpreted_wide, &inputs);
}
