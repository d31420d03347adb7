//! The types of operations and places.

use super::statement::Checker;
use super::{Checked, Invalid, entry, require, same};
use crate::{
    AtomicOp, BinaryOp, FunctionId, Intrinsic, MemorySpace, Operand, Operation, Place, Root,
    Scalar, Step, SubgroupOp, ThreadQuery, Type, UnaryOp,
};

impl<'a> Checker<'a> {
    /// Checks an operation whose result is a `result`, or is dropped.
    pub fn operation(&self, operation: &Operation, result: Option<&Type>) -> Checked {
        let found: Type = match operation {
            Operation::Unary(op, operand) => {
                let scalar = self.scalar(*operand)?;
                takes(scalar, scalar.is_float() == (*op == UnaryOp::Negate))?.into()
            }
            Operation::Binary { op, left, right, overflow } => {
                overflow.map_or(Ok(()), |site| self.site(site))?;
                self.binary(*op, *left, *right)?.into()
            }
            Operation::Compare(_, left, right) => {
                self.expect(*right, self.scalar(*left)?)?;
                Scalar::Bool.into()
            }
            Operation::Cast(operand, to) => {
                let from = self.scalar(*operand)?;
                takes(from, to.is_integer() || to.is_float() && from != Scalar::Bool)?;
                (*to).into()
            }
            Operation::Bitcast(operand, to) => {
                let from = self.scalar(*operand)?;
                takes(from, from.size() == to.size() && ![from, *to].contains(&Scalar::Bool))?;
                (*to).into()
            }
            Operation::Select { condition, then, otherwise } => {
                self.expect(*condition, Scalar::Bool)?;
                let scalar = self.scalar(*then)?;
                self.expect(*otherwise, scalar)?;
                scalar.into()
            }
            Operation::Intrinsic(intrinsic, operands) => {
                self.intrinsic(*intrinsic, operands)?.into()
            }
            Operation::Compose(parts) => {
                let ty = aggregate(result)?;
                require!(parts.len() == ty.part_count() as usize, "wrong number of parts");
                return (0..)
                    .zip(parts)
                    .try_for_each(|(i, it)| same(&self.operand(*it)?, ty.part(i)));
            }
            Operation::Zero => return aggregate(result).map(drop),
            Operation::Extract(operand, index) => {
                let ty = self.operand(*operand)?;
                require!(*index < aggregate(Some(&ty))?.part_count(), "{ty} has no such part");
                ty.part(*index).clone()
            }
            Operation::Load(place) => self.place(place, false)?.clone(),
            Operation::Len(memory) => {
                entry(&self.program.memories, memory.index(), "memory")?;
                Scalar::U32.into()
            }
            Operation::Call(callee, arguments) => match self.call(*callee, arguments)? {
                Some(ty) => ty.clone(),
                None => return nothing(result),
            },
            Operation::Thread(query) => {
                self.in_grid()?;
                if *query == ThreadQuery::InGrid { Scalar::Bool } else { Scalar::U32 }.into()
            }
            Operation::Atomic(op, place) => {
                let scalar = self.atomic(*op, place)?;
                if matches!(op, AtomicOp::Store(_)) {
                    return nothing(result);
                }
                scalar.into()
            }
            Operation::UniformLoad(place, site) => {
                self.collective(*site)?;
                self.uniform_load(place)?.clone()
            }
            Operation::Subgroup(op, value, site) => {
                self.collective(*site)?;
                self.subgroup(*op, *value)?.into()
            }
            Operation::GroupFaulted(site) => {
                self.collective(*site)?;
                Scalar::Bool.into()
            }
        };
        result.map_or(Ok(()), |result| same(&found, result))
    }

    fn binary(&self, op: BinaryOp, left: Operand, right: Operand) -> Checked<Scalar> {
        let scalar = self.scalar(left)?;
        let (allowed, second) = match op {
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide => {
                (scalar != Scalar::Bool, scalar)
            }
            BinaryOp::Remainder => (scalar.is_integer(), scalar),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => (!scalar.is_float(), scalar),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => (scalar.is_integer(), Scalar::U32),
        };
        self.expect(right, second)?;
        takes(scalar, allowed)
    }

    fn intrinsic(&self, intrinsic: Intrinsic, operands: &[Operand]) -> Checked<Scalar> {
        let count = intrinsic.operand_count();
        require!(operands.len() == count, "expected {count} operands");
        let scalar = self.scalar(operands[0])?;
        operands[1..].iter().try_for_each(|operand| self.expect(*operand, scalar))?;
        match intrinsic {
            Intrinsic::Min | Intrinsic::Max => takes(scalar, scalar != Scalar::Bool),
            Intrinsic::ReverseBits => takes(scalar, scalar.is_integer()),
            Intrinsic::CountOnes | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros => {
                takes(scalar, scalar.is_integer()).and(Ok(Scalar::U32))
            }
            Intrinsic::LowWord | Intrinsic::HighWord => {
                takes(scalar, scalar.is_wide_integer()).and(Ok(Scalar::U32))
            }
            Intrinsic::JoinWords => takes(scalar, scalar == Scalar::U32).and(Ok(Scalar::U64)),
            Intrinsic::Opaque => takes(scalar, scalar.is_float() || scalar == Scalar::U32),
            Intrinsic::Approximate(_) => takes(scalar, scalar == Scalar::F32),
            _ => takes(scalar, scalar.is_float()),
        }
    }

