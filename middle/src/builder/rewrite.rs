//! How a pass writes a function anew from its old statements.

use super::Builder;
use crate::edit::{Renaming, unused_label};
use twinkernel_ir::{Block, Function, Label, Statement, Type};

impl Builder {
    /// Writes a function's body anew. `write` is given the old one.
    pub fn rewrite(function: &mut Function, write: impl FnOnce(&mut Self, Block)) {
        let body = std::mem::take(&mut function.body);
        let mut builder = Self {
            function: std::mem::take(function),
            labels: unused_label(&body).0,
            is_rewriting: true,
            ..Self::default()
        };
        write(&mut builder, body);
        *function = builder.finish();
    }

    /// Has `replace` write something in place of each statement, the inner ones first.
    pub fn expand(&mut self, block: Block, replace: &mut impl FnMut(&mut Self, Statement)) {
        for mut statement in block {
            if self.has_left() {
                return;
            }
            for inner in statement.blocks_mut() {
                *inner = self.nested(|b| b.expand(std::mem::take(inner), replace));
            }
            replace(self, statement);
        }
    }

    /// Adds a statement, with what `write` makes of each of its blocks.
    pub fn push_with(
        &mut self,
        mut statement: Statement,
        write: &mut impl FnMut(&mut Self, Block),
    ) {
        for inner in statement.blocks_mut() {
            *inner = self.nested(|b| write(b, std::mem::take(inner)));
        }
        self.push(statement);
    }

    /// Makes statements from another function, whose values have the `types`, fit this one.
    pub fn adopt(&mut self, block: &mut [Statement], types: &[Type], renaming: &mut Renaming) {
        let mut next = Label(self.labels);
        renaming.apply(block, &mut |old| self.value(types[old.index()].clone()), &mut next);
        self.labels = next.0;
    }
}
