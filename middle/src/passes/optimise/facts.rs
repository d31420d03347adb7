//! What is known about integers and conditions at one point of a function.
//!
//! Each value has a range, and bounds of the form `value <= other + offset`, in exact arithmetic.

use super::range::Range;
use twinkernel_ir::{
    BinaryOp, Comparison, Intrinsic, Literal, Operand, Operation, Scalar, ThreadQuery, UnaryOp,
    ValueId,
};

/// How many bounds one question may follow, which keeps the pass linear.
const EFFORT: u32 = 24;

#[derive(Clone, Default)]
struct Known {
    /// `None` for floats and aggregates.
    range: Option<Range>,
    bounds: Vec<(ValueId, i128)>,
}

enum Undo {
    Range(ValueId, Range),
    Bound(ValueId),
    Contradiction,
}

pub struct Facts {
    known: Vec<Known>,
    journal: Vec<Undo>,
    is_contradicted: bool,
    workgroup_size: Option<[u32; 3]>,
}

impl Facts {
    pub fn new(workgroup_size: Option<[u32; 3]>) -> Self {
        Self { known: Vec::new(), journal: Vec::new(), is_contradicted: false, workgroup_size }
    }

    /// Adds the function's next value.
    pub fn declare(&mut self, scalar: Option<Scalar>) {
        let range = scalar.filter(|scalar| !scalar.is_float()).map(Range::of);
        self.known.push(Known { range, bounds: Vec::new() });
    }

    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    /// Forgets all that was learnt after a mark.
    pub fn rewind(&mut self, mark: usize) {
        for undo in self.journal.drain(mark..).rev() {
            match undo {
                Undo::Range(value, range) => self.known[value.index()].range = Some(range),
                Undo::Bound(value) => drop(self.known[value.index()].bounds.pop()),
                Undo::Contradiction => self.is_contradicted = false,
            }
        }
    }

    /// Whether no run can get here.
    pub fn is_contradicted(&self) -> bool {
        self.is_contradicted
    }

    pub fn range(&self, operand: Operand) -> Option<Range> {
        match operand {
            Operand::Value(value) => self.known[value.index()].range,
            Operand::Literal(literal) if literal.scalar().is_float() => None,
            Operand::Literal(literal) => Some(Range::exactly(literal)),
        }
    }

    /// A contradiction means that the code is unreachable, and teaches nothing.
    pub fn narrow(&mut self, operand: Operand, low: i128, high: i128) {
        let (Operand::Value(value), Some(old)) = (operand, self.range(operand)) else { return };
        let new = Range::new(old.low.max(low), old.high.min(high));
        if new.low > new.high {
            if !std::mem::replace(&mut self.is_contradicted, true) {
                self.journal.push(Undo::Contradiction);
            }
        } else if new != old {
            self.journal.push(Undo::Range(value, old));
            self.known[value.index()].range = Some(new);
        }
    }

    /// Learns that `a <= b + offset`.
    pub fn bound(&mut self, a: Operand, b: Operand, offset: i128) {
        let (Some(range_a), Some(range_b)) = (self.range(a), self.range(b)) else { return };
        self.narrow(a, i128::MIN, range_b.high + offset);
        self.narrow(b, range_a.low - offset, i128::MAX);
        if let (Operand::Value(a), Operand::Value(b)) = (a, b) {
            self.journal.push(Undo::Bound(a));
            self.known[a.index()].bounds.push((b, offset));
        }
    }

    /// Whether `a <= b + offset` is certain.
    fn proves(&self, a: Operand, b: Operand, offset: i128) -> bool {
        self.search(a, b, offset, None, &mut { EFFORT })
    }

    fn search(
        &self,
        a: Operand,
        b: Operand,
        offset: i128,
        from: Option<ValueId>,
        effort: &mut u32,
    ) -> bool {
        let (Some(range_a), Some(range_b)) = (self.range(a), self.range(b)) else { return false };
        if range_a.high <= range_b.low + offset || (a == b && offset >= 0) {
            return true;
        }
        let Operand::Value(value) = a else { return false };
        let bounds = self.known[value.index()].bounds.iter().rev();
        for &(next, step) in bounds.take(EFFORT as usize) {
            if Operand::Value(next) == b && step <= offset {
                return true;
            }
            if *effort > 0 && Some(next) != from {
                *effort -= 1;
                if self.search(Operand::Value(next), b, offset - step, Some(value), effort) {
                    return true;
                }
            }
        }
        false
    }

    /// The result of a comparison, if it is certain.
    pub fn decide(&self, comparison: Comparison, a: Operand, b: Operand) -> Option<bool> {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        match comparison {
            Comparison::Less => either(self.proves(a, b, -1), self.proves(b, a, 0)),
            Comparison::LessOrEqual => either(self.proves(a, b, 0), self.proves(b, a, -1)),
            Comparison::Greater => self.decide(Comparison::Less, b, a),
            Comparison::GreaterOrEqual => self.decide(Comparison::LessOrEqual, b, a),
            Comparison::Equal => either(
                self.proves(a, b, 0) && self.proves(b, a, 0),
                self.proves(a, b, -1) || self.proves(b, a, -1),
            ),
            Comparison::NotEqual => self.decide(Comparison::Equal, a, b).map(|equal| !equal),
        }
    }

