//! What is computed once for all the kernels and constants of one macro call.

use super::cycles::Cycles;
use super::layout::Layout;
use super::value::Value;
use crate::typeck::definitions::{Bodies, Definitions, Syntax};
use crate::typeck::infer::infer;
use crate::typeck::ty::{DefId, Ty};
use crate::typeck::typed::Body;
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use twinkernel_ir::Literal;

/// A definition with its generic arguments.
pub(super) type Key = (DefId, Vec<Ty>);

#[derive(Default)]
pub(crate) struct Session {
    /// `None` while the body is being inferred.
    bodies: RefCell<HashMap<Key, Option<Rc<Body>>>>,
    pub(super) layouts: RefCell<HashMap<Ty, Rc<Layout>>>,
    /// What each member of a trait stands for, given the trait's arguments.
    pub(super) implementations: RefCell<HashMap<Key, Key>>,
    /// `None` while the constant is being computed, and after that has failed.
    pub(super) constants: RefCell<HashMap<Key, Option<Rc<[Literal]>>>>,
    pub(super) discriminants: RefCell<HashMap<DefId, Rc<[i128]>>>,
    pub(super) cycles: Cycles,
    type_numbers: RefCell<HashMap<Ty, u32>>,
    /// For each type of function pointer, the functions and closures that have been made one.
    pub(super) pointees: RefCell<HashMap<Ty, Vec<(Ty, Value)>>>,
    /// How many expressions are open, in all programs. They share the stack.
    pub(super) depth: Cell<usize>,
}

impl Session {
    /// A body, with its problems reported if it is the user's. `None` if it depends on itself.
    pub(crate) fn body(
        &self,
        definitions: &Definitions,
        id: DefId,
        arguments: &[Ty],
    ) -> Option<Rc<Body>> {
        let template = definitions.get(id).is_library().then_some(arguments);
        let key = (id, template.unwrap_or_default().to_vec());
        if let Some(known) = self.bodies.borrow().get(&key) {
            return known.clone();
        }
        self.bodies.borrow_mut().insert(key.clone(), None);
        let body = Rc::new(infer(definitions, id, template));
        if template.is_none() {
            body.problems.iter().for_each(|problem| definitions.report(problem.clone()));
        }
        self.bodies.borrow_mut().insert(key, Some(body.clone()));
        Some(body)
    }

    /// What stands for a `TypeId`.
    pub(super) fn number_of(&self, ty: &Ty) -> u32 {
        let mut numbers = self.type_numbers.borrow_mut();
        let next = numbers.len() as u32;
        *numbers.entry(ty.clone()).or_insert(next)
    }

    /// Infers all that `root` names, so that one build reports the errors of all.
    pub(crate) fn check(&self, definitions: &Definitions, root: DefId) {
        let (mut pending, mut seen) = (vec![root], HashSet::new());
        while let Some(id) = pending.pop() {
            let has_body = matches!(
                definitions.get(id).syntax,
                Syntax::Function { body: Some(_), .. } | Syntax::Constant { value: Some(_), .. }
            );
            if has_body
                && seen.insert(id)
                && let Some(body) = self.body(definitions, id, &[])
            {
                pending.extend(body.mentions.iter().rev());
            }
        }
    }
}

impl Bodies for Session {
    fn evaluate(&self, definitions: &Definitions, constant: DefId) -> Option<i128> {
        let scalars = self
            .evaluate_constant(definitions, constant, &[], definitions.get(constant).span)
            .ok()?;
        match scalars[..] {
            [low, high] => Some(high.integer() << 64 | low.integer()),
            _ => scalars.first().map(|value| value.integer()),
        }
    }

    fn reveal(&self, definitions: &Definitions, function: DefId) -> Ty {
        self.body(definitions, function, &[])
            .map_or_else(Ty::error, |body| body.solved(&body.code.output))
    }
}
