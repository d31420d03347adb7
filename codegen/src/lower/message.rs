//! Printing, and the values in a panic's message, as records for the host to render.
//!
//! Each piece is first written as a record of its own. When the message is whole, those that follow
//! each other are joined. A panic's last record then becomes the values of its check.

use super::value::{Location, Value};
use super::{Flow, Lowering, Stop, reached};
use crate::library::LangItem;
use crate::library::macros::template::{Part, Placeholder};
use crate::limits::KERNEL_SIZE;
use crate::typeck::ty::{Kind, Ty};
use crate::typeck::typed::{Expr, ExprKind, Format, FormatTarget, Literal};
use twinkernel_ir::format::{Action, Channel, Piece, Record, Renderer, Source, Style, word_count};
use twinkernel_ir::{Block, Comparison, Operand, RecordId, Statement};
use twinkernel_middle::edit::{contains, walk_blocks_mut};

/// A GPU keeps the values of a check in registers until its thread ends.
const MOST_CHECK_WORDS: usize = 8;
/// Once a kernel's panics have so many expressions in their details, later ones get none.
const MOST_DETAILS_SIZE: usize = KERNEL_SIZE / 4;
/// In a panic's details, for a value that a kernel cannot compute or show.
const LEFT_OUT: &str = "..";

/// Pieces, with the operands that they record.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) pieces: Vec<Piece>,
    pub(super) values: Vec<Operand>,
}

