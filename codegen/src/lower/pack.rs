//! Converts between values and what the IR has for them: single operands and constant tables.

use super::layout::scalar_type;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::typeck::ty::{Kind, Ty};
use std::rc::Rc;
use twinkernel_ir::{Constant, ConstantId, Literal, Operand, Operation, Place, Root, Step, Type};

fn push_zeros(ty: &Type, scalars: &mut Vec<Literal>) {
    match ty.as_scalar() {
        Some(scalar) => scalars.push(Literal::zero(scalar)),
        None => (0..ty.part_count()).for_each(|index| push_zeros(ty.part(index), scalars)),
    }
}

impl Value {
    /// The operand of a value whose type `ty` is a scalar.
    pub(super) fn scalar(&self, ty: &Ty) -> Flow<Operand> {
        match self {
            Self::Operand(operand) => Ok(*operand),
            // The IR has no undefined operand, and any will do.
            Self::Undefined => Ok(Literal::zero(scalar_type(ty)?).into()),
            _ => Err(Stop::Bug("a number has a value that is none")),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn ir_type(&mut self, ty: &Ty) -> Flow<Type> {
        let layout = self.sized(ty)?;
        match (layout.ir.clone(), layout.refusal.clone()) {
            (Some(ir), _) => Ok(ir),
            (None, Some(reason)) => self.refuse(reason),
            (None, None) => self.refuse(format!(
                "`{}` holds a reference or a closure, so it cannot travel to or from a device; use an index",
                self.definitions.describe(ty)
            )),
        }
    }

    /// A value without references, as one operand.
    pub(super) fn pack(&mut self, value: &Value, ty: &Ty) -> Flow<Operand> {
        if ty.as_scalar().is_some() {
            return value.scalar(ty);
        }
        let ir = self.ir_type(ty)?;
        Ok(match value {
            Value::Array(place) if self.place_type(place) == ir => self.load(place),
            Value::Parts(parts) => {
                let types = self.part_types(ty, parts.len())?;
                let operands = parts.iter().zip(&types).map(|(part, ty)| self.pack(part, ty));
                let operands: Vec<_> = operands.collect::<Flow<_>>()?;
                let operation =
                    if parts.is_empty() { Operation::Zero } else { Operation::Compose(operands) };
                self.code.emit(operation, ir)
            }
            Value::Array(_) | Value::Repeat(_) => {
                let place = self.array_variable(ty)?;
                self.write(&Location::mutable(Place::clone(&place)), value, ty)?;
                self.load(&place)
            }
            Value::Undefined => self.code.emit(Operation::Zero, ir),
            _ => return Err(Stop::Bug("a value that has a type in the IR has no operand")),
        })
    }

    pub(super) fn pack_in_local(&mut self, value: &Value, ty: &Ty, ir: Type) -> Flow<Operand> {
        let local = self.code.local(ir);
        self.write(&Location::mutable(local.clone()), value, ty)?;
        Ok(self.load(&local))
    }

    /// The operand may have the type that `ty` has in a buffer.
    pub(super) fn unpack(&mut self, operand: Operand, ty: &Ty) -> Flow<Value> {
        if let Some(scalar) = ty.as_scalar() {
            return Ok(self.code.cast(operand, scalar).into());
        }
        let ir = self.code.type_of(operand);
        let Some(types) = self.split_types(ty)? else {
            let place = self.array_variable(ty)?;
            self.code.store(&place, operand);
            return Ok(Value::Array(place));
        };
        let extract = |(position, part)| {
            let operand =
                self.code.emit(Operation::Extract(operand, position), ir.part(position).clone());
            self.unpack(operand, part)
        };
        Ok(Value::Parts((0..).zip(&types).map(extract).collect::<Flow<_>>()?))
    }

    /// An array from its elements. A long one goes to a place, where it can be indexed.
    pub(super) fn array(&mut self, elements: Vec<Value>, ty: &Ty) -> Flow<Value> {
        let value = Value::Parts(elements.into());
        if self.split_types(ty)?.is_some() {
            return Ok(value);
        }
        let ir = self.layout(ty)?.ir.clone();
        if let Some(scalars) = ir.and_then(|ir| self.literals(&value, &ir)) {
            return self.known_value(&scalars, ty);
        }
        let place = self.array_variable(ty)?;
        self.write(&Location::mutable(Place::clone(&place)), &value, ty)?;
        Ok(Value::Array(place))
    }

    fn array_variable(&mut self, ty: &Ty) -> Flow<Rc<Place>> {
        match self.variable(ty)? {
            Location::Place { place, .. } => Ok(place),
            _ => Err(Stop::Bug("a long array has no place")),
        }
    }

    pub(super) fn repeat(&mut self, element: Value, ty: &Ty) -> Flow<Value> {
        self.sized(ty)?;
        Ok(self.split_types(ty)?.map_or_else(
            || Value::Repeat(Rc::new(element.clone())),
            |types| Value::Parts(vec![element.clone(); types.len()].into()),
        ))
    }

    /// All scalars of a value, depth first, if they are known.
    pub(super) fn literals(&self, value: &Value, ty: &Type) -> Option<Vec<Literal>> {
        let mut scalars = Vec::new();
        self.push_literals(value, ty, &mut scalars).map(|()| scalars)
    }

    fn push_literals(&self, value: &Value, ty: &Type, scalars: &mut Vec<Literal>) -> Option<()> {
        match value {
            Value::Operand(operand) => scalars.push(operand.as_literal()?),
            Value::Array(place) => scalars.extend(self.constant_scalars(place)?),
            Value::Undefined => push_zeros(ty, scalars),
            _ => (0..ty.part_count()).try_for_each(|index| {
                self.push_literals(&value.part(index as usize).ok()?, ty.part(index), scalars)
            })?,
        }
        Some(())
    }

    /// The value that has these scalars.
    pub(super) fn known_value(&mut self, mut scalars: &[Literal], ty: &Ty) -> Flow<Value> {
        const MISFIT: Stop = Stop::Bug("a constant does not fit its type");
        if let (Kind::Primitive(_), [only]) = (ty.kind(), scalars) {
            return Ok(Operand::Literal(*only).into());
        }
        let ir = self.layout(ty)?.ir.clone().ok_or(MISFIT)?;
        if let Some(types) = self.split_types(ty)? {
            let part = |(position, part)| {
                let own =
                    scalars.split_off(..ir.part(position).scalar_count() as usize).ok_or(MISFIT)?;
                self.known_value(own, part)
            };
            return Ok(Value::Parts((0..).zip(&types).map(part).collect::<Flow<_>>()?));
        }
        let constants = &mut self.program.constants;
        let is_same = |index: &usize| {
            let other = &constants[*index];
            other.ty == ir && other.scalars == scalars && !self.texts.is_constant(*index)
        };
        let index = (0..constants.len()).find(is_same).unwrap_or_else(|| {
            constants.push(Constant { ty: ir, scalars: scalars.to_vec() });
            constants.len() - 1
        });
        Ok(Value::Array(Rc::new(Root::Constant(ConstantId::new(index)).into())))
    }

    /// What is in a place of a constant table, if the indices are known.
    pub(super) fn constant_scalars(&self, place: &Place) -> Option<&[Literal]> {
        let Root::Constant(id) = place.root else { return None };
        let Constant { ty, scalars } = &self.program.constants[id.index()];
        let (mut ty, mut start) = (ty, 0);
        for step in &place.steps {
            let (position, before) = match step {
                Step::Field(field) => {
                    (*field, (0..*field).map(|earlier| ty.part(earlier).scalar_count()).sum())
                }
                Step::Index(index) => {
                    (0, index.as_literal()?.bits() as u32 * ty.part(0).scalar_count())
                }
            };
            (ty, start) = (ty.part(position), start + before as usize);
        }
        scalars.get(start..start + ty.scalar_count() as usize)
    }
}
