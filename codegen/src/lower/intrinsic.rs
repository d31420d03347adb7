//! The functions that `library/intrinsic.rs` declares.

use super::value::{Location, Value};
use super::{Flow, Lowering};
use crate::typeck::ty::{Kind, Ty};
use std::rc::Rc;
use twinkernel_ir::{
    AtomicOp, Axis, BinaryOp, Intrinsic, Literal, Operand, Operation, Scalar, Statement,
    SubgroupOp, ThreadQuery, Type,
};

fn numeric(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "abs" => Intrinsic::Abs,
        "floor" => Intrinsic::Floor,
        "ceil" => Intrinsic::Ceil,
        "trunc" => Intrinsic::Trunc,
        "round_ties_even" => Intrinsic::RoundTiesEven,
        "sqrt" => Intrinsic::Sqrt,
        "min" => Intrinsic::Min,
        "max" => Intrinsic::Max,
        "mul_add" => Intrinsic::MulAdd,
        "opaque" => Intrinsic::Opaque,
        "count_ones" => Intrinsic::CountOnes,
        "leading_zeros" => Intrinsic::LeadingZeros,
        "trailing_zeros" => Intrinsic::TrailingZeros,
        "reverse_bits" => Intrinsic::ReverseBits,
        _ => return None,
    })
}

fn unchecked(name: &str) -> Option<BinaryOp> {
    Some(match name {
        "wrapping_add" => BinaryOp::Add,
        "wrapping_sub" => BinaryOp::Subtract,
        "wrapping_mul" => BinaryOp::Multiply,
        "wrapping_shl" => BinaryOp::ShiftLeft,
        "wrapping_shr" => BinaryOp::ShiftRight,
        "unchecked_div" => BinaryOp::Divide,
        "unchecked_rem" => BinaryOp::Remainder,
        _ => return None,
    })
}

fn thread_query(name: &str, axis: Option<&Operand>) -> Option<ThreadQuery> {
    let axis = || [Axis::X, Axis::Y, Axis::Z].get(axis?.as_literal()?.bits() as usize).copied();
    Some(match name {
        "global_id" => ThreadQuery::GlobalId(axis()?),
        "local_id" => ThreadQuery::LocalId(axis()?),
        "group_id" => ThreadQuery::GroupId(axis()?),
        "global_size" => ThreadQuery::GlobalSize(axis()?),
        "group_size" => ThreadQuery::GroupSize(axis()?),
        "group_count" => ThreadQuery::GroupCount(axis()?),
        "index" => ThreadQuery::Index,
        "local_index" => ThreadQuery::LocalIndex,
        "group_index" => ThreadQuery::GroupIndex,
        "in_grid" => ThreadQuery::InGrid,
        "subgroup_size" => ThreadQuery::SubgroupSize,
        "subgroup_lane" => ThreadQuery::SubgroupLane,
        _ => return None,
    })
}

fn subgroup_op(name: &str, operands: &[Operand]) -> Option<SubgroupOp> {
    Some(match name {
        "subgroup_sum" => SubgroupOp::Sum,
        "subgroup_min" => SubgroupOp::Min,
        "subgroup_max" => SubgroupOp::Max,
        "subgroup_inclusive_sum" => SubgroupOp::InclusiveSum,
        "subgroup_exclusive_sum" => SubgroupOp::ExclusiveSum,
        "subgroup_shuffle" => SubgroupOp::Shuffle(*operands.get(1)?),
        "subgroup_any" => SubgroupOp::Any,
        "subgroup_all" => SubgroupOp::All,
        _ => return None,
    })
}

fn atomic_op(name: &str, operands: &[Operand]) -> Option<AtomicOp> {
    let with_value = match name.strip_prefix("atomic_")? {
        "load" => return Some(AtomicOp::Load),
        "compare_exchange" => {
            return Some(AtomicOp::CompareExchange {
                expected: *operands.get(1)?,
                new: *operands.get(2)?,
            });
        }
        "store" => AtomicOp::Store,
        "swap" => AtomicOp::Swap,
        "add" => AtomicOp::Add,
        "sub" => AtomicOp::Subtract,
        "min" => AtomicOp::Min,
        "max" => AtomicOp::Max,
        "and" => AtomicOp::And,
        "or" => AtomicOp::Or,
        "xor" => AtomicOp::Xor,
        _ => return None,
    };
    Some(with_value(*operands.get(1)?))
}

