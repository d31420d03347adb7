//! What a kernel prints, and what its panics say.
//!
//! A device formats nothing. It only records the numbers in a message, and the host renders the
//! text from those and from the message's [`Piece`]s, which are known at build time.

mod notes;
mod options;
mod panics;
mod primitive;
mod render;

pub use notes::Notes;
pub use options::{Align, Options, Style};
pub use render::Renderer;

use crate::{Literal, Scalar};
use serde::{Deserialize, Serialize};

/// What the host needs to render a program's records.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Formats {
    pub records: Vec<Record>,
    /// The kernel's string literals, one after the other, if [`Action::Literal`] needs them.
    pub literals: String,
}

/// A stretch of a message with no branch or loop in it, which one `Show` statement writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub channel: Channel,
    pub pieces: Vec<Piece>,
    /// It is the last of one call of `print!` or its kin.
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Channel {
    Stdout,
    Stderr,
    /// The message of the fault that the thread is about to have.
    Panic,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Piece {
    pub action: Action,
    pub operands: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    Known(Literal),
    /// The next word that was recorded, or the next two for 64 bits, the low one first.
    Recorded(Scalar),
}

/// *Options* are the three words of [`Options::to_words`]. A string is first *gathered*, by `Text`,
/// `Literal` and `Byte`, and then used by the next of the other actions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    Text(String),
    /// Takes a start, which counts from `base`, and a length in [`Formats::literals`].
    Literal {
        base: u32,
    },
    /// Takes a `U8`.
    Byte,
    /// Writes the string as it is.
    Write,
    /// Takes options, and formats the string.
    Str(Style),
    /// Takes options and a value.
    Value(Primitive, Style),
    /// Takes options, and starts what `Formatter::debug_struct` and its kin do. The string is its name.
    Open(Structure),
    /// Starts a field or an entry. The string is its name.
    Entry,
    Close {
        is_exhaustive: bool,
    },
    /// Takes a start, an end and a length, and says why a slice has no such range.
    BadRange,
    /// Takes a start and an end, and says why the string has no such range.
    BadTextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    /// The operand's own type.
    Scalar,
    Char,
    /// Two `U64`s, the low one first.
    Int128 {
        is_signed: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Structure {
    Struct,
    Tuple,
    List,
    Set,
}

impl Piece {
    pub fn new(action: Action, operands: impl IntoIterator<Item = Source>) -> Self {
        Self { action, operands: operands.into_iter().collect() }
    }

    /// Writes fixed text.
    pub fn text(text: impl Into<String>) -> [Self; 2] {
        [Self::new(Action::Text(text.into()), []), Self::new(Action::Write, [])]
    }

    /// Writes a scalar with the default options.
    pub fn scalar(value: Source, style: Style) -> Self {
        let options = Options::default().to_words().map(|word| Source::Known(word.into()));
        Self::new(Action::Value(Primitive::Scalar, style), options.into_iter().chain([value]))
    }
}

/// How many words these pieces take from a record.
pub fn word_count(pieces: &[Piece]) -> usize {
    let words = |source: &Source| match source {
        Source::Known(_) => 0,
        Source::Recorded(scalar) => scalar.size().div_ceil(4) as usize,
    };
    pieces.iter().flat_map(|piece| &piece.operands).map(words).sum()
}

/// A value as a record holds it.
pub fn words_of(value: Literal) -> impl Iterator<Item = u32> {
    let words = [value.bits() as u32, (value.bits() >> 32) as u32];
    words.into_iter().take(value.scalar().size().div_ceil(4) as usize)
}
