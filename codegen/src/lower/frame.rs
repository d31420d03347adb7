//! The state of one function or closure while it is lowered.

use super::flow::Exit;
use super::value::Location;
use crate::signature::Math;
use crate::typeck::ty::{DefId, Ty};
use crate::typeck::typed::{Body, Code, ForBody, TargetId, VariableId};
use proc_macro2::Span;
use std::cell::RefCell;
use std::rc::Rc;

/// One instance of a function or a constant.
pub(super) struct Instance {
    pub(super) id: DefId,
    pub(super) arguments: Vec<Ty>,
    pub(super) body: Rc<Body>,
    pub(super) mode: Mode,
    /// The instance that called it.
    pub(super) caller: Option<Rc<Instance>>,
    /// For library code, the user's call, which its faults and refusals name.
    pub(super) blame: Option<Span>,
}

/// What a function inherits from its caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mode {
    pub(super) math: Option<Math>,
    pub(super) reports_overflow: bool,
}

#[derive(Clone)]
pub(super) struct Frame {
    pub(super) instance: Rc<Instance>,
    variables: Rc<RefCell<Vec<Option<Location>>>>,
    /// Where `break` and `continue` go, for the loops and blocks around this point.
    pub(super) targets: Vec<(TargetId, Rc<Exit>, Option<Rc<Exit>>)>,
    /// Where `return` goes.
    pub(super) exit: Option<Rc<Exit>>,
}

impl Frame {
    pub(super) fn new(instance: Rc<Instance>) -> Self {
        Self { instance, variables: Rc::default(), targets: Vec::new(), exit: None }
    }

    pub(super) fn variable(&self, id: VariableId) -> Location {
        self.variables.borrow().get(id.0 as usize).cloned().flatten().unwrap_or(Location::ABSENT)
    }

    pub(super) fn set(&self, id: VariableId, location: Location) {
        let (mut variables, index) = (self.variables.borrow_mut(), id.0 as usize);
        if variables.len() <= index {
            variables.resize(index + 1, None);
        }
        variables[index] = Some(location);
    }
}

#[derive(Clone)]
pub(super) enum Callable {
    Closure(Closure),
    /// The body of a `for` loop, which the library's iterators call like a closure. Since every
    /// call is inlined, `break` and `return` can jump out through them.
    ForBody {
        body: Rc<ForBody>,
        frame: Frame,
        exit: Rc<Exit>,
    },
}

#[derive(Clone)]
pub(super) struct Closure {
    pub(super) code: Rc<Code>,
    pub(super) instance: Rc<Instance>,
    pub(super) captures: Vec<(VariableId, Location)>,
    /// Whether the captures are its own copies, which it may change.
    pub(super) owns_state: bool,
}

impl Callable {
    pub(super) fn map_captures(&self, mut change: impl FnMut(&Location) -> Location) -> Self {
        let mut changed = self.clone();
        if let Self::Closure(closure) = &mut changed {
            closure.captures.iter_mut().for_each(|(_, location)| *location = change(location));
        }
        changed
    }
}

impl PartialEq for Callable {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Closure(a), Self::Closure(b)) => {
                Rc::ptr_eq(&a.code, &b.code)
                    && a.instance.arguments == b.instance.arguments
                    && a.captures == b.captures
            }
            _ => std::ptr::eq(self, other),
        }
    }
}
