//! Rust text, one statement to a line, in blocks that close themselves.

use std::fmt::{Arguments, Display, Write};

#[derive(Clone, Default)]
pub struct Out {
    text: String,
    lines: usize,
    has_comments: bool,
}

impl Out {
    /// Comments are for printing only. So they cost a build nothing, and the file names and panic
    /// messages in them never reach rustc.
    pub fn with_comments() -> Self {
        Self { has_comments: true, ..Self::default() }
    }

    /// An empty text that can later be appended to this one.
    pub fn fork(&self) -> Self {
        Self { has_comments: self.has_comments, ..Self::default() }
    }

    /// How many statements and block headers there are.
    pub fn lines(&self) -> usize {
        self.lines
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Indenting as the text is written would take quadratic time on a long `else if` chain.
    pub fn indented(&self) -> String {
        let (mut text, mut depth) = (String::new(), 0);
        for line in self.text.lines() {
            depth -= usize::from(line.starts_with('}'));
            let indent = if line.is_empty() { 0 } else { 4 * depth };
            text.extend([&" ".repeat(indent), line, "\n"]);
            depth += usize::from(line.ends_with('{') && !line.starts_with("//"));
        }
        text
    }

    fn push(&mut self, text: Arguments<'_>) {
        self.text.write_fmt(text).expect("a string takes any text");
    }
}

/// What writes to an [`Out`]. The body of each block is handed the writer again.
pub trait Emit: Sized {
    fn out(&mut self) -> &mut Out;

    /// What `writeln!` calls.
    fn write_fmt(&mut self, line: Arguments<'_>) {
        let out = self.out();
        out.push(line);
        out.lines += 1;
    }

    /// Writes `header { body }`.
    fn block<T>(&mut self, header: impl Display, body: impl FnOnce(&mut Self) -> T) -> T {
        writeln!(self, "{header} {{");
        let result = body(self);
        self.out().text.push_str("}\n");
        result
    }

    fn if_else(
        &mut self,
        condition: impl Display,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.block(format_args!("if {condition}"), |this| {
            then(this);
            this.out().text.push_str("} else {\n");
            otherwise(this);
        });
    }

    /// Writes `if condition { jump; }` on one line.
    fn jump_if(&mut self, condition: impl Display, jump: impl Display) {
        writeln!(self, "if {condition} {{ {jump}; }}");
    }

    /// Gives `header { body }` for use as an expression.
    fn block_expression(&mut self, header: impl Display, body: impl FnOnce(&mut Self)) -> String {
        let (mut inner, ()) = self.capture(|this| this.block(header, body));
        // The header shares its line with the statement that takes the expression.
        self.out().lines += inner.lines - 1;
        inner.text.pop();
        inner.text
    }

    /// Holds back what `body` writes, for when the lines before it depend on it.
    fn capture<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (Out, T) {
        let inner = self.out().fork();
        let outer = std::mem::replace(self.out(), inner);
        let result = body(self);
        (std::mem::replace(self.out(), outer), result)
    }

    fn append(&mut self, code: Out) {
        let out = self.out();
        out.text.push_str(&code.text);
        out.lines += code.lines;
    }

    fn blank_line(&mut self) {
        self.out().text.push('\n');
    }

    /// Writes a comment on a line of its own.
    fn comment(&mut self, text: impl Display) {
        let out = self.out();
        if out.has_comments {
            out.push(format_args!("// {}\n", text.to_string().replace(char::is_control, " ")));
        }
    }

    /// Adds a comment to the end of the last statement.
    fn remark(&mut self, text: &'static str) {
        let out = self.out();
        if out.has_comments {
            out.text.pop();
            out.push(format_args!(" // {text}\n"));
        }
    }
}

impl Emit for Out {
    fn out(&mut self) -> &mut Out {
        self
    }
}
