//! Values of any device layout in an array of `u32`s.

use super::casts::mask;
use super::{Address, Builder, Value, Words};
use naga::{AtomicFunction, BinaryOperator as Op, UnaryOperator};
use twinkernel_ir::shader::LaunchWord;
use twinkernel_ir::{Scalar, Type};

/// An array with more scalars is moved by a loop.
const MOST_UNROLLED: u32 = 32;

/// The word that was last loaded at a known shift, by its part of the address's offset.
type LastWord = Option<(u32, Value)>;

impl Builder<'_, '_> {
    pub fn advance(&mut self, mut address: Address, index: Value, stride: u32) -> Address {
        if let Some(index) = self.as_word(index) {
            return address.plus(index.wrapping_mul(stride));
        }
        let (part, stride) = match stride % 4 {
            0 => (&mut address.words, stride / 4),
            _ => (&mut address.bytes, stride),
        };
        let step = self.apply_word(Op::Multiply, index, stride);
        *part = Some(part.map_or(step, |earlier| self.apply(Op::Add, earlier, step)));
        address
    }

    pub(super) fn read_words(&mut self, words: Words, address: Address, ty: &Type) -> Value {
        self.read_part(words, address, ty, &mut None)
    }

    fn read_part(&mut self, words: Words, at: Address, ty: &Type, last: &mut LastWord) -> Value {
        match ty {
            Type::Scalar(scalar) => self.read_scalar(words, at, *scalar, last),
            _ if ty.size() == 0 => self.zero(ty),
            Type::Array(element, len) if ty.scalar_count() > MOST_UNROLLED => {
                let copy = self.local("copy", ty);
                self.repeat(*len, |b, index| {
                    let at = b.advance(at, index, element.size());
                    let (value, target) =
                        (b.read_words(words, at, element), b.element(copy, index));
                    b.store(target, value);
                });
                self.load(copy)
            }
            _ => {
                let parts = (0..ty.part_count())
                    .map(|i| self.read_part(words, at.plus(ty.offset_of(i)), ty.part(i), last))
                    .collect();
                self.compose(ty, parts)
            }
        }
    }

    fn read_scalar(
        &mut self,
        words: Words,
        at: Address,
        scalar: Scalar,
        last: &mut LastWord,
    ) -> Value {
        if let Words::Constant(constant) = words
            && at.is_static()
        {
            return self.known_scalar(constant, at.offset, scalar);
        }
        if scalar.size() == 8 {
            let halves = [at, at.plus(4)].map(|at| self.read_scalar(words, at, Scalar::U32, last));
            return self.join_halves(halves, scalar);
        }
        let shifted = if at.bytes.is_some() {
            let (pointer, shift) = self.locate_word(words, at);
            let word = self.load_word(words, pointer);
            self.apply(Op::ShiftRight, word, shift)
        } else {
            let word = match (*last, words) {
                (Some((index, word)), _) if index == at.offset / 4 => word,
                (_, Words::Uniforms) if at.is_static() => {
                    self.launch_word(LaunchWord::Uniform(at.offset / 4))
                }
                _ => {
                    let (pointer, _) = self.locate_word(words, at);
                    self.load_word(words, pointer)
                }
            };
            *last = Some((at.offset / 4, word));
            self.apply_word(Op::ShiftRight, word, at.offset % 4 * 8)
        };
        self.scalar_in(shifted, scalar)
    }

    fn load_word(&mut self, words: Words, pointer: Value) -> Value {
        match words {
            Words::UniformLoads(_) => self.uniform_load(pointer, &Scalar::U32.into()),
            _ => self.load(pointer),
        }
    }

    /// A pointer to the word that holds a byte, and the byte's first bit in it.
    fn locate_word(&mut self, words: Words, at: Address) -> (Value, Value) {
        let (index, shift) = match (at.words, at.bytes) {
            (None, None) => (self.word(at.offset / 4), self.word(at.offset % 4 * 8)),
            (Some(index), None) => {
                (self.apply_word(Op::Add, index, at.offset / 4), self.word(at.offset % 4 * 8))
            }
            (whole, Some(bytes)) => {
                let bytes = self.apply_word(Op::Add, bytes, at.offset);
                let index = self.apply_word(Op::ShiftRight, bytes, 2);
                let byte = self.apply_word(Op::And, bytes, 3);
                let index = whole.map_or(index, |whole| self.apply(Op::Add, whole, index));
                (index, self.apply_word(Op::ShiftLeft, byte, 3))
            }
        };
        let array = match words {
            Words::Plain(array) | Words::Atomic(array) | Words::UniformLoads(array) => array,
            Words::Scratch => return (self.scratch_word(index), shift),
            Words::Uniforms => self.uniform_words(),
            Words::Constant(constant) => return (self.constant_word(constant, index), shift),
        };
        (self.element(array, index), shift)
    }

