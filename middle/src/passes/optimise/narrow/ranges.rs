//! Finds the range of each integer, also through variables and calls.
//!
//! Every cell starts with only zero in it. Rounds over the program add what is stored, until one
//! has read nothing that it outdated.

use super::cells::{Cell, Cells};
use super::contents::{ANY, Contents};
use crate::edit::{is_jump, is_panic, is_wide_integer, scalar_of, whole_local};
use crate::passes::optimise::{facts::Facts, range::Range};
use twinkernel_ir::{
    BinaryOp, ConstantId, Function, KernelForm, LocalId, Operand, Operation, Program, Scalar,
    Statement, ValueId,
};

/// After these, all cells are taken to hold anything.
const MOST_ROUNDS: u32 = 24;

/// How many definitions are followed back from a value.
const DEPTH: u32 = 3;

/// The ranges at a value's definition. They are all zero in code that no run reaches.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub result: Range,
    pub operands: [Range; 3],
}

pub struct Ranges {
    values: Vec<Vec<Known>>,
    cells: Vec<Contents>,
}

impl Ranges {
    pub fn of(program: &Program, cells: &Cells, functions: &[usize]) -> Self {
        let values = program.functions.iter().map(|it| vec![Known::default(); it.values.len()]);
        let mut ranges =
            Self { values: values.collect(), cells: vec![Contents::default(); cells.count()] };
        ranges.cells[Cell::FIXED.0] = Contents::holding(ANY);
        for (index, constant) in program.constants.iter().enumerate() {
            let contents = &mut ranges.cells[cells.constant(ConstantId::new(index)).0];
            for literal in constant.scalars.iter().filter(|it| it.scalar().is_wide_integer()) {
                contents.write(Range::exactly(*literal), None);
            }
        }
        if !(0..MOST_ROUNDS).any(|_| ranges.settles(program, cells, functions)) {
            ranges.cells.fill(Contents::holding(ANY));
            ranges.settles(program, cells, functions);
        }
        ranges
    }

    /// Goes through the program once, callers first.
    fn settles(&mut self, program: &Program, cells: &Cells, functions: &[usize]) -> bool {
        let workgroup_size = match program.form {
            KernelForm::Grid { workgroup_size } => workgroup_size,
            KernelForm::Map { .. } => None,
        };
        let mut is_stale = false;
        for &index in functions.iter().rev() {
            let function = &program.functions[index];
            let mut round = Round {
                ranges: self,
                cells,
                index,
                function,
                facts: Facts::new(workgroup_size),
                definitions: vec![None; function.values.len()],
                is_stale: false,
            };
            function.values.iter().for_each(|ty| round.facts.declare(ty.as_scalar()));
            for &parameter in &function.parameters {
                round.read(parameter, cells.value(index, parameter));
                round.note(parameter, Default::default());
            }
            round.block(&function.body, 1);
            is_stale |= round.is_stale;
        }
        !self.cells.iter_mut().fold(is_stale, |is_stale, contents| contents.end_round() | is_stale)
    }

    pub fn value(&self, function: usize, value: ValueId) -> Known {
        self.values[function][value.index()]
    }

    pub fn cell(&self, cell: Cell) -> Range {
        self.cells[cell.0].range()
    }
}

/// If the statements end in a `&&` or a `||` that is a branch, its value as one operation.
fn short_circuit(block: &[Statement]) -> Option<(ValueId, Operation)> {
    let [.., Statement::If { condition, then, otherwise, .. }, Statement::Let(value, load)] = block
    else {
        return None;
    };
    let Operation::Load(flag) = load else { return None };
    let stored = |branch: &[Statement]| match branch.last()? {
        Statement::Store(place, operand) if place == flag && whole_local(flag).is_some() => {
            Some(*operand)
        }
        _ => None,
    };
    let (op, right) = match (stored(then)?, stored(otherwise)?) {
        (right, last) if last == false.into() => (BinaryOp::And, right),
        (first, right) if first == true.into() => (BinaryOp::Or, right),
        _ => return None,
    };
    Some((*value, Operation::Binary { op, left: *condition, right, overflow: None }))
}

struct Round<'a> {
    ranges: &'a mut Ranges,
    cells: &'a Cells,
    index: usize,
    function: &'a Function,
    facts: Facts,
    definitions: Vec<Option<Operation>>,
    is_stale: bool,
}

