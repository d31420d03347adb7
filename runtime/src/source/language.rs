//! The languages, and which of them this build reads.

use crate::{Error, Result};
use std::{fmt, path::Path};

/// The language of a [`KernelSource`](crate::KernelSource).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KernelLanguage {
    /// The WebGPU Shading Language.
    Wgsl,
    /// A Vulkan compute shader in GLSL 4.4 to 4.6. Reading it needs the feature `glsl`.
    Glsl,
    /// A Vulkan compute shader in SPIR-V. Reading it needs the feature `spirv`.
    SpirV,
    /// A file of kernel Rust. Reading it needs the feature `rust-source`.
    Rust,
    /// The Metal Shading Language, which can only be translated to.
    Msl,
    /// Direct3D's HLSL, which can only be translated to.
    Hlsl,
    /// CUDA C++. Compiling it needs the feature `cuda`.
    Cuda,
    /// OpenCL C. Compiling it needs the feature `opencl`.
    OpenCl,
    /// NVIDIA's PTX. Compiling it needs the feature `cuda`.
    Ptx,
}

const EXTENSIONS: [(&str, KernelLanguage); 10] = [
    ("wgsl", KernelLanguage::Wgsl),
    ("comp", KernelLanguage::Glsl),
    ("glsl", KernelLanguage::Glsl),
    ("spv", KernelLanguage::SpirV),
    ("rs", KernelLanguage::Rust),
    ("metal", KernelLanguage::Msl),
    ("hlsl", KernelLanguage::Hlsl),
    ("cu", KernelLanguage::Cuda),
    ("cl", KernelLanguage::OpenCl),
    ("ptx", KernelLanguage::Ptx),
];

impl KernelLanguage {
    pub(super) fn of_file(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|(_, language)| *language).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "the language of {} is unknown: its extension is none of {}",
                path.display(),
                EXTENSIONS.map(|(known, _)| known).join(", ")
            ))
        })
    }

    pub(super) fn has_preprocessor(self) -> bool {
        !matches!(self, Self::Wgsl | Self::SpirV | Self::Rust | Self::Ptx)
    }

    /// Why this build has no compiler for the language.
    pub(super) fn refusal(self) -> Error {
        let feature = match self {
            Self::Glsl if !cfg!(feature = "glsl") => "glsl",
            Self::SpirV if !cfg!(feature = "spirv") => "spirv",
            Self::Wgsl | Self::Glsl | Self::SpirV => "gpu",
            Self::Rust => "rust-source",
            Self::Cuda | Self::Ptx => "cuda",
            Self::OpenCl => "opencl",
            Self::Msl | Self::Hlsl => {
                return Error::Unsupported(format!(
                    "no provider compiles {self} yet: give the kernel in WGSL, GLSL, SPIR-V or Rust"
                ));
            }
        };
        needs_feature(format_args!("compiling {self}"), feature)
    }
}

pub(super) fn needs_feature(what: fmt::Arguments<'_>, feature: &str) -> Error {
    Error::Unsupported(format!("{what} needs twinkernel's feature `{feature}`"))
}

impl fmt::Display for KernelLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wgsl => "WGSL",
            Self::Glsl => "GLSL",
            Self::SpirV => "SPIR-V",
            Self::Rust => "Rust",
            Self::Msl => "MSL",
            Self::Hlsl => "HLSL",
            Self::Cuda => "CUDA",
            Self::OpenCl => "OpenCL",
            Self::Ptx => "PTX",
        })
    }
}
