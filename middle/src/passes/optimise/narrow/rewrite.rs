//! Gives each 64-bit integer a low word beside it, and uses that wherever it will do.
//!
//! The whole value is still defined, and is removed later if nothing needs it.

use super::cells::{Cell, Cells};
use super::demand::{Demand, Demands};
use super::plan::{Plan, own_word, plan, word_for};
use super::ranges::{Known, Ranges};
use crate::builder::Builder;
use crate::edit::is_wide_integer;
use crate::passes::optimise::range::Range;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, ConstantId, Intrinsic, Literal, LocalId, Operand, Operation,
    Program, Scalar, Statement, Type, ValueId, eval,
};

pub fn rewrite(
    program: &mut Program,
    functions: &[usize],
    cells: &Cells,
    ranges: &Ranges,
    demands: &Demands,
) {
    let mut pass = Rewrite { cells, ranges, demands, index: 0, words: Vec::new() };
    for (index, constant) in program.constants.iter_mut().enumerate() {
        let Some(word) = pass.word_of(cells.constant(ConstantId::new(index))) else { continue };
        constant.ty = narrowed(&constant.ty, word);
        for literal in constant.scalars.iter_mut().filter(|it| it.scalar().is_wide_integer()) {
            *literal = eval::cast(*literal, word);
        }
    }
    for &index in functions {
        let function = &mut program.functions[index];
        (pass.index, pass.words) = (index, vec![Words::default(); function.values.len()]);
        Builder::rewrite(function, |b, body| {
            pass.retype(b);
            pass.block(b, body);
        });
    }
}

fn narrowed(ty: &Type, word: Scalar) -> Type {
    match ty {
        Type::Scalar(scalar) => if scalar.is_wide_integer() { word } else { *scalar }.into(),
        Type::Array(element, len) => Type::Array(narrowed(element, word).into(), *len),
        Type::Struct(fields) => Type::Struct(fields.iter().map(|it| narrowed(it, word)).collect()),
    }
}

#[derive(Clone, Copy, Default)]
struct Words {
    /// As a `U32` or an `I32`.
    low: Option<Operand>,
    /// The float that the value was cast from. Where the value fits a word, so does that.
    float: Option<Operand>,
}

struct Rewrite<'a> {
    cells: &'a Cells,
    ranges: &'a Ranges,
    demands: &'a Demands,
    index: usize,
    words: Vec<Words>,
}

