//! What is known of a region while it is lowered.
//!
//! A region starts from the cheapest assumptions: that no parameter changes from call to call, and
//! that no variable is lent to a call. It is lowered again until an attempt disproves none.

use super::callee::Callee;
use super::machine::Registers;
use super::marker::Markers;
use crate::lower::value::{Location, Value};
use crate::typeck::ty::{DefId, Ty};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use twinkernel_ir::{LocalId, ValueId};

/// Knows a variable again in the next attempt: its function, line, column and type. Several
/// variables may share one.
pub(super) type Origin = (DefId, usize, usize, Ty);

pub(in crate::lower) struct Region {
    /// Where the routine that is being lowered is among the open calls.
    pub(super) first_call: usize,
    /// What comes before these is outside the region, and stays the same while it runs.
    pub(super) first_value: ValueId,
    pub(super) first_local: LocalId,
    pub(super) registers: Registers,
    pub(super) routines: Vec<Routine>,
    /// One variable for each type of result, so that a tail call leaves its result in place.
    pub(super) results: Vec<(Ty, Location)>,
    /// The variables that calls refer to. Each of those lives on the stack.
    pub(super) lent: HashSet<Origin>,
    /// By routine, with a placeholder for the frame.
    pub(super) stacked: HashMap<(usize, Origin), Vec<Location>>,
    /// The routine of each local of those.
    pub(super) owners: HashMap<LocalId, usize>,
    pub(super) frame_bytes: u64,
    /// The locals of its parameters, results and stacked variables.
    pub(super) shared_locals: Vec<Range<usize>>,
    pub(super) attempt: Attempt,
}

pub(super) struct Routine {
    pub(super) callee: Callee,
    pub(super) parameters: Vec<(Ty, Parameter)>,
    pub(super) output: Ty,
}

#[derive(Clone)]
pub(super) enum Parameter {
    /// Every call passes this value from outside the region.
    Invariant(Value),
    /// The variable in which a call leaves the argument.
    Varying(Location),
}

#[derive(Default)]
pub(super) struct Attempt {
    pub(super) is_stale: bool,
    /// Unless it is stale, all locals from this one on belong to one activation of a routine.
    pub(super) first_local: usize,
    /// The routines that are called.
    pub(super) called: Vec<usize>,
    /// The one that is being lowered.
    pub(super) routine: Option<usize>,
    pub(super) origins: HashMap<LocalId, Origin>,
    /// How many of the stacked variables are taken.
    pub(super) taken: HashMap<(usize, Origin), usize>,
    pub(super) markers: Markers,
}

impl Region {
    pub(in crate::lower) fn lower_again(&mut self) {
        self.attempt.is_stale = true;
    }
}
