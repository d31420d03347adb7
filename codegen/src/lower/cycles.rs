//! Which functions recurse. A cycle is found when lowering meets a call that it is already inside.

use crate::typeck::ty::{DefId, Ty};
use std::cell::RefCell;
use std::collections::HashMap;

/// What rustc would compile as one function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    /// `None` for a closure, which is then the first of `closures`.
    pub(super) function: Option<(DefId, Vec<Ty>)>,
    /// Those in its arguments, since a type does not say which closure it is.
    pub(super) closures: Vec<ClosureCode>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ClosureCode {
    /// The address of its typed tree, and the generic arguments of the function that makes it.
    Written(usize, Vec<Ty>),
    ForBody(usize),
}

/// Functions that call each other, and so share a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Group(usize);

#[derive(Default)]
pub(super) struct Cycles(RefCell<HashMap<Identity, Group>>);

impl Cycles {
    pub(super) fn group_of(&self, identity: &Identity) -> Option<Group> {
        self.0.borrow().get(identity).copied()
    }

    /// Makes one group of these and of their groups. Gives whether that is news.
    pub(super) fn join(&self, members: &[&Identity]) -> bool {
        let old: Vec<_> = members.iter().map(|member| self.group_of(member)).collect();
        let mut groups = self.0.borrow_mut();
        let joined = old.iter().flatten().next().copied().unwrap_or(Group(groups.len()));
        for group in groups.values_mut().filter(|group| old.contains(&Some(**group))) {
            *group = joined;
        }
        groups.extend(members.iter().map(|member| (Identity::clone(member), joined)));
        old.iter().any(|group| *group != Some(joined))
    }
}