impl Rewrite<'_> {
    /// What a cell holds its integers in, unless they stay wide.
    fn word_of(&self, cell: Cell) -> Option<Scalar> {
        let range = self.ranges.cell(cell);
        let fitting = [Scalar::U32, Scalar::I32].into_iter().find(|word| range.fits(*word));
        fitting.or((self.demands.on(cell) == Demand::LowWord).then_some(Scalar::U32))
    }

    fn retype(&mut self, b: &mut Builder) {
        let retype = |ty: &mut Type, cell| {
            if let Some(word) = self.word_of(cell).filter(|_| super::holds_wide(ty)) {
                *ty = narrowed(ty, word);
            }
        };
        for (value, ty) in b.function.values.iter_mut().enumerate() {
            if ty.as_scalar().is_none() {
                retype(ty, self.cells.value(self.index, ValueId::new(value)));
            }
        }
        for (local, ty) in b.function.locals.iter_mut().enumerate() {
            retype(ty, self.cells.local(self.index, LocalId::new(local)));
        }
        if let Some(ty) = &mut b.function.result {
            retype(ty, self.cells.result(self.index));
        }
        for position in 0..b.function.parameters.len() {
            let parameter = b.function.parameters[position];
            if !is_wide_integer(&b.function, Operand::Value(parameter)) {
                continue;
            }
            if let Some(word) = self.word_of(self.cells.value(self.index, parameter)) {
                let narrow = b.value(word.into());
                b.function.parameters[position] = narrow;
                self.extend(b, parameter, Operand::Value(narrow));
            }
        }
    }

    fn block(&mut self, b: &mut Builder, block: Block) {
        for mut statement in block {
            self.narrow_copies(b, &mut statement);
            match statement {
                Statement::Let(value, operation) => self.define(b, value, operation),
                Statement::For { start, .. } if is_wide_integer(&b.function, start) => {
                    self.counted_loop(b, statement);
                }
                _ => b.push_with(statement, &mut |b, inner| self.block(b, inner)),
            }
        }
    }

    /// Narrows the operands that go to a narrow cell.
    fn narrow_copies(&self, b: &mut Builder, statement: &mut Statement) {
        let mut words = Vec::new();
        statement.operands(&mut |&operand| {
            let is_wide = is_wide_integer(&b.function, operand);
            let sink = is_wide.then(|| self.cells.sink(self.index, statement, words.len()));
            words.push(sink.flatten().and_then(|sink| self.word_of(sink)));
        });
        let mut words = words.into_iter();
        statement.operands_mut(&mut |operand| {
            if let Some(word) = words.next().flatten() {
                *operand = self.low(b, *operand, None, word);
            }
        });
    }

    fn counted_loop(&mut self, b: &mut Builder, mut statement: Statement) {
        let Statement::For { counter, start, end, body, .. } = &mut statement else { return };
        let (wide, scalar) = (*counter, b.scalar_of(*start));
        let [first, last, _] = self.ranges.value(self.index, wide).operands;
        let word = word_for(first.union(last), scalar);
        for (limit, range) in [(start, first), (end, last)] {
            *limit = match word {
                Some(word) => self.low(b, *limit, Some(range), word),
                None => self.whole(b, *limit, range),
            };
        }
        *counter = word.map_or(wide, |word| b.value(word.into()));
        *body = b.nested(|b| {
            if word.is_some() {
                self.extend(b, wide, Operand::Value(*counter));
            }
            self.block(b, std::mem::take(body));
        });
        b.push(statement);
    }

    fn define(&mut self, b: &mut Builder, value: ValueId, mut operation: Operation) {
        let Some(result) = b.function.values[value.index()].as_scalar() else {
            return b.push(Statement::Let(value, operation));
        };
        if let Some(source) = self.cells.source(self.index, &operation) {
            return match self.word_of(source).filter(|_| result.is_wide_integer()) {
                Some(word) => {
                    let held = b.emit(operation, word);
                    self.extend(b, value, held);
                }
                None => b.push(Statement::Let(value, operation)),
            };
        }
        let known = self.ranges.value(self.index, value);
        let fitting = word_for(known.result, result);
        let demand = self.demands.on(self.cells.value(self.index, value));
        match plan(&b.function, &operation, known) {
            Plan::InWord(word) if result.is_wide_integer() => {
                let narrow = self.in_word(b, operation, known, word);
                let narrow = b.emit(narrow, word);
                return self.extend(b, value, narrow);
            }
            Plan::InWord(word) => {
                let mut narrow = self.in_word(b, operation, known, word);
                if let Operation::Intrinsic(Intrinsic::LeadingZeros, _) = narrow {
                    let (left, right) = (b.emit(narrow, Scalar::U32), 32u32.into());
                    narrow = Operation::Binary { op: BinaryOp::Add, left, right, overflow: None };
                }
                return b.push(Statement::Let(value, narrow));
            }
            Plan::LowWords if !result.is_wide_integer() => {
                let low = self.low_word(b, operation, known, own_word(result));
                return self.extend(b, value, low);
            }
            Plan::LowWords if fitting.is_some() || demand != Demand::Whole => {
                let word = fitting.unwrap_or(own_word(result));
                let low = self.low_word(b, operation.clone(), known, word);
                if fitting.is_some() {
                    return self.extend(b, value, low);
                }
                self.words[value.index()].low = Some(low);
            }
            Plan::LowWords | Plan::AsItIs => {}
        }
        if let Operation::Cast(from, _) = operation
            && b.scalar_of(from).is_float()
        {
            self.words[value.index()].float = Some(from);
        } else if !matches!(operation, Operation::Atomic(..)) {
            let mut ranges = known.operands.into_iter();
            operation.operands_mut(&mut |operand| {
                *operand = ranges.next().map_or(*operand, |range| self.whole(b, *operand, range));
            });
        }
        b.push(Statement::Let(value, operation));
    }

    /// Defines a value as a cast of a word.
    fn extend(&mut self, b: &mut Builder, value: ValueId, word: Operand) {
        self.words[value.index()].low = Some(word);
        let scalar = b.scalar_of(Operand::Value(value));
        let operation = if b.scalar_of(word) == scalar {
            // The IR has no plain copy.
            Operation::Select { condition: true.into(), then: word, otherwise: word }
        } else {
            Operation::Cast(word, scalar)
        };
        b.push(Statement::Let(value, operation));
    }

    /// The operation on the low words of its wide operands.
    fn in_word(
        &self,
        b: &mut Builder,
        mut operation: Operation,
        known: Known,
        word: Scalar,
    ) -> Operation {
        let mut ranges = known.operands.into_iter();
        operation.operands_mut(&mut |operand| {
            let range = ranges.next();
            if is_wide_integer(&b.function, *operand) {
                *operand = self.low(b, *operand, range, word);
            }
        });
        // A word takes the amount modulo 32, where the whole would be shifted further.
        if let Operation::Binary {
            op: op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight),
            left,
            right,
            ..
        } = operation
            && known.operands[1].high >= 32
        {
            let far_bit = b.binary(BinaryOp::And, right, 32u32.into());
            let condition = b.compare(Comparison::Equal, far_bit, 0u32.into());
            let otherwise = match (op, word) {
                (BinaryOp::ShiftRight, Scalar::I32) => b.binary(op, left, 31u32.into()),
                _ => Literal::zero(word).into(),
            };
            return Operation::Select { condition, then: b.binary(op, left, right), otherwise };
        }
        operation
    }

    fn low_word(
        &self,
        b: &mut Builder,
        operation: Operation,
        known: Known,
        word: Scalar,
    ) -> Operand {
        match self.in_word(b, operation, known, word) {
            Operation::Cast(from, _) | Operation::Bitcast(from, _) => b.cast(from, word),
            narrow => b.emit(narrow, word),
        }
    }

    /// The low word of an operand, which has `range` here if that is known.
    fn low(
        &self,
        b: &mut Builder,
        operand: Operand,
        range: Option<Range>,
        word: Scalar,
    ) -> Operand {
        let Operand::Value(value) = operand else { return b.cast(operand, word) };
        let Words { low, float } = self.words[value.index()];
        let fitting = range.and_then(|range| word_for(range, b.scalar_of(operand)));
        let source = match (float, fitting) {
            (Some(float), Some(fitting)) => b.cast(float, fitting),
            _ => low.unwrap_or(operand),
        };
        b.cast(source, word)
    }

    /// An operand that may fit a word here, and then is made from that.
    fn whole(&self, b: &mut Builder, operand: Operand, range: Range) -> Operand {
        let wide =
            Some(operand).filter(|it| is_wide_integer(&b.function, *it)).map(|it| b.scalar_of(it));
        let Some((wide, word)) = wide.and_then(|wide| Some((wide, word_for(range, wide)?))) else {
            return operand;
        };
        let low = self.low(b, operand, Some(range), word);
        b.cast(low, wide)
    }
}
