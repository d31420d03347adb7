//! Comparison and selection.

use super::float::Format;
use super::*;

// A comparison is the set of outcomes for which it holds.
const LESS: u64 = 1;
const EQUAL: u64 = 2;
const GREATER: u64 = 4;
const UNORDERED: u64 = 8;

fn outcomes(word: &str) -> Option<u64> {
    Some(match word {
        "eq" => EQUAL,
        "ne" => LESS | GREATER,
        "lt" | "lo" => LESS,
        "le" | "ls" => LESS | EQUAL,
        "gt" | "hi" => GREATER,
        "ge" | "hs" => GREATER | EQUAL,
        "num" => LESS | EQUAL | GREATER,
        "nan" => UNORDERED,
        "equ" | "neu" | "ltu" | "leu" | "gtu" | "geu" => outcomes(&word[..2])? | UNORDERED,
        _ => return None,
    })
}

/// The answer is the lowest bit.
#[inline]
fn holds<T: PartialOrd>(outcomes: u64, a: T, b: T) -> u64 {
    let [less, equal, greater] = [a < b, a == b, a > b].map(u64::from);
    let unordered = !(less | equal | greater);
    less & outcomes | equal & outcomes >> 1 | greater & outcomes >> 2 | unordered & outcomes >> 3
}

type Class = fn(f64, bool) -> bool;

/// Tests of a value, and of whether it is subnormal in its own type. PTX counts zero as normal.
const CLASSES: &[(&str, Class)] = &[
    ("finite", |value, _| value.is_finite()),
    ("infinite", |value, _| value.is_infinite()),
    ("number", |value, _| !value.is_nan()),
    ("notanumber", |value, _| value.is_nan()),
    ("normal", |value, subnormal| value.is_finite() && !subnormal),
    ("subnormal", |_, subnormal| subnormal),
];

impl Decoder<'_, '_> {
    pub(super) fn compare(&mut self, name: &str) -> Parsed {
        let ty = self.take_type()?;
        match name {
            "selp" => self.map(|[a, b, p]| b ^ (a ^ b) & (p & 1).wrapping_neg()),
            "slct" => {
                let (sign, flush) = (self.take_type()?, self.flag("ftz"));
                let format = Format { ty: sign, flush, saturate: false };
                self.map(move |[a, b, c]| {
                    let first =
                        if sign.is_float() { format.read(c) >= 0.0 } else { sign.integer(c) >= 0 };
                    if first { a } else { b }
                })
            }
            "testp" => {
                let class = self.demand(CLASSES)?;
                self.map(move |[a]| class(ty.float(a), ty.is_subnormal(a)).into())
            }
            "set" => {
                let truth = if ty.is_float() {
                    ty.encode_integer(1, rounding::Rounding::Zero)
                } else {
                    u64::MAX
                };
                let compared = self.take_type()?;
                let target = self.set_predicates(compared)?;
                self.compute(target, [target], move |[p]| (p & 1) * truth);
                Ok(())
            }
            _ => self.set_predicates(ty).map(drop),
        }
    }

    /// Decodes `setp`, and gives its first target.
    fn set_predicates(&mut self, ty: Type) -> Parsed<Reg> {
        let [targets, sources @ ..] = self.operands else { return mismatch() };
        let [target, opposite] = self.target_pair(targets)?;
        let logic =
            self.choose(&[("and", Reduction::And), ("or", Reduction::Or), ("xor", Reduction::Xor)]);
        if logic.is_none() && opposite == SINK {
            let sources = self.sources(sources)?;
            return self.test(target, sources, ty).map(|()| target);
        }
        let [a, b, other] = match logic {
            Some(_) => self.sources(sources)?,
            None => self.sources(sources).map(|[a, b]| [a, b, ZERO])?,
        };
        self.test(SCRATCH, [a, b], ty)?;
        // Either target may be the other predicate or the guard, so one step writes both.
        let logic = logic.unwrap_or(Reduction::Or);
        self.emit(Op::Compute(Box::new(move |rows, mask| {
            for lane in lanes(mask) {
                let (result, other) = (rows[SCRATCH][lane], rows[other][lane]);
                rows[target][lane] = logic.apply(ty, result, other);
                rows[opposite][lane] = logic.apply(ty, !result, other);
            }
        })));
        Ok(target)
    }

    fn test(&mut self, target: Reg, sources: [Reg; 2], ty: Type) -> Parsed {
        let wanted = self.take(outcomes).ok_or("Missing or unknown comparison")?;
        let format = Format { ty, flush: self.flag("ftz"), saturate: false };
        if ty == Type::F32 && !format.flush {
            let read = |bits| f32::from_bits(bits as u32);
            self.compute(target, sources, move |[a, b]| holds(wanted, read(a), read(b)));
        } else if ty.is_float() {
            self.compute(target, sources, move |[a, b]| {
                holds(wanted, format.read(a), format.read(b))
            });
        } else if ty.bits <= 32 {
            // The narrow comparison vectorises.
            let read = move |bits| ty.rank(bits) as u32;
            self.compute(target, sources, move |[a, b]| holds(wanted, read(a), read(b)));
        } else {
            self.compute(target, sources, move |[a, b]| holds(wanted, ty.rank(a), ty.rank(b)));
        }
        Ok(())
    }
}
