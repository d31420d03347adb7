//! Names everything that holds 64-bit integers.
//!
//! A *cell* is a value, a local, a constant or a function's result. Aggregates that are copied into
//! each other must keep one type, so they are one cell, with one range for all their integers.

use super::holds_wide;
use twinkernel_ir::{
    ConstantId, LocalId, Operand, Operation, Program, Root, Statement, Type, ValueId, walk,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell(pub usize);

impl Cell {
    /// All that keeps its type: the kernel's interface, and its private variables.
    pub const FIXED: Self = Self(0);
}

pub struct Cells {
    /// Union-find, in which the lowest cell stands for its set.
    parents: Vec<usize>,
    functions: Vec<FunctionCells>,
}

/// A function's cells are its result, its values and its locals, in that order.
struct FunctionCells {
    result: usize,
    first_local: usize,
    parameters: Vec<ValueId>,
}

impl Cells {
    pub fn of(program: &Program) -> Self {
        let (mut count, mut functions) = (1 + program.constants.len(), Vec::new());
        for function in &program.functions {
            let (result, first_local) = (count, count + 1 + function.values.len());
            let parameters = function.parameters.clone();
            functions.push(FunctionCells { result, first_local, parameters });
            count = first_local + function.locals.len();
        }
        let mut cells = Self { parents: (0..count).collect(), functions };
        for (index, function) in program.functions.iter().enumerate() {
            walk(&function.body, &mut |it| cells.join_copies(index, &function.values, it));
        }
        let entry = program.entry_id().index();
        cells.join(Cell::FIXED, cells.result(entry));
        for &parameter in &program.entry().parameters {
            cells.join(Cell::FIXED, cells.value(entry, parameter));
        }
        // Parents come first, so this leaves each cell one step from its set's.
        for cell in 0..count {
            cells.parents[cell] = cells.parents[cells.parents[cell]];
        }
        cells
    }

    fn join_copies(&mut self, function: usize, types: &[Type], statement: &Statement) {
        let is_aggregate = |value: ValueId| {
            types[value.index()].as_scalar().is_none() && holds_wide(&types[value.index()])
        };
        if let Statement::Let(value, operation) = statement
            && is_aggregate(*value)
            && let Some(source) = self.source(function, operation)
        {
            self.join(source, self.value(function, *value));
        }
        let mut position = 0;
        statement.operands(&mut |operand| {
            if let Operand::Value(value) = *operand
                && is_aggregate(value)
                && let Some(sink) = self.sink(function, statement, position)
            {
                self.join(sink, self.value(function, value));
            }
            position += 1;
        });
    }

    fn join(&mut self, a: Cell, b: Cell) {
        self.parents[a.0.max(b.0)] = a.0.min(b.0);
    }

    fn find(&self, mut cell: usize) -> Cell {
        while self.parents[cell] != cell {
            cell = self.parents[cell];
        }
        Cell(cell)
    }

    pub fn count(&self) -> usize {
        self.parents.len()
    }

    pub fn constant(&self, constant: ConstantId) -> Cell {
        self.find(1 + constant.index())
    }

    pub fn result(&self, function: usize) -> Cell {
        self.find(self.functions[function].result)
    }

    pub fn value(&self, function: usize, value: ValueId) -> Cell {
        self.find(self.functions[function].result + 1 + value.index())
    }

    pub fn local(&self, function: usize, local: LocalId) -> Cell {
        self.find(self.functions[function].first_local + local.index())
    }

    fn root(&self, function: usize, root: Root) -> Cell {
        match root {
            Root::Local(local) => self.local(function, local),
            Root::Constant(constant) => self.constant(constant),
            Root::Private(_) | Root::Uniform(_) | Root::Element { .. } => Cell::FIXED,
        }
    }

    /// The cell that an operation's result is copied from.
    pub fn source(&self, function: usize, operation: &Operation) -> Option<Cell> {
        match operation {
            Operation::Load(place) | Operation::UniformLoad(place, _) => {
                Some(self.root(function, place.root))
            }
            Operation::Extract(Operand::Value(whole), _) => Some(self.value(function, *whole)),
            Operation::Call(callee, _) => Some(self.result(callee.index())),
            _ => None,
        }
    }

    /// The cell that a statement copies the operand at `position` to, unless that is an index.
    pub fn sink(&self, function: usize, statement: &Statement, position: usize) -> Option<Cell> {
        match statement {
            Statement::Store(place, _) => Some(self.root(function, place.root)),
            Statement::Return(_) => Some(self.result(function)),
            Statement::Let(whole, Operation::Compose(_)) => Some(self.value(function, *whole)),
            _ => statement.callee().map(|callee| {
                self.value(callee.index(), self.functions[callee.index()].parameters[position])
            }),
        }
    }
}
