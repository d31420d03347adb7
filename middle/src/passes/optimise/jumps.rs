//! Turns jumps to the end of a block into plain `if`s, as an inlined `return` or a `match` allows.

use crate::edit::{contains, is_jump};
use twinkernel_ir::{Block, Function, Statement};

/// Shader compilers limit nesting, so code is moved no deeper than this.
const DEEPEST: u32 = 24;

pub fn remove_jumps(function: &mut Function) {
    tidy(&mut function.body, &[Statement::Return(None)], 0);
}

/// `needless` are the jumps that go where the end of this block leads anyway.
fn tidy(block: &mut Block, needless: &[Statement], depth: u32) {
    let is_needless = |statement: &Statement| is_jump(statement) && needless.contains(statement);
    if block.last().is_some_and(is_needless) {
        block.pop();
    }
    if depth < DEEPEST {
        sink_rest(block, &is_needless);
    }

    let count = block.len();
    for (index, mut statement) in std::mem::take(block).into_iter().enumerate() {
        let inherited = if index + 1 == count { needless } else { &[] };
        match &mut statement {
            Statement::If { then, otherwise, .. } => {
                tidy(then, inherited, depth + 1);
                tidy(otherwise, inherited, depth + 1);
            }
            Statement::Loop { label, body, .. } | Statement::For { label, body, .. } => {
                tidy(body, &[Statement::Continue(*label)], depth + 1);
            }
            Statement::Block { label, body } => {
                let leave = Statement::Break(*label);
                tidy(body, &[inherited, std::slice::from_ref(&leave)].concat(), depth + 1);
                if !contains(body, &|inner| *inner == leave) {
                    block.append(body);
                    if block.last().is_some_and(is_jump) {
                        return;
                    }
                    continue;
                }
            }
            _ => {}
        }
        block.push(statement);
    }
}

/// Moves what follows the first `if` that ends in a needless jump into its other branch.
fn sink_rest(block: &mut Block, is_needless: &impl Fn(&Statement) -> bool) {
    let leaves = |branch: &Block| branch.last().is_some_and(is_needless);
    let found = block.iter().position(|statement| {
        matches!(statement, Statement::If { then, otherwise, .. } if leaves(then) || leaves(otherwise))
    });
    let Some(index) = found else { return };
    let mut rest = block.split_off(index + 1);
    if let Statement::If { then, otherwise, .. } = &mut block[index] {
        let open = if leaves(then) { otherwise } else { then };
        if !open.last().is_some_and(is_jump) {
            open.append(&mut rest);
        }
    }
}
