//! Blocks that each go deep into one topic, where the general grammar only scratches it.
//!
//! A block shares only the inputs and the trace with the rest of the program. It has one step to a
//! line, so that the shrinker can take steps away.

use super::Generator;
use super::types::{Type, Widest};

/// Inputs of the program, as `u32`s. The last two are the same for all items.
const INPUTS: &[&str] = &[
    "a.5",
    "a.0 as u32",
    "a.2 as u32",
    "b.2 as u32",
    "b.4 as u32",
    "shift as u32",
    "words.len() as u32",
];

/// Writes the inside of a block, in which `p` and `q` are small `u32`s.
pub type Topic = fn(&mut Generator);

/// New topics get a million seeds of their own, so that the other seeds keep their programs.
pub fn topic_of(seed: u32) -> Topic {
    match seed / 1_000_000 {
        3 => Generator::text_or_trait_block,
        4 => Generator::call_or_unsafe_block,
        _ => Generator::closure_or_method_block,
    }
}

fn mix_function(widest: Widest) -> String {
    let word = widest.unsigned();
    let value = match widest {
        Widest::Bits32 => "value.wrapping_add(1)",
        Widest::Bits64 => "(value as u64 + 1)",
    };
    format!("fn mix(trace: {word}, value: u32) -> {word} {{ trace.wrapping_mul(31) ^ {value} }}")
}

impl Generator {
    pub fn topic_block(&mut self) {
        self.require_item(&mix_function(self.widest));
        let heading = match self.below(6) {
            0 => format!("if {}", self.expression(&Type::Bool)),
            _ => String::new(),
        };
        self.indented(&heading, |g| {
            let (p, q) = (g.input(), g.input());
            g.line(format!("let (p, q) = ({p} % 5, {q} % 4);"));
            (g.topic)(g);
        });
    }

    fn closure_or_method_block(&mut self) {
        match self.below(10) {
            0..=3 => self.adapter_block(),
            4..=6 => self.capture_block(),
            7 | 8 => self.clash_block(),
            _ => self.branch_chain_block(),
        }
    }

    pub fn input(&mut self) -> &'static str {
        self.pick(INPUTS)
    }

    /// A `u32` below 5, which may be known only at run time.
    pub fn small(&mut self) -> &'static str {
        self.pick(&["0", "1", "2", "3", "p", "p", "q"])
    }

    /// Replaces each `$K` with a small `u32`, and each `$Z` with a small `usize`.
    pub fn with_smalls(&mut self, template: &str) -> String {
        let mut text = template.replace("$Z", "($K as usize)");
        while text.contains("$K") {
            let small = self.small();
            let suffix = if small.parse::<u32>().is_ok() { "u32" } else { "" };
            text = text.replacen("$K", &format!("{small}{suffix}"), 1);
        }
        text
    }

    /// Mixes a `u32` into the trace.
    pub fn mix_in(&mut self, value: &str) {
        let line = self.with_smalls(&format!("trace = mix(trace, {value});"));
        self.line(line);
    }

    /// Adds an item of one line, unless the program has it.
    pub fn require_item(&mut self, item: &str) {
        if !self.items.iter().any(|line| line == item) {
            self.items.push(item.to_owned());
        }
    }
}
