//! Reads the kernels and the debug sections of PTX.

use crate::backend::foreign::{Declared, Passing};
use crate::signature::Shape;
use twinkernel_ir::Scalar;

pub struct Entry {
    pub symbol: String,
    /// Each is named by its position.
    pub parameters: Vec<Declared>,
    pub workgroup_size: Option<[u32; 3]>,
}

/// The words and the punctuation, without comments and strings.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let is_word = |letter: char| letter.is_alphanumeric() || "_$%".contains(letter);
    while let Some(first) = rest.chars().next() {
        let after = |start: usize, end: &str| {
            rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len())
        };
        let (len, is_token) = match first {
            '/' if rest.starts_with("//") => (after(2, "\n"), false),
            '/' if rest.starts_with("/*") => (after(2, "*/"), false),
            '"' => (after(1, "\""), false),
            _ if first == '.' || is_word(first) => {
                let tail = &rest[first.len_utf8()..];
                (
                    first.len_utf8() + tail.find(|letter| !is_word(letter)).unwrap_or(tail.len()),
                    true,
                )
            }
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_token.then_some(&rest[..len]));
        rest = &rest[len..];
    }
    tokens
}

fn number(token: &str) -> Option<u64> {
    let token = token.trim_end_matches('U');
    match token.strip_prefix("0x").or(token.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None if token.starts_with('0') => u64::from_str_radix(token, 8).ok(),
        None => token.parse().ok(),
    }
}

/// An error names a kernel whose parameters are of a kind that no argument can be.
pub fn entries(ptx: &str) -> Vec<Result<Entry, String>> {
    let tokens = tokens(ptx);
    let starts = (0..tokens.len()).filter(|&at| tokens[at] == ".entry");
    let headers = starts.filter_map(|at| {
        let len = tokens[at..].iter().position(|token| matches!(*token, "{" | ";"))?;
        (tokens[at + len] == "{").then(|| tokens[at + 1..at + len].split_first())?
    });
    headers
        .map(|(symbol, header)| entry(symbol, header).ok_or_else(|| symbol.to_string()))
        .collect()
}

fn entry(symbol: &str, header: &[&str]) -> Option<Entry> {
    let list =
        header.split(|token| *token == ")").next().and_then(|list| list.strip_prefix(&["("]));
    let declarations =
        list.unwrap_or_default().split(|token| *token == ",").filter(|it| !it.is_empty());
    let parameters = declarations.enumerate().map(|(position, words)| parameter(position, words));
    let required = header.iter().position(|token| *token == ".reqntid").map(|at| {
        let mut sizes = header[at + 1..]
            .iter()
            .filter(|token| **token != ",")
            .map_while(|it| number(it))
            .fuse();
        [(); 3].map(|()| sizes.next().unwrap_or(1) as u32)
    });
    Some(Entry {
        symbol: symbol.into(),
        parameters: parameters.collect::<Option<_>>()?,
        workgroup_size: required,
    })
}

/// As in `.param .align 8 .b8 name[24]`.
fn parameter(position: usize, words: &[&str]) -> Option<Declared> {
    let (ty, kind, bits) = words.iter().find_map(|word| {
        let (kind, bits) = word.strip_prefix('.')?.split_at_checked(1)?;
        Some((word, kind, bits.parse::<usize>().ok()?))
    })?;
    let len = match words {
        [.., "[", len, "]"] => {
            Some(usize::try_from(number(len)?).ok().filter(|len| *len < 1 << 16)?)
        }
        _ => None,
    };
    let shape = match (kind, bits, len) {
        ("f", 32, None) => Shape::Number(Scalar::F32),
        ("f", 64, None) => Shape::Number(Scalar::F64),
        // Compilers declare a signed integer as unsigned.
        ("u" | "s", _, None) => Shape::Integer(bits / 8),
        _ => Shape::Any(bits / 8 * len.unwrap_or(1)),
    };
    let may_point = bits == 64 && kind != "f" && len.is_none();
    Some(Declared {
        name: position.to_string(),
        ty: len.map_or(ty.to_string(), |len| format!("{ty}[{len}]")),
        passing: if may_point { Passing::ValueOrPointer } else { Passing::Value },
        size: shape.end(),
        shape,
    })
}

/// The bytes of a section such as `.debug_info`. An address in it reads as 0.
pub fn section(ptx: &str, name: &str) -> Vec<u8> {
    let is_start = |line: &str| line.split_whitespace().take(2).eq([".section", name]);
    let lines =
        ptx.lines().skip_while(|line| !is_start(line)).take_while(|line| line.trim() != "}");
    let mut bytes = Vec::new();
    for (directive, values) in lines.filter_map(|line| line.trim().split_once(char::is_whitespace))
    {
        let Some(Ok(bits @ (8 | 16 | 32 | 64))) =
            directive.strip_prefix(".b").map(str::parse::<usize>)
        else {
            continue;
        };
        for value in values.split(',') {
            bytes.extend(&number(value.trim()).unwrap_or(0).to_le_bytes()[..bits / 8]);
        }
    }
    bytes
}
