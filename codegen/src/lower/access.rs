//! Makes variables, finds their parts, and reads and writes them.

use super::slot::Storage;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::typeck::ty::{Kind, Ty, holds};
use std::rc::Rc;
use twinkernel_ir::{
    BinaryOp, MemorySpace, Operand, Operation, Place, Root, Scalar, SiteId, Step, Type,
};

const IMMUTABLE: &str = "this cannot be changed: it is not `mut`, or it is behind a `&`";

fn step(place: &Place, step: Step, is_frozen: bool) -> Location {
    let mut place = place.clone();
    place.steps.push(step);
    Location::Place { place: Rc::new(place), is_frozen }
}

impl Location {
    /// The part at a position of the type's layout.
    pub(super) fn field(&self, position: u32) -> Flow<Self> {
        Ok(match self {
            Self::Value(value) => Self::Value(value.part(position as usize)?),
            Self::Place { place, is_frozen } => step(place, Step::Field(position), *is_frozen),
            Self::Parts(parts) if (position as usize) < parts.len() => {
                parts[position as usize].clone()
            }
            Self::Choice { tag, options } => Self::Choice {
                tag: *tag,
                options: options
                    .iter()
                    .map(|option| option.field(position))
                    .collect::<Flow<_>>()?,
            },
            _ => return Err(Stop::Bug("a location lacks a field that its type has")),
        })
    }

    /// The base, the start and the length of a slice.
    pub(super) fn slice_parts(&self) -> Flow<(Self, Operand, Operand)> {
        match self {
            Self::Slice { base, start, len } => Ok((Self::clone(base), *start, *len)),
            Self::Value(Value::Undefined) => Ok((Self::UNDEFINED, 0u32.into(), 0u32.into())),
            _ => Err(Stop::Bug("a slice has no length")),
        }
    }

    /// Of an array or a slice of the type `ty`.
    pub(super) fn len(&self, ty: &Ty) -> Flow<Operand> {
        match ty.array_len() {
            Some(len) => Ok((len as u32).into()),
            None => Ok(self.slice_parts()?.2),
        }
    }
}

