//! Numbers statements in the order in which they are written, to tell when a variable is live.

use std::slice::from_ref;
use twinkernel_ir::{Statement, walk};

pub type Position = u32;

/// Where a statement is.
#[derive(Default)]
pub struct Moment {
    pub position: Position,
    /// Where each loop around it starts and ends, outermost first.
    loops: Vec<(Position, Position)>,
}

impl Moment {
    /// Until when something from `start` must last, to be used here. A later round may use it too.
    pub fn needs_until(&self, start: Position) -> Position {
        let repeating = self.loops.iter().find(|(loop_start, _)| *loop_start > start);
        repeating.map_or(self.position, |(_, end)| *end)
    }

    pub fn walk(&mut self, block: &[Statement], visit: &mut impl FnMut(&Statement, &Self)) {
        for statement in block {
            self.position += 1;
            visit(statement, self);
            let outer_loops = self.loops.len();
            if let Statement::Loop { .. } | Statement::For { .. } = statement {
                let mut end = self.position - 1;
                walk(from_ref(statement), &mut |_| end += 1);
                self.loops.push((self.position, end));
            }
            statement.blocks().for_each(|inner| self.walk(inner, visit));
            self.loops.truncate(outer_loops);
        }
    }
}
