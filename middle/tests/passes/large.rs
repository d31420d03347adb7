//! A large array is read where it is, unless that changes first.

use crate::stages::{ANY_DEPTH, lower, map, stages};

const HELPERS: &str = "
    type Row = [u8; 130];
    #[cold]
    fn stirred(mut row: Row, by: u8) -> Row {
        for i in 0..130 { for j in 0..2 { row[i] = row[i].rotate_left(j).wrapping_add(row[(i + 7) % 130] ^ by); } }
        if by == 3 { return [by; 130]; }
        row
    }";

/// Gives how many large variables the kernel takes on a GPU.
#[track_caller]
fn variables(body: &str) -> usize {
    let source = format!("{HELPERS} fn kernel(a: Row, b: Row, n: u8) -> Row {{ {body} }}");
    let [original, later @ ..] = stages(lower(&source), ANY_DEPTH);
    let row = |seed: u8| (0..130).map(|i: u8| i.wrapping_mul(seed) ^ seed).collect();
    let items: Vec<_> = (0..5).map(|n| vec![row(n + 3), row(n + 11), vec![n]]).collect();
    let expected = map(&original, &items);
    later.iter().for_each(|program| assert!(map(program, &items) == expected, "{program}"));
    later[1].privates.iter().filter(|private| private.ty.size() > 100).count()
}

#[test]
fn an_item_that_is_changed_and_returned_is_never_copied() {
    assert_eq!(variables("let mut a = a; a[n as usize] = b[3]; a"), 2);
}

#[test]
fn a_copy_keeps_what_its_source_held() {
    for body in [
        "let mut a = a; let old = a; a[n as usize] = 1; if n > 2 { old } else { a }",
        "let (mut a, mut b) = (a, b); for i in 0..n { (a, b) = (b, a); a[i as usize] = i; } a",
        "let mut a = a; let old = a; let mut c = b; for i in 0..n { c = old; a[i as usize] = 9; c[0] ^= a[1]; } c",
        "let mut pair = (a, b); pair.0[n as usize] = 5; pair = (pair.1, pair.0); pair.1",
        "let mut rows = [a, b]; rows[n as usize % 2] = rows[1]; rows.swap(0, 1); rows[n as usize]",
    ] {
        variables(body);
    }
}

#[test]
fn a_variable_starts_as_zeros_for_each_item() {
    variables("let mut c = [0; 130]; c[n as usize] = a[0]; c");
    variables("let mut c = b; for i in 0..n { let mut d = [0; 130]; d[i as usize] = 1; c = d; } c");
}

#[test]
fn arguments_and_results_do_not_overwrite_each_other() {
    let calls =
        "let c = stirred(stirred(a, n), 1); let d = stirred(b, n); let e = stirred(c, d[1]);";
    for result in ["c", "d", "stirred(e, c[2])", "if n > 1 { stirred(d, e[0]) } else { a }"] {
        variables(&format!("{calls} {result}"));
    }
}
