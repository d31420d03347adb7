//! Constant aggregates. What is read at a known position becomes a literal. Small ones that are
//! indexed go in the text, and large ones in a buffer, so that no thread has to copy them.

use super::declarations::{Global, Home, Stored};
use super::expressions::Invariant;
use super::types::fixed_size;
use super::{Builder, NOWHERE, Shader, Value, Variable};
use naga::{AddressSpace, BinaryOperator, Expression};
use twinkernel_ir::{ConstantId, Literal, Scalar, Type};

const MOST_BYTES_IN_TEXT: usize = 256;

impl Shader<'_> {
    fn stored(&mut self, id: ConstantId) -> &mut Stored {
        let constant = &self.program.constants[id.index()];
        self.constants.entry(id).or_insert_with(|| {
            let mut bytes = vec![0; constant.ty.size().next_multiple_of(4) as usize];
            for (leaf, scalar) in constant.ty.leaves().into_iter().zip(&constant.scalars) {
                leaf.write(&mut bytes, *scalar);
            }
            Stored { bytes, home: None }
        })
    }

    fn home(&mut self, id: ConstantId) -> Home {
        if let Some(home) = self.stored(id).home {
            return home;
        }
        let bytes = self.stored(id).bytes.clone();
        let home = if bytes.len() <= MOST_BYTES_IN_TEXT {
            Home::Text(self.declare_table(bytes.as_chunks().0))
        } else {
            let first_word = self.interface.constants.len() as u32 / 4;
            self.interface.constants.extend(bytes);
            Home::Buffer { first_word }
        };
        *self.stored(id).home.insert(home)
    }

    fn declare_table(&mut self, words: &[[u8; 4]]) -> Global {
        let word = self.word_type();
        let ty = self.array_type(word, fixed_size(words.len() as u32));
        let expressions = &mut self.module.global_expressions;
        let literals = words.iter().map(|word| naga::Literal::U32(u32::from_le_bytes(*word)));
        let components =
            literals.map(|word| expressions.append(Expression::Literal(word), NOWHERE)).collect();
        let init = expressions.append(Expression::Compose { ty, components }, NOWHERE);
        let global = self.declare("table", AddressSpace::Private, ty);
        self.module.global_variables[global].init = Some(init);
        global
    }
}

impl Builder<'_, '_> {
    pub(super) fn known_scalar(&mut self, id: ConstantId, offset: u32, scalar: Scalar) -> Value {
        let bytes = self.shader.stored(id).bytes.iter().skip(offset as usize);
        let bits = bytes.take(scalar.size() as usize).rfold(0, |bits, b| bits << 8 | u64::from(*b));
        self.literal(Literal::from_bits(scalar, bits))
    }

    /// A pointer to a word of a constant.
    pub(super) fn constant_word(&mut self, id: ConstantId, index: Value) -> Value {
        // WGSL takes what is read from a private variable to differ between threads.
        if self.has_barriers && self.shader.stored(id).bytes.len() <= MOST_BYTES_IN_TEXT {
            let table = self.invariant(Invariant::Table(id), |b| b.local_table(id));
            return self.element(table, index);
        }
        let (array, first_word) = match self.shader.home(id) {
            Home::Text(global) => (self.leaf(Expression::GlobalVariable(global)), 0),
            Home::Buffer { first_word } => (self.variable(Variable::Constants), first_word),
        };
        let index = self.apply_word(BinaryOperator::Add, index, first_word);
        self.element(array, index)
    }

    fn local_table(&mut self, id: ConstantId) -> Value {
        let bytes = self.shader.stored(id).bytes.clone();
        let words = bytes.as_chunks().0.iter().map(|word| self.word(u32::from_le_bytes(*word)));
        let words: Vec<_> = words.collect();
        let ty = Type::Array(Type::from(Scalar::U32).into(), words.len() as u32);
        let (table, contents) = (self.local("table", &ty), self.compose(&ty, words));
        self.store(table, contents);
        table
    }
}
