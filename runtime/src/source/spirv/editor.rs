//! Looks up a module's types, and adds types, constants and instructions to it.

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};
use std::collections::HashMap;

pub(super) struct Editor {
    pub module: Module,
    next_id: Word,
    /// The types and constants.
    pub globals: HashMap<Word, Instruction>,
    value_types: HashMap<Word, Word>,
    /// What stands for the instruction that is being rewritten.
    code: Vec<Instruction>,
}

pub(super) fn ids(ids: impl IntoIterator<Item = Word>) -> Vec<Operand> {
    ids.into_iter().map(Operand::IdRef).collect()
}

/// An operand that is an id or a small number.
pub(super) fn word(instruction: &Instruction, position: usize) -> Option<Word> {
    match instruction.operands.get(position)? {
        Operand::LiteralBit32(word) | Operand::LiteralExtInstInteger(word) => Some(*word),
        other => other.id_ref_any(),
    }
}

impl Editor {
    pub fn new(module: Module) -> Self {
        let globals =
            module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it.clone())));
        let value_types = module.all_inst_iter().filter_map(|it| it.result_id.zip(it.result_type));
        Self {
            next_id: module.header.as_ref().map_or(1, |header| header.bound),
            globals: globals.collect(),
            value_types: value_types.collect(),
            code: Vec::new(),
            module,
        }
    }

    pub fn finish(mut self) -> Module {
        if let Some(header) = &mut self.module.header {
            header.bound = self.next_id;
        }
        self.module
    }

    pub fn type_of(&self, value: Word) -> Option<Word> {
        self.value_types.get(&value).copied()
    }

    pub fn kind_of(&self, ty: Word) -> Option<Op> {
        Some(self.globals.get(&ty)?.class.opcode)
    }

    /// The type of a member, an element, a column or a component.
    pub fn part(&self, ty: Word, index: u32) -> Option<Word> {
        let ty = self.globals.get(&ty)?;
        word(ty, if ty.class.opcode == Op::TypeStruct { index as usize } else { 0 })
    }

    pub fn part_count(&self, ty: Word) -> Option<u32> {
        let ty = self.globals.get(&ty)?;
        match ty.class.opcode {
            Op::TypeStruct => Some(ty.operands.len() as u32),
            Op::TypeArray => word(self.globals.get(&word(ty, 1)?)?, 0),
            Op::TypeVector | Op::TypeMatrix => word(ty, 1),
            _ => None,
        }
    }

    /// It, or its component if it is a vector.
    pub fn scalar(&self, ty: Word) -> Option<&Instruction> {
        let is_vector = self.kind_of(ty)? == Op::TypeVector;
        self.globals.get(&if is_vector { self.part(ty, 0)? } else { ty })
    }

    pub fn fresh(
        &mut self,
        op: Op,
        ty: Option<Word>,
        operands: Vec<Operand>,
    ) -> (Word, Instruction) {
        let id = self.next_id;
        self.next_id = id.saturating_add(1);
        self.value_types.extend(ty.map(|ty| (id, ty)));
        (id, Instruction::new(op, ty, Some(id), operands))
    }

    /// Adds a type or a constant at the end of those that there are.
    pub fn add_global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.fresh(op, ty, operands);
        self.globals.insert(id, instruction.clone());
        self.module.types_global_values.push(instruction);
        id
    }

    /// The same, unless there is such a one.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let mut all = self.module.types_global_values.iter();
        let known =
            all.find(|it| it.class.opcode == op && it.result_type == ty && it.operands == operands);
        known.and_then(|it| it.result_id).unwrap_or_else(|| self.add_global(op, ty, operands))
    }

    /// The scalar, or a vector of it, as `shape` is.
    pub fn shaped(&mut self, scalar: Word, shape: Word) -> Word {
        match self.part_count(shape) {
            Some(len) => self.global(
                Op::TypeVector,
                None,
                vec![Operand::IdRef(scalar), Operand::LiteralBit32(len)],
            ),
            None => scalar,
        }
    }

    pub fn integer_type(&mut self, width: u32, is_signed: bool) -> Word {
        self.global(Op::TypeInt, None, [width, is_signed.into()].map(Operand::LiteralBit32).into())
    }

    /// A constant of a 32-bit integer type, or of a vector of one.
    pub fn number(&mut self, ty: Word, value: u32) -> Word {
        match self.part_count(ty).zip(self.part(ty, 0)) {
            Some((len, scalar)) => {
                let parts = vec![self.number(scalar, value); len as usize];
                self.global(Op::ConstantComposite, Some(ty), ids(parts))
            }
            None => self.global(Op::Constant, Some(ty), vec![Operand::LiteralBit32(value)]),
        }
    }

    pub fn index(&mut self, value: u32) -> Word {
        let ty = self.integer_type(32, false);
        self.number(ty, value)
    }

    pub fn emit_with(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.fresh(op, Some(ty), operands);
        self.code.push(instruction);
        id
    }

    pub fn emit(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        self.emit_with(op, ty, ids(operands.iter().copied()))
    }

    pub fn extract(&mut self, whole: Word, index: u32) -> Option<Word> {
        let ty = self.part(self.type_of(whole)?, index)?;
        Some(self.emit_with(
            Op::CompositeExtract,
            ty,
            vec![Operand::IdRef(whole), Operand::LiteralBit32(index)],
        ))
    }

    pub fn store(&mut self, pointer: Word, value: Word) {
        self.code.push(Instruction::new(Op::Store, None, None, ids([pointer, value])));
    }

    /// Makes `value` the result of the instruction that is being replaced.
    pub fn give(&mut self, replaced: &Instruction, value: Word) {
        self.code.push(Instruction::new(
            Op::CopyObject,
            replaced.result_type,
            replaced.result_id,
            ids([value]),
        ));
    }

    /// What was emitted outside a rewrite.
    pub fn take_code(&mut self) -> Vec<Instruction> {
        std::mem::take(&mut self.code)
    }

    /// `replace` emits what stands for an instruction, or gives `None` to keep it.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&mut Self, &Instruction) -> Option<()>) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            for instruction in std::mem::take(&mut block.instructions) {
                if replace(self, &instruction).is_none() {
                    self.code = vec![instruction];
                }
                block.instructions.append(&mut self.code);
            }
        }
        self.module.functions = functions;
    }
}
