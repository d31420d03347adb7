//! Finds the large values that cannot be read from where they came, because that changes first.

use super::is_large;
use super::timeline::{Moment, Position};
use std::collections::{HashMap, HashSet};
use twinkernel_ir::{
    Function, LocalId, MemorySpace, Operand, Operation, Program, Root, Statement, ValueId,
};

/// The loads and calls whose results need a copy of their own.
pub fn overwritten_values(program: &Program, function: &Function) -> HashSet<ValueId> {
    let mut survey = Survey {
        program,
        function,
        borrows: HashMap::new(),
        lenders: HashMap::new(),
        writes: HashMap::new(),
    };
    Moment::default().walk(&function.body, &mut |it, moment| survey.statement(it, moment));
    let is_overwritten = |borrow: &Borrow| {
        let writes = survey.writes.get(&borrow.storage).map_or(&[][..], Vec::as_slice);
        let next = writes.get(writes.partition_point(|write| *write <= borrow.start));
        next.is_some_and(|write| *write <= borrow.end)
    };
    let borrows = survey.borrows.iter();
    borrows.filter(|(_, borrow)| is_overwritten(borrow)).map(|(value, _)| *value).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Storage {
    Local(LocalId),
    /// A memory, or a callee's result. Any call, store to memory or barrier may change it.
    Outside,
}

struct Borrow {
    storage: Storage,
    start: Position,
    end: Position,
}

struct Survey<'a> {
    program: &'a Program,
    function: &'a Function,
    borrows: HashMap<ValueId, Borrow>,
    /// The borrows that each large value is made of.
    lenders: HashMap<ValueId, Vec<ValueId>>,
    writes: HashMap<Storage, Vec<Position>>,
}

impl Survey<'_> {
    fn statement(&mut self, statement: &Statement, moment: &Moment) {
        let lenders = self.extend_borrows(statement, moment);
        if let Some(storage) = written(statement) {
            self.writes.entry(storage).or_default().push(moment.position);
        }
        if let Statement::Let(value, operation) = statement
            && is_large(&self.function.values[value.index()])
        {
            self.define(*value, operation, lenders, moment.position);
        }
    }

    /// Gives the borrows that a statement uses.
    fn extend_borrows(&mut self, statement: &Statement, moment: &Moment) -> Vec<ValueId> {
        let mut used = Vec::new();
        statement.operands(&mut |operand| {
            if let Operand::Value(value) = operand {
                used.extend(self.lenders.get(value).into_iter().flatten());
            }
        });
        for lender in &used {
            let borrow = self.borrows.get_mut(lender).expect("each lender is a borrow");
            borrow.end = borrow.end.max(moment.needs_until(borrow.start));
        }
        used
    }

    fn define(
        &mut self,
        value: ValueId,
        operation: &Operation,
        operands: Vec<ValueId>,
        now: Position,
    ) {
        let storage = match operation {
            Operation::Call(..) => Some(Storage::Outside),
            Operation::Load(place) => match place.root {
                Root::Local(local) => Some(Storage::Local(local)),
                Root::Element { memory, .. } => {
                    let is_table =
                        self.program.memories[memory.index()].space == MemorySpace::Table;
                    (!is_table).then_some(Storage::Outside)
                }
                Root::Private(_) => Some(Storage::Outside),
                Root::Constant(_) | Root::Uniform(_) => None,
            },
            _ => None,
        };
        let Some(storage) = storage else {
            self.lenders.insert(value, operands);
            return;
        };
        self.borrows.insert(value, Borrow { storage, start: now, end: now });
        self.lenders.insert(value, vec![value]);
    }
}

fn written(statement: &Statement) -> Option<Storage> {
    match statement {
        Statement::Store(place, _) => match place.root {
            Root::Local(local) => Some(Storage::Local(local)),
            _ => Some(Storage::Outside),
        },
        // Another thread may write as soon as it has heard from this one.
        Statement::Let(_, Operation::Atomic(..)) | Statement::Run(_) => Some(Storage::Outside),
        _ => (statement.callee().is_some() || statement.collective_site().is_some())
            .then_some(Storage::Outside),
    }
}
