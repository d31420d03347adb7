//! Variables that hold a reference.
//!
//! A reference is a shape that is known at build time, with run-time indices. A variable has a tag,
//! and locals for the indices of each shape that was ever stored in it. A loop that stores a new
//! shape after it has read the variable is written again.

use super::value::{Location, Split, Value};
use super::{Flow, Lowering};
use crate::problem::CHOICE_OF_FUNCTIONS;
use crate::typeck::ty::Ty;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use twinkernel_ir::{LocalId, Operand, Place, Root, Scalar, Type};
use twinkernel_middle::builder::Time;

#[derive(Clone)]
pub(super) struct Slot(Rc<State>);

struct State {
    tag: LocalId,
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

impl PartialEq for Slot {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Slot {
    pub(super) fn tag_local(&self) -> LocalId {
        self.0.tag
    }

    fn tag(&self) -> Place {
        Root::Local(self.0.tag).into()
    }
}

impl Lowering<'_> {
    pub(super) fn new_slot(&mut self, ty: &Ty) -> Slot {
        let tag = LocalId::new(self.code.function.locals.len());
        self.code.local(Scalar::U32.into());
        let is_slice = ty.is_reference() && ty.part(0).kind() == crate::typeck::ty::Kind::Slice;
        let bounds = is_slice.then(|| [(); 2].map(|()| self.code.local(Scalar::U32.into())));
        Slot(Rc::new(State {
            tag,
            created: self.code.tick(),
            last_read: Cell::default(),
            alternatives: RefCell::default(),
            bounds,
        }))
    }

    pub(super) fn read_slot(&mut self, slot: &Slot) -> Flow<Value> {
        slot.0.last_read.set(self.code.tick());
        let alternatives = slot.0.alternatives.borrow();
        let tag = if alternatives.len() > 1 {
            self.code.load(&slot.tag(), Scalar::U32.into())
        } else {
            0u32.into()
        };
        let possible = match tag {
            Operand::Literal(known) => {
                alternatives.get(known.bits() as usize..=known.bits() as usize).unwrap_or_default()
            }
            Operand::Value(_) => &alternatives[..],
        };
        let mut load = |Alternative { shape, locals }: &Alternative| {
            Split::fill(shape, locals.iter().map(|(local, ty)| self.code.load(local, ty.clone())))
        };
        let value = match possible {
            [] => return Ok(Value::Absent),
            [only] => load(only),
            several if several.iter().all(|other| matches!(other.shape, Value::Reference(_))) => {
                Location::Choice {
                    tag,
                    options: several.iter().map(|option| load(option).referent()).collect(),
                }
                .borrow()
            }
            _ => return self.refuse(CHOICE_OF_FUNCTIONS),
        };
        let Some(bounds) = &slot.0.bounds else { return Ok(value) };
        let [start, len] = bounds.each_ref().map(|local| self.code.load(local, Scalar::U32.into()));
        Ok(Location::Slice { base: Rc::new(value.referent()), start, len }.borrow())
    }

    pub(super) fn write_slot(&mut self, slot: &Slot, value: &Value) -> Flow<()> {
        let Some([start_local, len_local]) = &slot.0.bounds else {
            return self.write_alternative(slot, value);
        };
        let (base, start, len) = self.slice_parts(&value.referent());
        self.code.store(start_local, start);
        self.code.store(len_local, len);
        self.write_alternative(slot, &base.borrow())
    }

    fn write_alternative(&mut self, slot: &Slot, value: &Value) -> Flow<()> {
        match value.referent() {
            // Storing the options one by one keeps shapes from nesting without end.
            Location::Choice { tag, options } => {
                let write = |this: &mut Self, option: &Location| {
                    this.write_alternative(slot, &option.clone().borrow()).map(|()| Value::unit())
                };
                return self.dispatch(tag, &options, &Ty::unit(), &write).map(drop);
            }
            Location::Value(Value::Absent) if matches!(value, Value::Reference(_)) => return Ok(()),
            _ => {}
        }
        let Split { shape, operands, newest_local } = Split::new(value);
        let types: Vec<_> = operands.iter().map(|operand| self.code.type_of(*operand)).collect();
        let mut alternatives = slot.0.alternatives.borrow_mut();
        let fits = |other: &Alternative| {
            other.shape == shape && other.locals.iter().map(|(_, ty)| ty).eq(&types)
        };
        let index = alternatives.iter().position(fits).unwrap_or(alternatives.len());
        if index == alternatives.len() {
            let locals = types.into_iter().map(|ty| (self.code.local(ty.clone()), ty)).collect();
            alternatives.push(Alternative { shape, locals });
            // The borrow checker keeps a reference to a loop's own variable from reaching its next round.
            let reaches_next_round = |open: &&mut twinkernel_middle::builder::OpenLoop| {
                (slot.0.created..slot.0.last_read.get()).contains(&open.start)
                    && newest_local < Some(open.first_local)
            };
            if let Some(outermost) = self.code.open_loops().iter_mut().find(reaches_next_round) {
                outermost.is_stale = true;
            }
        }
        self.code.store(&slot.tag(), (index as u32).into());
        for ((local, _), operand) in alternatives[index].locals.iter().zip(operands) {
            self.code.store(local, operand);
        }
        Ok(())
    }
}
