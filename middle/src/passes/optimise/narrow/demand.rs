//! Finds the values and cells whose high word something depends on.

use super::cells::{Cell, Cells};
use super::plan::{Plan, plan, word_for};
use super::ranges::Ranges;
use crate::edit::scalar_of;
use twinkernel_ir::{Function, Intrinsic, Operand, Operation, Program, Scalar, Statement, walk};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    LowWord,
    /// All of it is only compared with a word, as an index is with a length, or shown in a message.
    /// Later passes can do without most such uses, so the low word must not be taken from the whole.
    Bounded,
    Whole,
}

pub struct Demands(Vec<Demand>);

impl Demands {
    pub fn of(program: &Program, cells: &Cells, ranges: &Ranges, functions: &[usize]) -> Self {
        let mut graph = Graph {
            cells,
            ranges,
            inputs: vec![Vec::new(); cells.count()],
            pending: vec![(Cell::FIXED, Demand::Whole)],
        };
        for &index in functions {
            let function = &program.functions[index];
            walk(&function.body, &mut |statement| graph.add(index, function, statement));
        }
        let mut demands = vec![Demand::LowWord; cells.count()];
        while let Some((cell, demand)) = graph.pending.pop() {
            if demands[cell.0] < demand {
                demands[cell.0] = demand;
                let inputs = graph.inputs[cell.0].iter();
                graph.pending.extend(inputs.map(|&(input, least)| (input, demand.max(least))));
            }
        }
        Self(demands)
    }

    pub fn on(&self, cell: Cell) -> Demand {
        self.0[cell.0]
    }
}

struct Graph<'a> {
    cells: &'a Cells,
    ranges: &'a Ranges,
    /// What the high word of each cell depends on, and the least demand which that makes.
    inputs: Vec<Vec<(Cell, Demand)>>,
    pending: Vec<(Cell, Demand)>,
}

impl Graph<'_> {
    fn add(&mut self, index: usize, function: &Function, statement: &Statement) {
        if let Statement::Let(value, operation) = statement
            && scalar_of(function, Operand::Value(*value)).is_some_and(Scalar::is_wide_integer)
            && let Some(source) = self.cells.source(index, operation)
        {
            self.inputs[self.cells.value(index, *value).0].push((source, Demand::Bounded));
        }
        let mut position = 0;
        statement.operands(&mut |&operand| {
            if let (Operand::Value(value), Some(scalar)) = (operand, scalar_of(function, operand))
                && scalar.is_wide_integer()
            {
                let used = self.cells.value(index, value);
                match self.cells.sink(index, statement, position) {
                    Some(sink) if word_for(self.ranges.cell(sink), Scalar::I64).is_some() => {}
                    Some(sink) => self.inputs[sink.0].push((used, Demand::Whole)),
                    None => self.add_use(index, function, statement, (used, scalar), position),
                }
            }
            position += 1;
        });
    }

    fn add_use(
        &mut self,
        index: usize,
        function: &Function,
        statement: &Statement,
        (used, scalar): (Cell, Scalar),
        position: usize,
    ) {
        if let Statement::Check { .. } | Statement::Show { .. } = statement {
            return self.pending.push((used, Demand::Bounded));
        }
        let (Statement::Let(user, _) | Statement::For { counter: user, .. }) = *statement else {
            return self.pending.push((used, Demand::Whole));
        };
        let known = self.ranges.value(index, user);
        let fits = |position: usize| word_for(known.operands[position], scalar).is_some();
        let demand = match statement {
            Statement::Let(_, Operation::Atomic(..)) => Demand::Whole,
            _ if fits(position) => return,
            Statement::Let(_, operation) => match (plan(function, operation, known), operation) {
                (Plan::InWord(_), _) => return,
                (Plan::LowWords, _) => {
                    let result = scalar_of(function, Operand::Value(user));
                    if result
                        .is_some_and(|it| it.size() == 8 && word_for(known.result, it).is_none())
                    {
                        self.inputs[self.cells.value(index, user).0].push((used, Demand::Bounded));
                    }
                    return;
                }
                (_, Operation::Compare(..) | Operation::Intrinsic(Intrinsic::Min, _))
                    if fits(1 - position) =>
                {
                    Demand::Bounded
                }
                _ => Demand::Whole,
            },
            _ => Demand::Whole,
        };
        self.pending.push((used, demand));
    }
}
