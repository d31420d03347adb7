//! Blocks that take a `&str` apart, and the choice among the topics that came with it.
//!
//! Beside `$K` and `$Z`, a template has `$S` for a literal, `$C` for a pattern that tests one
//! character, and `$P` for any pattern.

use super::Generator;

const DIGEST: &str = "fn of_text(text: &str) -> u32 { text.bytes().fold(1u32, |all, byte| all.wrapping_mul(31) ^ byte as u32) }";

/// As they are written in a literal.
const PIECES: &[&str] =
    &["a", "a", "B", ",", ",", " ", "1", "27", "-", "é", "€", "😀", r"\n", r"\r\n", r"\u{a0}"];

const CHARACTER_PATTERNS: &[&str] = &[
    "','",
    "'a'",
    "'€'",
    "['a', 'é']",
    "&[',', ' '][..]",
    "char::is_whitespace",
    "|c: char| c.is_ascii_digit()",
    "|c| c as u32 % 5 == $K",
];

const STRING_PATTERNS: &[&str] =
    &[r#""a""#, r#""""#, r#""aa""#, r#"",é""#, r#"["", ",", "1"][$Z % 3]"#];

/// Each gives a part of `text`.
const PARTS: &[&str] = &[
    "text.trim()",
    "text.trim_ascii_start()",
    "text.trim_matches($C)",
    "text.trim_start_matches($P)",
    "text.trim_end_matches($P)",
    "text.strip_prefix($P).unwrap_or(text)",
    "text.strip_suffix($P).unwrap_or($S)",
    "text.get($Z..).unwrap_or(text)",
    "text.get(..=$Z + 4).unwrap_or(text)",
    "text.split_once($P).map_or(text, |(_, tail)| tail)",
    "text.rsplit_once($P).map_or(text, |(head, _)| head)",
    "{ let mut chars = text.chars(); chars.next_back(); chars.as_str() }",
    "core::str::from_utf8(&text.as_bytes()[$Z.min(text.len())..]).unwrap_or($S)",
    "text.max($S)",
];

/// Each gives an iterator over parts of `text`.
const SPLITS: &[&str] = &[
    "text.split($P)",
    "text.rsplit($P)",
    "text.split($C).rev()",
    "text.split_terminator($P)",
    "text.rsplit_terminator($P)",
    "text.split_inclusive($P)",
    "text.splitn($Z, $P)",
    "text.rsplitn($Z, $P)",
    "text.matches($P)",
    "text.rmatches($P)",
    "text.lines()",
    "text.split_whitespace().rev()",
    "text.split_ascii_whitespace().skip($Z % 2)",
];

/// Each gives a `u32`.
const MEASURES: &[&str] = &[
    "text.find($P).unwrap_or(99) as u32",
    "text.rfind($P).unwrap_or(99) as u32",
    "text.contains($P) as u32 + text.ends_with($P) as u32 * 2",
    "text.chars().count() as u32",
    "text.chars().rev().nth($Z).map_or(0, u32::from)",
    "text.char_indices().map(|(at, c)| at as u32 * c as u32).sum()",
    "text.match_indices($P).map(|(at, _)| at as u32).sum()",
    "text.cmp($S) as u32",
    "text.parse::<i8>().map_or_else(|error| *error.kind() as u32, |n| n as u32)",
    "u16::from_str_radix(text, 10 + $K).map_or(99, u32::from)",
    r#"match text { "" => 1, "a" | "," => 2, "27" => 3, _ => 4 }"#,
];

impl Generator {
    pub fn text_or_trait_block(&mut self) {
        match self.below(10) {
            0..=2 => self.text_block(),
            3..=5 => self.own_iterator_block(),
            6 => self.lending_block(),
            7 => self.hash_block(),
            _ => self.array_vec_block(),
        }
    }

    fn text_block(&mut self) {
        self.require_item(DIGEST);
        self.text_line("let mut text = [$S, $S, $S, $S, $S][p as usize];");
        for _ in 0..self.between(2, 5) {
            let template = match self.below(7) {
                0 | 1 => format!("text = {};", self.pick(PARTS)),
                2 | 3 => format!(
                    "for part in {} {{ trace = mix(trace, of_text(part)); }}",
                    self.pick(SPLITS)
                ),
                4 if self.style.faults => "text = &text[$Z..];".to_owned(),
                _ => format!("trace = mix(trace, {});", self.pick(MEASURES)),
            };
            self.text_line(&template);
        }
        self.mix_in("of_text(text)");
    }

    fn text_line(&mut self, template: &str) {
        let mut line = template.to_owned();
        while line.contains("$P") {
            let patterns = self.pick(&[CHARACTER_PATTERNS, STRING_PATTERNS]);
            line = line.replacen("$P", self.pick(patterns), 1);
        }
        line = line.replace("$C", self.pick(CHARACTER_PATTERNS));
        while line.contains("$S") {
            let pieces: String = (0..self.below(8)).map(|_| self.pick(PIECES)).collect();
            line = line.replacen("$S", &format!("\"{pieces}\""), 1);
        }
        let line = self.with_smalls(&line);
        self.line(line);
    }
}
