//! Whole kernels: their control flow, their threads' cooperation and their faults.

use crate::rig::*;

/// What each thread leaves in `%r0`.
fn results(declarations: &str, body: &str, threads: u32) -> Vec<u32> {
    let body = format!("{body} mad.wide.u32 %d0, %t, 4, %p; st.global.u32 [%d0], %r0;");
    Rig::new().run(&module(declarations, "", &body), threads, threads as usize).unwrap()
}

fn each(threads: u32, value: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..threads).map(value).collect()
}

#[test]
fn faults_are_sticky_for_their_context() {
    let split_warp = "setp.eq.u32 %q0, %t, 0; @%q0 bar.sync 0; @!%q0 bar.warp.sync -1;";
    for (body, status) in [
        ("st.u32 [%p+8], 0;", IllegalAddress),
        ("ld.v4.u32 {%r0, %r1, %r2, %r3}, [%p];", IllegalAddress),
        (".shared .u32 s[2]; ld.shared.u32 %r0, [s+8];", IllegalAddress),
        (".local .u32 l; st.local.u32 [l+4], 0;", IllegalAddress),
        ("cvta.param.u64 %d0, p; st.u32 [%d0], 0;", IllegalAddress),
        ("call endless;", IllegalAddress),
        ("ld.u32 %r0, [%p+2];", MisalignedAddress),
        ("trap;", LaunchFailed),
        ("shr.u32 %r0, %t, 5; bar.sync %r0;", LaunchFailed),
        (split_warp, LaunchFailed),
        ("bar.warp.sync 1;", IllegalInstruction),
    ] {
        let rig = Rig::new();
        let earlier = record(rig.stream);
        let image = module(".func endless() { call endless; }", "", body);
        assert_eq!(rig.run(&image, 64, 2), Err(status), "{body}");
        assert_eq!([cuEventQuery(earlier), cuMemAlloc_v2(Some(&mut 0), 4)], [status; 2]);
        ok(cuCtxDestroy_v2(rig.context));
    }
}

#[test]
fn a_barrier_waits_for_every_thread_that_has_not_exited() {
    let body = "
        setp.ge.u32 %q0, %t, 70; @%q0 ret;
        mov.u32 %r1, s; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], %t;
        bar.red.popc.u32 %r3, 0, !%q0;
        mad.lo.s32 %r2, %t, -4, %r1; ld.shared.u32 %r0, [%r2+276]; mad.lo.u32 %r0, %r3, 100, %r0;";
    let expected = each(100, |t| if t < 70 { 7069 - t } else { 0 });
    assert_eq!(results(".shared .u32 s[70];", body, 100), expected);
    assert_eq!(results(".shared .u32 s;", "ld.shared.u32 %r0, [s];", 1), [0xCDCD_CDCD]);
}

#[test]
fn a_thread_can_spin_until_a_later_lane_acts() {
    let body = "
        sub.u32 %r1, 63, %t;
        L: ld.volatile.global.u32 %r0, [turn]; setp.ne.u32 %q0, %r0, %r1; @%q0 bra L;
        atom.global.inc.u32 %r0, [turn], 100;";
    assert_eq!(results(".global .u32 turn;", body, 64), each(64, |t| 63 - t));
}

#[test]
fn lanes_exchange_values() {
    let check = |body, expected: fn(u32) -> u32| {
        assert_eq!(results("", body, 40), each(40, expected), "{body}");
    };
    check("shfl.sync.up.b32 %r0, %t, 2, 0x1800, -1;", |t| if t % 8 < 2 { t } else { t - 2 });
    check("shfl.sync.idx.b32 %r0, %t, 5, 0x1C1F, -1;", |t| t & !3 | 1);
    check("shfl.sync.down.b32 %r1|%q0, %t, 1, 31, -1; selp.u32 %r0, %r1, 0, %q0;", |t| match t {
        31 => 0,
        39 => 0xCDCD_CDCD,
        _ => t + 1,
    });
    check("redux.sync.add.u32 %r0, %t, -1;", |t| if t < 32 { 496 } else { 284 });
    check("setp.lt.u32 %q0, %t, 34; vote.sync.ballot.b32 %r0, %q0, -1;", |t| {
        if t < 32 { !0 } else { 3 }
    });
    // The two sides of a branch meet at different instructions.
    let apart = "
        and.b32 %r1, %t, 1; setp.eq.u32 %q0, %r1, 0;
        @%q0 shfl.sync.bfly.b32 %r0, 7, 1, 31, -1; @!%q0 shfl.sync.bfly.b32 %r0, %t, 1, 31, -1;";
    check(apart, |t| if t % 2 == 0 { t + 1 } else { 7 });
}

#[test]
fn functions_recurse() {
    let factorial = "
        .func (.param .b32 out) factorial(.param .b32 in) {
            .reg .b32 n, m; .reg .pred done;
            ld.param.b32 n, [in]; st.param.b32 [out], 1; setp.eq.u32 done, n, 0; @done ret;
            { .param .b32 a; .param .b32 r; sub.u32 m, n, 1; st.param.b32 [a+0], m;
              call.uni (r), factorial, (a); ld.param.b32 m, [r+0]; }
            mul.lo.u32 m, m, n; st.param.b32 [out], m; ret;
        }";
    let body = "
        { .param .b32 a; .param .b32 r; st.param.b32 [a], %t;
          call (r), factorial, (a); ld.param.b32 %r0, [r]; }";
    assert_eq!(results(factorial, body, 12), each(12, |t| (1..=t).product()));
}

#[test]
fn labels_and_registers_belong_to_their_scope() {
    let body = "
        mov.u32 %r0, 0; table: .branchtargets A, B, C; brx.idx %t, table;
        A: { .reg .b32 %t; mov.u32 %t, 1; bra C; trap; C: add.u32 %r0, %r0, %t; }
        B: { add.u32 %r0, %r0, 10; bra C; } trap;
        C:";
    assert_eq!(results("", body, 3), [11, 10, 0]);
}

#[test]
fn variables_start_with_their_initialisers() {
    let variables = "
        .const .align 2 .b8 table[6] = {1, 0, 255, 255};
        .global .u64 pointers[] = {0, generic(table)+2};";
    let body = "
        ld.global.u64 %d1, [pointers+8]; mad.wide.u32 %d1, %t, 2, %d1; ld.s16 %r0, [%d1+-2];";
    assert_eq!(results(variables, body, 3), [1, !0, 0]);
}
