//! A kernel as text.

/// The language of a [`KernelSource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KernelLanguage {
    /// The WebGPU Shading Language.
    Wgsl,
}

/// A kernel's source text, as a generated type's `source()` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelSource {
    name: String,
    code: String,
    language: KernelLanguage,
    entry_point: Option<String>,
}

impl KernelSource {
    /// Names some code.
    pub fn new(name: impl Into<String>, code: impl Into<String>, language: KernelLanguage) -> Self {
        Self { name: name.into(), code: code.into(), language, entry_point: None }
    }

    /// Sets the function that a launch runs.
    #[must_use]
    pub fn with_entry_point(self, entry_point: impl Into<String>) -> Self {
        Self { entry_point: Some(entry_point.into()), ..self }
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn source_code(&self) -> &str {
        &self.code
    }

    /// The language of the text.
    pub fn language(&self) -> KernelLanguage {
        self.language
    }

    /// The entry point, if one was set.
    pub fn entry_point(&self) -> Option<&str> {
        self.entry_point.as_deref()
    }

    /// The entry point, which by default is the kernel's name.
    pub fn effective_entry_point(&self) -> &str {
        self.entry_point().unwrap_or(&self.name)
    }
}
