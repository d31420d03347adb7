//! Makes, copies and runs closures.
//!
//! A closure's value has a location for each capture. Where it changes a copy of its own, that is a
//! variable, which each call updates in place. So a copy of the closure needs new variables.

use super::frame::InlineFrame;
use super::value::{Closure, Location, Value};
use super::{Flow, Lowering};
use crate::typeck::ty::Ty;
use crate::typeck::typed::{self, Capture, CaptureKind, Projection};
use std::rc::Rc;

/// A capture's location, and the steps from some place to it.
type Piece<'c> = (&'c [Projection], &'c Location);

impl Lowering<'_> {
    pub(super) fn closure(&mut self, source: &Rc<typed::Closure>) -> Flow<Value> {
        let instance = self.frame.instance.clone();
        let (mut locations, mut types) = (Vec::new(), Vec::new());
        for Capture { variable, path, kind } in &instance.body.captures[source.index] {
            let (mut location, mut ty) =
                (self.frame.variable(*variable)?, self.variable_type(*variable));
            for step in path {
                (location, ty) = match *step {
                    Projection::Field(field) => {
                        let layout = self.layout(&ty)?;
                        (
                            location.field(field)?,
                            layout.parts[layout.position(0, field)? as usize].clone(),
                        )
                    }
                    Projection::Deref => (self.read(&location, &ty)?.referent()?, ty.referent()),
                };
            }
            // Whether Rust moves it or borrows it depends on its traits, which are unknown here.
            if *kind == CaptureKind::Copied && !source.is_move && self.owns_cell(&location)? {
                return self.refuse(
                    "a closure that owns a `Cell` can only be captured with `move`; let it borrow \
                     the `Cell` instead",
                );
            }
            locations.push(self.capture(&location, &ty, *kind)?);
            types.push(ty);
        }
        let (source, types) = (source.clone(), types.into());
        Ok(Value::Closure(Rc::new(Closure { source, instance, locations, types })))
    }

    fn capture(&mut self, location: &Location, ty: &Ty, kind: CaptureKind) -> Flow<Location> {
        match kind {
            CaptureKind::Borrowed => Ok(location.clone()),
            CaptureKind::Copied if !self.has_cell(ty)? => {
                self.read(location, ty).map(Location::Value)
            }
            CaptureKind::Copied | CaptureKind::State => {
                self.read(location, ty).and_then(|value| self.variable_with(&value, ty))
            }
        }
    }

    /// Whether there is a closure here that a call changes, even if it is not `mut`.
    pub(super) fn owns_cell(&mut self, location: &Location) -> Flow<bool> {
        let inner: Vec<Location> = match location {
            Location::Slot(slot) if self.holds_closure(*slot) => {
                vec![Location::Value(self.read_slot(*slot)?)]
            }
            Location::Choice { options, .. } => options.to_vec(),
            Location::Parts(parts) => parts.to_vec(),
            Location::Value(Value::Parts(parts)) => {
                parts.iter().cloned().map(Location::Value).collect()
            }
            Location::Value(Value::Closure(closure)) => {
                let mut owned = Vec::new();
                for (capture, (location, ty)) in
                    closure.captures().iter().zip(closure.locations.iter().zip(&*closure.types))
                {
                    match capture.kind {
                        CaptureKind::Borrowed => {}
                        _ if self.has_cell(ty)? => return Ok(true),
                        _ => owned.push(location.clone()),
                    }
                }
                owned
            }
            _ => Vec::new(),
        };
        inner.iter().try_fold(false, |found, location| Ok(found || self.owns_cell(location)?))
    }

    /// The value, with new state for each closure that it owns.
    pub(super) fn with_own_state(&mut self, value: &Value) -> Flow<Value> {
        match value {
            Value::Parts(parts) => parts
                .iter()
                .map(|part| self.with_own_state(part))
                .collect::<Flow<_>>()
                .map(Value::Parts),
            Value::Closure(closure) => {
                let captures =
                    closure.captures().iter().zip(&closure.locations).zip(&*closure.types);
                let copies = captures
                    .map(|((capture, location), ty)| self.capture(location, ty, capture.kind));
                Ok(closure.with(copies.collect::<Flow<_>>()?))
            }
            other => Ok(other.clone()),
        }
    }

    pub(super) fn run_closure(&mut self, closure: &Closure, arguments: Vec<Value>) -> Flow<Value> {
        let (frame, captures) = (InlineFrame::new(closure.instance.clone()), closure.captures());
        self.in_frame(frame.clone(), |this| {
            captures.iter().try_for_each(|Capture { variable, .. }| {
                let own = captures
                    .iter()
                    .zip(&closure.locations)
                    .filter(|(it, _)| it.variable == *variable);
                let pieces: Vec<_> =
                    own.map(|(capture, location)| (&capture.path[..], location)).collect();
                let location = this.assemble(&pieces, &this.variable_type(*variable))?;
                frame.set(*variable, location);
                Ok(())
            })
        })?;
        self.run(frame, &closure.source.code, arguments)
    }

    /// A stand-in for a variable, in which the body's paths lead to the captured pieces.
    fn assemble(&mut self, pieces: &[Piece], ty: &Ty) -> Flow<Location> {
        let beyond = |step| -> Vec<Piece> {
            let rests = pieces
                .iter()
                .map(|(path, location)| Some((path.strip_prefix(&[step])?, *location)));
            rests.flatten().collect()
        };
        Ok(match pieces.first() {
            // Any access to this is an internal error.
            None => Location::Parts(Rc::new([])),
            Some(([], location)) => Location::clone(location),
            Some(([Projection::Deref, ..], _)) => {
                Location::Value(self.assemble(&beyond(Projection::Deref), &ty.referent())?.borrow())
            }
            Some(([Projection::Field(_), ..], _)) => {
                let layout = self.layout(ty)?;
                let fields = (0..).zip(&layout.parts);
                let fields =
                    fields.map(|(field, ty)| self.assemble(&beyond(Projection::Field(field)), ty));
                Location::Parts(fields.collect::<Flow<_>>()?)
            }
        })
    }
}
