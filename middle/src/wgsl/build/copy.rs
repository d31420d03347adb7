//! Copies and clears values that are too large to spell out.

use super::{Builder, Location, Value};
use naga::BinaryOperator as Op;
use twinkernel_ir::{Scalar, Type};

/// Old lavapipe gives a thread only 65,535 rounds in all, so each moves several scalars.
const SCALARS_PER_ROUND: u32 = 8;

impl Builder<'_, '_> {
    /// Without a source, it writes zeros.
    pub fn copy(&mut self, from: Option<Location>, to: Location, ty: &Type) {
        let is_aligned = |location| matches!(location, Location::Packed(_, at) if at.is_on_word());
        if from.is_none_or(is_aligned) && is_aligned(to) && ty.size().is_multiple_of(4) {
            // Both have the device layout, so what the words mean does not matter.
            let words = Type::Array(Type::from(Scalar::U32).into(), ty.size() / 4);
            return self.copy_parts(from, to, &words);
        }
        self.copy_parts(from, to, ty);
    }

    fn copy_parts(&mut self, from: Option<Location>, to: Location, ty: &Type) {
        let copy_part = |b: &mut Self, index: Value, part: &Type| {
            let from = from.map(|from| b.locate_part(from, ty, index));
            let to = b.locate_part(to, ty, index);
            b.copy_parts(from, to, part);
        };
        let looped = match ty {
            _ if ty.scalar_count() <= SCALARS_PER_ROUND => {
                let value = match from {
                    Some(from) => self.read(from, ty),
                    None => self.zero(ty),
                };
                return self.write(to, ty, value);
            }
            Type::Array(element, len) => {
                let per_round = (SCALARS_PER_ROUND / element.scalar_count()).max(1);
                self.repeat(len / per_round, |b, round| {
                    let first = b.apply_word(Op::Multiply, round, per_round);
                    for offset in 0..per_round {
                        let index = b.apply_word(Op::Add, first, offset);
                        copy_part(b, index, element);
                    }
                });
                len - len % per_round
            }
            _ => 0,
        };
        for part in looped..ty.part_count() {
            let index = self.word(part);
            copy_part(self, index, ty.part(part));
        }
    }
}
