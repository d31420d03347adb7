//! A mistake in source text.

use std::fmt;

/// Why a [`KernelSource`](crate::KernelSource) does not compile.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SourceError {
    /// Boxed, to keep every `Result` small.
    mistake: Box<Mistake>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Mistake {
    file: String,
    line: Option<u32>,
    message: String,
}

impl SourceError {
    pub(crate) fn new(file: &str, line: Option<u32>, message: String) -> Self {
        Self { mistake: Box::new(Mistake { file: file.into(), line, message }) }
    }

    /// The file or the dependency with the first mistake. Code from a string has the source's name.
    pub fn file(&self) -> &str {
        &self.mistake.file
    }

    /// The line of the first mistake, counted from 1, if it has one.
    pub fn line(&self) -> Option<u32> {
        self.mistake.line
    }

    /// What is wrong there. Any further mistakes follow, each on a line with its own place.
    pub fn message(&self) -> &str {
        &self.mistake.message
    }
}

impl fmt::Debug for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceError")
            .field("file", &self.file())
            .field("line", &self.line())
            .field("message", &self.message())
            .finish()
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            Some(line) => write!(f, "{}:{line}: {}", self.file(), self.message()),
            None => write!(f, "{}: {}", self.file(), self.message()),
        }
    }
}

impl std::error::Error for SourceError {}
