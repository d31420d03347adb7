//! Splits text into tokens, one level of brackets at a time.
//!
//! Macros are built without optimisations, and most of a crate is bodies that no kernel reaches.
//! So a group is only skipped until it is asked for. rustc reports text that is not valid.

use super::token::{Context, Delimiter, File, Kind, Position, Token};

/// The longest first.
const OPERATORS: &[&str] = &[
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..", "<-",
];

pub(crate) fn lex(file: &'static File) -> Vec<Token> {
    let rest = file.text.strip_prefix("#!").filter(|rest| !rest.trim_start().starts_with('['));
    let shebang = rest.map_or(0, |_| line_end(file.text.as_bytes(), 0));
    lex_range(file, shebang, file.text.len())
}

fn lex_range(file: &'static File, mut at: usize, limit: usize) -> Vec<Token> {
    let (text, mut tokens) = (&file.text.as_bytes()[..limit], Vec::new());
    while at < limit {
        if let b' ' | b'\t'..=b'\r' = text[at] {
            at += 1;
            continue;
        }
        let place = Position { file, offset: at };
        let blank = Token { kind: Kind::Punct, text: "", at: place, context: Context::default() };
        let (kind, end) = match (text[at], byte(text, at + 1)) {
            (b'/', b'/' | b'*') => {
                let end = comment_end(text, at);
                push_documentation(&text[at..end], blank, &mut tokens);
                at = end;
                continue;
            }
            (open @ (b'(' | b'[' | b'{'), _) => {
                let ((close, is_notable), start) = (closing_bracket(text, at), at + 1);
                let delimiter = match open {
                    b'(' => Delimiter::Parenthesis,
                    b'[' => Delimiter::Bracket,
                    _ => Delimiter::Brace,
                };
                let inside = move || lex_range(file, start, close);
                tokens.push(blank.lazy_group(delimiter, is_notable, inside));
                at = close + 1;
                continue;
            }
            (b'"', _) => (Kind::Literal, word_end(text, string_end(text, at))),
            (b'\'', _) => match character_end(text, at) {
                Some(end) => (Kind::Literal, end),
                None => (Kind::Lifetime, word_end(text, at + 1)),
            },
            (b'0'..=b'9', _) => (Kind::Literal, number_end(text, at)),
            (b'r', b'#') if is_in_word(byte(text, at + 2)) => {
                at += 2;
                (Kind::RawWord, word_end(text, at))
            }
            (first, _) if is_in_word(first) => word_or_prefixed_literal(text, at),
            (_, b'=' | b'.' | b':' | b'<' | b'>' | b'&' | b'|' | b'-') => {
                let operator = OPERATORS.iter().find(|it| text[at..].starts_with(it.as_bytes()));
                (Kind::Punct, at + operator.map_or(1, |operator| operator.len()))
            }
            _ => (Kind::Punct, at + 1),
        };
        tokens.push(blank.with(kind, file.text.get(at..end).unwrap_or("")));
        at = end;
    }
    tokens
}

fn byte(text: &[u8], at: usize) -> u8 {
    if at < text.len() { text[at] } else { 0 }
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

fn word_end(text: &[u8], mut at: usize) -> usize {
    while at < text.len() && is_in_word(text[at]) {
        at += 1;
    }
    at
}

fn word_or_prefixed_literal(text: &[u8], at: usize) -> (Kind, usize) {
    let end = word_end(text, at);
    let literal_end = match (&text[at..end], byte(text, end)) {
        (b"b", b'\'') => character_end(text, end),
        (b"b" | b"c", b'"') | (b"r" | b"br" | b"cr", b'"' | b'#') => {
            let quote = (end..text.len()).find(|at| text[*at] != b'#');
            quote.filter(|at| text[*at] == b'"').map(|quote| string_end(text, quote))
        }
        _ => None,
    };
    literal_end.map_or((Kind::Word, end), |end| (Kind::Literal, end))
}

fn number_end(text: &[u8], at: usize) -> usize {
    let is_decimal = !matches!(byte(text, at + 1), b'x' | b'o' | b'b');
    let mut end = word_end(text, at);
    let is_integer = text[at..end].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'_'));
    if is_integer && byte(text, end) == b'.' {
        match byte(text, end + 1) {
            b'0'..=b'9' => end = word_end(text, end + 1),
            // A range, a field or a method follows.
            next if next == b'.' || is_in_word(next) => {}
            _ => return end + 1,
        }
    }
    // `1usize-1` ends in an `e` too.
    let has_exponent = is_decimal
        && matches!(text[at..end], [.., b'0'..=b'9' | b'_', b'e' | b'E'])
        && matches!(byte(text, end), b'+' | b'-');
    if has_exponent { word_end(text, end + 1) } else { end }
}

