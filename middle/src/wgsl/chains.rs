//! Flattens long `else if` chains. naga writes each link one level deeper, and limits nesting.

use crate::edit::{diverges, unused_label};
use twinkernel_ir::{Block, Label, Program, Statement};

const LONGEST: usize = 6;

pub fn flatten(program: &Program) -> Program {
    let mut program = program.clone();
    for function in &mut program.functions {
        let mut next = unused_label(&function.body);
        flatten_block(&mut function.body, &mut next);
    }
    program
}

fn flatten_block(block: &mut Block, next: &mut Label) {
    for statement in block {
        if std::iter::successors(Some(&*statement), |link| next_link(link)).nth(LONGEST).is_some() {
            let label = *next;
            next.0 += 1;
            let chain = std::mem::replace(statement, Statement::Break(label));
            *statement = Statement::Block { label, body: unchain(chain, label) };
        }
        statement.blocks_mut().for_each(|inner| flatten_block(inner, next));
    }
}

fn next_link(statement: &Statement) -> Option<&Statement> {
    let Statement::If { otherwise, .. } = statement else { return None };
    otherwise.last()
}

fn unchain(chain: Statement, label: Label) -> Block {
    let mut body = vec![chain];
    while let Some(Statement::If { then, otherwise, .. }) = body.last_mut()
        && !otherwise.is_empty()
    {
        if !diverges(then) {
            then.push(Statement::Break(label));
        }
        let rest = std::mem::take(otherwise);
        body.extend(rest);
    }
    body
}
