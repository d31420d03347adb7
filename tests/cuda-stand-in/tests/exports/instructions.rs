//! The results of single instructions.

use crate::rig::*;

/// Each case leaves its result in `%d0` if it names that, and else in `%r0`.
fn check(cases: &[(&str, u64)]) {
    let rig = Rig::new();
    for (code, expected) in cases {
        let store = if code.contains("%d0") { "st.b64 [%p], %d0;" } else { "st.b32 [%p], %r0;" };
        // One lane and a whole warp take different loops.
        for threads in [1, 32] {
            let words = rig.run(&module("", "", &format!("{code}; {store}")), threads, 2).unwrap();
            let found = u64::from(words[1]) << 32 | u64::from(words[0]);
            assert_eq!(found, *expected, "{code} gives {found:#x}");
        }
    }
}

#[test]
fn integers() {
    check(&[
        ("mul.hi.s32 %r0, -2, 3", 0xFFFF_FFFF),
        ("mul.hi.u64 %d0, -1, -1", u64::MAX - 1),
        ("mad.wide.s32 %d0, -2, 3, 1", -5i64 as u64),
        ("mul24.hi.s32 %r0, 0x800000, 0x100", 0xFFFF_8000),
        ("div.s64 %d0, 0x8000000000000000, -1", 1 << 63),
        ("div.u32 %r0, 1, 0", 0xFFFF_FFFF),
        ("rem.s32 %r0, -7, 4", 0xFFFF_FFFD),
        ("add.sat.s32 %r0, 0x7FFFFFFF, 1", 0x7FFF_FFFF),
        ("add.u16 %h0, 0xFFFF, 2; min.u16 %h0, %h0, 5; cvt.u32.u16 %r0, %h0", 1),
        ("dp4a.s32.u32 %r0, 0xFF02, 0xFF03, 1000", 751),
        ("add.cc.u32 %r1, -1, 1; addc.u32 %r0, 5, 0", 6),
        ("sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 0", 4),
        ("sub.cc.u32 %r1, 2, 1; addc.u32 %r0, 0, 0", 1),
        ("mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r0, -1, -1, 0", 0xFFFF_FFFF),
    ]);
}

#[test]
fn bits() {
    check(&[
        ("shl.b32 %r0, 1, 32", 0),
        ("shr.s32 %r0, -8, 200", 0xFFFF_FFFF),
        ("shr.u32 %r0, -8, 1", 0x7FFF_FFFC),
        ("shf.l.wrap.b32 %r0, 0x80000000, 1, 33", 3),
        ("shf.r.clamp.b32 %r0, 1, 2, 33", 2),
        ("bfe.s32 %r0, 0x80000000, 28, 8", 0xFFFF_FFF8),
        ("bfe.u32 %r0, -1, 28, 8", 15),
        ("bfe.s32 %r0, -1, 4, 0", 0),
        ("bfi.b64 %d0, -1, 1, 60, 8", 0xF000_0000_0000_0001),
        ("bfind.s32 %r0, -5", 2),
        ("bfind.shiftamt.u64 %r0, 0", 0xFFFF_FFFF),
        ("prmt.b32 %r0, 0x80332211, 0x55, 0xB410", 0xFF55_2211),
        ("prmt.b32.b4e %r0, 0x03020100, 0x07060504, 1", 0x0607_0001),
        ("lop3.b32 %r0, 0xF0, 0xCC, 0xAA, 0x1A", 0x1A),
        ("mov.b32 {_, %h0}, 0x12345678; mov.b64 %d0, {%h0, 1, 2, %h0}", 0x1234_0002_0001_1234),
    ]);
}