    /// Learns that a condition has a truth value. `definitions` has each value's operation.
    pub fn assume(&mut self, condition: Operand, truth: bool, definitions: &[Option<Operation>]) {
        let Operand::Value(value) = condition else { return };
        if self.range(condition).and_then(Range::single).is_some() {
            return;
        }
        self.narrow(condition, truth.into(), truth.into());
        match definitions[value.index()] {
            Some(Operation::Unary(UnaryOp::Not, inner)) => self.assume(inner, !truth, definitions),
            Some(Operation::Binary { op, left, right, .. })
                if op == if truth { BinaryOp::And } else { BinaryOp::Or } =>
            {
                self.assume(left, truth, definitions);
                self.assume(right, truth, definitions);
            }
            Some(Operation::Compare(comparison, a, b)) => {
                self.assume_comparison(if truth { comparison } else { opposite(comparison) }, a, b);
            }
            _ => {}
        }
    }

    fn assume_comparison(&mut self, comparison: Comparison, a: Operand, b: Operand) {
        match comparison {
            Comparison::Less => self.bound(a, b, -1),
            Comparison::LessOrEqual => self.bound(a, b, 0),
            Comparison::Greater => self.bound(b, a, -1),
            Comparison::GreaterOrEqual => self.bound(b, a, 0),
            Comparison::Equal => self.equate(a, b, 0),
            Comparison::NotEqual if self.proves(a, b, 0) => self.bound(a, b, -1),
            Comparison::NotEqual if self.proves(b, a, 0) => self.bound(b, a, -1),
            Comparison::NotEqual => {}
        }
    }

    /// Learns that `a == b + offset`.
    fn equate(&mut self, a: Operand, b: Operand, offset: i128) {
        self.bound(b, a, -offset);
        self.bound(a, b, offset);
    }

    /// Learns what follows from an integer's definition.
    pub fn define(&mut self, value: Operand, scalar: Scalar, operation: &Operation) -> Option<()> {
        match *operation {
            Operation::Binary { op, left, right, .. } => {
                self.define_binary(value, scalar, op, left, right)?;
            }
            Operation::Cast(from, _) if self.range(from)?.fits(scalar) => {
                self.equate(value, from, 0);
            }
            Operation::Select { then, otherwise, .. } => {
                let range = self.range(then)?.union(self.range(otherwise)?);
                self.narrow(value, range.low, range.high);
            }
            Operation::Intrinsic(intrinsic @ (Intrinsic::Min | Intrinsic::Max), ref operands) => {
                let range = self.range(operands[0])?.union(self.range(operands[1])?);
                self.narrow(value, range.low, range.high);
                for &operand in operands {
                    match intrinsic {
                        Intrinsic::Min => self.bound(value, operand, 0),
                        _ => self.bound(operand, value, 0),
                    }
                }
            }
            Operation::Intrinsic(
                Intrinsic::CountOnes | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros,
                _,
            ) => self.narrow(value, 0, 64),
            Operation::Thread(query) => self.define_thread(value, query)?,
            _ => {}
        }
        Some(())
    }

    fn define_binary(
        &mut self,
        value: Operand,
        scalar: Scalar,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    ) -> Option<()> {
        let (a, b) = (self.range(left)?, self.range(right)?);
        let mut range = Range::binary(op, a, b, scalar)?;
        if op == BinaryOp::Subtract && range.low < 0 && self.proves(right, left, 0) {
            range.low = self.proves(right, left, -1).into();
        }
        if !range.fits(scalar) {
            return None;
        }
        self.narrow(value, range.low, range.high);
        match (op, b.single()) {
            (BinaryOp::Add, Some(step)) => self.equate(value, left, step),
            (BinaryOp::Subtract, Some(step)) => self.equate(value, left, -step),
            (BinaryOp::Subtract, None) => self.bound(value, left, -b.low),
            (BinaryOp::Remainder, _) if b.low >= 0 => self.bound(value, right, -1),
            (BinaryOp::Divide | BinaryOp::ShiftRight, _) if a.low >= 0 && b.low >= 0 => {
                self.bound(value, left, 0);
            }
            (BinaryOp::And, _) if a.low >= 0 && b.low >= 0 => {
                self.bound(value, left, 0);
                self.bound(value, right, 0);
            }
            _ => {}
        }
        Some(())
    }

    fn define_thread(&mut self, value: Operand, query: ThreadQuery) -> Option<()> {
        let size = self.workgroup_size.map(|size| size.map(i128::from));
        let (low, high) = match query {
            ThreadQuery::LocalId(axis) => (0, size?[axis as usize] - 1),
            // A launch is refused if a position in its last workgroup would pass 32 bits.
            ThreadQuery::GroupId(axis) => (0, (1 << 32) / size?[axis as usize] - 1),
            ThreadQuery::LocalIndex => (0, size?.iter().product::<i128>() - 1),
            ThreadQuery::GroupSize(axis) if size.is_some() => {
                (size?[axis as usize], size?[axis as usize])
            }
            ThreadQuery::GroupSize(_)
            | ThreadQuery::GlobalSize(_)
            | ThreadQuery::GroupCount(_)
            | ThreadQuery::SubgroupSize => (1, i128::MAX),
            _ => return None,
        };
        self.narrow(value, low, high);
        Some(())
    }

    /// The literal that an integer or a condition must be here.
    pub fn literal(&self, operand: Operand, scalar: Scalar) -> Option<Literal> {
        Some(Literal::from_bits(scalar, self.range(operand)?.single()? as u64))
    }
}

/// The comparison that holds for two integers when this one does not.
pub fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
    }
}
