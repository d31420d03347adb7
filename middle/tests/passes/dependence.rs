//! What the loops and the checks of a kernel are found to depend on.

use crate::stages::lower;
use twinkernel_middle::analysis::steering_buffers;
use twinkernel_middle::passes::Pipeline;

#[test]
fn only_the_buffers_that_can_keep_a_loop_going_steer_it() {
    let steering = |body: &str| {
        let source = format!("fn kernel(n: u32, a: &[u32], b: &[u32]) -> u32 {{ {body} }}");
        steering_buffers(&Pipeline::new(lower(&source)).optimise().unwrap())
    };
    let (n, a, b) = (0, 2, 3);
    assert_eq!(steering("a.iter().zip(b).map(|(x, y)| x * y + n).sum()"), []);
    assert_eq!(steering("a.iter().position(|x| *x == n).unwrap_or(0) as u32"), []);
    assert_eq!(
        steering("let (mut s, mut k) = (n, a.len()); while k > 1 { k /= 2; s ^= a[k]; } s"),
        []
    );
    assert_eq!(steering("(a[0]..a[1]).map(|i| b[i as usize] * n).sum()"), [a]);
    assert_eq!(steering("let mut i = n; while i != 0 { i = b[i as usize]; } a[0]"), [n, b]);
    assert_eq!(steering("if a[0] == 0 { loop {} } b[n as usize]"), [a]);
    assert_eq!(
        steering(
            "let mut k = 1; for x in b { if *x == 0 { break; } k *= 9; } (0..k).fold(n, |s, i| s * i)"
        ),
        [b]
    );
}

#[test]
fn a_check_is_reliant_if_another_thread_can_make_it_fail() {
    let program = lower(
        "fn kernel(t: Thread, table: &[u32], out: &mut [u32], #[shared] slots: &mut [u32; 8]) {
            slots[t.local_index()] = table[t.index()];
            t.barrier();
            let seen = slots[t.local_index() ^ 1];
            out[t.index()] = seen;
            out[0] = table[seen as usize];
            if seen == 0 { panic!() }
            assert!(t.subgroup_any(table[1] == 0));
        }",
    );
    let lines = program.reliant_sites.iter().map(|site| program.sites[site.index()].line);
    assert_eq!(Vec::from_iter(lines), [6, 7, 8]);
}
