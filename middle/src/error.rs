//! A fault in the compiler itself.

use std::fmt;

/// Something that no valid program should bring about.
#[derive(Clone, Debug)]
pub struct InternalError(String);

impl InternalError {
    pub fn new(what: impl fmt::Display) -> Self {
        Self(what.to_string())
    }
}

impl fmt::Display for InternalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InternalError {}
