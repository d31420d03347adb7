//! Long code, such as a generator writes, on the small stack of a test's thread.

use super::lower_here;
use twinkernel_ir::{Block, Statement};

/// How many blocks lie inside each other.
fn nesting(block: &Block) -> usize {
    block.iter().flat_map(Statement::blocks).map(|inner| 1 + nesting(inner)).max().unwrap_or(0)
}

#[track_caller]
fn assert_flat(opening: &str, count: u32, line: fn(u32) -> String, closing: &str) {
    let lines: Vec<_> = (0..count).map(line).collect();
    let source = format!(
        "fn k(mut x: usize, next: &[usize]) -> Option<usize> {{ {opening} {} {closing} }}",
        lines.join("\n")
    );
    let program = lower_here(&source, "k").unwrap_or_else(|error| panic!("{error}"));
    let body = &program.entry().body;
    let mut statements = 0;
    twinkernel_ir::walk(body, &mut |_| statements += 1);
    assert!((count..count * 16).contains(&statements), "{statements} statements");
    assert!(nesting(body) <= 10, "{} levels", nesting(body));
}

#[test]
fn a_match_of_thousands_of_arms_is_flat() {
    assert_flat("Some(match x {", 2000, |n| format!("{n} => {},", n * 7 % 500), "_ => 0 })");
    assert_flat("Some(match x {", 2000, |n| format!("{n} | 9{n:04} => {{ x }}"), "_ => 0 })");
}

#[test]
fn hundreds_of_early_returns_are_flat() {
    let line = |n| format!("if x + 1 == {n} * 3 + 1 && x % 2 == {n} % 2 {{ return Some({n}); }}");
    assert_flat("", 500, line, "None");
    assert_flat("", 500, |_| "x = *next.get(x)?;".to_owned(), "Some(x)");
}

#[test]
fn hundreds_of_checks_in_a_row_are_flat() {
    assert_flat("", 500, |_| "x = next[x];".to_owned(), "Some(x)");
    assert_flat("", 500, |n| format!("assert!(x != {n});"), "Some(x)");
}