impl Lowering<'_> {
    /// A new variable. Only arrays stay in one piece, as they may be indexed.
    pub(super) fn variable_in(&mut self, storage: Storage, ty: &Ty) -> Flow<Location> {
        let local = |this: &mut Self, ir| {
            let mut place = storage.local(&mut this.code, ir);
            place.steps.extend(storage.placeholder().map(Step::Index));
            Location::mutable(place)
        };
        if let Some(scalar) = ty.as_scalar() {
            return Ok(local(self, scalar.into()));
        }
        let whole =
            self.sized(ty)?.ir.clone().filter(|_| ty.array_len().is_some_and(|len| len > 0));
        Ok(match (whole, self.split_types(ty)?) {
            (Some(array), _) => local(self, array),
            (None, Some(parts)) => {
                let parts = parts.iter().map(|part| self.variable_in(storage, part));
                Location::Parts(parts.collect::<Flow<_>>()?)
            }
            (None, None) => Location::Slot(self.new_slot(storage, ty)),
        })
    }

    pub(super) fn variable_with(&mut self, value: &Value, ty: &Ty) -> Flow<Location> {
        let variable = self.variable(ty)?;
        self.write(&variable, value, ty)?;
        Ok(variable)
    }

    /// An element of an array or a slice, at an index that is checked already.
    pub(super) fn element(&mut self, sequence: &Location, index: Operand) -> Flow<Location> {
        let known = index.as_literal().map(|index| index.bits() as usize);
        // An index past the end is only in code that a failed check keeps from running.
        let choose = |options: Rc<[Location]>| match (known, &options[..]) {
            (Some(index), _) => options.get(index).cloned().unwrap_or(Location::UNDEFINED),
            (None, []) => Location::UNDEFINED,
            (None, _) => Location::Choice { tag: index, options },
        };
        Ok(match sequence {
            Location::Value(Value::Array(place)) => {
                self.element(&Location::Place { place: place.clone(), is_frozen: true }, index)?
            }
            Location::Value(Value::Parts(parts)) => {
                choose(parts.iter().cloned().map(Location::Value).collect())
            }
            Location::Value(other) => Location::Value(other.part(0)?),
            Location::Parts(parts) => choose(parts.clone()),

            Location::Place { place, .. }
                if known.unwrap_or(0) >= self.place_type(place).part_count() as usize =>
            {
                Location::UNDEFINED
            }
            Location::Place { place, is_frozen } => step(place, Step::Index(index), *is_frozen),
            Location::Memory(memory) => {
                let place = Root::Element { memory: *memory, index, site: SiteId(0) }.into();
                Location::Place {
                    place: Rc::new(place),
                    is_frozen: self.program.memories[memory.index()].space == MemorySpace::Table,
                }
            }
            Location::Slice { base, start, .. } => {
                let index = self.code.binary(BinaryOp::Add, *start, index);
                self.element(base, index)?
            }
            Location::Flat { rows, width } => {
                // Rows of no elements have none to index, but the divisor must not be zero.
                let [row, column] = [BinaryOp::Divide, BinaryOp::Remainder]
                    .map(|op| self.code.binary(op, index, (*width).max(1).into()));
                let row = self.element(rows, row)?;
                self.element(&row, column)?
            }
            Location::Choice { tag, options } => Location::Choice {
                tag: *tag,
                options: options
                    .iter()
                    .map(|option| self.element(option, index))
                    .collect::<Flow<_>>()?,
            },
            Location::Rows { items, width } => {
                let start = self.code.binary(BinaryOp::Multiply, index, (*width).into());
                self.subslice(items, start, (*width).into())
            }
            Location::Texts => {
                let texts = self.texts_constant();
                self.element(&texts, index)?
            }
            Location::Bytes { numbers, ty } => self.native_byte(numbers, ty, index)?,
            Location::Slot(_) | Location::Dynamic { .. } => {
                return Err(Stop::Bug("an index into what is no sequence"));
            }
        })
    }

    /// A part of an array or a slice, within bounds that are checked already.
    pub(super) fn subslice(
        &mut self,
        sequence: &Location,
        start: Operand,
        len: Operand,
    ) -> Location {
        let (base, offset) = match sequence {
            Location::Slice { base, start, .. } => (base.clone(), *start),
            array => (Rc::new(array.clone()), 0u32.into()),
        };
        Location::Slice { base, start: self.code.binary(BinaryOp::Add, offset, start), len }
    }

    pub(super) fn place_type(&self, place: &Place) -> Type {
        self.program.place_type(&self.code.function, place).clone()
    }

    /// The place, marked with the line of this access if it can race.
    pub(super) fn accessed(&mut self, place: &Place) -> Place {
        let mut place = place.clone();
        if let Root::Element { memory, site, .. } = &mut place.root
            && self.program.memories[memory.index()].space != MemorySpace::Table
        {
            *site = self.site("");
        }
        place
    }

    pub(super) fn load(&mut self, place: &Place) -> Operand {
        let ty = self.place_type(place);
        if let Some([known]) = self.constant_scalars(place).filter(|_| ty.as_scalar().is_some()) {
            return (*known).into();
        }
        let place = self.accessed(place);
        self.code.load(&place, ty)
    }

    fn store(&mut self, place: &Place, value: Operand) {
        let place = self.accessed(place);
        self.code.store(&place, value);
    }

    fn part_of(&mut self, whole: &Location, ty: &Ty, position: u32) -> Flow<Location> {
        if ty.kind() == Kind::Array {
            self.element(whole, position.into())
        } else {
            whole.field(position)
        }
    }

    /// Which variant the enum in `location` is.
    pub(super) fn tag(&mut self, location: &Location) -> Flow<Operand> {
        let ty = Ty::scalar(Scalar::U32);
        self.read(&location.field(0)?, &ty)?.scalar(&ty)
    }

    /// A copy of what is in `location`, which later changes there leave alone.
    pub(super) fn read(&mut self, location: &Location, ty: &Ty) -> Flow<Value> {
        match location {
            Location::Value(value) if ty.holds(holds::CLOSURE) => {
                return self.with_own_state(value);
            }
            Location::Value(value) => return Ok(value.clone()),
            Location::Slot(slot) => {
                return self.read_slot(*slot).and_then(|value| self.with_own_state(&value));
            }
            Location::Choice { tag, options } => {
                return self.dispatch(*tag, options, ty, &|this, option| this.read(option, ty));
            }
            Location::Place { place, .. } if ty.as_scalar().is_some() => {
                let held = self.load(place);
                return self.unpack(held, ty);
            }
            _ => {}
        }
        if let Some(types) = self.split_types(ty)? {
            let read_part = |(position, part)| {
                let location = self.part_of(location, ty, position)?;
                self.read(&location, part)
            };
            return Ok(Value::Parts((0..).zip(&types).map(read_part).collect::<Flow<_>>()?));
        }
        if let Location::Place { place, is_frozen: true } = location {
            return Ok(Value::Array(place.clone()));
        }
        // An array that may change later is copied now.
        let Location::Place { place: copy, .. } = self.variable(ty)? else {
            return Err(Stop::Bug("a whole slice is read"));
        };
        self.copy_array(location, &Location::Place { place: copy.clone(), is_frozen: false }, ty)?;
        Ok(Value::Array(copy))
    }

    pub(super) fn write(&mut self, location: &Location, value: &Value, ty: &Ty) -> Flow<()> {
        match (location, value) {
            (_, Value::Undefined) | (Location::Value(Value::Undefined), _) => {}
            (Location::Place { is_frozen: true, .. }, _) => return self.doubt(IMMUTABLE),
            (Location::Slot(slot), _) => self.write_slot(*slot, value)?,
            (Location::Choice { tag, options }, _) => {
                self.dispatch(*tag, options, &Ty::unit(), &|this, option| {
                    this.write(option, value, ty).map(|()| Value::unit())
                })?;
            }
            (Location::Place { place, .. }, Value::Operand(operand)) => {
                let held = self.narrow(*operand, &self.place_type(place))?;
                self.store(place, held);
            }
            (Location::Place { place, .. }, Value::Repeat(element)) if is_zero(element) => {
                let zeros = self.code.emit(Operation::Zero, self.place_type(place));
                self.store(place, zeros);
            }
            (_, Value::Parts(parts)) => {
                let types = self.part_types(ty, parts.len())?;
                for (position, (part, part_type)) in (0..).zip(parts.iter().zip(&types)) {
                    let is_in_use = self.is_in_use((location, ty), parts, position)?;
                    let location = self.part_of(location, ty, position)?;
                    self.when(is_in_use, |this| {
                        this.write(&location, part, part_type).map(|()| Value::unit())
                    })?;
                }
            }
            (
                Location::Place { .. } | Location::Slice { .. } | Location::Parts(_),
                Value::Array(_) | Value::Repeat(_),
            ) => {
                self.copy_array(&Location::Value(value.clone()), location, ty)?;
            }
            _ => return self.doubt(IMMUTABLE),
        }
        Ok(())
    }

    fn copy_array(&mut self, from: &Location, to: &Location, ty: &Ty) -> Flow<()> {
        if let (
            Location::Place { place: from, .. } | Location::Value(Value::Array(from)),
            Location::Place { place: to, .. },
        ) = (from, to)
            && self.place_type(from) == self.place_type(to)
        {
            let whole = self.load(from);
            self.store(to, whole);
            return Ok(());
        }
        self.counted(0u32.into(), from.len(ty)?, false, &|this, index| {
            let (from, to) = (this.element(from, index)?, this.element(to, index)?);
            let element = this.read(&from, &ty.element())?;
            this.write(&to, &element, &ty.element())
        })
    }
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Operand(operand) => operand.as_literal().is_some_and(|literal| literal.bits() == 0),
        Value::Parts(parts) => parts.iter().all(is_zero),
        Value::Repeat(element) => is_zero(element),
        other => *other == Value::Undefined,
    }
}