    fn call(&self, callee: FunctionId, arguments: &[Operand]) -> Checked<Option<&'a Type>> {
        require!(callee.index() < self.position, "the callee must come before its caller");
        let callee = &self.program.functions[callee.index()];
        require!(arguments.len() == callee.parameters.len(), "wrong number of arguments");
        for (argument, parameter) in arguments.iter().zip(&callee.parameters) {
            same(&self.operand(*argument)?, &callee.values[parameter.index()])?;
        }
        Ok(callee.result.as_ref())
    }

    fn atomic(&self, op: AtomicOp, place: &Place) -> Checked<Scalar> {
        let scalar = self.place(place, true)?.as_scalar();
        let scalar = scalar.ok_or_else(|| Invalid("an atomic is a scalar".to_owned()))?;
        if let AtomicOp::CompareExchange { expected, .. } = op {
            self.expect(expected, scalar)?;
        }
        op.operand().map_or(Ok(()), |operand| self.expect(operand, scalar))?;
        let is_bitwise = matches!(op, AtomicOp::And(_) | AtomicOp::Or(_) | AtomicOp::Xor(_));
        takes(scalar, scalar.is_integer() || !is_bitwise)
    }

    fn uniform_load(&self, place: &Place) -> Checked<&'a Type> {
        let memory = match place.root {
            Root::Element { memory, .. } => self.program.memories.get(memory.index()),
            _ => None,
        };
        match memory {
            Some(memory) if matches!(memory.space, MemorySpace::Shared { .. }) => {
                self.place(place, memory.atomic)
            }
            _ => Err(Invalid("the place is not in workgroup memory".to_owned())),
        }
    }

    fn subgroup(&self, op: SubgroupOp, value: Operand) -> Checked<Scalar> {
        let scalar = self.scalar(value)?;
        if let SubgroupOp::Shuffle(lane) = op {
            self.expect(lane, Scalar::U32)?;
        }
        match op {
            SubgroupOp::Any | SubgroupOp::All => takes(scalar, scalar == Scalar::Bool),
            _ => takes(scalar, scalar.size() == 4),
        }
    }

    /// The type of a place that is reached by an atomic operation, or by a plain one.
    pub fn place(&self, place: &Place, atomic: bool) -> Checked<&'a Type> {
        let program = self.program;
        let (mut ty, is_atomic) = match place.root {
            Root::Local(id) => (entry(&self.function.locals, id.index(), "local")?, false),
            Root::Private(id) => (&entry(&program.privates, id.index(), "private")?.ty, false),
            Root::Constant(id) => (&entry(&program.constants, id.index(), "constant")?.ty, false),
            Root::Uniform(id) => (&entry(&program.uniforms, id.index(), "uniform")?.ty, false),
            Root::Element { memory, index, site } => {
                self.expect(index, Scalar::U32)?;
                self.site(site)?;
                let memory = entry(&program.memories, memory.index(), "memory")?;
                (&memory.element, memory.atomic)
            }
        };
        require!(atomic == is_atomic, "atomic operations, and only they, reach atomic memory");
        for step in &place.steps {
            ty = match (*step, ty) {
                (Step::Field(field), Type::Struct(fields)) => {
                    entry(fields, field as usize, "field")?
                }
                (Step::Index(index), Type::Array(element, len)) => {
                    self.expect(index, Scalar::U32)?;
                    let past_end = index.as_literal().is_some_and(|it| it.bits() >= (*len).into());
                    require!(!past_end, "{index} is out of range for {ty}");
                    element
                }
                _ => return Err(Invalid(format!("{step:?} does not apply to {ty}"))),
            };
        }
        Ok(ty)
    }
}

fn takes(scalar: Scalar, allowed: bool) -> Checked<Scalar> {
    require!(allowed, "the operation does not take a {}", scalar.name());
    Ok(scalar)
}

fn aggregate(ty: Option<&Type>) -> Checked<&Type> {
    let aggregate = ty.filter(|ty| ty.as_scalar().is_none());
    aggregate.ok_or_else(|| Invalid("expected an array or a struct".to_owned()))
}

fn nothing(result: Option<&Type>) -> Checked {
    require!(result.is_none(), "the operation has no result");
    Ok(())
}
