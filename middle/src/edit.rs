//! Small tools for rewriting a function.

use std::collections::HashMap;
use twinkernel_ir::{
    Block, Function, Label, LocalId, Operand, Operation, Place, Root, Scalar, Statement, Type,
    ValueId, walk,
};

pub fn new_value(values: &mut Vec<Type>, ty: Type) -> ValueId {
    values.push(ty);
    ValueId::new(values.len() - 1)
}

/// An operand's type, unless that is an aggregate.
pub fn scalar_of(function: &Function, operand: Operand) -> Option<Scalar> {
    match operand {
        Operand::Value(value) => function.values[value.index()].as_scalar(),
        Operand::Literal(literal) => Some(literal.scalar()),
    }
}

pub fn is_wide_integer(function: &Function, operand: Operand) -> bool {
    scalar_of(function, operand).is_some_and(Scalar::is_wide_integer)
}

pub fn label_of(statement: &Statement) -> Option<Label> {
    match statement {
        Statement::Block { label, .. }
        | Statement::Loop { label, .. }
        | Statement::For { label, .. } => Some(*label),
        _ => None,
    }
}

pub fn is_panic(statement: &Statement) -> bool {
    matches!(statement, Statement::Check { condition, .. } if *condition == false.into())
}

pub fn is_jump(statement: &Statement) -> bool {
    matches!(statement, Statement::Break(_) | Statement::Continue(_) | Statement::Return(_))
}

/// Whether a block is known never to reach its end.
pub fn diverges(block: &[Statement]) -> bool {
    block.last().is_some_and(|last| is_jump(last) || is_panic(last))
}

/// How many statements a block has, but for the casts around a `usize`, most of which go again.
pub fn length(block: &[Statement]) -> usize {
    let is_cast = |statement: &&Statement| {
        matches!(statement, Statement::Let(_, Operation::Cast(_, Scalar::U32 | Scalar::U64)))
    };
    block.len() - block.iter().filter(is_cast).count()
}

/// The local, if the place is a whole one.
pub fn whole_local(place: &Place) -> Option<LocalId> {
    match place.root {
        Root::Local(local) if place.steps.is_empty() => Some(local),
        _ => None,
    }
}

/// The local that a statement loads from or stores to.
pub fn accessed_local(statement: &Statement) -> Option<LocalId> {
    match statement {
        Statement::Store(Place { root: Root::Local(local), .. }, _)
        | Statement::Let(_, Operation::Load(Place { root: Root::Local(local), .. })) => {
            Some(*local)
        }
        _ => None,
    }
}

/// Whether a place can be read anywhere, with no check before it.
pub fn is_static(place: &Place) -> bool {
    let mut literal = !matches!(place.root, Root::Element { .. });
    place.operands(&mut |index| literal &= index.as_literal().is_some());
    literal
}

/// Whether an operation reads no value, and gives the same before a loop that stores to `stored`.
pub fn is_fixed(operation: &Operation, stored: &[LocalId]) -> bool {
    match operation {
        Operation::Load(place) => {
            is_static(place) && !matches!(place.root, Root::Local(local) if stored.contains(&local))
        }
        _ => matches!(operation, Operation::Len(_) | Operation::Thread(_)),
    }
}

/// The local of each store in a block, with repeats.
pub fn stored_locals(block: &[Statement]) -> Vec<LocalId> {
    let mut stored = Vec::new();
    walk(block, &mut |statement| {
        if let Statement::Store(Place { root: Root::Local(local), .. }, _) = statement {
            stored.push(*local);
        }
    });
    stored
}

pub fn contains(block: &[Statement], wanted: &impl Fn(&Statement) -> bool) -> bool {
    block.iter().any(|statement| {
        wanted(statement) || statement.blocks().any(|inner| contains(inner, wanted))
    })
}

pub fn operation_of(statement: &mut Statement) -> Option<&mut Operation> {
    match statement {
        Statement::Let(_, operation) | Statement::Run(operation) => Some(operation),
        _ => None,
    }
}

pub fn walk_mut(block: &mut [Statement], visit: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks_mut() {
            walk_mut(inner, visit);
        }
    }
}

/// Visits a block and all the blocks inside it, the inner ones first.
pub fn walk_blocks_mut(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    for inner in block.iter_mut().flat_map(Statement::blocks_mut) {
        walk_blocks_mut(inner, visit);
    }
    visit(block);
}

/// A label above all of those in a block.
pub fn unused_label(block: &Block) -> Label {
    let mut next = 0;
    walk(block, &mut |statement| {
        next = label_of(statement).map_or(next, |label| next.max(label.0 + 1));
    });
    Label(next)
}

/// A copy of a statement that defines values and labels of its own.
pub fn duplicate(original: &Statement, values: &mut Vec<Type>, next: &mut Label) -> Statement {
    let mut copy = original.clone();
    let mut fresh = |old: ValueId| {
        let ty = values[old.index()].clone();
        new_value(values, ty)
    };
    Renaming::default().apply(std::slice::from_mut(&mut copy), &mut fresh, next);
    copy
}

/// Gives copied code new names for all that it defines.
#[derive(Default)]
pub struct Renaming {
    pub values: HashMap<ValueId, Operand>,
    pub labels: HashMap<Label, Label>,
    /// Where the code's locals start in the function that it goes to.
    pub first_local: usize,
}

impl Renaming {
    pub fn apply(
        &mut self,
        block: &mut [Statement],
        fresh: &mut impl FnMut(ValueId) -> ValueId,
        next: &mut Label,
    ) {
        walk_mut(block, &mut |statement| {
            statement.operands_mut(&mut |operand| {
                if let Operand::Value(value) = operand {
                    *operand = self.values.get(value).copied().unwrap_or(*operand);
                }
            });
            if let Statement::Let(value, _) | Statement::For { counter: value, .. } = statement {
                let old = *value;
                *value = fresh(old);
                self.values.insert(old, Operand::Value(*value));
            }
            match statement {
                Statement::Block { label, .. }
                | Statement::Loop { label, .. }
                | Statement::For { label, .. } => {
                    self.labels.insert(std::mem::replace(label, *next), *next);
                    next.0 += 1;
                }
                Statement::Break(label) | Statement::Continue(label) => {
                    *label = *self.labels.get(label).unwrap_or(label);
                }
                Statement::Let(_, Operation::Load(Place { root: Root::Local(local), .. }))
                | Statement::Store(Place { root: Root::Local(local), .. }, _) => {
                    *local = LocalId::new(self.first_local + local.index());
                }
                _ => {}
            }
        });
    }
}
