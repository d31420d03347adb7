//! Kernels from source text.
//!
//! `assemble` joins a source with its dependencies. `rust`, `shader` or `native` compiles the whole, and
//! gives the signature that `binding` checks a launch's `arguments` against.

mod arguments;
mod assemble;
#[cfg(any(feature = "__scheduling", feature = "rust-source"))]
mod binding;
#[cfg_attr(not(any(feature = "__scheduling", feature = "rust-source")), allow(dead_code, unused))]
mod compiled;
mod headers;
mod language;
mod provenance;

#[cfg(any(feature = "gpu", feature = "translate"))]
mod constants;
#[cfg(feature = "gpu")]
mod foreign;
#[cfg(all(feature = "glsl", any(feature = "gpu", feature = "translate")))]
mod glsl;
#[cfg(feature = "__native")]
mod native;
#[cfg(any(feature = "gpu", feature = "translate"))]
mod nesting;
#[cfg(feature = "gpu")]
mod reflect;
#[cfg(feature = "rust-source")]
mod rust;
#[cfg(any(feature = "gpu", feature = "translate"))]
mod shader;
#[cfg(all(any(feature = "glsl", feature = "spirv"), any(feature = "gpu", feature = "translate")))]
mod spirv;
#[cfg(feature = "translate")]
mod translate;

pub use arguments::Arguments;
pub use compiled::CompiledKernel;
pub use language::KernelLanguage;

use crate::{Error, Result, backend::code::KernelCode};
use provenance::Provenance;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A kernel as text, to be [compiled](crate::ComputeContext::compile) while the program runs, or
/// [translated](Self::translate).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelSource {
    name: String,
    /// What errors call the code.
    file: String,
    code: String,
    binary: Option<Vec<u8>>,
    language: KernelLanguage,
    entry_point: Option<String>,
    include_paths: Vec<PathBuf>,
    dependencies: Vec<String>,
    defines: BTreeMap<String, String>,
    constants: BTreeMap<String, String>,
    /// The Rust kernel whose WGSL the code is.
    kernel: Provenance,
}

impl KernelSource {
    /// Names some code. SPIR-V is not text, and takes [`from_spirv`](Self::from_spirv).
    pub fn new(name: impl Into<String>, code: impl Into<String>, language: KernelLanguage) -> Self {
        let name = name.into();
        Self {
            file: name.clone(),
            name,
            code: code.into(),
            binary: None,
            language,
            entry_point: None,
            include_paths: Vec::new(),
            dependencies: Vec::new(),
            defines: BTreeMap::new(),
            constants: BTreeMap::new(),
            kernel: Provenance(None),
        }
    }

    pub(crate) fn of_kernel(name: &str, code: Option<&'static KernelCode>) -> Self {
        let wgsl = code.and_then(|code| code.portable_shader().ok()).map_or("", |it| &it.wgsl);
        let source = Self::new(name, wgsl, KernelLanguage::Wgsl).with_entry_point("main");
        Self { kernel: Provenance(code), ..source }
    }

    /// Names a SPIR-V module, as it is in a `.spv` file.
    pub fn from_spirv(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { binary: Some(bytes.into()), ..Self::new(name, "", KernelLanguage::SpirV) }
    }

    /// Reads a file. Its extension gives the language, its stem the name, and its folder is the
    /// first include path.
    ///
    /// # Errors
    ///
    /// If the extension is unknown, or the file cannot be read or is not UTF-8.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let language = KernelLanguage::of_file(path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let source = match language {
            KernelLanguage::SpirV => fs::read(path).map(|bytes| Self::from_spirv(name, bytes)),
            _ => fs::read_to_string(path).map(|code| Self::new(name, code, language)),
        };
        let source = source.map_err(|error| unreadable(path, &error))?;
        Ok(Self { file: path.display().to_string(), ..source }.with_include_paths(path.parent()))
    }

    /// Sets the function that a launch runs.
    #[must_use]
    pub fn with_entry_point(self, entry_point: impl Into<String>) -> Self {
        Self { entry_point: Some(entry_point.into()), ..self }
    }

    /// Adds folders in which dependencies and the files of `#include` are looked for, in order.
    #[must_use]
    pub fn with_include_paths(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.include_paths.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds files of the same language, which are compiled together with this code and before it.
    #[must_use]
    pub fn with_dependencies(mut self, files: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.dependencies.extend(files.into_iter().map(|file| file.as_ref().to_owned()));
        self
    }

    /// Sets a macro of the preprocessor in GLSL, CUDA or OpenCL, as `#define name value` does.
    #[must_use]
    pub fn with_define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.defines.insert(name.into(), value.to_string());
        self
    }

    /// Sets an `override` of WGSL, or a specialization constant of GLSL or SPIR-V, to a number or
    /// a `bool`. Compiling fails if there is no such constant, or its type cannot hold the value.
    #[must_use]
    pub fn with_constant(mut self, name_or_id: impl Display, value: impl Display) -> Self {
        self.constants.insert(name_or_id.to_string(), value.to_string());
        self
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, which is empty for SPIR-V.
    pub fn source_code(&self) -> &str {
        &self.code
    }

    /// What a file of this source holds: the text, or the SPIR-V module.
    pub fn as_bytes(&self) -> &[u8] {
        self.binary.as_deref().unwrap_or(self.code.as_bytes())
    }

    /// The language of the code.
    pub fn language(&self) -> KernelLanguage {
        self.language
    }

    /// The entry point, if one was set.
    pub fn entry_point(&self) -> Option<&str> {
        self.entry_point.as_deref()
    }

    /// The entry point, which by default is the kernel's name.
    ///
    /// If none was set and a shader has just one, that one runs whatever it is called.
    pub fn effective_entry_point(&self) -> &str {
        self.entry_point().unwrap_or(&self.name)
    }

    /// The folders in which dependencies are looked for.
    pub fn include_paths(&self) -> &[PathBuf] {
        &self.include_paths
    }

    /// The files that are compiled together with this code.
    pub fn dependencies(&self) -> &[String] {
        &self.dependencies
    }

    /// The entry point and all that it uses, in WGSL, SPIR-V, MSL, HLSL or GLSL. A Rust kernel
    /// can also be had in CUDA or OpenCL.
    ///
    /// It needs the feature `translate`.
    ///
    /// # Errors
    ///
    /// If the code does not compile, or uses what the other language lacks.
    pub fn translate(&self, language: KernelLanguage) -> Result<Self> {
        #[cfg(feature = "translate")]
        return translate::translate(self, language);
        #[cfg(not(feature = "translate"))]
        Err(language::needs_feature(format_args!("translating to {language}"), "translate"))
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::InvalidArgument(format!("cannot read {}: {error}", path.display()))
}