impl Round<'_> {
    /// It runs at most `runs` times in a call. Gives whether its end may be reached.
    fn block(&mut self, block: &[Statement], runs: i128) -> bool {
        for (position, statement) in block.iter().enumerate() {
            if self.facts.is_contradicted() {
                return false;
            }
            self.write_operands(statement, runs);
            if !self.statement(statement, runs) {
                return false;
            }
            if let Some((value, operation)) = short_circuit(&block[..=position]) {
                self.definitions[value.index()] = Some(operation);
            }
        }
        !self.facts.is_contradicted()
    }

    fn statement(&mut self, statement: &Statement, runs: i128) -> bool {
        match statement {
            Statement::Let(value, operation) => self.define(*value, operation),
            Statement::Check { condition, .. } => self.assume(*condition, true),
            Statement::If { condition, then, otherwise, .. } => {
                let ends = [(true, then), (false, otherwise)].map(|(truth, branch)| {
                    self.supposing(|this| {
                        this.assume(*condition, truth);
                        this.block(branch, runs)
                    })
                });
                if ends[0] != ends[1] {
                    self.assume(*condition, ends[0]);
                }
                return ends[0] || ends[1];
            }
            Statement::Block { body, .. } => _ = self.supposing(|this| this.block(body, runs)),
            Statement::Loop { body, .. } => _ = self.supposing(|this| this.block(body, i128::MAX)),
            Statement::For { counter, start, end, inclusive, body, .. } => {
                let [first, last] = [*start, *end].map(|limit| self.range(limit));
                let rounds = (last.high - first.low + i128::from(*inclusive)).max(0);
                self.supposing(|this| {
                    this.facts.bound(*start, Operand::Value(*counter), 0);
                    this.facts.bound(Operand::Value(*counter), *end, i128::from(*inclusive) - 1);
                    this.note(*counter, [first, last, Range::default()]);
                    this.block(body, runs.saturating_mul(rounds))
                });
            }
            _ => {}
        }
        !is_jump(statement) && !is_panic(statement)
    }

    fn define(&mut self, value: ValueId, operation: &Operation) {
        let (mut operands, mut position) = ([Range::default(); 3], 0);
        operation.operands(&mut |operand| {
            if let Some(range) = operands.get_mut(position) {
                *range = self.range(*operand);
            }
            position += 1;
        });
        let Some(scalar) = self.function.values[value.index()].as_scalar() else { return };
        self.definitions[value.index()] = Some(operation.clone());
        if let Some(source) = self.cells.source(self.index, operation) {
            self.read(value, source);
        } else if scalar.is_integer() {
            self.facts.define(Operand::Value(value), scalar, operation);
            if scalar.is_wide_integer() {
                self.define_by_cases(Operand::Value(value), operation);
            }
        }
        self.note(value, operands);
    }

    /// In `if i < n { i + 1 } else { 0 }` and `i + (i < n) as usize`, the sum was computed before
    /// the condition was known, so its range is found again for each outcome.
    fn define_by_cases(&mut self, value: Operand, operation: &Operation) {
        let (condition, sides) = match *operation {
            Operation::Select { condition, then, otherwise } => (condition, [then, otherwise]),
            Operation::Binary { right, .. } => match self.definition(right) {
                Some(&Operation::Cast(flag, _))
                    if scalar_of(self.function, flag) == Some(Scalar::Bool) =>
                {
                    (flag, [value; 2])
                }
                _ => return,
            },
            _ => return,
        };
        let cases = [true, false].into_iter().zip(sides).filter_map(|(truth, side)| {
            self.supposing(|this| {
                this.assume(condition, truth);
                this.define_again(side, DEPTH);
                (!this.facts.is_contradicted()).then(|| this.range(side))
            })
        });
        if let Some(range) = cases.reduce(Range::union) {
            self.facts.narrow(value, range.low, range.high);
        }
    }

    fn define_again(&mut self, value: Operand, depth: u32) {
        let scalar = scalar_of(self.function, value).filter(|it| it.is_integer() && depth > 0);
        if let Some((scalar, operation)) = scalar.zip(self.definition(value).cloned()) {
            operation.operands(&mut |operand| self.define_again(*operand, depth - 1));
            self.facts.define(value, scalar, &operation);
        }
    }

    fn read(&mut self, value: ValueId, cell: Cell) {
        if is_wide_integer(self.function, Operand::Value(value)) {
            let range = self.ranges.cells[cell.0].read();
            self.facts.narrow(Operand::Value(value), range.low, range.high);
        }
    }

    fn write_operands(&mut self, statement: &Statement, runs: i128) {
        let mut position = 0;
        statement.operands(&mut |&operand| {
            if is_wide_integer(self.function, operand)
                && let Some(cell) = self.cells.sink(self.index, statement, position)
            {
                let step = match statement {
                    Statement::Store(place, _) => {
                        whole_local(place).and_then(|local| self.step(operand, local, DEPTH))
                    }
                    _ => None,
                };
                let total = step.map(|step| step.saturating_mul(runs));
                let (range, total) =
                    (self.range(operand), total.filter(|it| *it <= u32::MAX.into()));
                self.is_stale |= self.ranges.cells[cell.0].write(range, total);
            }
            position += 1;
        });
    }

    /// The most by which a value exceeds something that a local has held.
    fn step(&self, value: Operand, local: LocalId, depth: u32) -> Option<i128> {
        match *self.definition(value).filter(|_| depth > 0)? {
            Operation::Load(ref place) => (whole_local(place) == Some(local)).then_some(0),
            Operation::Binary { op: BinaryOp::Add, left, right, .. }
                if self.range(right).low >= 0 =>
            {
                Some(self.step(left, local, depth - 1)? + self.range(right).high)
            }
            Operation::Select { then, otherwise, .. } => Some(
                self.step(then, local, depth - 1)?.max(self.step(otherwise, local, depth - 1)?),
            ),
            _ => None,
        }
    }

    fn note(&mut self, value: ValueId, operands: [Range; 3]) {
        let result = self.range(Operand::Value(value));
        self.ranges.values[self.index][value.index()] = Known { result, operands };
    }

    fn supposing<T>(&mut self, explore: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.facts.mark();
        let result = explore(self);
        self.facts.rewind(mark);
        result
    }

    fn assume(&mut self, condition: Operand, truth: bool) {
        self.facts.assume(condition, truth, &self.definitions);
    }

    fn range(&self, operand: Operand) -> Range {
        self.facts.range(operand).unwrap_or(ANY)
    }

    fn definition(&self, operand: Operand) -> Option<&Operation> {
        let Operand::Value(value) = operand else { return None };
        self.definitions[value.index()].as_ref()
    }
}
