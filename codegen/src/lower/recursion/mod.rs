//! Recursion, as a loop with a stack of its own. `docs/architecture.md` has an example.
//!
//! Lowering inlines until it meets a call that it is already inside. It then notes the cycle, and
//! starts the program again. A call of a function on a known cycle opens a *region*: one loop that
//! holds each function of the cycle once, as a *routine*.

mod callee;
mod liveness;
mod machine;
mod marker;
mod region;
mod state;
mod storage;

pub(super) use state::Region;

use super::cycles::Identity;
use super::instance::Instance;
use super::value::{Location, Value};
use super::{Flow, Lowering};
use crate::typeck::ty::Ty;
use callee::Callee;
use std::rc::Rc;

impl Lowering<'_> {
    /// Lowers a function in place, which must not be among the open calls.
    pub(super) fn enter(&mut self, instance: Rc<Instance>, arguments: Vec<Value>) -> Flow<Value> {
        let callee = self.function_callee(instance, &arguments);
        self.enter_callee(callee, arguments)
    }

    /// Lowers the call if it leads back into one that is open, and else gives `None`.
    pub(super) fn call_back(
        &mut self,
        instance: &Rc<Instance>,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let callee = self.function_callee(instance.clone(), arguments);
        let start = self.start_of_cycle(&callee.identity);
        start.map(|start| self.close_cycle(start, callee, arguments.to_vec())).transpose()
    }

    /// Calls a closure through a pointer or a `dyn`, by which it can reach itself.
    pub(super) fn call_closure_indirectly(
        &mut self,
        closure: &Location,
        ty: &Ty,
        mut arguments: Vec<Value>,
    ) -> Flow<Value> {
        arguments.insert(0, closure.clone().borrow());
        let callee = self.closure_callee(ty, &arguments);
        match self.start_of_cycle(&callee.identity) {
            Some(start) => self.close_cycle(start, callee, arguments),
            None => self.enter_callee(callee, arguments),
        }
    }

    fn enter_callee(&mut self, callee: Callee, arguments: Vec<Value>) -> Flow<Value> {
        match self.session.cycles.group_of(&callee.identity) {
            Some(_) => self.region(callee, arguments),
            None => self.run_callee(&callee, arguments, false),
        }
    }

    /// The first of the open calls that is of this function, or of its group.
    fn start_of_cycle(&self, identity: &Identity) -> Option<usize> {
        let cycles = &self.session.cycles;
        match cycles.group_of(identity) {
            None => self.open_calls.iter().position(|open| open == identity),
            group => self.open_calls.iter().position(|open| cycles.group_of(open) == group),
        }
    }

    fn close_cycle(&mut self, start: usize, callee: Callee, arguments: Vec<Value>) -> Flow<Value> {
        let cycles = &self.session.cycles;
        // A helper that is handed a closure, as an iterator's method is, can stay inlined.
        let is_member =
            |open: &&Identity| open.closures.is_empty() || cycles.group_of(open).is_some();
        let on_cycle = self.open_calls[start..].iter().filter(is_member);
        let is_news = cycles.join(&on_cycle.chain([&callee.identity]).collect::<Vec<_>>());
        let has_region = self.regions.last().is_some_and(|region| region.first_call == start);
        if is_news || !has_region {
            self.is_stale = true;
            return self.unreachable();
        }
        self.call_routine(callee, arguments)
    }
}
