//! How deeply a driver may nest some code, once it has inlined the calls and removed the jumps.

use std::collections::BTreeSet;
use twinkernel_ir::{Function, Label, Program, Statement};

/// Where a jump goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Return,
    Break(Label),
    Continue(Label),
}

impl Target {
    pub fn of(statement: &Statement) -> Option<Self> {
        match *statement {
            Statement::Return(_) => Some(Self::Return),
            Statement::Break(label) => Some(Self::Break(label)),
            Statement::Continue(label) => Some(Self::Continue(label)),
            _ => None,
        }
    }

    pub fn label(self) -> Option<Label> {
        match self {
            Self::Return => None,
            Self::Break(label) | Self::Continue(label) => Some(label),
        }
    }
}

/// The nesting of one statement.
#[derive(Default)]
pub struct Nesting {
    pub levels: u32,
    /// The jumps that leave it. Each puts what follows one level deeper.
    pub exits: BTreeSet<Target>,
    /// That of each statement in each of its blocks.
    pub blocks: Vec<Vec<Nesting>>,
}

/// The levels of the functions so far.
#[derive(Default)]
pub struct Depths(Vec<u32>);

impl Depths {
    pub fn of_program(program: &Program) -> Self {
        let mut depths = Self::default();
        program.functions.iter().for_each(|function| depths.push(function));
        depths
    }

    pub fn push(&mut self, function: &Function) {
        self.0.push(levels(&self.of_block(&function.body)));
    }

    pub fn of_entry(&self) -> u32 {
        *self.0.last().expect("a program has an entry")
    }

    pub fn of_block(&self, block: &[Statement]) -> Vec<Nesting> {
        block.iter().map(|statement| self.of_statement(statement)).collect()
    }

    fn of_statement(&self, statement: &Statement) -> Nesting {
        let (own_levels, own_label) = match statement {
            Statement::If { .. } => (1, None),
            Statement::Loop { label, .. } => (1, Some(*label)),
            // A block is a `switch` and its case, and a counted loop starts with an exit.
            Statement::Block { label, .. } | Statement::For { label, .. } => (2, Some(*label)),
            _ => {
                let levels = statement.callee().map_or(0, |callee| self.0[callee.index()]);
                let exits = Target::of(statement).into_iter().collect();
                return Nesting { levels, exits, blocks: Vec::new() };
            }
        };
        let blocks: Vec<_> = statement.blocks().map(|inner| self.of_block(inner)).collect();
        let inner_exits = blocks.iter().flatten().flat_map(|inner| &inner.exits).copied();
        Nesting {
            levels: own_levels + blocks.iter().map(|inner| levels(inner)).max().unwrap_or(0),
            exits: inner_exits
                .filter(|to| own_label.is_none() || to.label() != own_label)
                .collect(),
            blocks,
        }
    }
}

/// The levels of a whole block.
pub fn levels(block: &[Nesting]) -> u32 {
    let (mut exits, mut deepest) = (0, 0);
    for statement in block {
        deepest = deepest.max(exits + statement.levels);
        exits += statement.exits.len() as u32;
    }
    deepest
}
