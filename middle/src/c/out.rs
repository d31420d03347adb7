//! Indented text.

use std::fmt::{Display, Write};

#[derive(Default)]
pub struct Out {
    text: String,
    depth: usize,
}

impl Out {
    pub fn line(&mut self, line: impl Display) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    pub fn blank_line(&mut self) {
        self.text.push('\n');
    }

    /// Adds whole lines at the current depth.
    pub fn append(&mut self, text: &str) {
        for line in text.lines() {
            if line.is_empty() { self.blank_line() } else { self.line(line) }
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Something that writes to an [`Out`].
pub trait Emit: Sized {
    fn out(&mut self) -> &mut Out;

    fn line(&mut self, line: impl Display) {
        self.out().line(line);
    }

    /// Writes `header {`, the body, and `}` with what follows that.
    fn braces(&mut self, header: impl Display, body: impl FnOnce(&mut Self), ending: &str) {
        self.line(format!("{header} {{").trim_start());
        self.out().depth += 1;
        body(self);
        self.out().depth -= 1;
        self.line(format_args!("}}{ending}"));
    }

    fn block(&mut self, header: impl Display, body: impl FnOnce(&mut Self)) {
        self.braces(header, body, "");
    }
}

impl Emit for Out {
    fn out(&mut self) -> &mut Out {
        self
    }
}

/// A user's name as part of an identifier. The caller's `suffix` makes it unique, and no keyword.
pub fn identifier(name: &str, suffix: impl Display) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words = words.map(|word| word.to_ascii_lowercase()).filter(|word| !word.is_empty());
    let joined = Vec::from_iter(words).join("_");
    let stem = joined.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    format!("{}_{suffix}", if stem.is_empty() { "unnamed" } else { stem })
}
