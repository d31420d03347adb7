//! Gives a function a single barrier, for [`Dialect::has_one_barrier`](super::Dialect).
//!
//! A thread notes where it is, jumps to the barrier, and afterwards jumps back. All threads of a
//! workgroup note the same place, since each barrier is uniform.

use super::out::{Emit, Out};
use crate::edit::contains;
use std::collections::BTreeSet;
use twinkernel_ir::{Operation, Statement};

#[derive(Default)]
pub struct Meeting {
    /// Those of all values, which would not outlive a jump out of their blocks.
    pub declarations: BTreeSet<String>,
    barriers: u32,
}

pub fn synchronises(block: &[Statement]) -> bool {
    contains(block, &|statement| {
        matches!(statement, Statement::Barrier(_) | Statement::Let(_, Operation::UniformLoad(..)))
    })
}

impl Meeting {
    pub const RETURN: &str = "place = 0u; goto meet;";

    pub fn barrier(&mut self) -> String {
        self.barriers += 1;
        format!("place = {0}u; goto meet; resume{0}:;", self.barriers)
    }

    /// The function's whole body.
    pub fn around(&self, statements: &str) -> String {
        let mut out = Out::default();
        self.declarations.iter().for_each(|declared| out.line(format_args!("{declared};")));
        // A compiler that could follow it would join the jumps up again.
        out.line("volatile u32 place = 0u;");
        let round = |out: &mut Out| {
            (1..=self.barriers)
                .for_each(|at| out.line(format_args!("if (place == {at}u) goto resume{at};")));
            out.append(statements);
            out.line("place = 0u;");
            out.line("meet: BARRIER(true);");
        };
        out.braces("do", round, " while (place != 0u);");
        out.finish()
    }
}
