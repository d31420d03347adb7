//! Moves, logic, shifts and bit fields.

use super::*;
use std::sync::LazyLock;
use std::time::Instant;

fn low_bits(count: u64) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// The modes of `prmt`, as the selectors that each of four values stands for.
const PERMUTATIONS: &[(&str, [u64; 4])] = &[
    ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
    ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
    ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
    ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
    ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
    ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
];

fn join(low: u64, high: u64) -> u64 {
    high << 32 | low & 0xFFFF_FFFF
}

fn permute(bytes: u64, selectors: u64) -> u64 {
    (0..4).fold(0, |result, index| {
        let selector = selectors >> (4 * index);
        let byte = (bytes >> (8 * (selector & 7))) as i8;
        let byte = if selector & 8 == 0 { byte } else { byte >> 7 };
        result | u64::from(byte as u8) << (8 * index)
    })
}

fn extract(ty: Type, value: u64, start: u64, len: u64) -> u64 {
    // Beyond its top, the value goes on as its sign.
    let shifted = (ty.integer(value) >> start.min(127)) as u64;
    if len == 0 { 0 } else { Type { bits: len.min(64) as u32, ..ty }.extend(shifted) }
}

impl Decoder<'_, '_> {
    pub(super) fn mov(&mut self) -> Parsed {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let ty = self.take_type()?;
        match self.operands {
            [target, Operand::List(parts)] if matches!(parts.len(), 1 | 2 | 4) => {
                let width = u64::from(ty.bits) / parts.len() as u64;
                let mut rows = [ZERO; 4];
                for (row, part) in rows.iter_mut().zip(parts) {
                    *row = self.source(part)?;
                }
                let target = self.target(target)?;
                self.compute(target, rows, move |parts| {
                    let append =
                        |all: u64, part| all.unbounded_shl(width as u32) | part & low_bits(width);
                    parts.into_iter().rev().fold(0, append)
                });
            }
            [Operand::List(parts), source] if matches!(parts.len(), 1 | 2 | 4) => {
                let (width, source) = (ty.bits as usize / parts.len(), self.source(source)?);
                for (index, part) in parts.iter().enumerate() {
                    let target = self.target(part)?;
                    self.compute(target, [source], move |[all]| all >> (width * index));
                }
            }
            [target, Operand::Name("%clock" | "%clock64" | "%globaltimer", 0)] => {
                let target = self.target(target)?;
                self.compute(target, [], |[]| START.elapsed().as_nanos() as u64);
            }
            _ => self.map(|[value]| value)?,
        }
        Ok(())
    }

    /// How `.clamp` or `.wrap` limits a count of bits.
    fn count_limit(&mut self) -> Parsed<impl Fn(u64) -> u64 + use<>> {
        let mask = self.demand(&[("clamp", 0xFFFF_FFFF), ("wrap", 31)])?;
        Ok(move |count: u64| (count & mask).min(32))
    }

    pub(super) fn bits(&mut self, name: &str) -> Parsed {
        let ty = self.take_type()?;
        let spare = 64 - ty.bits;
        match name {
            "and" => self.map(|[a, b]| a & b),
            "or" => self.map(|[a, b]| a | b),
            "xor" => self.map(|[a, b]| a ^ b),
            "not" => self.map(|[a]| !a),
            "cnot" => self.map(move |[a]| (a & ty.mask() == 0).into()),
            "lop3" => self.map(|[a, b, c, table]| {
                let side = |value: u64, bit| if bit == 0 { !value } else { value };
                let rows = (0..8).filter(|row| table >> row & 1 == 1);
                rows.fold(0, |all, row| {
                    all | side(a, row & 4) & side(b, row & 2) & side(c, row & 1)
                })
            }),
            "shl" => self.map(|[a, count]| a.unbounded_shl(count as u32)),
            "shr" if ty.is_signed() => {
                self.map(move |[a, count]| (ty.extend(a) as i64).unbounded_shr(count as u32) as u64)
            }
            "shr" => self.map(move |[a, count]| (a & ty.mask()).unbounded_shr(count as u32)),
            "shf" => match (self.demand(&[("l", true), ("r", false)])?, self.count_limit()?) {
                (true, limit) => self.map(move |[a, b, count]| join(a, b) << limit(count) >> 32),
                (false, limit) => self.map(move |[a, b, count]| join(a, b) >> limit(count)),
            },
            "bmsk" => {
                let limit = self.count_limit()?;
                self.map(move |[start, len]| low_bits(limit(len)) << limit(start))
            }
            "szext" => {
                let limit = self.count_limit()?;
                self.map(move |[a, len]| extract(ty, a, 0, limit(len)))
            }
            "bfe" => self.map(move |[a, start, len]| extract(ty, a, start & 0xFF, len & 0xFF)),
            "bfi" => self.map(|[field, base, start, len]| {
                let place = |bits: u64| bits.unbounded_shl(start as u32 & 0xFF);
                let mask = place(low_bits(len & 0xFF));
                base & !mask | place(field) & mask
            }),
            "bfind" => {
                let from_top = self.flag("shiftamt");
                self.map(move |[a]| {
                    let value = ty.integer(a);
                    let highest = value.max(!value).checked_ilog2();
                    highest
                        .map_or(u32::MAX, |at| if from_top { ty.bits - 1 - at } else { at })
                        .into()
                })
            }
            "prmt" => match self.choose(PERMUTATIONS) {
                Some(mode) => self.map(move |[a, b, c]| permute(join(a, b), mode[c as usize & 3])),
                None => self.map(|[a, b, c]| permute(join(a, b), c)),
            },
            "brev" => self.map(move |[a]| a.reverse_bits() >> spare),
            "clz" => self.map(move |[a]| ((a & ty.mask()).leading_zeros() - spare).into()),
            "popc" => self.map(move |[a]| (a & ty.mask()).count_ones().into()),
            _ => unknown(),
        }
    }
}
