//! Integer arithmetic.

use super::*;
use crate::ptx::types::Kind;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Low,
    High,
    Wide,
}

const PARTS: &[(&str, Part)] = &[("lo", Part::Low), ("hi", Part::High), ("wide", Part::Wide)];

#[inline]
fn product(ty: Type, part: Part, a: u64, b: u64) -> u64 {
    match part {
        Part::Low => a.wrapping_mul(b),
        Part::Wide => ty.extend(a).wrapping_mul(ty.extend(b)),
        Part::High => (ty.integer(a).wrapping_mul(ty.integer(b)) >> ty.bits) as u64,
    }
}

impl Decoder<'_, '_> {
    pub(super) fn integer(&mut self, name: &str, ty: Type) -> Parsed {
        if self.modifiers.contains(&"cc") || matches!(name, "addc" | "subc" | "madc") {
            return self.with_carry(name, ty);
        }
        let value = move |bits| ty.integer(bits);
        match name {
            "add" if self.flag("sat") => self.map(move |[a, b]| ty.saturate(value(a) + value(b))),
            "sub" if self.flag("sat") => self.map(move |[a, b]| ty.saturate(value(a) - value(b))),
            "add" => self.map(|[a, b]| a.wrapping_add(b)),
            "sub" => self.map(|[a, b]| a.wrapping_sub(b)),
            "mul" if self.flag("lo") => self.map(|[a, b]| a.wrapping_mul(b)),
            "mad" if self.flag("lo") => self.map(|[a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
            "mul" => {
                let part = self.demand(PARTS)?;
                self.map(move |[a, b]| product(ty, part, a, b))
            }
            "mad" => {
                let part = self.demand(PARTS)?;
                self.map(move |[a, b, c]| product(ty, part, a, b).wrapping_add(c))
            }
            "mul24" | "mad24" => {
                let (shift, short) =
                    (self.demand(&[("lo", 0), ("hi", 16)])?, Type { bits: 24, ..ty });
                let multiply = move |a, b| product(short, Part::Wide, a, b) >> shift;
                match name {
                    "mul24" => self.map(move |[a, b]| multiply(a, b)),
                    _ => self.map(move |[a, b, c]| multiply(a, b).wrapping_add(c)),
                }
            }
            "div" => self.divide(ty, i64::wrapping_div, |a, b| a / b),
            "rem" => self.divide(ty, i64::wrapping_rem, |a, b| a % b),
            "abs" => self.map(move |[a]| (ty.extend(a) as i64).unsigned_abs()),
            "neg" => self.map(|[a]| a.wrapping_neg()),
            "min" => self.map(move |[a, b]| Reduction::Min.apply(ty, a, b)),
            "max" => self.map(move |[a, b]| Reduction::Max.apply(ty, a, b)),
            "sad" => self.map(move |[a, b, c]| ty.rank(a).abs_diff(ty.rank(b)).wrapping_add(c)),
            "dp4a" => self.dot_product(ty.kind, 4, 0),
            "dp2a" => {
                let first_byte = self.demand(&[("lo", 0), ("hi", 2)])?;
                self.dot_product(ty.kind, 2, first_byte)
            }
            _ => unknown(),
        }
    }

    fn divide(
        &mut self,
        ty: Type,
        signed: fn(i64, i64) -> i64,
        unsigned: fn(u64, u64) -> u64,
    ) -> Parsed {
        self.map(move |[a, b]| match (ty.extend(a), ty.extend(b)) {
            (_, 0) => u64::MAX,
            (a, b) if ty.is_signed() => signed(a as i64, b as i64) as u64,
            (a, b) => unsigned(a, b),
        })
    }

    fn dot_product(&mut self, kind: Kind, terms: u32, first_byte: u32) -> Parsed {
        let (left, right) =
            (Type { kind, bits: 32 / terms }, Type { bits: 8, ..self.take_type()? });
        self.map(move |[a, b, c]| {
            let term = |i: u32| {
                let b = right.extend(b >> (8 * (first_byte + i)));
                left.extend(a >> (left.bits * i)).wrapping_mul(b)
            };
            (0..terms).map(term).fold(c, u64::wrapping_add)
        })
    }

    fn with_carry(&mut self, name: &str, ty: Type) -> Parsed {
        let (target, [a, b]) = match name {
            "add" | "addc" | "sub" | "subc" => self.signature()?,
            "mad" | "madc" => {
                let (part, (target, [a, b, c])) = (self.demand(&PARTS[..2])?, self.signature()?);
                self.compute(SCRATCH, [a, b], move |[a, b]| product(ty, part, a, b));
                (target, [SCRATCH, c])
            }
            _ => return unknown(),
        };
        // As on hardware, a subtraction adds the complement, so the flag is set if it does not
        // borrow. PTX's manual says the opposite, but NVRTC's 128-bit division relies on this.
        let flip = if name.starts_with("sub") { u64::MAX } else { 0 };
        let total = move |[a, b, carry]: [u64; 3]| {
            [a, b ^ flip, carry].into_iter().map(|bits| u128::from(bits & ty.mask())).sum::<u128>()
        };
        let carry = if name.ends_with('c') { CARRY } else { self.builder.constant(flip & 1) };
        let sources = [a, b, carry];
        // The target may be a source, which the new carry still needs.
        let sum = self.builder.new_row();
        self.compute(sum, sources, move |operands| total(operands) as u64);
        if self.flag("cc") {
            self.compute(CARRY, sources, move |operands| (total(operands) >> ty.bits) as u64);
        }
        self.copy(target, sum);
        Ok(())
    }
}
