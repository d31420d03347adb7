//! Where the variables of a routine live.
//!
//! Most are plain locals, which are saved around a call. One that a call refers to is instead an
//! array with an element for each frame, so a reference to it is a location like any other.

use super::marker::Marker;
use crate::lower::slot::Storage;
use crate::lower::value::{Leaf, Location, Value};
use crate::lower::{Flow, Lowering, Stop};
use crate::typeck::ty::Ty;
use std::ops::Range;
use twinkernel_ir::LocalId;

impl Lowering<'_> {
    /// Storage for a value that changes.
    pub(in crate::lower) fn variable(&mut self, ty: &Ty) -> Flow<Location> {
        let level = self.regions.len();
        let Some(region) = self.regions.last() else {
            return self.variable_in(Storage::default(), ty);
        };
        let Some(routine) = region.attempt.routine else { return self.shared_variable(ty, false) };
        let start = self.here.start();
        let origin = (self.frame.instance.id, start.line, start.column, ty.clone());
        if !region.lent.contains(&origin) {
            let (variable, locals) = self.with_locals(Storage { level, frames: None }, ty)?;
            let origins = locals.clone().map(|local| (LocalId::new(local), origin.clone()));
            self.innermost_region()?.attempt.origins.extend(origins);
            self.declare_locals(locals);
            return Ok(variable);
        }
        let (key, region) = ((routine, origin), self.innermost_region()?);
        let taken = region.attempt.taken.entry(key.clone()).or_default();
        let (position, frame) = (std::mem::replace(taken, *taken + 1), region.registers.frame);
        if position == region.stacked.entry(key.clone()).or_default().len() {
            let variable = self.shared_variable(ty, true)?;
            self.innermost_region()?.stacked.entry(key.clone()).or_default().push(variable);
        }
        Ok(self.innermost_region()?.stacked[&key][position].in_frame(frame))
    }

    /// A variable that all activations can reach. It is kept from one attempt to the next.
    pub(super) fn shared_variable(&mut self, ty: &Ty, is_stacked: bool) -> Flow<Location> {
        let (level, frames) = (self.regions.len() - 1, is_stacked.then_some(self.stack));
        let (variable, locals) = self.with_locals(Storage { level, frames }, ty)?;
        let (bytes, region) = (self.layout(ty)?.bytes, self.innermost_region()?);
        if let Some(routine) = region.attempt.routine.filter(|_| is_stacked) {
            region.owners.extend(locals.clone().map(|local| (LocalId::new(local), routine)));
            region.frame_bytes += bytes;
        }
        region.shared_locals.push(locals);
        region.lower_again();
        Ok(variable)
    }

    fn with_locals(&mut self, storage: Storage, ty: &Ty) -> Flow<(Location, Range<usize>)> {
        let first = self.code.function.locals.len();
        let variable = self.variable_in(storage, ty)?;
        Ok((variable, first..self.code.function.locals.len()))
    }

    pub(super) fn declare_locals(&mut self, locals: Range<usize>) {
        if !locals.is_empty() {
            self.mark(Marker::Declare(locals));
        }
    }

    pub(super) fn mark(&mut self, marker: Marker) {
        if let Some(region) = self.regions.last_mut() {
            region.attempt.markers.push(&mut self.code, marker);
        }
    }

    /// Whether a slot of this storage can hold the value. Not yet, if the slot outlives a routine's
    /// plain variable that the value refers to. That variable is stacked in the next attempt.
    pub(in crate::lower) fn can_hold(&mut self, storage: Storage, value: &Value) -> Flow<bool> {
        let Some(region) = self.regions.get_mut(storage.level) else { return Ok(true) };
        let mut can_hold = true;
        for local in value.locals() {
            let attempt = &mut region.attempt;
            if let Some(origin) = attempt.origins.get(&local) {
                region.lent.insert(origin.clone());
                (attempt.is_stale, can_hold) = (true, false);
            } else if attempt.routine.is_some()
                && !attempt.is_stale
                && local.index() >= attempt.first_local
            {
                return Err(Stop::Bug("a call refers to a local that is no variable"));
            }
        }
        Ok(can_hold)
    }

    /// Whether the values may refer to the running routine's frame, which a tail call would reuse.
    pub(super) fn lends_own_frame(&mut self, values: &[Value]) -> Flow<bool> {
        let region = &*self.innermost_region()?;
        let is_own = |local| region.owners.get(&local).copied() == region.attempt.routine;
        Ok(values.iter().flat_map(Value::locals).any(is_own))
    }

    /// An immutable variable is part of the shape of a reference to it. So a list that grows with
    /// each call would have ever new shapes, unless its links are stored in variables.
    pub(super) fn without_chains(&mut self, values: Vec<Value>, types: &[Ty]) -> Flow<Vec<Value>> {
        values.iter().zip(types).map(|(value, ty)| self.unchained(value, ty)).collect()
    }

    fn unchained(&mut self, value: &Value, ty: &Ty) -> Flow<Value> {
        Ok(match value {
            _ if !is_chain(&Location::Value(value.clone())) => value.clone(),
            Value::Parts(parts) => {
                let types = self.part_types(ty, parts.len())?;
                Value::Parts(self.without_chains(parts.to_vec(), &types)?.into())
            }
            Value::Reference(referent) => self.unchained_place(referent, &ty.referent())?.borrow(),
            Value::Closure(closure) => {
                let captures = closure.locations.iter().zip(&*closure.types);
                let locations = captures.map(|(location, ty)| self.unchained_place(location, ty));
                closure.with(locations.collect::<Flow<_>>()?)
            }
            other => other.clone(),
        })
    }

    fn unchained_place(&mut self, location: &Location, ty: &Ty) -> Flow<Location> {
        Ok(match location {
            Location::Value(value) if is_chain(location) => {
                let value = self.unchained(value, ty)?;
                self.variable_with(&value, ty)?
            }
            Location::Choice { tag, options } => {
                let options = options.iter().map(|option| self.unchained_place(option, ty));
                Location::Choice { tag: *tag, options: options.collect::<Flow<_>>()? }
            }
            Location::Dynamic { ty, value } => {
                Location::Dynamic { ty: ty.clone(), value: self.unchained_place(value, ty)?.into() }
            }
            Location::Slice { base, start, len } => match &**base {
                Location::Value(Value::Parts(elements)) => {
                    let array = Ty::array(ty.element(), elements.len());
                    let base = self.unchained_place(base, &array)?.into();
                    Location::Slice { base, start: *start, len: *len }
                }
                _ => location.clone(),
            },
            other => other.clone(),
        })
    }
}

/// Whether it holds a reference to something that holds a reference.
fn is_chain(location: &Location) -> bool {
    fn has_links(location: &Location, links: u32) -> bool {
        let is_link = matches!(location, Location::Value(Value::Reference(_)) | Location::Slot(_));
        let left = links - u32::from(is_link);
        left == 0 || location.inner().iter().any(|inner| has_links(inner, left))
    }
    has_links(location, 2)
}

impl Value {
    fn locals(&self) -> Vec<LocalId> {
        let mut locals = Vec::new();
        self.rewrite(&mut |leaf| {
            if let Leaf::Local(local) = leaf {
                locals.push(local);
            }
            leaf
        });
        locals
    }
}
