//! Rust as tokens. It is far cheaper than `syn`, which later parses only what a kernel reaches.

mod attribute;
mod imports;
mod lexer;
mod macro_rules;
mod outline;
mod scan;
mod streams;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use attribute::{Attribute, Configuration};
pub(crate) use imports::{UseLeaf, use_leaves};
pub(crate) use lexer::lex;
pub(crate) use macro_rules::Macro;
pub(crate) use outline::Outline;
pub(crate) use scan::{ItemKind, Statement, Visibility, Written, angle_change, statements};
pub(crate) use streams::{Spans, pair_up};
pub(crate) use token::{
    Context, CrateId, Delimiter, Edition, File, Group, Kind, Position, Token, flatten, split,
};
