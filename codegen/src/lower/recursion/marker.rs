//! What a routine's code holds until the whole region is known.

use std::collections::HashMap;
use std::ops::Range;
use twinkernel_ir::{Block, Label, Statement};
use twinkernel_middle::builder::Builder;
use twinkernel_middle::edit::contains;

pub(super) enum Marker {
    /// Runs this routine in a new frame. Its parameters are stored already.
    Call(usize),
    /// Nothing reads what these locals held before.
    Declare(Range<usize>),
}

/// The IR has no such statements, so each is an empty block whose label is listed here.
#[derive(Default)]
pub(super) struct Markers(HashMap<Label, Marker>);

impl Markers {
    pub(super) fn push(&mut self, code: &mut Builder, marker: Marker) {
        let label = code.label();
        self.0.insert(label, marker);
        code.push(Statement::Block { label, body: Block::new() });
    }

    pub(super) fn get(&self, statement: &Statement) -> Option<(Label, &Marker)> {
        let Statement::Block { label, .. } = statement else { return None };
        Some((*label, self.0.get(label)?))
    }

    pub(super) fn has_call(&self, statement: &Statement) -> bool {
        let is_call = |inner: &Statement| matches!(self.get(inner), Some((_, Marker::Call(_))));
        contains(std::slice::from_ref(statement), &is_call)
    }
}
