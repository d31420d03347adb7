//! Replaces a function's large values by the places that hold them.

use super::homes::{Homes, new_private};
use super::{is_large, lifetimes::overwritten_values};
use crate::analysis::Scopes;
use crate::builder::Builder;
use std::collections::{HashMap, HashSet};
use twinkernel_ir::{
    Block, Function, FunctionId, Operand, Operation, Place, Private, Program, Root, Statement,
    Step, Type, ValueId,
};

pub fn rewrite(program: &mut Program, function: &mut Function, own: &Homes, callees: &[Homes]) {
    let (scopes, overwritten) = (Scopes::of(function), overwritten_values(program, function));
    let mut pass = Rewrite {
        privates: &mut program.privates,
        own,
        callees,
        overwritten,
        large: HashMap::new(),
        small: HashMap::new(),
    };
    for (parameter, home) in function.parameters.iter().zip(&own.parameters) {
        pass.large.extend(home.map(|home| (*parameter, Held::At(Root::Private(home).into()))));
    }
    function.parameters.retain(|parameter| !pass.large.contains_key(parameter));
    function.result.take_if(|ty| is_large(ty));
    Builder::rewrite(function, |b, body| {
        for (local, home) in own.locals.iter().filter(|(local, _)| scopes.may_be_stale(**local)) {
            let ty = b.function.locals[local.index()].clone();
            pass.copy(b, &Held::Zero, Root::Private(*home).into(), &ty);
        }
        pass.block(b, body);
    });
}

/// Where the scalars of a large value are.
#[derive(Clone)]
enum Held {
    At(Place),
    Zero,
    Parts(Vec<Operand>),
}

struct Rewrite<'a> {
    privates: &'a mut Vec<Private>,
    own: &'a Homes,
    callees: &'a [Homes],
    overwritten: HashSet<ValueId>,
    large: HashMap<ValueId, Held>,
    /// What stands for a small part of a large value, where that needs no load.
    small: HashMap<ValueId, Operand>,
}

impl Rewrite<'_> {
    fn block(&mut self, b: &mut Builder, block: Block) {
        for mut statement in block {
            statement.operands_mut(&mut |operand| {
                if let Operand::Value(value) = operand {
                    *operand = self.small.get(value).copied().unwrap_or(*operand);
                }
            });
            if let Statement::Store(place, _) | Statement::Let(_, Operation::Load(place)) =
                &mut statement
                && let Root::Local(local) = place.root
                && let Some(home) = self.own.locals.get(&local)
            {
                place.root = Root::Private(*home);
            }
            self.statement(b, statement);
        }
    }

    fn statement(&mut self, b: &mut Builder, statement: Statement) {
        match statement {
            Statement::Let(value, Operation::Extract(whole, part))
                if self.held(whole).is_some() =>
            {
                self.extract(b, value, whole, part);
            }
            Statement::Let(value, operation) if is_large(&b.function.values[value.index()]) => {
                let held = self.define(b, value, operation);
                self.large.insert(value, held);
            }
            Statement::Let(value, Operation::Call(callee, arguments)) => {
                let call = self.call(b, callee, arguments);
                b.push(Statement::Let(value, call));
            }
            Statement::Run(Operation::Call(callee, arguments)) => {
                let call = self.call(b, callee, arguments);
                b.push(Statement::Run(call));
            }
            Statement::Store(place, value) => self.store(b, place, value),
            Statement::Return(Some(value)) if self.held(value).is_some() => {
                let home = self.own.result.expect("a large result has a home");
                self.store(b, Root::Private(home).into(), value);
                b.push(Statement::Return(None));
            }
            _ => b.push_with(statement, &mut |b, inner| self.block(b, inner)),
        }
    }

    fn held(&self, operand: Operand) -> Option<&Held> {
        let Operand::Value(value) = operand else { return None };
        self.large.get(&value)
    }

    fn define(&mut self, b: &mut Builder, value: ValueId, operation: Operation) -> Held {
        let ty = b.function.values[value.index()].clone();
        let source = match operation {
            Operation::Zero => return Held::Zero,
            Operation::Compose(parts) => return Held::Parts(parts),
            Operation::UniformLoad(place, site) => {
                b.push(Statement::Barrier(site));
                let copy = self.snapshot(b, place, &ty);
                b.push(Statement::Barrier(site));
                return copy;
            }
            Operation::Load(place) => place,
            Operation::Call(callee, arguments) => {
                let call = self.call(b, callee, arguments);
                b.push(Statement::Run(call));
                let home = self.callees[callee.index()].result;
                Root::Private(home.expect("a large result has a home")).into()
            }
            _ => unreachable!("no other operation gives an array or a struct"),
        };
        match self.overwritten.contains(&value) {
            true => self.snapshot(b, source, &ty),
            false => Held::At(source),
        }
    }

    fn snapshot(&mut self, b: &mut Builder, source: Place, ty: &Type) -> Held {
        let copy = Place::from(Root::Private(new_private(self.privates, ty)));
        self.copy(b, &Held::At(source), copy.clone(), ty);
        Held::At(copy)
    }

    fn extract(&mut self, b: &mut Builder, value: ValueId, whole: Operand, part: u32) {
        let (step, ty) = (step(&b.type_of(whole), part), b.function.values[value.index()].clone());
        match (self.held(whole).expect("it is large").clone(), is_large(&ty)) {
            (Held::At(place), true) => _ = self.large.insert(value, Held::At(place.join(step))),
            (Held::At(place), false) => {
                b.push(Statement::Let(value, Operation::Load(place.join(step))))
            }
            (Held::Zero, true) => _ = self.large.insert(value, Held::Zero),
            (Held::Zero, false) => _ = self.small.insert(value, b.zero(&ty)),
            (Held::Parts(parts), _) => _ = self.small.insert(value, parts[part as usize]),
        }
    }

    /// Puts the large arguments in the callee's variables.
    fn call(&self, b: &mut Builder, callee: FunctionId, arguments: Vec<Operand>) -> Operation {
        let mut small = Vec::new();
        for (argument, home) in arguments.into_iter().zip(&self.callees[callee.index()].parameters)
        {
            match home {
                Some(home) => self.store(b, Root::Private(*home).into(), argument),
                None => small.push(argument),
            }
        }
        Operation::Call(callee, small)
    }

    fn store(&self, b: &mut Builder, to: Place, value: Operand) {
        match self.held(value) {
            Some(held) => self.copy(b, held, to, &b.type_of(value)),
            None => b.store(&to, value),
        }
    }

    fn copy(&self, b: &mut Builder, from: &Held, to: Place, ty: &Type) {
        let whole = match from {
            Held::At(place) if *place == to => return,
            Held::At(place) => b.load(place, ty.clone()),
            Held::Zero => b.zero(ty),
            Held::Parts(parts) => {
                for (index, part) in (0..).zip(parts) {
                    self.store(b, to.join(step(ty, index)), *part);
                }
                return;
            }
        };
        b.store(&to, whole);
    }
}

fn step(whole: &Type, part: u32) -> Step {
    match whole {
        Type::Array(..) => Step::Index(part.into()),
        _ => Step::Field(part),
    }
}
