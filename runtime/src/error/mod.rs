//! What can go wrong.

mod source;

pub use source::SourceError;

use std::{fmt, panic::Location, sync::Arc};

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The kernel did what would panic in Rust.
    Fault(Fault),
    /// The task was cancelled before it finished.
    Cancelled,
    /// The device stopped working. Its contexts and buffers are of no further use.
    DeviceLost,
    /// The device or the host has too little memory left. The context is still usable.
    OutOfMemory,
    /// No device matches what was asked for.
    NoDevice(String),
    /// This device lacks a feature that the work needs, or the work is past one of its limits.
    Unsupported(String),
    /// An argument is wrong on any device, such as buffers of unequal lengths.
    InvalidArgument(String),
    /// Source text does not compile.
    Source(SourceError),
    /// The driver or the operating system refused something.
    Backend(String),
    /// An error from outside this crate, made by [`Error::other`].
    Other(Arc<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps any error, or a message.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into().into())
    }

    /// Something that no program should be able to bring about.
    pub(crate) fn internal(what: impl fmt::Display) -> Self {
        Self::other(format!("twinkernel has a bug ({what}); please report it"))
    }

    /// The fault, if that is what this is.
    pub fn as_fault(&self) -> Option<&Fault> {
        match self {
            Self::Fault(fault) => Some(fault),
            _ => None,
        }
    }

    /// Renumbers a fault from a part of a batch that starts at item `first`.
    pub(crate) fn offset_by(mut self, first: usize) -> Self {
        if let Self::Fault(fault) = &mut self {
            fault.index += first;
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(fault) => fault.fmt(f),
            Self::Cancelled => f.write_str("the task was cancelled"),
            Self::DeviceLost => f.write_str("the device was lost"),
            Self::OutOfMemory => f.write_str("the device is out of memory"),
            Self::NoDevice(reason) | Self::Unsupported(reason) | Self::InvalidArgument(reason) => {
                f.write_str(reason)
            }
            Self::Source(error) => error.fmt(f),
            Self::Backend(reason) => write!(f, "the device refused the work: {reason}"),
            Self::Other(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Other(error) => error.source(),
            _ => None,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// A kernel's panic: an index out of range, a division by zero or a failed check.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fault {
    /// Boxed, since `execute_each` has room for an error with each item.
    origin: Box<Origin>,
    index: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Origin {
    message: String,
    details: Option<String>,
    file: String,
    line: u32,
}

impl Fault {
    /// A fault of item or thread `index`, for hand-written kernels.
    pub fn new(
        message: impl Into<String>,
        file: impl Into<String>,
        line: u32,
        index: usize,
    ) -> Self {
        Self {
            origin: Box::new(Origin {
                message: message.into(),
                details: None,
                file: file.into(),
                line,
            }),
            index,
        }
    }

    pub(crate) fn with_details(mut self, details: Option<String>) -> Self {
        self.origin.details = details;
        self
    }

    /// Puts a fault that has no line of its own on the caller's.
    pub(crate) fn locate(&mut self, caller: &Location<'_>) {
        if self.origin.file.is_empty() {
            (self.origin.file, self.origin.line) = (caller.file().to_owned(), caller.line());
        }
    }

    /// What went wrong, without any values, as in "index out of bounds".
    pub fn message(&self) -> &str {
        &self.origin.message
    }

    /// What Rust's panic would say, as in "index out of bounds: the len is 2 but the index is 7".
    pub fn details(&self) -> &str {
        self.origin.details.as_deref().unwrap_or(self.message())
    }

    /// The Rust file with the line that faulted.
    pub fn file(&self) -> &str {
        &self.origin.file
    }

    /// The line that faulted, counted from 1.
    pub fn line(&self) -> u32 {
        self.origin.line
    }

    /// The lowest item or thread that faulted.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fault")
            .field("message", &self.message())
            .field("details", &self.details())
            .field("file", &self.file())
            .field("line", &self.line())
            .field("index", &self.index)
            .finish()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Origin { file, line, .. }, index, details) =
            (&*self.origin, self.index, self.details());
        write!(f, "kernel faulted at {file}:{line} (item or thread {index}): {details}")
    }
}

impl std::error::Error for Fault {}
