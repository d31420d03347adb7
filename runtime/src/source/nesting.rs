//! Bounds how deep naga will recurse on a shader's text, without parsing it.

use super::{KernelLanguage, assemble::Assembled};
use crate::Result;

/// wgpu drops a module recursively on the caller's thread, which may have 2 MiB of stack.
const MOST_BLOCKS: usize = 4096;
/// For nested blocks, for what the text does not show, such as macros, and for SPIR-V.
const BASE_BYTES: usize = 256 << 20;

/// The stack that naga needs for this text, or an error if it nests too deep.
pub(super) fn stack_bytes(text: &Assembled) -> Result<usize> {
    let language = text.source.language;
    // For a level, an unoptimised naga takes 6 KiB, and glslang less.
    let (most_levels, level_bytes) = match language {
        KernelLanguage::Wgsl => (65_536, 8 << 10),
        KernelLanguage::Glsl => (32_768, 8 << 10),
        _ => return Ok(BASE_BYTES),
    };
    let code = &text.texts().collect::<Vec<_>>().join("\n");
    let (mut nesting, mut deepest) = (Nesting::default(), 0);
    let mut tokens = Tokens { rest: code, nests_comments: language == KernelLanguage::Wgsl };
    while let Some(token) = tokens.next() {
        nesting.pass(token);
        deepest = deepest.max(nesting.current.levels());
        let limit = if deepest > most_levels {
            format!("{most_levels} operators and brackets")
        } else if nesting.current.blocks() > MOST_BLOCKS {
            format!("{MOST_BLOCKS} blocks and branches")
        } else {
            continue;
        };
        let line = code[..code.len() - tokens.rest.len()].lines().count() as u32;
        let advice = "move a part into a variable or a function";
        let message = format!("this nests deeper than the {limit} that a shader allows; {advice}");
        let is_in_header = line as usize > text.source.source_code().lines().count();
        return Err(text.error([((!is_in_header).then_some(line), message)]));
    }
    Ok(BASE_BYTES + deepest * level_bytes)
}

#[derive(Default)]
struct Nesting {
    current: Bracket,
    around: Vec<Bracket>,
    /// The last token may have ended a statement, unless an `else` follows.
    is_after_statement: bool,
}

/// What has come so far inside one pair of brackets.
#[derive(Default)]
struct Bracket {
    blocks_outside: usize,
    levels_outside: usize,
    /// Keywords that take a statement, and `?`, in this statement.
    branches: usize,
    /// Marks and brackets in this expression.
    operators: usize,
    /// The levels in its deepest closed bracket, which later operators put further down.
    inside: usize,
}

impl Bracket {
    fn blocks(&self) -> usize {
        self.blocks_outside + self.branches
    }

    fn levels(&self) -> usize {
        self.levels_outside + self.operators + self.inside
    }
}

impl Nesting {
    fn pass(&mut self, token: &str) {
        let current = &mut self.current;
        if std::mem::take(&mut self.is_after_statement) && token != "else" {
            current.branches = 0;
        }
        match token {
            "(" | "[" | "{" => {
                current.operators += 1;
                let inner = Bracket {
                    blocks_outside: current.blocks() + usize::from(token == "{"),
                    levels_outside: current.levels_outside + current.operators,
                    ..Bracket::default()
                };
                self.around.push(std::mem::replace(current, inner));
            }
            ")" | "]" | "}" => {
                let Some(outer) = self.around.pop() else { return };
                let inside = outer.inside.max(current.operators + current.inside);
                *current = Bracket { inside, ..outer };
                if token == "}" {
                    self.pass(";");
                }
            }
            "," | ";" | "#" => {
                (current.operators, current.inside) = (0, 0);
                self.is_after_statement = token != ",";
            }
            "if" | "for" | "while" | "do" | "?" => current.branches += 1,
            _ if token.starts_with(is_in_word) => {}
            _ => current.operators += 1,
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Words, numbers and single marks, without comments.
struct Tokens<'a> {
    rest: &'a str,
    nests_comments: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let mut open_comments = 0;
        loop {
            let (rest, first) = (self.rest, self.rest.chars().next()?);
            let end = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
            let (len, is_token) = match rest.as_bytes() {
                [b'/', b'*', ..] if open_comments == 0 || self.nests_comments => {
                    open_comments += 1;
                    (2, false)
                }
                [b'*', b'/', ..] if open_comments > 0 => {
                    open_comments -= 1;
                    (2, false)
                }
                _ if open_comments > 0 || first.is_whitespace() => (first.len_utf8(), false),
                [b'/', b'/', ..] => (end(&|c| matches!(c, '\n' | '\r')), false),
                [b'0'..=b'9', ..] => (end(&|c| !is_in_word(c) && c != '.'), true),
                _ if is_in_word(first) => (end(&|c| !is_in_word(c)), true),
                _ => (first.len_utf8(), true),
            };
            self.rest = &rest[len..];
            if is_token {
                return Some(&rest[..len]);
            }
        }
    }
}
