//! One use of a generic function or constant.

use crate::signature::Math;
use crate::typeck::ty::{DefId, Ty};
use crate::typeck::typed::Body;
use proc_macro2::Span;
use std::rc::Rc;

/// One instance of a function or a constant.
pub(super) struct Instance {
    pub(super) id: DefId,
    pub(super) arguments: Vec<Ty>,
    pub(super) body: Rc<Body>,
    pub(super) rules: NumericRules,
    /// The instance that called it.
    pub(super) caller: Option<Rc<Instance>>,
    /// For library code, the user's call, which its faults and refusals name.
    pub(super) blame: Option<Span>,
}

/// What a function inherits from its caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NumericRules {
    pub(super) math: Option<Math>,
    pub(super) reports_overflow: bool,
}
