//! Generates a naga module, validates it and writes WGSL.
//!
//! `build` gives the IR's types, operations and memories a meaning in naga. `lower` walks the IR's
//! functions with it, and adds the entry point.

mod build;
mod chains;
mod fences;
mod lower;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::fmt;
use twinkernel_ir::shader::Interface;
use twinkernel_ir::{KernelForm, Program};

/// Why a program has no shader.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    fn of(mut error: &dyn std::error::Error) -> Self {
        let mut text = error.to_string();
        while let Some(cause) = error.source() {
            text = format!("{text}: {cause}");
            error = cause;
        }
        Self(text)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this kernel cannot be written as a GPU shader: {}", self.0)
    }
}

impl std::error::Error for Error {}

/// An optimised program's WGSL, and what it takes to run it.
pub fn compile(program: &Program) -> Result<(String, Interface), Error> {
    let program = chains::flatten(program);
    let (module, interface) = lower::module(&program);

    // The text is what runs, so it gets the full validation. The writer only needs the types.
    let types = validate(&module, ValidationFlags::empty())?;
    let mut wgsl =
        naga::back::wgsl::write_string(&module, &types, naga::back::wgsl::WriterFlags::empty())
            .map_err(|error| Error::of(&error))?;
    if program.form == (KernelForm::Grid { workgroup_size: None }) {
        // The writer drops a workgroup size that is made of overrides.
        let size = format!("@workgroup_size({})", build::GROUP_SIZE_NAMES.join(", "));
        wgsl = wgsl.replacen("@workgroup_size(1, 1, 1)", &size, 1);
    }
    // It also drops the element type of an array whose length is an override.
    if let Some(start) = wgsl.find(&format!("var<workgroup> {}:", build::DYNAMIC_SHARED_NAME))
        && let Some(len) = wgsl[start..].find("1>;")
    {
        wgsl.replace_range(start + len..=start + len, build::SHARED_SLOTS_NAME);
    }
    let parsed =
        naga::front::wgsl::parse_str(&wgsl).map_err(|error| Error(error.emit_to_string(&wgsl)))?;
    validate(&parsed, ValidationFlags::all())?;
    Ok((wgsl, interface))
}

fn validate(
    module: &naga::Module,
    flags: ValidationFlags,
) -> Result<naga::valid::ModuleInfo, Error> {
    Validator::new(flags, Capabilities::all()).validate(module).map_err(|error| Error::of(&error))
}
