//! What a kernel says about itself.

use std::{borrow::Cow, fmt};

/// A kernel's identity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KernelId(Cow<'static, str>);

impl KernelId {
    /// Makes an id of any text.
    pub fn new(id: impl Into<String>) -> Self {
        Self(Cow::Owned(id.into()))
    }

    /// Makes an id in a `static` or a `const`.
    pub const fn from_static(id: &'static str) -> Self {
        Self(Cow::Borrowed(id))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for KernelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<&str> for KernelId {
    fn from(id: &str) -> Self {
        Self::new(id)
    }
}

impl From<&Self> for KernelId {
    fn from(id: &Self) -> Self {
        id.clone()
    }
}

impl From<String> for KernelId {
    fn from(id: String) -> Self {
        Self::new(id)
    }
}

/// Why an input would be refused, if it would.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct KernelValidationResult {
    reasons: Vec<String>,
}

impl KernelValidationResult {
    /// Nothing is wrong.
    pub fn valid() -> Self {
        Self::default()
    }

    /// One thing is wrong.
    pub fn invalid(reason: impl Into<String>) -> Self {
        Self::valid().with_reason(reason)
    }

    /// Adds a thing that is wrong.
    pub fn with_reason(mut self, reason: impl Into<String>) -> Self {
        self.reasons.push(reason.into());
        self
    }

    /// Whether nothing is wrong.
    pub fn is_valid(&self) -> bool {
        self.reasons.is_empty()
    }

    /// Each thing that is wrong.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }

    pub(super) fn of(checks: impl IntoIterator<Item = crate::Result<()>>) -> Self {
        let errors = checks.into_iter().filter_map(Result::err);
        Self { reasons: errors.map(|error| error.to_string()).collect() }
    }
}

/// The bytes that a run takes, in device layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelMemoryRequirements {
    input: usize,
    output: usize,
    working: usize,
}

impl KernelMemoryRequirements {
    /// Gathers the three amounts.
    pub fn new(input_bytes: usize, output_bytes: usize, working_bytes: usize) -> Self {
        Self { input: input_bytes, output: output_bytes, working: working_bytes }
    }

    /// What goes to the device.
    pub fn input_bytes(&self) -> usize {
        self.input
    }

    /// What comes back.
    pub fn output_bytes(&self) -> usize {
        self.output
    }

    /// What is needed besides: tables and uniforms.
    pub fn working_bytes(&self) -> usize {
        self.working
    }

    /// All three together.
    pub fn total_bytes(&self) -> usize {
        self.input.saturating_add(self.output).saturating_add(self.working)
    }
}
