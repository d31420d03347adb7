//! Loads, stores, atomics and address spaces.

use super::float::Format;
use super::*;
use crate::ptx::rounding::Rounding;
use std::sync::atomic::{Ordering, fence};

const SPACES: &[(&str, Space)] = &[
    ("global", Space::Global),
    ("shared", Space::Shared),
    ("shared::cta", Space::Shared),
    ("local", Space::Local),
    ("const", Space::Const),
    ("param", Space::Param),
    ("param::entry", Space::Param),
    ("param::func", Space::Param),
];

pub const REDUCTIONS: &[(&str, Reduction)] = &[
    ("add", Reduction::Add),
    ("min", Reduction::Min),
    ("max", Reduction::Max),
    ("and", Reduction::And),
    ("or", Reduction::Or),
    ("xor", Reduction::Xor),
];

fn is_ordering(word: &str) -> bool {
    matches!(word, "volatile" | "relaxed" | "acquire" | "release" | "acq_rel" | "sc" | "cv")
}

/// Scopes and cache hints, which mean nothing where one host thread runs a whole launch.
fn is_hint(word: &str) -> bool {
    matches!(
        word,
        "weak" | "cta" | "gpu" | "gl" | "sys" | "nc" | "ca" | "cg" | "cs" | "lu" | "wb" | "wt"
    ) || word.starts_with("L1")
        || word.starts_with("L2")
}

impl<'a> Decoder<'a, '_> {
    pub(super) fn memory(&mut self, name: &str) -> Parsed {
        let space = self.choose(SPACES).unwrap_or(Space::Generic);
        let polls = self.modifiers.iter().any(|word| is_ordering(word));
        self.modifiers.retain(|word| !is_ordering(word) && !is_hint(word));
        let op = match (name, self.operands) {
            ("ld" | "ldu", [targets, address]) => {
                let (ty, address) = (self.take_type()?, self.address(address, space)?);
                Op::Load { address, ty, targets: self.vector(targets, Self::target)?, polls }
            }
            ("st", [address, values]) => {
                let (ty, address) = (self.take_type()?, self.address(address, space)?);
                Op::Store { address, ty, values: self.vector(values, Self::source)? }
            }
            ("atom", [target, address, operands @ ..]) => {
                let target = self.target(target)?;
                self.atomic(target, address, space, operands)?
            }
            ("red", [address, operands @ ..]) => self.atomic(SINK, address, space, operands)?,
            ("membar" | "fence", []) => Op::Compute(Box::new(|_, _| fence(Ordering::SeqCst))),
            ("prefetch", [address]) => return self.address(address, space).map(drop),
            ("isspacep", _) => {
                return self.map(move |[address]| (Space::of(address) == space).into());
            }
            ("cvta", _) => {
                self.demand(&[("u64", ())])?;
                let shift =
                    if self.flag("to") { space.window().wrapping_neg() } else { space.window() };
                return self.map(move |[address]| address.wrapping_add(shift));
            }
            _ => return mismatch(),
        };
        self.emit(op);
        Ok(())
    }

    fn address(&mut self, operand: &Operand<'a>, space: Space) -> Parsed<Address> {
        let Operand::Memory(name, offset) = *operand else { return mismatch() };
        // Only a kernel has parameters outside its frame.
        let in_frame = space == Space::Param && !self.builder.in_kernel;
        let plain =
            Address { space: if in_frame { Space::Local } else { space }, base: ZERO, offset };
        match name.map(|name| self.builder.look_up(name)).transpose()? {
            None => Ok(plain),
            Some(Symbol::Register(base)) => Ok(Address { base, ..plain }),
            Some(Symbol::Variable { address, .. }) => {
                Ok(Address { offset: address.offset.wrapping_add(offset), ..address })
            }
            Some(Symbol::Function(_)) => mismatch(),
        }
    }

    fn vector(
        &mut self,
        operand: &Operand<'a>,
        row: fn(&mut Self, &Operand<'a>) -> Parsed<Reg>,
    ) -> Parsed<Vec<Reg>> {
        let parts =
            if let Operand::List(parts) = operand { parts } else { std::slice::from_ref(operand) };
        if parts.len() != self.choose(&[("v2", 2), ("v4", 4)]).unwrap_or(1) {
            return mismatch();
        }
        parts.iter().map(|part| row(self, part)).collect()
    }

    fn atomic(
        &mut self,
        target: Reg,
        address: &Operand<'a>,
        space: Space,
        operands: &[Operand<'a>],
    ) -> Parsed<Op> {
        let (ty, address) = (self.take_type()?, self.address(address, space)?);
        let compares = self.flag("cas");
        let operands = match compares {
            true => self.sources(operands)?,
            false => self.sources(operands).map(|[value]| [value, ZERO])?,
        };
        let combine: Combine = if compares {
            Box::new(
                move |old, [expected, new], _| if old == expected & ty.mask() { new } else { old },
            )
        } else if self.flag("exch") {
            Box::new(|_, [new, _], _| new)
        } else if self.flag("inc") {
            Box::new(move |old, [limit, _], _| if old >= limit & ty.mask() { 0 } else { old + 1 })
        } else if self.flag("dec") {
            Box::new(move |old, [limit, _], _| old.wrapping_sub(1).min(limit & ty.mask()))
        } else if ty.is_float() {
            self.demand(&[("add", ())])?;
            self.flag("noftz");
            Box::new(move |old, [value, _], space| {
                let flush = ty == Type::F32 && space == Space::Global;
                let format = Format { ty, flush, saturate: false };
                // An `f64` is wide enough that rounding a narrower sum twice does no harm.
                format.finish(ty.encode(format.read(old) + format.read(value), Rounding::Nearest))
            })
        } else {
            let reduction = self.demand(REDUCTIONS)?;
            Box::new(move |old, [value, _], _| reduction.apply(ty, old, value))
        };
        Ok(Op::Atomic { address, ty, target, operands, combine })
    }
}