/// `None` if the quote starts a lifetime.
fn character_end(text: &[u8], quote: usize) -> Option<usize> {
    let first = byte(text, quote + 1);
    if first == b'\\' {
        return (quote + 3..text.len()).find(|at| text[*at] == b'\'').map(|at| at + 1);
    }
    let after = quote + 1 + (first.leading_ones() as usize).max(1);
    (byte(text, after) == b'\'').then_some(after + 1)
}

fn string_end(text: &[u8], quote: usize) -> usize {
    let hashes = text[..quote].iter().rev().take_while(|byte| **byte == b'#').count();
    let prefix = text[..quote - hashes].rsplit(|byte| !is_in_word(*byte)).next();
    let is_raw = matches!(prefix, Some(b"r" | b"br" | b"cr"));
    let mut at = quote + 1;
    while at < text.len() {
        match text[at] {
            b'\\' if !is_raw => at += 1,
            b'"' if !is_raw => return at + 1,
            b'"' if (1..=hashes).all(|step| byte(text, at + step) == b'#') => {
                return at + 1 + hashes;
            }
            _ => {}
        }
        at += 1;
    }
    text.len()
}

fn line_end(text: &[u8], mut at: usize) -> usize {
    let len = text.len();
    while at < len && text[at] != b'\n' {
        at += 1;
    }
    at
}

fn comment_end(text: &[u8], start: usize) -> usize {
    if text[start + 1] == b'/' {
        return line_end(text, start);
    }
    let (mut at, mut depth) = (start + 2, 1);
    while at < text.len() && depth > 0 {
        (at, depth) = match (text[at], byte(text, at + 1)) {
            (b'/', b'*') => (at + 2, depth + 1),
            (b'*', b'/') => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// A macro can match a doc comment as an attribute, but none can read its text.
fn push_documentation(comment: &[u8], blank: Token, tokens: &mut Vec<Token>) {
    let is_inner = match comment {
        [_, _, b'!', ..] => true,
        [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => return,
        [_, second, third, ..] if second == third => false,
        _ => return,
    };
    tokens.push(blank.with(Kind::Punct, "#"));
    tokens.extend(is_inner.then(|| blank.with(Kind::Punct, "!")));
    tokens.push(blank.lazy_group(Delimiter::Bracket, false, move || {
        let parts = [(Kind::Word, "doc"), (Kind::Punct, "="), (Kind::Literal, "\"\"")];
        parts.map(|(kind, text)| blank.with(kind, text)).to_vec()
    }));
}

/// What follows the group that opens here.
pub(super) fn group_end(open: Position) -> usize {
    let text = open.file.text.as_bytes();
    text.len().min(closing_bracket(text, open.offset).0 + 1)
}

/// Where the group that opens here closes, and whether it is notable.
fn closing_bracket(text: &[u8], open: usize) -> (usize, bool) {
    let (mut at, mut depth, mut is_notable, len) = (open, 0, false, text.len());
    while at < len {
        match text[at] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 1 => return (at, is_notable),
            b')' | b']' | b'}' => depth -= 1,
            b'"' => at = string_end(text, at) - 1,
            b'\'' => at = character_end(text, at).map_or(at, |end| end - 1),
            b'/' if matches!(byte(text, at + 1), b'/' | b'*') => at = comment_end(text, at) - 1,
            b'p' if !is_notable => {
                is_notable = text[..at].ends_with(b"im") && byte(text, at + 1) == b'l'
                    || text[at - 1] == b'g' && byte(text, at + 1) == b'u';
            }
            _ => {}
        }
        at += 1;
    }
    (len, is_notable)
}
