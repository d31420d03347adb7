//! Writes an expression with rustc's spacing, for the messages of `assert!` and `dbg!`.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// Longest first.
const OPERATORS: &[&str] = &[
    "..=", "<<=", ">>=", "..", "::", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "=>", "->",
    "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=",
];

const KEYWORDS: &[&str] = &[
    "as", "break", "continue", "else", "for", "if", "in", "let", "match", "move", "mut", "ref",
    "return", "while",
];

pub(super) fn spell(tokens: TokenStream) -> String {
    let mut speller = Speller::default();
    speller.all(tokens);
    speller.text
}

#[derive(Default)]
struct Speller {
    text: String,
    /// An operator here would be a binary one.
    follows_operand: bool,
    wants_space: bool,
    /// Between the bars of a closure.
    is_in_parameters: bool,
    open_generics: usize,
}

impl Speller {
    fn all(&mut self, tokens: TokenStream) {
        let mut marks = String::new();
        for token in tokens {
            match &token {
                TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => {
                    marks.push(mark.as_char())
                }
                TokenTree::Punct(mark) => {
                    self.marks(&format!("{}{mark}", std::mem::take(&mut marks)))
                }
                _ => self.marks(&std::mem::take(&mut marks)),
            }
            match token {
                TokenTree::Punct(_) => {}
                TokenTree::Group(group) => self.group(group.delimiter(), group.stream()),
                word => {
                    let word = word.to_string();
                    self.push(&word, [true, true], !KEYWORDS.contains(&word.as_str()));
                }
            }
        }
        self.marks(&marks);
    }

    fn group(&mut self, delimiter: Delimiter, inside: TokenStream) {
        let is_apart = !self.follows_operand;
        match delimiter {
            Delimiter::None => self.all(inside),
            Delimiter::Brace if inside.is_empty() => self.push("{}", [true, true], true),
            Delimiter::Brace => self.push(&format!("{{ {} }}", spell(inside)), [true, true], true),
            Delimiter::Bracket => {
                self.push(&format!("[{}]", spell(inside)), [is_apart, true], true)
            }
            Delimiter::Parenthesis => {
                self.push(&format!("({})", spell(inside)), [is_apart, true], true)
            }
        }
    }

    fn marks(&mut self, mut marks: &str) {
        while !marks.is_empty() {
            let long = OPERATORS.iter().find(|operator| marks.starts_with(**operator));
            let closes_generics = self.open_generics > 0 && marks.starts_with('>');
            let (mark, rest) =
                marks.split_at(long.filter(|_| !closes_generics).map_or(1, |it| it.len()));
            self.mark(mark);
            marks = rest;
        }
    }

    fn mark(&mut self, mark: &str) {
        let is_first = !self.follows_operand;
        match mark {
            "<" if is_first || self.open_generics > 0 => {
                self.open_generics += 1;
                self.push(mark, [is_first, false], false);
            }
            ">" if self.open_generics > 0 => {
                self.open_generics -= 1;
                self.push(mark, [false, true], true);
            }
            "|" if is_first || self.is_in_parameters => {
                self.is_in_parameters = !self.is_in_parameters;
                self.push(mark, [self.is_in_parameters, !self.is_in_parameters], false);
            }
            "," | ";" | ":" => self.push(mark, [false, true], false),
            "." | "::" | ".." | "..=" => self.push(mark, [is_first, false], false),
            "-" | "!" | "*" | "&" | "&&" | "'" if is_first => self.push(mark, [true, false], false),
            // After an operand, `!` calls a macro.
            "?" | "!" => self.push(mark, [false, true], true),
            _ => self.push(mark, [true, true], false),
        }
    }

    /// There is a space between two tokens if both allow one.
    fn push(&mut self, text: &str, [space_before, space_after]: [bool; 2], is_operand: bool) {
        if self.wants_space && space_before {
            self.text.push(' ');
        }
        self.text.push_str(text);
        (self.wants_space, self.follows_operand) = (space_after, is_operand);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn expressions_are_spelled_as_rustfmt_writes_them() {
        for text in [
            "data.len() > 3 && !flags[i + 1]",
            "-x <= *y - 1",
            "(1..=n).contains(&x) || x == u32::MAX",
            "items.iter().all(|item| *item as i32 != -1)",
            "text.parse::<u8>().is_ok()",
            "a | b == Point { x: 1, y }.sum()?",
            "'found: { break 'found x }",
            "matches!(kind, Some(_))",
            "t.0 < &mut rows[..2][0]",
        ] {
            assert_eq!(super::spell(text.parse().unwrap()), text);
        }
    }
}
