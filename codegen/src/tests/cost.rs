//! What takes constant time in `core` has no loop in a kernel.

use crate::driver::text::lower;
use twinkernel_ir::{Statement, walk};

#[test]
fn iterators_skip_without_a_loop() {
    for found in [
        "rows.chunks_exact(k).nth(i)",
        "rows.chunks(k).nth_back(i)",
        "rows.windows(k).skip(i).next()",
        "rows.rchunks(k).last()",
        "rows.iter().copied().rev().nth(i)",
        "rows.iter().enumerate().step_by(k).skip(i).nth(i)",
        "rows.iter().take(k).zip(rows).nth(i)",
        "rows.iter().chain(rows).nth(i)",
        "rows.iter().chain(rows).count()",
        "rows.iter().by_ref().peekable().nth(i)",
        "[1, 2, 3, 4, 5].into_iter().nth(k)",
        "rows.iter().cycle().nth(i)",
        "(i..=k).rev().nth(i)",
        "((i..=k).count(), (i..k).last(), (0..k as u64).max())",
        "std::iter::repeat_n(i, k).nth(i)",
    ] {
        let source = format!(
            "fn f(i: usize, k: usize, rows: &[f32]) -> bool {{ let _found = {found}; true }}"
        );
        let program = lower(&source, "f").unwrap_or_else(|error| panic!("{found}: {error}"));
        walk(&program.entry().body, &mut |statement| {
            let is_loop = matches!(statement, Statement::Loop { .. } | Statement::For { .. });
            assert!(!is_loop, "`{found}` has a loop:\n{program}");
        });
    }
}
