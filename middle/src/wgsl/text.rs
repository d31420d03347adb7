//! From a naga module to text that is known to be valid.

use super::build::{DYNAMIC_SHARED_NAME, GROUP_SIZE_NAMES, SHARED_SLOTS_NAME};
use crate::InternalError;
use naga::back::wgsl::{WriterFlags, write_string};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use twinkernel_ir::shader::{Interface, Setting};
use twinkernel_ir::{KernelForm, Program};

pub enum Error {
    Naga(String),
    Patch(InternalError),
}

pub fn write(
    module: &naga::Module,
    program: &Program,
    interface: &Interface,
) -> Result<String, Error> {
    // The text is what runs, so it gets the full validation. The writer only needs the types.
    let types = validate(module, ValidationFlags::empty())?;
    let mut wgsl = write_string(module, &types, WriterFlags::empty()).map_err(|e| explain(&e))?;

    // The writer drops a workgroup size that is made of overrides.
    if program.form == (KernelForm::Grid { workgroup_size: None }) {
        patch(&mut wgsl, "@workgroup_size(", "1, 1, 1", &GROUP_SIZE_NAMES.join(", "))?;
    }
    // It also drops the element type of an array whose length is an override.
    if interface.settings.iter().any(|setting| matches!(setting, Setting::SharedSlots { .. })) {
        let declaration = format!("var<workgroup> {DYNAMIC_SHARED_NAME}:");
        patch(&mut wgsl, &declaration, "1>;", &format!("{SHARED_SLOTS_NAME}>;"))?;
    }

    let parsed = naga::front::wgsl::parse_str(&wgsl);
    let parsed = parsed.map_err(|error| Error::Naga(error.emit_to_string(&wgsl)))?;
    validate(&parsed, ValidationFlags::all())?;
    Ok(wgsl)
}

/// Replaces `old` in the rest of the line that has `anchor`, which no user's name can spell.
fn patch(wgsl: &mut String, anchor: &str, old: &str, new: &str) -> Result<(), Error> {
    let in_line = |start: usize| Some(start + wgsl[start..].lines().next()?.find(old)?);
    let Some(start) = wgsl.find(anchor).and_then(in_line) else {
        let what = format!("naga wrote no `{old}` after `{anchor}`");
        return Err(Error::Patch(InternalError::new(what)));
    };
    wgsl.replace_range(start..start + old.len(), new);
    Ok(())
}

fn validate(module: &naga::Module, flags: ValidationFlags) -> Result<ModuleInfo, Error> {
    Validator::new(flags, Capabilities::all()).validate(module).map_err(|error| explain(&error))
}

fn explain(error: &dyn std::error::Error) -> Error {
    let causes = std::iter::successors(Some(error), |error| error.source());
    Error::Naga(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
