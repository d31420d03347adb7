//! What Cargo has recorded of one build of a library.
//!
//! The record is JSON, which the lexer for Rust can read. A crate for JSON would be linked into
//! programs that compile source text, where its impls of `PartialEq` break type inference.

use crate::source::syntax::{CrateId, Delimiter, Edition, File, Token, lex, split};
use std::path::PathBuf;

pub(super) struct Fingerprint {
    pub(super) features: Vec<String>,
    /// Each by the name that the library has for it, with the hash of its own fingerprint.
    pub(super) dependencies: Vec<(String, u64)>,
}

fn inside(json: &str, delimiter: Delimiter) -> Option<&'static [Token]> {
    lex(File::new(PathBuf::new(), json, CrateId(0), Edition::E2024)).first()?.inside(delimiter)
}

impl Fingerprint {
    pub(super) fn read(json: &str) -> Option<Self> {
        let object = inside(json, Delimiter::Brace)?;
        let field = |name| split(object).find(|it| it[0].text.trim_matches('"') == name)?.last();
        let dependency = |entry: &[Token]| {
            let [_, _, name, .., hash] = entry[0].inside(Delimiter::Bracket)? else { return None };
            Some((name.string()?, hash.text.parse().ok()?))
        };
        // This list is JSON inside a string.
        let features = split(inside(&field("features")?.string()?, Delimiter::Bracket)?);
        let dependencies = split(field("deps")?.inside(Delimiter::Bracket)?);
        Some(Self {
            features: features.map(|feature| feature[0].string()).collect::<Option<_>>()?,
            dependencies: dependencies.map(dependency).collect::<Option<_>>()?,
        })
    }
}