    /// Leaves the bytes around the value alone.
    pub fn write_words(&mut self, words: Words, at: Address, ty: &Type, value: Value) {
        match ty {
            _ if ty.size() == 0 => {}
            _ if ty.scalar_count() <= MOST_UNROLLED => self.write_small(words, at, ty, value),
            Type::Array(element, len) => {
                let copy = self.local("copy", ty);
                self.store(copy, value);
                self.repeat(*len, |b, index| {
                    let (at, source) =
                        (b.advance(at, index, element.size()), b.element(copy, index));
                    let part = b.load(source);
                    b.write_words(words, at, element, part);
                });
            }
            _ => {
                for index in 0..ty.part_count() {
                    let field = self.part(value, index);
                    self.write_words(words, at.plus(ty.offset_of(index)), ty.part(index), field);
                }
            }
        }
    }

    fn write_small(&mut self, words: Words, at: Address, ty: &Type, value: Value) {
        let mut pieces = Vec::new();
        self.split(ty, value, at.offset, &mut pieces);
        if at.bytes.is_some() {
            for (offset, scalar, bits) in pieces {
                let (pointer, shift) = self.locate_word(words, Address { offset, ..at });
                let mask = self.word(mask(scalar));
                let [bits, mask] = [bits, mask].map(|low| self.apply(Op::ShiftLeft, low, shift));
                self.write_masked(words, pointer, bits, mask);
            }
            return;
        }
        let owned = at.offset..at.offset.saturating_add(ty.size());
        for word in pieces.chunk_by(|a, b| a.0 / 4 == b.0 / 4) {
            let start = word[0].0 / 4 * 4;
            let mut bits = self.apply_word(Op::ShiftLeft, word[0].2, word[0].0 % 4 * 8);
            for &(offset, _, more) in &word[1..] {
                let more = self.apply_word(Op::ShiftLeft, more, offset % 4 * 8);
                bits = self.apply(Op::InclusiveOr, bits, more);
            }
            let (pointer, _) = self.locate_word(words, Address { offset: start, ..at });
            let mask = [0, 1, 2, 3].map(|i| if owned.contains(&(start + i)) { 0xff } else { 0 });
            if mask == [0xff; 4] {
                self.store(pointer, bits);
            } else {
                let mask = self.word(u32::from_le_bytes(mask));
                self.write_masked(words, pointer, bits, mask);
            }
        }
    }

    /// Lists the offset, type and bits of each scalar. One of 64 bits is two words.
    fn split(&mut self, ty: &Type, value: Value, at: u32, pieces: &mut Vec<(u32, Scalar, Value)>) {
        match ty.as_scalar() {
            Some(scalar) if scalar.size() == 8 => {
                let [low, high] = self.halves(value, scalar);
                pieces.extend([(at, Scalar::U32, low), (at.wrapping_add(4), Scalar::U32, high)]);
            }
            Some(scalar) => pieces.push((at, scalar, self.bits_of(value, scalar))),
            None if ty.size() == 0 => {}
            None => {
                for index in 0..ty.part_count() {
                    let part = self.part(value, index);
                    self.split(ty.part(index), part, at.wrapping_add(ty.offset_of(index)), pieces);
                }
            }
        }
    }

    fn write_masked(&mut self, words: Words, pointer: Value, bits: Value, mask: Value) {
        let others = match self.as_word(mask) {
            Some(mask) => self.word(!mask),
            None => self.unary(UnaryOperator::BitwiseNot, mask),
        };
        if let Words::Atomic(_) = words {
            // Bits that stay set are never cleared, so threads that store one value agree.
            let kept = self.apply(Op::InclusiveOr, others, bits);
            self.atomic_statement(pointer, AtomicFunction::And, kept, None);
            self.atomic_statement(pointer, AtomicFunction::InclusiveOr, bits, None);
        } else {
            let old = self.load(pointer);
            let kept = self.apply(Op::And, old, others);
            let new = self.apply(Op::InclusiveOr, kept, bits);
            self.store(pointer, new);
        }
    }
}
