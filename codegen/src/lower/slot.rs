//! Variables that hold a reference or a closure.
//!
//! A reference is a shape that is known at build time, with run-time indices. A variable has a tag,
//! and locals for the indices of each shape that was ever stored in it. A loop that stores a new
//! shape after it has read the variable is written again.
//!
//! A closure is stored like a struct, with a variable for each capture.

use super::value::{Closure, Location, Slot, Split, Value};
use super::{Flow, Lowering, Stop};
use crate::typeck::ty::{Mutability, Ty};
use crate::typeck::typed::CaptureKind;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use twinkernel_ir::{LocalId, Operand, Place, Root, Scalar, Step, Type};
use twinkernel_middle::builder::{Builder, OpenLoop, Time};

const MIXED: &str = "a kernel cannot tell which of several closures this holds; \
                     use `&dyn Fn`, or make the call inside each branch";

/// Where the locals of a variable are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Storage {
    /// How many of the recursions around it have a copy of it in each call.
    pub(super) level: usize,
    /// If it is on the stack of the next one, each local is an array of this length.
    pub(super) frames: Option<u32>,
}

impl Storage {
    pub(super) fn local(self, code: &mut Builder, ty: Type) -> Place {
        code.local(match self.frames {
            Some(frames) => Type::Array(ty.into(), frames),
            None => ty,
        })
    }

    /// Stands for the frame until [`Location::in_frame`] gives one.
    pub(super) fn placeholder(self) -> Option<Operand> {
        self.frames.map(|_| 0u32.into())
    }
}

pub(super) struct SlotState {
    storage: Storage,
    created: Cell<Time>,
    last_read: Cell<Time>,
    alternatives: RefCell<Vec<Alternative>>,
    /// The closure, if it holds one, with the variables of its captures.
    closure: OnceCell<(Rc<Closure>, Vec<Location>)>,
    /// The start and the length, if it holds a slice. They are the same locals for all shapes.
    bounds: Option<[Place; 2]>,
}

struct Alternative {
    shape: Value,
    locals: Vec<(Place, Type)>,
}

fn reference_to(ty: &Ty) -> Ty {
    Ty::reference(Mutability::Mutable, ty.clone())
}

impl SlotState {
    /// The shapes of all that it may hold.
    pub(super) fn contents(&self) -> impl Iterator<Item = Value> + use<> {
        let closure =
            self.closure.get().map(|(closure, variables)| closure.with(variables.clone()));
        let alternatives = self.alternatives.borrow();
        let shapes: Vec<_> = alternatives.iter().map(|it| it.shape.clone()).collect();
        closure.into_iter().chain(shapes)
    }
}

impl Slot {
    /// Its part of one of its state's locals.
    fn place(self, local: &Place) -> Place {
        self.frame.map_or_else(|| local.clone(), |frame| local.join(Step::Index(frame)))
    }

    fn tag_place(self) -> Place {
        self.place(&Root::Local(self.tag).into())
    }

    /// Its part of the variable of a capture.
    fn capture(self, variable: &Location) -> Location {
        self.frame.map_or_else(|| variable.clone(), |frame| variable.in_frame(frame))
    }
}

