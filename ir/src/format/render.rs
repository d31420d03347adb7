//! Turns the records of one message into its text.

use super::{Action, Formats, Options, Piece, Source, Structure, panics, primitive};
use crate::Literal;

pub struct Renderer<'a> {
    formats: &'a Formats,
    text: String,
    gathered: Vec<u8>,
    /// Outermost first.
    open: Vec<Open>,
}

/// A struct, a tuple or a list that is being written.
struct Open {
    structure: Structure,
    is_named: bool,
    is_pretty: bool,
    entries: usize,
}

impl<'a> Renderer<'a> {
    pub fn new(formats: &'a Formats) -> Self {
        Self { formats, text: String::new(), gathered: Vec::new(), open: Vec::new() }
    }

    /// Adds one record. `None` if the words are not those of these pieces.
    pub fn render(&mut self, pieces: &[Piece], words: &[u32]) -> Option<()> {
        let mut words = words.iter().copied().map(u64::from);
        for piece in pieces {
            let operand = |source: &Source| match *source {
                Source::Known(literal) => Some(literal),
                Source::Recorded(scalar) => {
                    let low = words.next()?;
                    let high = if scalar.size() == 8 { words.next()? } else { 0 };
                    Some(Literal::from_bits(scalar, high << 32 | low))
                }
            };
            let operands = piece.operands.iter().map(operand).collect::<Option<Vec<_>>>()?;
            self.act(&piece.action, &operands)?;
        }
        Some(())
    }

    /// The text so far. The next message starts afresh.
    pub fn take(&mut self) -> String {
        std::mem::replace(self, Self::new(self.formats)).text
    }

    fn act(&mut self, action: &Action, operands: &[Literal]) -> Option<()> {
        let number = |position: usize| Some(operands.get(position)?.bits());
        let options =
            || Some(Options::from_words([number(0)?, number(1)?, number(2)?].map(|it| it as u32)));
        match *action {
            Action::Text(ref text) => self.gathered.extend(text.bytes()),
            Action::Literal { base } => {
                let own = self.formats.literals.as_bytes().get(base as usize..)?;
                let rest = own.get(number(0)? as usize..)?;
                self.gathered.extend(rest.get(..number(1)? as usize)?);
            }
            Action::Byte => self.gathered.push(number(0)? as u8),
            Action::Write => {
                let text = self.string();
                self.write(&text);
            }
            Action::Str(style) => {
                let text = self.string();
                self.write(&primitive::text(&text, style, options()?));
            }
            Action::Value(kind, style) => {
                self.write(&primitive::value(kind, operands.get(3..)?, style, options()?)?);
            }
            Action::Open(structure) => self.open(structure, options()?),
            Action::Entry => self.entry()?,
            Action::Close { is_exhaustive } => self.close(is_exhaustive)?,
            Action::BadRange => self.write(&panics::bad_range(number(0)?, number(1)?, number(2)?)),
            Action::BadTextRange => {
                let text = self.string();
                self.write(&panics::bad_text_range(&text, number(0)?, number(1)?));
            }
        }
        Some(())
    }

    fn string(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.gathered)).into_owned()
    }

    /// Indents each line by the structures that are spread over lines.
    fn write(&mut self, text: &str) {
        let depth = self.open.iter().filter(|open| open.is_pretty && open.entries > 0).count();
        for line in text.split_inclusive('\n') {
            if self.text.ends_with('\n') {
                self.text.push_str(&"    ".repeat(depth));
            }
            self.text.push_str(line);
        }
    }

    fn open(&mut self, structure: Structure, options: Options) {
        let name = self.string();
        self.write(match structure {
            Structure::Struct | Structure::Tuple => &name,
            Structure::List => "[",
            Structure::Set => "{",
        });
        let (is_named, is_pretty) = (!name.is_empty(), options.is_alternate);
        self.open.push(Open { structure, is_named, is_pretty, entries: 0 });
    }

    fn entry(&mut self) -> Option<()> {
        let (name, open) = (self.string(), self.open.last()?);
        let lead = match (open.entries, open.structure) {
            (0, Structure::Struct) => [" { ", " {\n"],
            (0, Structure::Tuple) => ["(", "(\n"],
            (0, _) => ["", "\n"],
            _ => [", ", ",\n"],
        };
        let (lead, has_name) =
            (lead[usize::from(open.is_pretty)], open.structure == Structure::Struct);
        self.write(lead);
        self.open.last_mut()?.entries += 1;
        if has_name {
            self.write(&(name + ": "));
        }
        Some(())
    }

    fn close(&mut self, is_exhaustive: bool) -> Option<()> {
        let &Open { structure, is_named, is_pretty, entries } = self.open.last()?;
        let is_spread = is_pretty && entries > 0;
        let is_single = structure == Structure::Tuple && !is_named && entries == 1;
        self.write(match (is_spread, is_exhaustive, structure) {
            (true, true, _) => ",\n",
            (true, false, _) => ",\n..\n",
            (false, true, _) if is_single => ",",
            (false, true, _) => "",
            (false, false, _) if entries > 0 => ", ..",
            (false, false, Structure::Struct) => " { ..",
            (false, false, Structure::Tuple) => "(..",
            (false, false, _) => "..",
        });
        self.open.pop();
        self.write(match structure {
            Structure::Struct | Structure::Tuple if entries == 0 && is_exhaustive => "",
            Structure::Struct if !is_spread => " }",
            Structure::Struct | Structure::Set => "}",
            Structure::Tuple => ")",
            Structure::List => "]",
        });
        Some(())
    }
}
