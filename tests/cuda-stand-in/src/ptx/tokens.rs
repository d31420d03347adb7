//! The tokens of PTX, and its literals.

use super::{Parsed, Type, rounding::Rounding};

#[derive(Clone, Copy)]
pub enum Literal {
    Integer(u64),
    Single(u32),
    Double(f64),
}

impl Literal {
    /// A float takes the width of the type that it is used as.
    pub fn bits(self, ty: Option<Type>) -> u64 {
        match (self, ty) {
            (Self::Integer(bits), _) => bits,
            (Self::Single(bits), Some(Type::F64)) => f64::from(f32::from_bits(bits)).to_bits(),
            (Self::Single(bits), _) => bits.into(),
            (Self::Double(value), Some(Type::F32)) => Type::F32.encode(value, Rounding::Nearest),
            (Self::Double(value), _) => value.to_bits(),
        }
    }

    fn parse(word: &str) -> Option<Self> {
        let integer =
            |digits: &str, radix| u64::from_str_radix(digits.trim_end_matches('U'), radix);
        Some(match word.split_at_checked(2).unwrap_or_default() {
            ("0f" | "0F", digits) => Self::Single(u32::from_str_radix(digits, 16).ok()?),
            ("0d" | "0D", digits) => Self::Double(f64::from_bits(integer(digits, 16).ok()?)),
            ("0x" | "0X", digits) => Self::Integer(integer(digits, 16).ok()?),
            ("0b" | "0B", digits) => Self::Integer(integer(digits, 2).ok()?),
            _ if word.contains(['.', 'e', 'E']) => Self::Double(word.parse().ok()?),
            _ => Self::Integer(integer(word, if word.starts_with('0') { 8 } else { 10 }).ok()?),
        })
    }
}

pub struct Tokens<'a> {
    /// What follows `next`.
    rest: &'a str,
    /// Empty at the end of the text.
    next: &'a str,
    next_line: u32,
    line: u32,
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || "_$%".contains(c))
}

/// The length of the token that starts `text`.
fn token_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'%');
    let Some(&first) = bytes.first() else { return 0 };
    if first == b'"' {
        return text[1..].find('"').map_or(text.len(), |end| end + 2);
    }
    if !in_word(first) && first != b'.' {
        return text.chars().next().map_or(0, char::len_utf8);
    }
    let continues = |at: usize| match bytes[at] {
        // An opcode keeps its modifiers, but directives may touch each other.
        b'.' => first != b'.',
        b':' => bytes[at - 1] == b':' || bytes.get(at + 1) == Some(&b':'),
        b'+' | b'-' => bytes[at - 1] | 0x20 == b'e' && text[..at - 1].parse::<f64>().is_ok(),
        byte => in_word(byte),
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { rest: text, next: "", next_line: 1, line: 1 };
        tokens.take();
        tokens
    }

    /// The line of the token that was taken last.
    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn peek(&self) -> &'a str {
        self.next
    }

    pub fn take(&mut self) -> &'a str {
        self.line = self.next_line;
        loop {
            let blank = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => self.rest.find("*/").map_or(self.rest.len(), |end| end + 2),
                _ => self.rest.len() - self.rest.trim_ascii_start().len(),
            };
            if blank == 0 {
                break;
            }
            self.next_line += self.rest[..blank].bytes().filter(|&b| b == b'\n').count() as u32;
            self.rest = &self.rest[blank..];
        }
        let (token, rest) = self.rest.split_at(token_len(self.rest));
        self.rest = rest;
        std::mem::replace(&mut self.next, token)
    }

    pub fn accept(&mut self, token: &str) -> bool {
        self.next == token && !self.take().is_empty()
    }

    pub fn unexpected<T>(&mut self) -> Parsed<T> {
        Err(format!("Parsing error near '{}': syntax error", self.take()))
    }

    pub fn expect(&mut self, token: &str) -> Parsed {
        if self.accept(token) { Ok(()) } else { self.unexpected() }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        if is_name(self.next) { Ok(self.take()) } else { self.unexpected() }
    }

    pub fn literal(&mut self) -> Parsed<Literal> {
        let negative = self.accept("-");
        let Some(literal) = Literal::parse(self.next) else { return self.unexpected() };
        self.take();
        Ok(match literal {
            _ if !negative => literal,
            Literal::Integer(value) => Literal::Integer(value.wrapping_neg()),
            Literal::Single(bits) => Literal::Single(bits ^ 1 << 31),
            Literal::Double(value) => Literal::Double(-value),
        })
    }

    /// A size or a count, small enough that sums and products of a few cannot overflow.
    pub fn count(&mut self) -> Parsed<usize> {
        match self.literal()? {
            Literal::Integer(count) if count < 1 << 31 => Ok(count as usize),
            _ => Err("A count is out of range".into()),
        }
    }

    /// What is added to a name, or 0.
    pub fn offset(&mut self) -> Parsed<u64> {
        if self.accept("+") || self.next == "-" { Ok(self.literal()?.bits(None)) } else { Ok(0) }
    }

    /// Items with commas between them, up to and including `end`.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn skip_line(&mut self) {
        while self.next_line == self.line && !self.take().is_empty() {}
    }

    pub fn skip_past(&mut self, end: &str) -> Parsed {
        while self.next != end && !self.take().is_empty() {}
        self.expect(end)
    }
}
