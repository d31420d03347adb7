//! From places to addresses.

use super::flatten::{Flattener, scalars_before};
use super::instruction::{Address, Element, Index, Instruction, Span};
use crate::{Operand, Place, Root, Step, Type};

impl Flattener<'_> {
    pub fn load(&mut self, to: Span, place: &Place) {
        let start = match place.root {
            Root::Local(_) | Root::Private(_) => {
                let from = self.variable(place);
                return self.copy(to.start.into(), from, to.len);
            }
            Root::Element { .. } => {
                let element = self.element(place);
                return self.emit(Instruction::Load(to.start, element));
            }
            Root::Uniform(uniform) => {
                self.code.reads_uniforms = true;
                let earlier = &self.program.uniforms[..uniform.index()];
                earlier.iter().map(|uniform| uniform.ty.scalar_count() as usize).sum()
            }
            Root::Constant(constant) => *self.constants.entry(constant).or_insert_with(|| {
                let start = self.code.fixed.len();
                self.code.fixed.extend(&self.program.constants[constant.index()].scalars);
                start
            }),
        };
        let from = self.address(place, start, scalars_before);
        self.emit(Instruction::CopyFixed(to, from));
    }

    pub fn store(&mut self, place: &Place, from: Span) {
        if let Root::Local(_) | Root::Private(_) = place.root {
            let to = self.variable(place);
            self.copy(to, from.start.into(), from.len);
        } else {
            let element = self.element(place);
            self.emit(Instruction::Store { from: from.start, element });
        }
    }

    fn variable(&mut self, place: &Place) -> Address {
        let start = match place.root {
            Root::Local(local) => self.locals[local.index()],
            Root::Private(private) => self.privates[private.index()].start,
            _ => unreachable!("only variables are in registers"),
        };
        self.address(place, start, scalars_before)
    }

    pub fn copy(&mut self, to: Address, from: Address, len: usize) {
        match len {
            0 => {}
            1 if to.indices.is_empty() && from.indices.is_empty() => {
                self.emit(Instruction::Move(to.offset, from.offset));
            }
            _ => self.emit(Instruction::Copy { to, from, len }),
        }
    }

    pub fn element(&mut self, place: &Place) -> Box<Element> {
        let Root::Element { memory, index, site } = place.root else {
            unreachable!("a valid program writes only to variables and memories");
        };
        Box::new(Element {
            memory,
            index: self.register(index),
            part: self.address(place, 0, |ty, part| ty.offset_of(part) as usize),
            leaves: self.program.place_type(self.function, place).leaves(),
            site,
        })
    }

    /// Follows a place's steps from `start`. `offset_of` says where a part of a type begins.
    fn address(
        &mut self,
        place: &Place,
        start: usize,
        offset_of: fn(&Type, u32) -> usize,
    ) -> Address {
        let mut address = Address::from(start);
        let mut ty = self.program.root_type(self.function, place.root);
        for step in &place.steps {
            let part = match *step {
                Step::Field(field) => field,
                Step::Index(Operand::Literal(index)) => index.bits() as u32,
                Step::Index(index) => {
                    let (stride, len) = (offset_of(ty, 1), ty.part_count());
                    address.indices.push(Index { register: self.register(index), stride, len });
                    0
                }
            };
            address.offset += offset_of(ty, part);
            ty = ty.part(part);
        }
        address
    }
}
