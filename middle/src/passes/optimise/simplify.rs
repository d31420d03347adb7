//! One forward pass that folds, shares equal operations, forwards stores and drops proved checks.

use super::Context;
use super::facts::Facts;
use super::fold::{fold, normalise, source_of_casts};
use super::select::is_cheap;
use crate::edit::{contains, diverges, is_fixed, new_value, stored_locals, whole_local};
use std::collections::HashMap;
use twinkernel_ir::{
    Block, Function, Literal, LocalId, Operand, Operation, Place, Root, Scalar, SiteId, Statement,
    Step, Type, UnaryOp, ValueId,
};

pub fn simplify(function: &mut Function, context: &Context) {
    let body = std::mem::take(&mut function.body);
    let zero = |ty: &Type| Some(Literal::zero(ty.as_scalar()?).into());
    let mut pass = Simplifier {
        context,
        facts: Facts::new(context.workgroup_size),
        replacements: vec![None; function.values.len()],
        definitions: vec![None; function.values.len()],
        available: HashMap::new(),
        contents: function.locals.iter().map(zero).collect(),
        journal: Vec::new(),
        stores: Vec::new(),
        function,
    };
    for ty in &pass.function.values {
        pass.facts.declare(ty.as_scalar());
    }
    let mut output = Vec::new();
    pass.block(body, &mut output);
    function.body = output;
}

struct Simplifier<'a> {
    context: &'a Context,
    function: &'a mut Function,
    facts: Facts,
    replacements: Vec<Option<Operand>>,
    /// The operation of each value that can be computed again.
    definitions: Vec<Option<Operation>>,
    /// The type tells one `Zero` or `Compose` from another.
    available: HashMap<(Operation, Type), ValueId>,
    /// What each local is known to hold.
    contents: Vec<Option<Operand>>,
    journal: Vec<Undo>,
    /// The local of every store so far.
    stores: Vec<LocalId>,
}

enum Undo {
    Available(ValueId),
    Contents(LocalId, Option<Operand>),
}