impl Lowering<'_> {
    pub(super) fn format(&mut self, format: &Format, ty: &Ty) -> Flow<Value> {
        let channel = match &format.target {
            FormatTarget::Panic(message) => return self.explained_panic(message, format),
            FormatTarget::Print(channel) => Some(*channel),
            FormatTarget::Write => None,
        };
        let arguments = format.arguments.iter().flatten().map(|it| self.value(it).map(Some));
        let arguments = arguments.collect::<Flow<Vec<_>>>()?;
        let write = |this: &mut Self| {
            format.parts.iter().try_for_each(|it| this.part(it, format, &arguments))
        };
        let Some(channel) = channel else {
            write(self)?;
            return self.variant(ty, 0, [(0, Value::unit())]);
        };
        let (block, end) = self.message(channel, |this| {
            write(this)?;
            let last = this.show(Draft::default())?;
            this.program.formats.records[last.index()].is_last = true;
            Ok(())
        })?;
        self.code.extend(block);
        end.map(|()| Value::unit()).ok_or(Stop::Diverged)
    }

    fn explained_panic(&mut self, message: &Expr, format: &Format) -> Flow<Value> {
        let text = if let ExprKind::Literal(Literal::Text(text)) = &message.kind {
            Some(text)
        } else {
            None
        };
        let adds_nothing = match &format.parts[..] {
            [Part::Text(only)] => text.is_some_and(|text| **text == **only),
            parts => parts.is_empty(),
        };
        if adds_nothing || self.is_constant() || self.details_size > MOST_DETAILS_SIZE {
            return self.panic(message);
        }
        // What only explains a fault has no say in how the rest is compiled.
        let (size, names_wide_types) = (self.size, self.program.names_wide_types);
        let details = self.details(format);
        self.details_size += self.size.saturating_sub(size);
        (self.size, self.program.names_wide_types) = (size, names_wide_types);

        let (mut block, end) = details?;
        let known = self.known_text(message)?.filter(|_| end.is_some());
        let last = known.as_ref().map(|text| self.take_last_record(&mut block, text));
        self.code.extend(block);
        match known.zip(last) {
            Some((text, last)) => {
                self.explained_check(false.into(), &text, last).and(Err(Stop::Diverged))
            }
            None => end.ok_or(Stop::Diverged).and_then(|()| self.panic(message)),
        }
    }

    fn details(&mut self, format: &Format) -> Flow<(Block, Option<()>)> {
        let mut arguments = Vec::new();
        for argument in &format.arguments {
            let value = argument.as_ref().map(|it| self.optional(|this| this.value(it)));
            arguments.push(value.transpose()?.flatten());
        }
        self.message(Channel::Panic, |this| {
            format.parts.iter().try_for_each(|part| {
                match this.optional(|this| this.part(part, format, &arguments))? {
                    Some(()) => Ok(()),
                    None => this.show_text(LEFT_OUT),
                }
            })
        })
    }

    /// Leaves out code that a kernel cannot have, and keeps its problems from the user.
    fn optional<T>(&mut self, write: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let outer = self.code.open(Block::new());
        match self.definitions.tentatively(|| write(self)) {
            (Err(Stop::Failed | Stop::Bug(_)), _) | (Ok(_), false) => {
                self.code.close(outer);
                Ok(None)
            }
            (result, _) => {
                self.code.close_inline(outer);
                result.map(Some)
            }
        }
    }

    /// The code of a whole message, and whether its end is reached.
    fn message(
        &mut self,
        channel: Channel,
        write: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<(Block, Option<()>)> {
        let (outer_channel, outer) = (self.channel.replace(channel), self.code.open(Block::new()));
        let end = write(self);
        let mut block = self.code.close(outer);
        self.channel = outer_channel;
        walk_blocks_mut(&mut block, &mut |block| {
            join_records(block, &mut self.program.formats.records)
        });
        Ok((block, reached(end)?))
    }

    /// The details of the check that follows a message, which are none if they only repeat `text`.
    fn take_last_record(&mut self, block: &mut Block, text: &str) -> Draft {
        let formats = &mut self.program.formats;
        let is_short = |statement: &mut Statement| {
            matches!(statement, Statement::Show { record, .. }
                if word_count(&formats.records[record.index()].pieces) <= MOST_CHECK_WORDS)
        };
        let Some(Statement::Show { record, values }) = block.pop_if(is_short) else {
            return Draft::default();
        };
        let pieces = std::mem::take(&mut formats.records[record.index()].pieces);
        let mut renderer = Renderer::new(formats);
        let is_fixed = !contains(block, &|it| matches!(it, Statement::Show { .. }))
            && renderer.render(&pieces, &[]).is_some();
        if is_fixed && renderer.take() == text {
            Draft::default()
        } else {
            Draft { pieces, values }
        }
    }

    fn part(&mut self, part: &Part, format: &Format, arguments: &[Option<Value>]) -> Flow<()> {
        let &Placeholder { value, style, options, width, precision } = match part {
            Part::Text(text) => return self.show_text(text),
            Part::Placeholder(placeholder) => placeholder,
        };
        let argument =
            |position: usize| arguments[position].as_ref().ok_or(Stop::Failed)?.referent();
        let mut words = options.to_words().map(Operand::from);
        for (word, count) in words[1..].iter_mut().zip([width, precision]) {
            if let Some(count) = count {
                let count = self.read(&argument(count)?, &Ty::usize())?.scalar(&Ty::usize())?;
                let most = self.usize_of(u32::from(u16::MAX).into());
                let fits = self.code.compare(Comparison::LessOrEqual, count, most);
                self.check(fits, "Formatting argument out of range")?;
                *word = self.word_of(count);
            }
        }
        let ty = format.arguments[value].as_ref().ok_or(Stop::Failed)?;
        let ty = self.concrete(&ty.ty).referent();
        self.show_any(argument(value)?, ty, style, words)
    }

    /// Formats a value by its impl of a trait.
    fn show_any(
        &mut self,
        mut value: Location,
        mut ty: Ty,
        style: Style,
        options: [Operand; 3],
    ) -> Flow<()> {
        while ty.is_reference() {
            (value, ty) = (self.read(&value, &ty)?.referent()?, ty.referent());
        }
        if matches!(ty.kind(), Kind::Primitive(_) | Kind::Str) {
            return self.show_primitive(&value, &ty, style, options);
        }
        let formatter = Location::Value(Value::Parts(options.map(Value::from).into())).borrow();
        let method = LangItem::FormatMethod(style);
        let result =
            self.definitions.function_type(self.definitions.lang_item(method)).output.clone();
        self.call_lang_item(method, vec![ty], vec![value.borrow(), formatter], &result).map(drop)
    }

    fn show_text(&mut self, text: &str) -> Flow<()> {
        self.show(Draft { pieces: Piece::text(text).into(), values: Vec::new() }).map(drop)
    }

    pub(super) fn show_piece(&mut self, action: Action, operands: &[Operand]) -> Flow<()> {
        let mut draft = Draft::default();
        let operands: Vec<_> =
            operands.iter().map(|it| self.source(*it, &mut draft.values)).collect();
        draft.pieces.push(Piece::new(action, operands));
        self.show(draft).map(drop)
    }

    /// Adds an operand to `values`, unless it is known.
    pub(super) fn source(&self, operand: Operand, values: &mut Vec<Operand>) -> Source {
        operand.as_literal().map_or_else(
            || {
                values.push(operand);
                Source::Recorded(self.code.scalar_of(operand))
            },
            Source::Known,
        )
    }

    fn show(&mut self, Draft { pieces, values }: Draft) -> Flow<RecordId> {
        let channel = self.channel.ok_or(Stop::Bug("a formatter is used outside a message"))?;
        let records = &mut self.program.formats.records;
        records.push(Record { channel, pieces, is_last: false });
        let record = RecordId::new(records.len() - 1);
        self.code.push(Statement::Show { record, values });
        Ok(record)
    }
}

/// Moves each record into the next, if nothing between them could write one.
fn join_records(block: &mut Block, records: &mut [Record]) {
    let mut open: Option<usize> = None;
    for mut statement in std::mem::take(block) {
        if let Statement::Show { record, values } = &mut statement {
            if let Some(position) = open
                && let Statement::Show { record: earlier, values: first } = &mut block[position]
                && records[earlier.index()].channel == records[record.index()].channel
            {
                let pieces = std::mem::take(&mut records[earlier.index()].pieces);
                records[record.index()].pieces.splice(..0, pieces);
                values.splice(..0, std::mem::take(first));
                block.remove(position);
            }
            open = (!records[record.index()].is_last).then_some(block.len());
        } else if statement.callee().is_some() || statement.blocks().next().is_some() {
            open = None;
        }
        block.push(statement);
    }
}
