//! Everyday uses of `usize` leave no 64-bit value.

use crate::stages::lower;
use twinkernel_ir::{Block, Program, Statement, walk};
use twinkernel_middle::passes::Pipeline;

/// Leaves out what runs only once a check has failed, for its message.
fn wide_values(program: &Program) -> usize {
    let mut count = 0;
    for function in &program.functions {
        let count_in = |block: &Block| {
            let mut count = 0;
            walk(block, &mut |statement| {
                if let Statement::Let(value, _) | Statement::For { counter: value, .. } = statement
                {
                    count +=
                        usize::from(function.values[value.index()].holds(&|it| it.size() == 8));
                }
            });
            count
        };
        count += count_in(&function.body);
        walk(&function.body, &mut |statement| {
            if let Statement::If { otherwise, .. } = statement
                && let Some(Statement::Check { condition, .. }) = otherwise.last()
                && *condition == false.into()
            {
                count -= count_in(otherwise);
            }
        });
    }
    count
}

#[track_caller]
fn assert_narrow(signature: &str, bodies: &[&str]) {
    let optimised =
        |body| Pipeline::new(lower(&format!("fn kernel{signature} {{ {body} }}"))).optimise();
    let programs = bodies.iter().map(|body| (body, optimised(body).unwrap()));
    let wide = programs.filter(|(_, program)| wide_values(program) > 0);
    let report: String = wide.map(|(body, program)| format!("{body}\n{program}\n")).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn indices() {
    let bodies = [
        "table[i] + table[i + 1] + table[i - 1] + table[i - j] + table[i + j]",
        "table[3 * i + 2] + table[i << 4] + table[i ^ j] + table[i % 7] + table[i / j]",
        "table[i.min(table.len() - 1)] + table[i.saturating_sub(2)] + table[(i + 1).min(j)]",
        "table[x as usize] + table[(x as usize).min(j)]",
        "table[(i * 0x9e37_79b9 + j) % 64] + table[(i * j) & 0xff]",
        "table.get(i * 256 + j % 256).copied().unwrap_or(0)",
        "(i * j + 7) as u32",
        "const ORDER: [usize; 6] = [3, 1, 4, 1, 5, 9]; table[ORDER[i]]",
    ];
    assert_narrow("(i: usize, j: usize, x: f32, table: &[u32]) -> u32", &bodies);
}

#[test]
fn loops_and_variables() {
    let bodies = [
        "let mut sum = 0; for i in (0..n).rev() { sum ^= table[i] } sum as usize",
        "let mut i = 0; while i < table.len() && table[i] > 0 { i += 1 } i",
        "let mut i = n; while i > 0 && table[i - 1] > 0 { i -= 1 } i",
        "let mut step = 1; while step < 256 { step *= 2 } step",
        "table.iter().filter(|&&it| it > 3).count()",
        "table.iter().position(|&it| it > 3).unwrap_or(n)",
        "table.iter().enumerate().max_by_key(|it| it.1).map_or(0, |it| it.0)",
        "table.windows(2).fold(0, |all, pair| all ^ pair[1]) as usize",
        "let mut range = 0..n; let mut last = 0; while let Some(i) = range.next() { last = i } last",
        "let (mut stack, mut len) = ([0; 16], 0);
         for i in 0..n { if table[i] > 0 { stack[len] = i; len += 1 } }
         stack[len / 2]",
    ];
    assert_narrow("(n: usize, table: &[u32]) -> usize", &bodies);
}

#[test]
fn a_product_that_may_not_fit_stays_wide() {
    let program = lower("fn kernel(i: usize) -> usize { i * 48_000 / 44_100 }");
    assert!(wide_values(&Pipeline::new(program).optimise().unwrap()) > 0);
}
