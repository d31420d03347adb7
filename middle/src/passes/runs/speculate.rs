//! One sweep over the entry, which computes each linear value from its base.
//!
//! That is right whether or not the lanes agree on a base. The analyses only say where it pays.

use super::guard_site;
use super::linear::{Guards, can_count, may_be_long};
use crate::analysis::{Scopes, Uniformity};
use crate::builder::{Builder, Term, Terms};
use crate::edit::whole_local;
use crate::passes::inline::inline;
use std::collections::{BTreeMap, HashMap, HashSet};
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Function, Intrinsic, LocalId, Operand, Operation, Place, Program,
    Root, Statement, ValueId, walk,
};

/// What a sweep has found.
#[derive(Clone, Copy, Default)]
pub struct Gains {
    /// Operations that are done once for all lanes now, bounds checks aside.
    pub shared: usize,
    pub contiguous_loads: usize,
    /// Another sweep may find more.
    pub has_progressed: bool,
}

/// The program has been through `split_item`.
pub fn speculate(program: &mut Program, item: usize) -> Gains {
    let (uniformity, id) = (Uniformity::of_run(program, item), program.entry_id());
    let guards = Guards(guard_site(program));
    let (entry, callees) = program.functions.split_last_mut().expect("a program has an entry");
    let lane = Operand::Value(*entry.parameters.last().expect("the lane is a parameter"));
    let values = (0..entry.values.len()).map(ValueId::new);
    let uniform = values.filter(|&value| uniformity.value(id, value).is_uniform());
    let mut sweep = Sweep {
        callees,
        guards,
        lane,
        checked: checked_conditions(&entry.body),
        uniform: uniform.map(Operand::Value).collect(),
        bases: HashMap::from([(lane, 0u32.into())]),
        moving: HashSet::new(),
        holding_linear: HashSet::new(),
        replaced: HashMap::new(),
        is_linear_local: BTreeMap::new(),
        loops: 0,
        gains: Gains::default(),
    };
    Builder::rewrite(entry, |b, body| sweep.block(b, body));
    // Inlined code has stores that this sweep has not seen.
    if !sweep.gains.has_progressed {
        sweep.store_bases(entry);
    }
    sweep.gains
}

fn checked_conditions(body: &[Statement]) -> HashSet<Operand> {
    let mut checked = HashSet::new();
    walk(body, &mut |statement| {
        if let Statement::Check { condition, .. } = statement {
            checked.insert(*condition);
        }
    });
    checked
}

/// What an operation gives in a run.
enum Outcome {
    Uniform(Operand),
    /// With this base.
    Linear(Operand),
}

struct Sweep<'a> {
    callees: &'a [Function],
    guards: Guards,
    lane: Operand,
    checked: HashSet<Operand>,
    uniform: HashSet<Operand>,
    bases: HashMap<Operand, Operand>,
    /// What changes from round to round of a loop. It would sooner or later fall among the lanes.
    moving: HashSet<Operand>,
    /// Aggregates with a linear part.
    holding_linear: HashSet<Operand>,
    replaced: HashMap<Operand, Operand>,
    /// Whether all stores to a local so far were of linear values.
    is_linear_local: BTreeMap<LocalId, bool>,
    loops: usize,
    gains: Gains,
}

