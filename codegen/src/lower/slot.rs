//! Variables that hold a reference.
//!
//! A reference is a shape that is known at build time, with run-time indices. A variable has a tag,
//! and locals for the indices of each shape that was ever stored in it. A loop that stores a new
//! shape after it has read the variable is written again.

use super::value::{Location, Slot, Split, Value};
use super::{Flow, Lowering, Stop};
use crate::problem::CHOICE_OF_FUNCTIONS;
use crate::typeck::ty::Ty;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use twinkernel_ir::{LocalId, Operand, Place, Root, Scalar, Type};
use twinkernel_middle::builder::Time;

pub(super) struct SlotState {
    created: Time,
    last_read: Cell<Time>,
    alternatives: RefCell<Vec<Alternative>>,
    /// The start and the length, if it holds a slice. They are the same locals for all shapes.
    bounds: Option<[Place; 2]>,
}

struct Alternative {
    shape: Value,
    locals: Vec<(Place, Type)>,
}

fn tag_place(slot: Slot) -> Place {
    Root::Local(slot.tag).into()
}

impl Lowering<'_> {
    pub(super) fn new_slot(&mut self, ty: &Ty) -> Slot {
        let tag = LocalId::new(self.code.function.locals.len());
        self.code.local(Scalar::U32.into());
        let is_slice = ty.referent().kind() == crate::typeck::ty::Kind::Slice;
        let bounds = is_slice.then(|| [(); 2].map(|()| self.code.local(Scalar::U32.into())));
        self.slots.push(Rc::new(SlotState {
            created: self.code.tick(),
            last_read: Cell::default(),
            alternatives: RefCell::default(),
            bounds,
        }));
        Slot { index: self.slots.len() - 1, tag }
    }

    pub(super) fn read_slot(&mut self, slot: Slot) -> Flow<Value> {
        let state = self.slots[slot.index].clone();
        state.last_read.set(self.code.tick());
        let alternatives = state.alternatives.borrow();
        let tag = if alternatives.len() > 1 {
            self.code.load(&tag_place(slot), Scalar::U32.into())
        } else {
            0u32.into()
        };
        let possible = match tag {
            Operand::Literal(known) if !alternatives.is_empty() => {
                let only = alternatives.get(known.bits() as usize);
                std::slice::from_ref(only.ok_or(Stop::Bug("a slot holds an unknown shape"))?)
            }
            _ => &alternatives[..],
        };
        let mut load = |Alternative { shape, locals }: &Alternative| {
            let indices = locals.iter().map(|(local, ty)| self.code.load(local, ty.clone()));
            Split::fill(shape, &indices.collect::<Vec<_>>())
        };
        let value = match possible {
            // Nothing is stored yet. If a later round of a loop does, the loop is written again.
            [] => return Ok(Value::Undefined),
            [only] => load(only)?,
            several if several.iter().all(|other| matches!(other.shape, Value::Reference(_))) => {
                let options = several.iter().map(|option| load(option)?.referent());
                Location::Choice { tag, options: options.collect::<Flow<_>>()? }.borrow()
            }
            _ => return self.refuse(CHOICE_OF_FUNCTIONS),
        };
        let Some(bounds) = &state.bounds else { return Ok(value) };
        let [start, len] = bounds.each_ref().map(|local| self.code.load(local, Scalar::U32.into()));
        Ok(Location::Slice { base: Rc::new(value.referent()?), start, len }.borrow())
    }

    pub(super) fn write_slot(&mut self, slot: Slot, value: &Value) -> Flow<()> {
        let Some([start_local, len_local]) = &self.slots[slot.index].clone().bounds else {
            return self.write_alternative(slot, value);
        };
        let (base, start, len) = value.referent()?.slice_parts()?;
        self.code.store(start_local, start);
        self.code.store(len_local, len);
        self.write_alternative(slot, &base.borrow())
    }

    fn write_alternative(&mut self, slot: Slot, value: &Value) -> Flow<()> {
        if let Value::Reference(location) = value {
            match &**location {
                // Storing the options one by one keeps shapes from nesting without end.
                Location::Choice { tag, options } => {
                    let write = |this: &mut Self, option: &Location| {
                        this.write_alternative(slot, &option.clone().borrow())
                            .map(|()| Value::unit())
                    };
                    return self.dispatch(*tag, options, &Ty::unit(), &write).map(drop);
                }
                Location::Value(Value::Undefined) => return Ok(()),
                _ => {}
            }
        }
        let Split { shape, operands, newest_local } = Split::new(value);
        let types: Vec<_> = operands.iter().map(|operand| self.code.type_of(*operand)).collect();
        let state = self.slots[slot.index].clone();
        let mut alternatives = state.alternatives.borrow_mut();
        let fits = |other: &Alternative| {
            other.shape == shape && other.locals.iter().map(|(_, ty)| ty).eq(&types)
        };
        let index = alternatives.iter().position(fits).unwrap_or(alternatives.len());
        if index == alternatives.len() {
            let locals = types.into_iter().map(|ty| (self.code.local(ty.clone()), ty)).collect();
            alternatives.push(Alternative { shape, locals });
            // The borrow checker keeps a reference to a loop's own variable from reaching its next round.
            let reaches_next_round = |open: &&mut twinkernel_middle::builder::OpenLoop| {
                (state.created..state.last_read.get()).contains(&open.start)
                    && newest_local < Some(open.first_local)
            };
            if let Some(outermost) = self.code.open_loops().iter_mut().find(reaches_next_round) {
                outermost.is_stale = true;
            }
        }
        self.code.store(&tag_place(slot), (index as u32).into());
        for ((local, _), operand) in alternatives[index].locals.iter().zip(operands) {
            self.code.store(local, operand);
        }
        Ok(())
    }
}