impl Lowering<'_> {
    pub(super) fn new_slot(&mut self, storage: Storage, ty: &Ty) -> Slot {
        let tag = LocalId::new(self.code.function.locals.len());
        storage.local(&mut self.code, Scalar::U32.into());
        let is_slice = ty.referent().is_unsized();
        let bounds =
            is_slice.then(|| [(); 2].map(|()| storage.local(&mut self.code, Scalar::U32.into())));
        self.slots.push(Rc::new(SlotState {
            storage,
            created: Cell::new(self.code.tick()),
            last_read: Cell::default(),
            alternatives: RefCell::default(),
            closure: OnceCell::new(),
            bounds,
        }));
        Slot { index: self.slots.len() - 1, tag, frame: storage.placeholder() }
    }

    pub(super) fn holds_closure(&self, slot: Slot) -> bool {
        self.slots[slot.index].closure.get().is_some()
    }

    /// A closure still has its state in the slot.
    pub(super) fn read_slot(&mut self, slot: Slot) -> Flow<Value> {
        let state = self.slots[slot.index].clone();
        state.last_read.set(self.code.tick());
        if let Some((closure, variables)) = state.closure.get() {
            let captures = closure.captures().iter().zip(variables).zip(&*closure.types);
            let locations = captures.map(|((capture, variable), ty)| match capture.kind {
                CaptureKind::Borrowed => {
                    self.read(&slot.capture(variable), &reference_to(ty))?.referent()
                }
                CaptureKind::Copied | CaptureKind::State => Ok(slot.capture(variable)),
            });
            return Ok(closure.with(locations.collect::<Flow<_>>()?));
        }
        let alternatives = state.alternatives.borrow();
        let tag = if alternatives.len() > 1 {
            self.code.load(&slot.tag_place(), Scalar::U32.into())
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
            let indices =
                locals.iter().map(|(local, ty)| self.code.load(&slot.place(local), ty.clone()));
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
            _ => return self.refuse(MIXED),
        };
        let Some(bounds) = &state.bounds else { return Ok(value) };
        let [start, len] =
            bounds.each_ref().map(|local| self.code.load(&slot.place(local), Scalar::U32.into()));
        Ok(Location::Slice { base: Rc::new(value.referent()?), start, len }.borrow())
    }

    pub(super) fn write_slot(&mut self, slot: Slot, value: &Value) -> Flow<()> {
        if let Value::Closure(closure) = value {
            return self.write_closure(slot, closure);
        }
        let Some([start_local, len_local]) = &self.slots[slot.index].clone().bounds else {
            return self.write_alternative(slot, value);
        };
        let (base, start, len) = value.referent()?.slice_parts()?;
        self.code.store(&slot.place(start_local), start);
        self.code.store(&slot.place(len_local), len);
        self.write_alternative(slot, &base.borrow())
    }

    fn write_closure(&mut self, slot: Slot, closure: &Rc<Closure>) -> Flow<()> {
        let state = self.slots[slot.index].clone();
        let is_borrowed =
            closure.captures().iter().map(|capture| capture.kind == CaptureKind::Borrowed);
        let stored = |(is_borrowed, ty): (bool, &Ty)| {
            if is_borrowed { reference_to(ty) } else { ty.clone() }
        };
        let types: Vec<_> = is_borrowed.clone().zip(&*closure.types).map(stored).collect();
        if state.closure.get().is_none() {
            let first_inner = self.slots.len();
            let is_own = state.storage == Storage { level: self.regions.len(), frames: None };
            let variable = |ty| match is_own {
                true => self.variable(ty),
                false => self.variable_in(state.storage, ty),
            };
            let variables = types.iter().map(variable).collect::<Flow<_>>()?;
            // They are parts of this slot, and so live through the same loops.
            self.slots[first_inner..]
                .iter()
                .for_each(|inner| inner.created.set(state.created.get()));
            state.closure.get_or_init(|| (closure.clone(), variables));
            self.revisit_loops(&state, None);
        }
        let Some((_, variables)) =
            state.closure.get().filter(|(held, _)| held.has_code_of(closure))
        else {
            return self.refuse(MIXED);
        };
        for (((is_borrowed, location), variable), ty) in
            is_borrowed.zip(&closure.locations).zip(variables).zip(&types)
        {
            let value =
                if is_borrowed { location.clone().borrow() } else { self.read(location, ty)? };
            self.write(&slot.capture(variable), &value, ty)?;
        }
        Ok(())
    }

    /// Has a loop written again if it read the slot before this new shape was known.
    fn revisit_loops(&mut self, state: &SlotState, newest_local: Option<LocalId>) {
        // So is a recursion, since the slot's new locals must not count as those of one call.
        self.regions.iter_mut().skip(state.storage.level).for_each(|region| region.lower_again());
        // The borrow checker keeps a reference to a loop's own variable from reaching its next round.
        let reaches_next_round = |open: &&mut OpenLoop| {
            (state.created.get()..state.last_read.get()).contains(&open.start)
                && newest_local < Some(open.first_local)
        };
        if let Some(outermost) = self.code.open_loops().iter_mut().find(reaches_next_round) {
            outermost.is_stale = true;
        }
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
        if !self.can_hold(self.slots[slot.index].storage, value)? {
            return Ok(());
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
            let locals = types
                .into_iter()
                .map(|ty| (state.storage.local(&mut self.code, ty.clone()), ty))
                .collect();
            alternatives.push(Alternative { shape, locals });
            self.revisit_loops(&state, newest_local);
        }
        self.code.store(&slot.tag_place(), (index as u32).into());
        for ((local, _), operand) in alternatives[index].locals.iter().zip(operands) {
            self.code.store(&slot.place(local), operand);
        }
        Ok(())
    }
}
