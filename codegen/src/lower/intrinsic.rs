//! The functions that `library/intrinsic.rs` declares.

use super::layout::scalar_type;
use super::narrowed::wide_subgroup;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::library::Intrinsic;
use crate::typeck::ty::{DefId, Kind, Primitive, Ty, holds};
use std::rc::Rc;
use twinkernel_ir::{
    AtomicOp, Axis, BinaryOp, Comparison, Literal, MemorySpace, Operand, Operation, Root, Scalar,
    Statement, SubgroupOp, ThreadQuery,
};

const MISUSED: Stop = Stop::Bug("an intrinsic has the wrong arguments");

impl Lowering<'_> {
    /// `id` is the intrinsic's declaration, and `types` are its generic arguments.
    pub(super) fn intrinsic(
        &mut self,
        (id, intrinsic): (DefId, Intrinsic),
        types: &[Ty],
        arguments: &[Value],
        result: &Ty,
    ) -> Flow<Value> {
        if let Intrinsic::Formatting(what) = intrinsic {
            return self.formatting(what, types, arguments).map(|()| Value::unit());
        } else if let Intrinsic::IsInteger = intrinsic {
            return Ok(
                Operand::from(types[0].as_primitive().is_some_and(Primitive::is_integer)).into()
            );
        } else if types.iter().any(Ty::has_128_bits)
            && let Some(value) = self.intrinsic_128(intrinsic, types, arguments, result)?
        {
            return Ok(value);
        }
        // The arguments that are numbers or `bool`s. The others are used as values.
        let mut operands = Vec::new();
        for (argument, ty) in arguments.iter().zip(&self.definitions.function_type(id).inputs) {
            let ty = ty.substitute(types);
            if ty.as_scalar().is_some() {
                operands.push(argument.scalar(&ty)?);
            }
        }
        let referent = || arguments.first().ok_or(MISUSED)?.referent();
        Ok(match (intrinsic, &operands[..]) {
            (Intrinsic::Undefined, []) => Value::Undefined,
            (Intrinsic::Reborrow, _) => arguments.first().ok_or(MISUSED)?.clone(),
            (Intrinsic::Transmute, _) => {
                self.transmute(arguments.first().ok_or(MISUSED)?, &types[0], result)?
            }
            (Intrinsic::TransmuteStart, []) => {
                self.transmute_start(&referent()?, &types[0], result)?
            }
            // Closures of one signature share a type here.
            (Intrinsic::TypeNumber, []) if types[0].holds(holds::CLOSURE) => {
                return self.refuse("a kernel has no `TypeId` for a closure");
            }
            (Intrinsic::TypeNumber, []) => Operand::from(self.session.number_of(&types[0])).into(),
            (Intrinsic::Zeroed, []) => self.zeroed(result)?,
            (Intrinsic::Len, []) => self.usize_of(referent()?.slice_parts()?.2).into(),
            (Intrinsic::Element, &[index]) => {
                let index = self.word_of(index);
                self.element(&referent()?, index)?.borrow()
            }
            (Intrinsic::Subslice, &[start, len]) => {
                let (start, len) = (self.word_of(start), self.word_of(len));
                self.subslice(&referent()?, start, len).borrow()
            }
            (Intrinsic::Flatten, &[Operand::Literal(width)]) => {
                self.flatten(&referent()?, width.bits() as u32)?.borrow()
            }
            (Intrinsic::AsRows, &[len]) => {
                let width = result.referent().element().array_len().ok_or(MISUSED)? as u32;
                let base = Rc::new(Location::Rows { items: Rc::new(referent()?), width });
                Location::Slice { base, start: 0u32.into(), len: self.word_of(len) }.borrow()
            }
            (Intrinsic::AsOnlyElement, []) => {
                let base = Rc::new(Location::Parts(Rc::new([referent()?])));
                Location::Slice { base, start: 0u32.into(), len: 1u32.into() }.borrow()
            }
            (Intrinsic::Rank, []) => self.rank(&referent()?, &types[0])?.into(),
            (Intrinsic::Discriminant, []) => {
                let Kind::Adt(id) = types[0].kind() else { return Err(MISUSED) };
                let (tag, values) = (self.tag(&referent()?)?, self.discriminants(id)?);
                self.by_variant(tag, &values, scalar_type(result)?).into()
            }
            (Intrinsic::NativeBytes, &[len]) => {
                let base = Location::Bytes { numbers: Rc::new(referent()?), ty: types[0].clone() };
                let len = self.word_of(len);
                Location::Slice { base: Rc::new(base), start: 0u32.into(), len }.borrow()
            }
            (Intrinsic::Unicode(table), []) => self.unicode_table(table, &result.referent())?,
            (Intrinsic::IsUsers, []) => Operand::from(self.is_users(&types[0])).into(),
            (Intrinsic::HasOverrides, []) => Operand::from(self.has_overrides(&types[0])).into(),
            (Intrinsic::LendsTake, []) => Operand::from(self.lends_take(&types[0])).into(),
            (Intrinsic::SizeOf, []) => self.size_of(&types[0])?.into(),
            (Intrinsic::Counted, &[start, end, Operand::Literal(is_inclusive)]) => {
                let each = &Location::Value(arguments.last().ok_or(MISUSED)?.clone());
                let round = |this: &mut Self, counter: Operand| {
                    this.call(each, &types[1], vec![counter.into()], result).map(drop)
                };
                self.counted(start, end, is_inclusive.bits() != 0, &round)?;
                Value::unit()
            }
            (Intrinsic::Barrier, []) => {
                let site = self.site("");
                self.code.push(Statement::Barrier(site));
                Value::unit()
            }
            (Intrinsic::UniformLoad, []) => self.uniform_load(&referent()?, result)?,
            (Intrinsic::AtomicLoad, []) => self.atomic(AtomicOp::Load, &referent()?, result)?,
            (Intrinsic::AtomicUpdate(op), &[value]) => {
                let old = self.atomic(op(value), &referent()?, result)?;
                self.note_atomic_sum(op(value), &old)?;
                old
            }
            (Intrinsic::AtomicCompareExchange, &[expected, new]) => {
                self.atomic(AtomicOp::CompareExchange { expected, new }, &referent()?, result)?
            }
            _ if operands.len() == arguments.len() => {
                self.scalar_intrinsic(intrinsic, operands, scalar_type(result)?)?.into()
            }
            _ => return Err(MISUSED),
        })
    }

    fn scalar_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: Vec<Operand>,
        result: Scalar,
    ) -> Flow<Operand> {
        Ok(match (intrinsic, &operands[..]) {
            (Intrinsic::Numeric(numeric), _) => self.code.intrinsic(numeric, operands, result),
            // A zero divisor is in code that the library has ruled out, but it would not validate.
            (
                Intrinsic::Unchecked(BinaryOp::Divide | BinaryOp::Remainder),
                &[_, Operand::Literal(divisor)],
            ) if divisor.bits() == 0 => divisor.into(),
            (Intrinsic::Unchecked(op), &[left, right]) => self.code.binary(op, left, right),
            (Intrinsic::Bitcast, &[value]) => self.code.bitcast(value, result),
            (Intrinsic::Truncate, &[value]) => self.code.cast(value, result),
            (Intrinsic::Select, &[condition, then, otherwise]) => {
                self.code.select(condition, then, otherwise)
            }
            (Intrinsic::IsConstant, [value]) => value.as_literal().is_some().into(),
            (Intrinsic::Zero, []) => Literal::zero(result).into(),
            (Intrinsic::Thread(query), []) => self.thread(query, result),
            (Intrinsic::AlongAxis(query), [Operand::Literal(axis)]) => {
                let axis = [Axis::X, Axis::Y, Axis::Z].get(axis.bits() as usize).ok_or(MISUSED)?;
                self.thread(query(*axis), result)
            }
            (Intrinsic::Subgroup(op), &[value]) => self.subgroup(op, value, result),
            (Intrinsic::SubgroupShuffle, &[value, lane]) => {
                let lane = self.word_of(lane);
                self.subgroup(SubgroupOp::Shuffle(lane), value, result)
            }
            _ => return Err(MISUSED),
        })
    }

    fn thread(&mut self, query: ThreadQuery, result: Scalar) -> Operand {
        let scalar = if result == Scalar::Bool { result } else { Scalar::U32 };
        let answer = self.code.emit(Operation::Thread(query), scalar);
        self.code.cast(answer, result)
    }

    fn subgroup(&mut self, op: SubgroupOp, value: Operand, result: Scalar) -> Operand {
        let site = self.site("");
        if result == Scalar::U64 {
            return self.code.with_terms(|terms| wide_subgroup(op, terms.of(value), site).operand);
        }
        self.code.emit(Operation::Subgroup(op, value, site), result)
    }

    /// A slice of arrays of `width` elements, as one slice.
    fn flatten(&mut self, rows: &Location, width: u32) -> Flow<Location> {
        let (base, start, len) = rows.slice_parts()?;
        let end = self.code.binary(BinaryOp::Add, start, len);
        let fits =
            self.code.compare(Comparison::LessOrEqual, end, (u32::MAX / width.max(1)).into());
        self.check(fits, "a kernel's slice has at most 4294967295 elements")?;
        let [start, len] =
            [start, len].map(|rows| self.code.binary(BinaryOp::Multiply, rows, width.into()));
        let base = Rc::new(Location::Flat { rows: Rc::new(base), width });
        Ok(Location::Slice { base, start, len })
    }

    /// Where a value's variant comes in the order of discriminants. For other types, 0.
    fn rank(&mut self, location: &Location, ty: &Ty) -> Flow<Operand> {
        let (Kind::Adt(id), true) = (ty.kind(), self.layout(ty)?.variant_count() > 1) else {
            return Ok(0u32.into());
        };
        let discriminants = self.discriminants(id)?;
        let ranks: Vec<_> = discriminants
            .iter()
            .map(|own| discriminants.iter().filter(|other| *other < own).count() as i128)
            .collect();
        let tag = self.tag(location)?;
        Ok(self.by_variant(tag, &ranks, Scalar::U32))
    }

    fn size_of(&mut self, ty: &Ty) -> Flow<Operand> {
        let is_as_on_host = ty.innermost_element().as_primitive().is_some();
        match &self.layout(ty)?.ir {
            Some(ir) if is_as_on_host => Ok(self.usize_of(ir.size().into())),
            _ => self.refuse(format!(
                "`{}` has another size in a kernel than on the host; write the number out",
                self.definitions.describe(ty)
            )),
        }
    }

    fn atomic(&mut self, op: AtomicOp, location: &Location, result: &Ty) -> Flow<Value> {
        match location {
            Location::Choice { tag, options } => {
                self.dispatch(*tag, options, result, &|this, option| {
                    this.atomic(op, option, result)
                })
            }
            Location::Place { place, .. } => {
                let operation = Operation::Atomic(op, self.accessed(place));
                if let AtomicOp::Store(_) = op {
                    self.code.push(Statement::Run(operation));
                    return Ok(Value::unit());
                }
                Ok(self.code.emit(operation, scalar_type(result)?).into())
            }
            Location::Value(Value::Undefined) => Ok(Value::Undefined),
            _ => Err(Stop::Bug("an atomic is in no memory")),
        }
    }

    fn uniform_load(&mut self, location: &Location, ty: &Ty) -> Flow<Value> {
        if let Location::Place { place, .. } = location
            && let Root::Element { memory, .. } = place.root
            && let MemorySpace::Shared { .. } = self.program.memories[memory.index()].space
            && !self.program.memories[memory.index()].atomic
        {
            let operation = Operation::UniformLoad(self.accessed(place), self.site(""));
            let operand = self.code.emit(operation, self.place_type(place));
            return self.unpack(operand, ty);
        }
        self.refuse("`uniform_load` reads one element of a `#[shared]` array that is not atomic; pass it as in `&shared[0]`")
    }
}
