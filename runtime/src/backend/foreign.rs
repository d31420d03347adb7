//! A user's CUDA, PTX or OpenCL, as a backend is given it and as it describes it.

use super::Pipeline;
use crate::{ComputeDevice, Error, SourceError, signature::Shape};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Cuda,
    Ptx,
    OpenCl,
}

pub(crate) struct Text<'a> {
    /// It is the entry point too, unless that is set or there is only one.
    pub name: &'a str,
    pub entry_point: Option<&'a str>,
    pub language: Language,
    /// It has no NUL. A preprocessor is told that its lines are those of [`Text::FILE`].
    pub code: &'a str,
    /// Files that it may include, each as its name and its text, which need not be looked for.
    /// NVRTC cannot read one that starts with a BOM.
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    pub headers: &'a [[String; 2]],
    pub include_paths: &'a [PathBuf],
}

impl Text<'_> {
    pub const FILE: &'static str = "twinkernel-source";

    pub fn misplaced(&self, device: &ComputeDevice) -> Error {
        let (language, method) = match self.language {
            Language::Cuda => ("CUDA", "cuda"),
            Language::Ptx => ("PTX", "cuda"),
            Language::OpenCl => ("OpenCL", "opencl"),
        };
        Error::Unsupported(format!(
            "`{}` is {language}, which {device} cannot run: use `ComputeContext::{method}()`, or \
             write the kernel in Rust",
            self.name
        ))
    }

    /// The position of the entry point among the names of all kernels.
    pub fn choose(&self, kernels: &[&str]) -> Result<usize, Refusal> {
        let wanted = self.entry_point.unwrap_or(self.name);
        let named = Vec::from_iter((0..kernels.len()).filter(|&at| kernels[at] == wanted));
        Err(Refusal::unplaced(match (&named[..], kernels) {
            ([position], _) => return Ok(*position),
            ([], [_]) if self.entry_point.is_none() => return Ok(0),
            ([], []) => "there is no kernel".into(),
            ([], _) => format!(
                "there is no kernel `{wanted}`: give `{}` to `with_entry_point`",
                kernels.join("` or `")
            ),
            _ => {
                format!("several kernels are called `{wanted}`: rename one, or give its namespace")
            }
        }))
    }
}

pub(crate) enum Refusal {
    /// At least one. Those in [`Text::FILE`] count the lines of the whole text.
    Mistakes(Vec<SourceError>),
    Error(Error),
}

impl Refusal {
    pub fn unplaced(message: String) -> Self {
        Self::Mistakes(vec![SourceError::new(Text::FILE, None, message)])
    }

    /// The lines of a compiler's log that `read` understands, or else the whole log.
    pub fn of_log(log: &str, read: impl Fn(&str) -> Option<SourceError>) -> Self {
        let mistakes = Vec::from_iter(log.lines().filter_map(read));
        if mistakes.is_empty() {
            Self::unplaced(log.trim().into())
        } else {
            Self::Mistakes(mistakes)
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(crate) struct Compiled {
    pub pipeline: Pipeline,
    pub parameters: Vec<Declared>,
    pub workgroup_size: Option<[u32; 3]>,
    pub shared_bytes: usize,
}

pub(crate) struct Declared {
    pub name: String,
    /// The type as the source has it.
    pub ty: String,
    pub passing: Passing,
    /// Of the value, or of what it points to.
    pub shape: Shape,
    pub size: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passing {
    Value,
    Pointer {
        is_const: bool,
    },
    /// PTX does not tell a pointer from a 64-bit integer.
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    ValueOrPointer,
    /// A pointer to OpenCL's local memory, which the launch sizes.
    #[cfg_attr(not(feature = "__native"), expect(dead_code))]
    Shared,
}