#[test]
fn floats() {
    check(&[
        ("add.rp.f32 %r0, 1.0, 1e-30", 0x3F80_0001),
        ("sub.rz.f64 %d0, 1.0, 1e-300", 0x3FEF_FFFF_FFFF_FFFF),
        ("sub.rm.f32 %r0, 1.0, 1.0", 0x8000_0000),
        ("mul.rz.f32 %r0, 1e30, 1e30", 0x7F7F_FFFF),
        ("mul.rp.f32 %r0, 1e-30, 1e-30", 1),
        ("mul.ftz.f32 %r0, 0f80800000, 0.5", 0x8000_0000),
        ("mul.f32 %r0, 0f7F800000, 0.0", 0x7FFF_FFFF),
        ("fma.rn.f32 %r0, 0f3F800001, 0f3F800001, 0fBF800002", 0x2880_0000),
        ("fma.rn.sat.f32 %r0, 2.0, 2.0, 0f7FC00000", 0),
        ("div.rz.f32 %r0, 1.0, 3.0", 0x3EAA_AAAA),
        ("div.approx.f32 %r0, 0f7F000000, 0f7F000000", 0),
        ("sqrt.rm.f64 %d0, 2.0", 0x3FF6_A09E_667F_3BCC),
        ("min.f32 %r0, 0.0, -0.0", 0x8000_0000),
        ("max.f32 %r0, 1.0, 0f7FC00000", 0x3F80_0000),
        ("max.NaN.f32 %r0, 1.0, 0f7FC00000", 0x7FFF_FFFF),
        ("copysign.f32 %r0, -1.0, 2.0", 0xC000_0000),
    ]);
}

#[test]
fn conversions() {
    check(&[
        ("cvt.rzi.s32.f32 %r0, 0f7FC00000", 0),
        ("cvt.rzi.u32.f64 %r0, 0d7FF8000000000000", 1 << 31),
        ("cvt.rzi.s64.f32 %d0, 0f7FC00000", 1 << 63),
        ("cvt.rzi.s8.f32 %r0, -1e9", 0xFFFF_FF80),
        ("cvt.rni.u32.f32 %r0, 2.5", 2),
        ("cvt.rmi.f32.f32 %r0, -0.5", 0xBF80_0000),
        ("cvt.sat.u8.s32 %r0, 300", 255),
        ("cvt.s64.s8 %d0, 0x180", -128i64 as u64),
        ("cvt.rz.f32.u64 %r0, -1", 0x5F7F_FFFF),
        ("cvt.rn.f32.u64 %r0, 0x8000008000000001", 0x5F00_0001),
        ("cvt.rn.f16x2.f32 %r0, 65520.0, 0f33000001", 0x7C00_0001),
        ("mov.b16 %h0, 0x8001; cvt.f32.f16 %r0, %h0", 0xB380_0000),
    ]);
}

#[test]
fn comparisons() {
    check(&[
        ("set.ne.u32.f32 %r0, 0f7FC00000, 1.0", 0),
        ("set.neu.f32.f32 %r0, 0f7FC00000, 1.0", 0x3F80_0000),
        ("set.lt.u32.s64 %r0, -1, 0", 0xFFFF_FFFF),
        ("setp.lo.u32 %q0|%q1, -1, 0; selp.b32 %r0, 1, 2, %q1", 1),
        ("mov.pred %q0, 1; setp.eq.xor.s32 %q0|%q1, 1, 1, !%q0; selp.b32 %r0, 1, 2, %q1", 2),
        ("slct.b32.f32 %r0, 1, 2, -0.0", 1),
        ("testp.subnormal.f32 %q0, 0f00000001; selp.b32 %r0, 1, 2, %q0", 1),
    ]);
}

#[test]
fn float_atomics_flush_only_global_memory() {
    let add = "st.u32 [%d1], 0; red.add.f32 [%d1], 0f00000001; ld.u32 %r0, [%d1]";
    let sum_in = |space| {
        let body = format!("cvta.{space}.u64 %d1, word; {add}; st.u32 [%p], %r0;");
        Rig::new().run(&module(&format!(".{space} .u32 word;"), "", &body), 1, 1).unwrap()[0]
    };
    assert_eq!(["global", "shared"].map(sum_in), [0, 1]);
}
