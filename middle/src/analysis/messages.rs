//! Which code only explains a fault, and how much it may write.

use crate::edit::{contains, is_jump, is_panic, label_of};
use twinkernel_ir::format::Notes;
use twinkernel_ir::{Operand, Program, Scalar, Statement, Type, walk};

/// An `if` that is a check with a message: one side is empty, and the other can only end in a fault.
pub struct PanicBranch<'a> {
    pub condition: Operand,
    /// What the condition is where the thread faults.
    pub fails_if: bool,
    pub body: &'a [Statement],
}

impl<'a> PanicBranch<'a> {
    pub fn of(statement: &'a Statement) -> Option<Self> {
        let Statement::If { condition, then, otherwise, .. } = statement else { return None };
        let (body, fails_if) = match (&then[..], &otherwise[..]) {
            (body, []) => (body, true),
            ([], body) => (body, false),
            _ => return None,
        };
        let is_doomed = body.last().is_some_and(is_panic) && !can_be_left(body);
        is_doomed.then_some(Self { condition: *condition, fails_if, body })
    }
}

fn can_be_left(block: &[Statement]) -> bool {
    let mut own_labels = Vec::new();
    walk(block, &mut |statement| own_labels.extend(label_of(statement)));
    contains(block, &|statement| match statement {
        Statement::Break(label) | Statement::Continue(label) => !own_labels.contains(label),
        _ => is_jump(statement) || statement.collective_site().is_some(),
    })
}

/// Whether a 64-bit value is used other than on the way to a fault.
pub fn has_hot_wide_values(program: &Program) -> bool {
    fn in_block(block: &[Statement], types: &[Type]) -> bool {
        let is_wide = |scalar: Scalar| scalar.size() == 8;
        block.iter().filter(|it| PanicBranch::of(it).is_none()).any(|statement| {
            let mut found = false;
            statement.operands(&mut |operand| {
                found |= match *operand {
                    Operand::Value(value) => types[value.index()].holds(&is_wide),
                    Operand::Literal(literal) => is_wide(literal.scalar()),
                };
            });
            found || statement.blocks().any(|inner| in_block(inner, types))
        })
    }
    program.functions.iter().any(|function| in_block(&function.body, &function.values))
}

/// Room for the records of any panic's message. They fill it only if the message is cut short.
pub fn record_words(program: &Program) -> u32 {
    let most = |function: &twinkernel_ir::Function| written(program, &function.body).most();
    match program.functions.iter().map(most).max().unwrap_or(0) {
        0 => 0,
        words => words.saturating_add(1).min(Notes::MOST_WORDS as u64) as u32,
    }
}

pub fn writes_panic_records(program: &Program, block: &[Statement]) -> bool {
    written(program, block).passing > 0
}

/// The most words that a thread writes in some code.
#[derive(Default)]
struct Written {
    /// If it comes out of the code.
    passing: u64,
    /// If it faults there.
    faulting: u64,
}

impl Written {
    fn most(&self) -> u64 {
        self.passing.max(self.faulting)
    }
}

fn written(program: &Program, block: &[Statement]) -> Written {
    let mut total = Written::default();
    for statement in block {
        let mut own = Written::default();
        for inner in statement.blocks().map(|inner| written(program, inner)) {
            (own.passing, own.faulting) =
                (own.passing.max(inner.passing), own.faulting.max(inner.faulting));
        }
        let rounds = match *statement {
            Statement::For {
                start: Operand::Literal(start), end: Operand::Literal(end), ..
            } => (end.integer() - start.integer() + 1).clamp(0, u64::MAX.into()) as u64,
            Statement::For { .. } | Statement::Loop { .. } => u64::MAX,
            _ => 1,
        };
        own.passing = match statement {
            Statement::Show { record, values } if !program.is_printed(*record) => {
                1 + values.len() as u64
            }
            _ => own.passing.saturating_mul(rounds),
        };
        total.passing = total.passing.saturating_add(own.passing);
        total.faulting = total.faulting.max(total.passing.saturating_add(own.faulting));
        if is_panic(statement) {
            total.passing = 0;
        }
    }
    total
}
