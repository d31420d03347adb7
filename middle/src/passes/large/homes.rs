//! Gives a private variable to each large parameter, local and result of a function.
//!
//! Nothing recurses, so a function can have its own. They are shared where that saves a copy.

use super::is_large;
use crate::edit::{accessed_local, contains, whole_local};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::slice::from_ref;
use twinkernel_ir::{
    Function, Initial, LocalId, Operand, Operation, Private, PrivateId, Statement, Type, ValueId,
    walk,
};

pub struct Homes {
    /// One for each parameter, which is `None` if that is small.
    pub parameters: Vec<Option<PrivateId>>,
    pub locals: BTreeMap<LocalId, PrivateId>,
    pub result: Option<PrivateId>,
}

impl Homes {
    pub fn choose(privates: &mut Vec<Private>, function: &Function) -> Self {
        let mut used = BTreeSet::new();
        walk(&function.body, &mut |statement| used.extend(accessed_local(statement)));
        used.retain(|local| is_large(&function.locals[local.index()]));
        let home = |local: LocalId| (local, new_private(privates, &function.locals[local.index()]));
        let locals: BTreeMap<_, _> = used.into_iter().map(home).collect();

        let mut share_or_add = |ty: &Type, local: &dyn Fn() -> Option<LocalId>| {
            is_large(ty).then(|| local().map_or_else(|| new_private(privates, ty), |l| locals[&l]))
        };
        let parameters = function.parameters.iter().map(|&parameter| {
            share_or_add(&function.values[parameter.index()], &|| moved_to(function, parameter))
        });
        let parameters = parameters.collect();
        let result = function.result.as_ref();
        let result = result.and_then(|ty| share_or_add(ty, &|| returned_local(function)));
        Self { parameters, locals, result }
    }
}

pub fn new_private(privates: &mut Vec<Private>, ty: &Type) -> PrivateId {
    let (name, ty) = (format!("large{}", privates.len()), ty.clone());
    privates.push(Private { name, ty, initial: Initial::Any, is_output: false });
    PrivateId::new(privates.len() - 1)
}

/// The local whose first value is the parameter, if the parameter has no other use.
fn moved_to(function: &Function, parameter: ValueId) -> Option<LocalId> {
    let uses = |statement: &Statement| {
        let mut found = false;
        statement.operands(&mut |operand| found |= *operand == Operand::Value(parameter));
        found
    };
    let body = &function.body;
    let position = body.iter().position(|statement| contains(from_ref(statement), &uses))?;
    let Statement::Store(place, _) = &body[position] else { return None };
    let local = whole_local(place)?;
    let touches = |statement: &Statement| accessed_local(statement) == Some(local);
    (!contains(&body[..position], &touches) && !contains(&body[position + 1..], &uses))
        .then_some(local)
}

/// The local that every `return` gives whole.
fn returned_local(function: &Function) -> Option<LocalId> {
    let (mut loads, mut returned) = (HashMap::new(), BTreeSet::new());
    walk(&function.body, &mut |statement| match statement {
        Statement::Let(value, Operation::Load(place)) => {
            _ = loads.insert(*value, whole_local(place))
        }
        Statement::Return(Some(Operand::Value(value))) => {
            returned.insert(loads.get(value).copied().flatten());
        }
        _ => {}
    });
    returned.pop_first().flatten().filter(|_| returned.is_empty())
}