impl Lowering<'_> {
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        types: &[Ty],
        arguments: &[Value],
        result: &Ty,
    ) -> Flow<Value> {
        let declared =
            self.definitions.function_type(self.definitions.builtin(&format!("intrinsic::{name}")));
        let operand = |(argument, ty): (&Value, &Ty)| self.scalar(argument, &ty.substitute(types));
        let operands: Vec<_> = arguments.iter().zip(&declared.inputs).map(operand).collect();
        let scalar = self.scalar_type(result);
        let operand = if let Some(intrinsic) = numeric(name) {
            self.code.intrinsic(intrinsic, operands, scalar)
        } else if let (Some(op), [left, right]) = (unchecked(name), &operands[..]) {
            // A zero divisor is in code that the library has ruled out, but it would not validate.
            let is_ruled_out = matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                && right.as_literal().is_some_and(|divisor| divisor.bits() == 0);
            if is_ruled_out { *right } else { self.code.binary(op, *left, *right) }
        } else if let Some(query) = thread_query(name, operands.first()) {
            self.code.emit(Operation::Thread(query), scalar)
        } else if let Some(op) = subgroup_op(name, &operands) {
            let site = self.site("");
            self.code.emit(Operation::Subgroup(op, operands[0], site), scalar)
        } else if let Some(op) = atomic_op(name, &operands) {
            return self.atomic(op, &arguments[0].referent(), result);
        } else {
            return self.structural_intrinsic(name, types, arguments, &operands, result);
        };
        Ok(operand.into())
    }

    fn structural_intrinsic(
        &mut self,
        name: &str,
        types: &[Ty],
        arguments: &[Value],
        operands: &[Operand],
        result: &Ty,
    ) -> Flow<Value> {
        let (scalar, first) =
            (self.scalar_type(result), arguments.first().map_or(Location::ABSENT, Value::referent));
        let text = |value: &Value| {
            if let Value::Text(text) = value { text.clone() } else { "explicit panic".into() }
        };
        Ok(match (name, operands) {
            ("bitcast", [value]) => self.code.bitcast(*value, scalar).into(),
            ("truncate", [value]) => self.code.cast(*value, scalar).into(),
            ("select", [condition, then, otherwise]) => {
                self.code.select(*condition, *then, *otherwise).into()
            }
            ("is_constant", [value]) => Operand::from(value.as_literal().is_some()).into(),
            ("check", [condition, _]) => {
                self.check(*condition, &text(&arguments[1])).map(|()| Value::unit())?
            }
            ("fault", _) => self.fault(&text(&arguments[0]))?,
            ("zero", _) => Operand::from(Literal::zero(scalar)).into(),
            ("absent", _) => Value::Absent,
            ("reborrow", _) => arguments[0].clone(),
            ("len", _) => self.slice_parts(&first).2.into(),
            ("element", [_, index]) => self.element(&first, *index).borrow(),
            ("subslice", [_, start, len]) => self.subslice(&first, *start, *len).borrow(),
            ("flatten", [_, Operand::Literal(width)]) => {
                let ((base, start, len), width) = (self.slice_parts(&first), width.bits() as u32);
                let [start, len] = [start, len]
                    .map(|rows| self.code.binary(BinaryOp::Multiply, rows, width.into()));
                let base = Rc::new(Location::Flat { rows: Rc::new(base), width });
                Location::Slice { base, start, len }.borrow()
            }
            ("rank", _) => self.rank(&first, &types[0])?.into(),
            ("size_of", _) => self.size_of(&types[0])?.into(),
            ("counted", [start, end, inclusive, _]) => {
                let round = |this: &mut Self, counter: Operand| {
                    this.call(&arguments[3], &types[1], vec![counter.into()], result).map(drop)
                };
                self.counted(*start, *end, *inclusive == true.into(), &round)
                    .map(|()| Value::unit())?
            }
            ("barrier", _) => {
                let site = self.site("");
                self.code.push(Statement::Barrier(site));
                Value::unit()
            }
            ("uniform_load", _) => self.uniform_load(&first, result)?,
            _ => self.internal_error(name)?,
        })
    }

    /// Where a value's variant comes in the order of discriminants. For other types, 0.
    fn rank(&mut self, location: &Location, ty: &Ty) -> Flow<Operand> {
        let (Kind::Adt(id), true) = (ty.kind(), self.layout(ty).variant_count() > 1) else {
            return Ok(0u32.into());
        };
        let discriminants = self.discriminants(id)?;
        let ranks: Vec<_> = discriminants
            .iter()
            .map(|own| discriminants.iter().filter(|other| *other < own).count() as i128)
            .collect();
        let tag = self.read(&location.field(0), &Ty::scalar(Scalar::U32))?;
        Ok(self.by_variant(&Value::Parts([tag].into()), &ranks, Scalar::U32))
    }

    fn size_of(&mut self, ty: &Ty) -> Flow<Operand> {
        let innermost = std::iter::successors(Some(ty.clone()), |ty| {
            (ty.kind() == Kind::Array).then(|| ty.part(0))
        })
        .last();
        if innermost
            .and_then(|ty| ty.as_primitive())
            .is_none_or(crate::typeck::ty::Primitive::is_size)
        {
            let name = self.definitions.describe(ty);
            return self.refuse(format!(
                "`{name}` has another size in a kernel than on the host; write the number out"
            ));
        }
        Ok(self.layout(ty).ir.as_ref().map_or(0, Type::size).into())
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
                Ok(self.code.emit(operation, self.scalar_type(result)).into())
            }
            _ => Ok(Value::Absent),
        }
    }

    fn uniform_load(&mut self, location: &Location, ty: &Ty) -> Flow<Value> {
        use twinkernel_ir::{MemorySpace, Root};
        if let Location::Place { place, .. } = location
            && let Root::Element { memory, .. } = place.root
            && let MemorySpace::Shared { .. } = self.program.memories[memory.index()].space
            && !self.program.memories[memory.index()].atomic
        {
            let (operation, ir) =
                (Operation::UniformLoad(self.accessed(place), self.site("")), self.ir_type(ty)?);
            let operand = self.code.emit(operation, ir);
            return Ok(self.unpack(operand, ty));
        }
        self.refuse("`uniform_load` reads one element of a `#[shared]` array that is not atomic; pass it as in `&shared[0]`")
    }
}
