//! A mistake in source text.

use std::fmt;

/// Why a [`KernelSource`](crate::KernelSource) does not compile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceError {
    pub(crate) file: String,
    pub(crate) line: Option<u32>,
    pub(crate) message: String,
}

impl SourceError {
    /// The file or the dependency with the first mistake. Code from a string has the source's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of the first mistake, counted from 1, if it has one.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// What is wrong there. Any further mistakes follow, each on a line with its own place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for SourceError {}