impl Sweep<'_> {
    fn block(&mut self, b: &mut Builder, block: Block) {
        for mut statement in block {
            statement.operands_mut(&mut |it| *it = *self.replaced.get(it).unwrap_or(it));
            match statement {
                Statement::Let(value, operation) => self.define(b, value, operation),
                Statement::For { .. } | Statement::Loop { .. } => self.repeat(b, statement),
                Statement::Store(Place { root: Root::Local(local), ref steps }, value) => {
                    *self.is_linear_local.entry(local).or_insert(true) &=
                        steps.is_empty() && self.bases.contains_key(&value);
                    b.push(statement);
                }
                _ => b.push_with(statement, &mut |b, inner| self.block(b, inner)),
            }
        }
    }

    fn repeat(&mut self, b: &mut Builder, mut statement: Statement) {
        let mut linear_counter = None;
        if let Statement::For { counter, start, end, .. } = &mut statement {
            let counter = Operand::Value(*counter);
            if let (Some(&first), Some(&last)) = (self.bases.get(start), self.bases.get(end)) {
                b.with_terms(|t| [first, last].map(|base| self.guards.rising(t.of(base))));
                (*start, *end, linear_counter) = (first, last, Some(counter));
                self.note_shared();
            } else if self.is_uniform(*start) && self.is_uniform(*end) {
                self.uniform.insert(counter);
            }
            self.moving.insert(counter);
        }
        self.loops += 1;
        b.push_with(statement, &mut |b, inner| {
            if let Some(counter) = linear_counter {
                let whole = self.linear(b, counter);
                self.replaced.insert(counter, whole);
            }
            self.block(b, inner);
        });
        self.loops -= 1;
    }

    fn define(&mut self, b: &mut Builder, value: ValueId, operation: Operation) {
        let (own, mut operands) = (Operand::Value(value), Vec::new());
        operation.operands(&mut |operand| operands.push(*operand));
        let has_linear = operands
            .iter()
            .any(|it| self.bases.contains_key(it) || self.holding_linear.contains(it));
        let is_local = matches!(operation, Operation::Load(Place { root: Root::Local(_), .. }));
        let outcome = has_linear.then(|| b.with_terms(|t| self.outcome(t, own, &operation)));
        let result = match (outcome.flatten(), &operation) {
            (Some(Outcome::Linear(base)), _) => self.linear(b, base),
            (Some(Outcome::Uniform(result)), _) => {
                self.uniform.insert(result);
                result
            }
            (None, Operation::Call(callee, arguments))
                if has_linear && !self.callees[callee.index()].cold =>
            {
                let returned = inline(b, &self.callees[callee.index()], arguments);
                b.push(Statement::Let(value, Operation::Load(returned.expect("it has a result"))));
                self.gains.has_progressed = true;
                own
            }
            (None, _) => {
                match operation {
                    Operation::Load(Place { root: Root::Element { index, .. }, .. }) => {
                        self.gains.contiguous_loads += usize::from(self.bases.contains_key(&index));
                    }
                    Operation::Compose(_) if has_linear => _ = self.holding_linear.insert(own),
                    _ => {}
                }
                if !is_local && operands.iter().all(|&it| self.is_uniform(it)) {
                    self.uniform.insert(own);
                }
                b.push(Statement::Let(value, operation));
                own
            }
        };
        self.replaced.insert(own, result);
        if (is_local && self.loops > 0) || operands.iter().any(|it| self.moving.contains(it)) {
            self.moving.insert(result);
        }
    }

    /// `None` leaves the operation to each lane.
    fn outcome(&mut self, t: Terms, own: Operand, operation: &Operation) -> Option<Outcome> {
        let guards = self.guards;
        let base = |operand: Operand| self.bases.get(&operand).map(|&base| t.of(base));
        let linear = |base: Term| Some(Outcome::Linear(base.operand));
        let uniform = |result: Term| Some(Outcome::Uniform(result.operand));
        // These assume nothing that may well be false.
        match *operation {
            Operation::Binary {
                op: op @ (BinaryOp::Add | BinaryOp::Subtract),
                left,
                right,
                ..
            } => {
                return match (base(left), op, base(right)) {
                    (Some(a), BinaryOp::Subtract, Some(b)) => uniform(a - b),
                    (Some(a), _, None) if self.is_uniform(right) => {
                        linear(a.binary(op, t.of(right)))
                    }
                    (None, BinaryOp::Add, Some(b)) if self.is_uniform(left) => {
                        linear(t.of(left) + b)
                    }
                    _ => None,
                };
            }
            Operation::Cast(from, to) | Operation::Bitcast(from, to) if can_count(to) => {
                let base = base(from)?;
                if to.bits() > base.scalar().bits() {
                    guards.rising(base);
                }
                return linear(base.cast(to));
            }
            Operation::Compare(comparison, left, right) if self.checked.contains(&own) => {
                let sides = [(left, comparison, right), (right, mirrored(comparison), left)];
                for (value, comparison, bound) in sides {
                    if let Some(base) = base(value).filter(|_| self.is_uniform(bound)) {
                        guards.require(base, comparison, t.of(bound));
                        return uniform(t.of(true));
                    }
                }
            }
            _ => {}
        }
        let outcome = self.guess(t, operation)?;
        self.note_shared();
        Some(outcome)
    }

    /// Takes the lanes to lie inside one row.
    fn guess(&self, t: Terms, operation: &Operation) -> Option<Outcome> {
        use Comparison::{GreaterOrEqual, LessOrEqual};
        let guards = self.guards;
        let base = |operand: Operand| self.bases.get(&operand).map(|&base| t.of(base));
        let fixed =
            |it: Operand| (self.is_uniform(it) && !self.moving.contains(&it)).then(|| t.of(it));
        let either_way =
            |left, right| base(left).zip(fixed(right)).or_else(|| base(right).zip(fixed(left)));
        let both = |left, right| {
            let bases = base(left).zip(base(right))?;
            guards.rising(bases.0);
            guards.rising(bases.1);
            Some(bases)
        };
        let linear = |base: Term| Some(Outcome::Linear(base.operand));
        let uniform = |result: Term| Some(Outcome::Uniform(result.operand));
        match *operation {
            Operation::Binary { op, left, right, .. } => match op {
                BinaryOp::Divide if may_be_long(right) => {
                    uniform(guards.divide(base(left)?, fixed(right)?).0)
                }
                BinaryOp::Remainder if may_be_long(right) => {
                    linear(guards.divide(base(left)?, fixed(right)?).1)
                }
                BinaryOp::ShiftRight => {
                    let (base, by) = (base(left)?, fixed(right)?);
                    let width = base.like(1) << by;
                    may_be_long(width.operand).then(|| guards.low_bits(base, width - 1))?;
                    uniform(base >> by)
                }
                BinaryOp::And => {
                    let (base, mask) = either_way(left, right)?;
                    linear(may_be_long((mask + 1).operand).then(|| guards.low_bits(base, mask))?)
                }
                _ => None,
            },
            Operation::Compare(comparison, left, right) => uniform(match both(left, right) {
                Some((a, b)) => a.compare(comparison, b),
                None => {
                    let (base, bound) = either_way(left, right)?;
                    let is_left = self.bases.contains_key(&left);
                    guards.compare(
                        base,
                        if is_left { comparison } else { mirrored(comparison) },
                        bound,
                    )
                }
            }),
            Operation::Intrinsic(which @ (Intrinsic::Min | Intrinsic::Max), ref operands) => {
                if let Some((a, b)) = both(operands[0], operands[1]) {
                    return linear(a.with(which, b, a.scalar()));
                }
                let (base, bound) = either_way(operands[0], operands[1])?;
                let keeps = if which == Intrinsic::Min { LessOrEqual } else { GreaterOrEqual };
                guards.require(base, keeps, bound);
                linear(base)
            }
            Operation::Select { condition, then, otherwise } if self.is_uniform(condition) => {
                let condition = t.of(condition);
                let (holds, base) = match (base(then), base(otherwise)) {
                    (Some(a), Some(b)) => return linear(condition.select(a, b)),
                    (Some(a), None) if self.is_uniform(otherwise) => (condition, a),
                    (None, Some(b)) if self.is_uniform(then) => (!condition, b),
                    _ => return None,
                };
                // A literal condition is `Simplify`'s.
                holds.operand.as_literal().is_none().then(|| guards.assume(holds))?;
                linear(base)
            }
            _ => None,
        }
    }

    fn note_shared(&mut self) {
        self.gains.shared += 1;
        self.gains.has_progressed = true;
    }

    fn is_uniform(&self, operand: Operand) -> bool {
        operand.as_literal().is_some() || self.uniform.contains(&operand)
    }

    /// The value of each lane.
    fn linear(&mut self, b: &mut Builder, base: Operand) -> Operand {
        let lane = b.cast(self.lane, b.scalar_of(base));
        let whole = b.binary(BinaryOp::Add, base, lane);
        self.bases.insert(whole, base);
        whole
    }

    /// Keeps just the base in each local that only holds linear values.
    fn store_bases(&mut self, entry: &mut Function) {
        let scopes = Scopes::of(entry);
        self.is_linear_local.retain(|&local, is_linear| *is_linear && !scopes.may_be_stale(local));
        self.gains.has_progressed = !self.is_linear_local.is_empty();
        let is_chosen = |place: &Place| {
            whole_local(place).is_some_and(|it| self.is_linear_local.contains_key(&it))
        };
        Builder::rewrite(entry, |b, body| {
            b.expand(body, &mut |b, statement| match statement {
                Statement::Store(place, value) if is_chosen(&place) => {
                    b.push(Statement::Store(place, self.bases[&value]));
                }
                Statement::Let(value, Operation::Load(place)) if is_chosen(&place) => {
                    let scalar = b.scalar_of(Operand::Value(value));
                    let (left, right) = (b.load(&place, scalar.into()), b.cast(self.lane, scalar));
                    let sum = Operation::Binary { op: BinaryOp::Add, left, right, overflow: None };
                    b.push(Statement::Let(value, sum));
                }
                other => b.push(other),
            });
        });
    }
}

/// The same with its operands swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        symmetric => symmetric,
    }
}