impl Simplifier<'_> {
    fn block(&mut self, block: Block, output: &mut Block) {
        for statement in block {
            if diverges(output) {
                return;
            }
            self.statement(statement, output);
        }
    }

    /// Simplifies a nested block, knowing what `learn` adds, and then forgets what it taught.
    fn nested(&mut self, block: Block, learn: impl FnOnce(&mut Self)) -> Block {
        let (facts, journal) = (self.facts.mark(), self.journal.len());
        learn(self);
        let mut output = Vec::with_capacity(block.len());
        self.block(block, &mut output);
        self.facts.rewind(facts);
        for undo in self.journal.drain(journal..).rev() {
            match undo {
                Undo::Available(value) => {
                    if let Some(operation) = self.definitions[value.index()].clone() {
                        let ty = self.function.values[value.index()].clone();
                        self.available.remove(&(operation, ty));
                    }
                }
                Undo::Contents(local, old) => self.contents[local.index()] = old,
            }
        }
        output
    }

    fn statement(&mut self, mut statement: Statement, output: &mut Block) {
        statement.operands_mut(&mut |operand| *operand = self.resolve(*operand));
        let first_store = self.stores.len();
        match &mut statement {
            Statement::Let(value, operation) => {
                let operation = std::mem::replace(operation, Operation::Zero);
                self.replacements[value.index()] = self.define(*value, operation, output);
                return;
            }
            Statement::Store(place, value) => {
                self.keep_in_range(place);
                if let Root::Local(local) = place.root {
                    self.stores.push(local);
                    let is_scalar = self.function.locals[local.index()].as_scalar().is_some();
                    self.set_contents(local, is_scalar.then_some(*value));
                }
            }
            Statement::Check { condition, site, values } => {
                return self.check(*condition, *site, std::mem::take(values), output);
            }
            Statement::If { condition, then, otherwise, site } => {
                let branches = [std::mem::take(then), std::mem::take(otherwise)];
                return self.branch(*condition, branches, *site, output);
            }
            Statement::Block { label, body } => {
                *body = self.nested(std::mem::take(body), |_| {});
                self.forget_since(first_store);
                if !contains(body, &|inner| *inner == Statement::Break(*label)) {
                    return output.append(body);
                }
            }
            Statement::Loop { body, .. } => {
                self.forget(&stored_locals(body));
                *body = self.nested(std::mem::take(body), |_| {});
            }
            Statement::For { counter, start, end, inclusive, body, .. } => {
                self.forget(&stored_locals(body));
                let counter = Operand::Value(*counter);
                *body = self.nested(std::mem::take(body), |this| {
                    this.facts.bound(*start, counter, 0);
                    this.facts.bound(counter, *end, if *inclusive { 0 } else { -1 });
                });
            }
            _ => {}
        }
        output.push(statement);
    }

    fn resolve(&self, operand: Operand) -> Operand {
        let Operand::Value(value) = operand else { return operand };
        let operand = self.replacements[value.index()].unwrap_or(operand);
        let scalar = self.function.values[value.index()].as_scalar();
        scalar.and_then(|scalar| self.facts.literal(operand, scalar)).map_or(operand, Into::into)
    }

    /// Emits a definition, unless there is an operand to use in the value's place.
    fn define(
        &mut self,
        value: ValueId,
        mut operation: Operation,
        output: &mut Block,
    ) -> Option<Operand> {
        let scalar = self.function.values[value.index()].as_scalar();
        if let Some(source) = source_of_casts(&operation, &self.definitions, &self.facts)
            && let (Operation::Cast(from, to), ty) =
                (&mut operation, &self.function.values[source.index()])
        {
            if *ty == (*to).into() {
                return Some(Operand::Value(source));
            } else if to.is_integer() || *ty != Scalar::Bool.into() {
                *from = Operand::Value(source);
            }
        }
        normalise(&mut operation, &self.definitions, &self.facts);
        if let Some(result) = fold(&operation, scalar, &self.definitions, &self.facts) {
            return Some(result);
        }
        if let Operation::Load(place) | Operation::UniformLoad(place, _) = &mut operation {
            self.keep_in_range(place);
            if let Some(local) = whole_local(place).filter(|_| scalar.is_some()) {
                if let Some(known) = self.contents[local.index()] {
                    return Some(known);
                }
                self.set_contents(local, Some(Operand::Value(value)));
            }
        }
        if self.context.is_repeatable(&operation) {
            let key = (operation.clone(), self.function.values[value.index()].clone());
            if let Some(earlier) = self.available.get(&key) {
                return Some(Operand::Value(*earlier));
            }
            if let Some(scalar) = scalar.filter(|scalar| scalar.is_integer()) {
                self.facts.define(Operand::Value(value), scalar, &operation);
            }
            self.available.insert(key, value);
            self.definitions[value.index()] = Some(operation.clone());
            self.journal.push(Undo::Available(value));
        }
        output.push(Statement::Let(value, operation));
        None
    }

    /// An index can fold to a literal that is out of range, behind a check that always fails.
    fn keep_in_range(&self, place: &mut Place) {
        let mut ty = self.context.program.root_type(self.function, place.root);
        for step in &mut place.steps {
            match step {
                Step::Field(field) => ty = ty.part(*field),
                Step::Index(index) => {
                    if index.as_literal().is_some_and(|i| i.bits() >= ty.part_count().into()) {
                        *index = 0_u32.into();
                    }
                    ty = ty.part(0);
                }
            }
        }
    }

    fn check(
        &mut self,
        condition: Operand,
        site: SiteId,
        values: Vec<Operand>,
        output: &mut Block,
    ) {
        if condition != true.into() {
            output.push(Statement::Check { condition, site, values });
            self.assume(condition, true);
        }
    }

    /// A branch that never comes back becomes the `then` of an `if` with no `else`.
    fn branch(
        &mut self,
        mut condition: Operand,
        [mut then, mut otherwise]: [Block; 2],
        site: Option<SiteId>,
        output: &mut Block,
    ) {
        if !diverges(&then) && (diverges(&otherwise) || then.is_empty()) {
            condition = self.negate(condition, output);
            std::mem::swap(&mut then, &mut otherwise);
        }
        if let Operand::Literal(known) = condition {
            return self.block(if known.bits() == 0 { otherwise } else { then }, output);
        }
        let first_store = self.stores.len();
        let then = self.nested(then, |this| this.assume(condition, true));
        if !diverges(&then) {
            let otherwise = self.nested(otherwise, |this| this.assume(condition, false));
            self.forget_since(first_store);
            return output.push(Statement::If { condition, then, otherwise, site });
        }
        if let [values_made @ .., Statement::Check { site, values, .. }] = &then[..]
            && only_makes_values(values_made)
        {
            let is_definition = |it: &&Statement| matches!(it, Statement::Let(..));
            output.extend(values_made.iter().filter(is_definition).cloned());
            let holds = self.negate(condition, output);
            self.check(holds, *site, values.clone(), output);
        } else {
            output.push(Statement::If { condition, then, otherwise: Vec::new(), site });
        }
        self.assume(condition, false);
        self.block(otherwise, output);
    }

    fn negate(&mut self, condition: Operand, output: &mut Block) -> Operand {
        let value = new_value(&mut self.function.values, Scalar::Bool.into());
        self.facts.declare(Some(Scalar::Bool));
        self.replacements.push(None);
        self.definitions.push(None);
        let found = self.define(value, Operation::Unary(UnaryOp::Not, condition), output);
        self.resolve(found.unwrap_or(Operand::Value(value)))
    }

    fn assume(&mut self, condition: Operand, truth: bool) {
        self.facts.assume(condition, truth, &self.definitions);
    }

    fn set_contents(&mut self, local: LocalId, contents: Option<Operand>) {
        let old = std::mem::replace(&mut self.contents[local.index()], contents);
        if old.is_some() || contents.is_some() {
            self.journal.push(Undo::Contents(local, old));
        }
    }

    fn forget_since(&mut self, first_store: usize) {
        for index in first_store..self.stores.len() {
            self.set_contents(self.stores[index], None);
        }
    }

    fn forget(&mut self, locals: &[LocalId]) {
        for &local in locals {
            self.set_contents(local, None);
        }
    }
}

/// Whether the code before a panic can run in front of its branch, which then is a check that other
/// passes can prove. Its stores are dropped, and `sink_values` moves the rest back.
fn only_makes_values(block: &[Statement]) -> bool {
    let stored = stored_locals(block);
    block.iter().all(|statement| match statement {
        Statement::Let(_, operation) => is_cheap(operation) || is_fixed(operation, &stored),
        Statement::Store(place, _) => matches!(place.root, Root::Local(_)),
        _ => false,
    })
}
