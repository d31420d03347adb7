//! Text and bytes. A `&str` is a slice of bytes, and all literals lie in one constant. So a choice
//! between literals is only one of a start and a length.

use super::value::{Location, Value};
use super::{Flow, Lowering};
use crate::library::{LangItem, unicode::Table};
use crate::typeck::ty::Ty;
use crate::typeck::typed::{self, Expr, ExprKind};
use std::rc::Rc;
use twinkernel_ir::{
    BinaryOp, Comparison, Constant, ConstantId, Literal, Operand, Root, Scalar, Type,
};

#[derive(Default)]
pub(super) struct Texts {
    /// Each literal, and where it starts.
    literals: Vec<(Rc<str>, u32)>,
    len: u32,
    /// Made when a byte is first read, which in most kernels is never.
    constant: Option<usize>,
    /// A message has a choice among them, so the host needs them all.
    pub(super) is_shown: bool,
}

impl Texts {
    /// It still grows, so it cannot stand for an array that happens to be equal.
    pub(super) fn is_constant(&self, index: usize) -> bool {
        self.constant == Some(index)
    }

    pub(super) fn joined(&self) -> String {
        self.literals.iter().map(|(text, _)| &**text).collect()
    }

    fn as_constant(&self) -> Constant {
        // The IR has no empty arrays.
        let padding = (self.len == 0).then_some(0);
        let bytes = self.literals.iter().flat_map(|(text, _)| text.bytes()).chain(padding);
        let scalars = bytes.map(|byte| Literal::from_bits(Scalar::U8, byte.into())).collect();
        Constant { ty: Type::Array(Type::from(Scalar::U8).into(), self.len.max(1)), scalars }
    }
}

impl Lowering<'_> {
    pub(super) fn text(&mut self, text: &Rc<str>) -> Value {
        let (texts, len) = (&mut self.texts, text.len() as u32);
        let known = texts.literals.iter().find(|(other, _)| other == text).map(|(_, start)| *start);
        let start = known.unwrap_or(texts.len);
        if known.is_none() {
            texts.literals.push((text.clone(), start));
            texts.len += len;
            if let Some(index) = texts.constant {
                self.program.constants[index] = texts.as_constant();
            }
        }
        Location::Slice { base: Rc::new(Location::Texts), start: start.into(), len: len.into() }
            .borrow()
    }

    pub(super) fn texts_constant(&mut self) -> Location {
        let index = self.texts.constant.unwrap_or_else(|| {
            self.program.constants.push(self.texts.as_constant());
            self.program.constants.len() - 1
        });
        self.texts.constant = Some(index);
        Location::frozen(Root::Constant(ConstantId::new(index)).into())
    }

    /// The text of a string that is a known part of one literal.
    pub(super) fn literal_text(&self, text: &Location) -> Flow<Option<String>> {
        let (Location::Texts, Operand::Literal(start), Operand::Literal(len)) =
            text.slice_parts()?
        else {
            return Ok(None);
        };
        let (start, len) = (start.bits() as usize, len.bits() as usize);
        let part = |(literal, offset): &(Rc<str>, u32)| {
            literal.get(start.checked_sub(*offset as usize)?..)?.get(..len).map(str::to_owned)
        };
        Ok(self.texts.literals.iter().find_map(part))
    }

    /// The same for a panic's message, which is a literal or a variable.
    pub(super) fn known_text(&mut self, message: &Expr) -> Flow<Option<String>> {
        if let ExprKind::Literal(typed::Literal::Text(text)) = &message.kind {
            return Ok(Some(text.to_string()));
        }
        let text = self.value(message)?.referent()?;
        self.literal_text(&text)
    }

    /// A fault's message is known at build time, so this tests which literal it is.
    pub(super) fn panic(&mut self, message: &Expr) -> Flow<Value> {
        if let Some(text) = self.known_text(message)? {
            return self.fault(&text);
        }
        let (base, start, len) = self.value(message)?.referent()?.slice_parts()?;
        let literals =
            if base == Location::Texts { self.texts.literals.clone() } else { Vec::new() };
        for (text, offset) in literals {
            let [starts_elsewhere, has_other_len] = [(start, offset), (len, text.len() as u32)]
                .map(|(own, other)| self.code.compare(Comparison::NotEqual, own, other.into()));
            let differs = self.code.binary(BinaryOp::Or, starts_elsewhere, has_other_len);
            self.check(differs, &text)?;
        }
        self.fault("a message that the kernel computes")
    }

    /// A reference to the table as a `slice` of words, or of arrays of them.
    pub(super) fn unicode_table(&mut self, table: Table, slice: &Ty) -> Flow<Value> {
        let words =
            table.words().iter().map(|word| Literal::from_bits(Scalar::U32, (*word).into()));
        let (words, element): (Vec<_>, _) = (words.collect(), slice.element());
        let len = words.len() / element.array_len().unwrap_or(1) as usize;
        let base = Rc::new(Location::Value(self.known_value(&words, &Ty::array(element, len))?));
        Ok(Location::Slice { base, start: 0u32.into(), len: (len as u32).into() }.borrow())
    }

    /// The byte at `index` of a slice of integers.
    pub(super) fn native_byte(
        &mut self,
        numbers: &Location,
        ty: &Ty,
        index: Operand,
    ) -> Flow<Location> {
        let (arguments, byte) =
            (vec![numbers.clone().borrow(), index.into()], Ty::scalar(Scalar::U8));
        self.call_lang_item(LangItem::NativeByte, vec![ty.clone()], arguments, &byte)
            .map(Location::Value)
    }
}
