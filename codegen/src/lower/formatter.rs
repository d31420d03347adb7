//! What `library/fmt` builds on: the formatting of primitives and strings, and of `Debug`'s structures.

use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::library::Formatting;
use crate::typeck::ty::{Kind, Primitive, Ty};
use twinkernel_ir::format::{self, Action, Style};
use twinkernel_ir::{Operand, Scalar};

const MISUSED: Stop = Stop::Bug("a formatting intrinsic has the wrong arguments");

impl Lowering<'_> {
    pub(super) fn formatting(
        &mut self,
        what: Formatting,
        types: &[Ty],
        arguments: &[Value],
    ) -> Flow<()> {
        let size = |value: &Value| value.scalar(&Ty::usize());
        match (what, arguments) {
            (Formatting::Primitive(style), [value, formatter]) => {
                let options = self.options(formatter)?;
                self.show_primitive(&value.referent()?, &types[0], style, options)
            }
            (Formatting::Write, [text]) => self.show_string(&text.referent()?, Action::Write, &[]),
            (Formatting::Entry, [name]) => self.show_string(&name.referent()?, Action::Entry, &[]),
            (Formatting::Open(structure), [name, formatter]) => {
                let options = self.options(formatter)?;
                self.show_string(&name.referent()?, Action::Open(structure), &options)
            }
            (Formatting::Close { is_exhaustive }, []) => {
                self.show_piece(Action::Close { is_exhaustive }, &[])
            }
            (Formatting::TypeName, []) => {
                self.show_piece(Action::Text(self.definitions.describe(&types[0])), &[])
            }
            (Formatting::BadRange, [start, end, len]) => {
                let len = self.word_of(size(len)?);
                self.show_piece(Action::BadRange, &[size(start)?, size(end)?, len])
            }
            (Formatting::BadTextRange, [text, start, end]) => self.show_string(
                &text.referent()?,
                Action::BadTextRange,
                &[size(start)?, size(end)?],
            ),
            _ => Err(MISUSED),
        }
    }

    /// The words in a `&Formatter`.
    fn options(&mut self, formatter: &Value) -> Flow<[Operand; 3]> {
        let (formatter, word) = (formatter.referent()?, Ty::scalar(Scalar::U32));
        let mut read = |field| self.read(&formatter.field(field)?, &word)?.scalar(&word);
        Ok([read(0)?, read(1)?, read(2)?])
    }

    /// `ty` is a primitive or `str`.
    pub(super) fn show_primitive(
        &mut self,
        value: &Location,
        ty: &Ty,
        style: Style,
        options: [Operand; 3],
    ) -> Flow<()> {
        let is_supported = match style {
            Style::Display | Style::Debug => true,
            Style::LowerExp | Style::UpperExp
                if ty.as_primitive().is_some_and(Primitive::is_float) =>
            {
                true
            }
            _ => ty.as_primitive().is_some_and(Primitive::is_integer),
        };
        if !is_supported {
            return self.doubt(format!("`{}` has no `{style:?}`", self.definitions.describe(ty)));
        }
        let Kind::Primitive(primitive) = ty.kind() else {
            return self.show_string(value, Action::Str(style), &options);
        };
        let (value, mut operands) = (self.read(value, ty)?, options.to_vec());
        let kind = if ty.has_128_bits() {
            let half = |position| value.part(position)?.scalar(&Ty::scalar(Scalar::U64));
            operands.extend([half(0)?, half(1)?]);
            format::Primitive::Int128 { is_signed: primitive == Primitive::I128 }
        } else {
            operands.push(value.scalar(ty)?);
            if primitive == Primitive::Char {
                format::Primitive::Char
            } else {
                format::Primitive::Scalar
            }
        };
        self.show_piece(Action::Value(kind, style), &operands)
    }

    /// Gathers a string for an action. Of a literal, the host has the bytes already.
    fn show_string(&mut self, text: &Location, action: Action, operands: &[Operand]) -> Flow<()> {
        let (base, start, len) = text.slice_parts()?;
        if let Some(known) = self.literal_text(text)? {
            self.show_piece(Action::Text(known), &[])?;
        } else if base == Location::Texts {
            self.texts.is_shown = true;
            self.show_piece(Action::Literal { base: 0 }, &[start, len])?;
        } else {
            let byte = Ty::scalar(Scalar::U8);
            self.counted(0u32.into(), len, false, &|this, index| {
                let element = this.element(text, index)?;
                let value = this.read(&element, &byte)?.scalar(&byte)?;
                this.show_piece(Action::Byte, &[value])
            })?;
        }
        self.show_piece(action, operands)
    }
}
