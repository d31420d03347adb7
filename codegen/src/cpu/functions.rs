//! The functions that have been written so far. Each is written at its first call.

use super::cost::Cost;
use super::kernel::Target;
use super::out::Out;
use std::collections::HashMap;
use twinkernel_ir::FunctionId;

#[derive(Clone)]
pub struct Functions {
    pub scalar: Out,
    pub lanes: Out,
    /// What each further call adds to its caller.
    pub costs: HashMap<(FunctionId, Target), Cost>,
}

impl Functions {
    /// The functions will be appended to `out`.
    pub fn new(out: &Out) -> Self {
        Self { scalar: out.fork(), lanes: out.fork(), costs: HashMap::new() }
    }
}
