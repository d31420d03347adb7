//! The state of one function or closure while it is inlined.

use super::instance::Instance;
use super::tail::TailCalls;
use super::value::Location;
use super::{Flow, Stop};
use crate::typeck::ty::Ty;
use crate::typeck::typed::{TargetId, VariableId};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use twinkernel_ir::Label;

/// The end of a block, a loop or an inlined function.
pub(super) struct Exit {
    pub(super) label: Label,
    pub(super) ty: Ty,
    /// Where jumps leave their value. The first makes it.
    pub(super) result: OnceCell<Location>,
}

#[derive(Clone)]
pub(super) struct InlineFrame {
    pub(super) instance: Rc<Instance>,
    variables: Rc<RefCell<Vec<Option<Location>>>>,
    /// Where `break` and `continue` go, for the loops and blocks around this point.
    pub(super) targets: Vec<(TargetId, Rc<Exit>, Option<Rc<Exit>>)>,
    /// Where `return` goes.
    pub(super) exit: Option<Rc<Exit>>,
    /// Only a recursive function's are listed.
    pub(super) tail_calls: TailCalls,
    /// One of those is being lowered.
    pub(super) is_at_tail_call: bool,
}

impl InlineFrame {
    pub(super) fn new(instance: Rc<Instance>) -> Self {
        Self {
            instance,
            variables: Rc::default(),
            targets: Vec::new(),
            exit: None,
            tail_calls: TailCalls::default(),
            is_at_tail_call: false,
        }
    }

    pub(super) fn variable(&self, id: VariableId) -> Flow<Location> {
        let location = self.variables.borrow().get(id.0 as usize).cloned().flatten();
        location.ok_or(Stop::Bug("a variable is used before it is bound"))
    }

    pub(super) fn set(&self, id: VariableId, location: Location) {
        let (mut variables, index) = (self.variables.borrow_mut(), id.0 as usize);
        if variables.len() <= index {
            variables.resize(index + 1, None);
        }
        variables[index] = Some(location);
    }
}
