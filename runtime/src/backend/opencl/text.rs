//! Compiles a user's OpenCL C, and finds what its kernel takes.

use super::probe::{Probe, built_in};
use super::program::{Compiler, Kernel, error};
use crate::backend::foreign::{Declared, Passing, Refusal, Text};
use crate::{Error, SourceError};
use opencl3::kernel::{self, CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST};
use opencl3::{command_queue::CommandQueue, context::Context};

pub struct Described {
    pub kernel: Kernel,
    pub parameters: Vec<Declared>,
    pub workgroup_size: Option<[u32; 3]>,
    pub shared_bytes: usize,
}

pub fn compile(
    compiler: &Compiler,
    context: &Context,
    queue: &CommandQueue,
    text: &Text,
) -> Result<Described, Refusal> {
    let options = include_options(text)? + "-cl-kernel-arg-info";
    let program = compiler.build(context, text.code, &options).map_err(|error| match error {
        Error::Unsupported(log) => Refusal::of_log(&log, mistake),
        other => other.into(),
    })?;
    // With no kernel, PoCL's list of names is not empty.
    let listed = program.kernel_names().split(';').take(program.get_num_kernels().map_err(error)?);
    let symbols = Vec::from_iter(listed);
    let names = Vec::from_iter(symbols.iter().map(|symbol| as_written(symbol)));
    let kernel = Kernel::new(&program, symbols[text.choose(&names)?], compiler.device)?;
    let (raw, device) = (kernel.lock(), compiler.device.id());
    let mut probe = Probe::new(compiler, context, queue, text.code, &options);
    let declare = |index| declare(&raw, index, &mut probe);
    let parameters = (0..raw.num_args().map_err(error)?).map(declare).collect::<Result<_, _>>()?;
    let workgroup_size = match raw.get_compile_work_group_size(device).map_err(error)?[..] {
        [x, y, z] if x > 0 => Some([x, y, z].map(|len| len as u32)),
        _ => None,
    };
    let shared_bytes = raw.get_local_mem_size(device).map_err(error)? as usize;
    drop(raw);
    Ok(Described { kernel, parameters, workgroup_size, shared_bytes })
}

/// PoCL renames each word that is also a built-in function, such as `step`.
fn as_written(name: &str) -> &str {
    name.strip_prefix("_cl_").unwrap_or(name)
}

fn include_options(text: &Text) -> Result<String, Error> {
    let option = |folder: &std::path::PathBuf| match folder.join(".").to_str() {
        Some(path) if !path.contains(['"', '\0', ' ']) => Ok(format!("-I {path} ")),
        Some(path) if !path.contains(['"', '\0']) => Ok(format!("-I \"{path}\" ")),
        _ => Err(Error::InvalidArgument(format!(
            "OpenCL cannot be given the include path {folder:?}"
        ))),
    };
    text.include_paths.iter().map(option).collect()
}

fn declare(kernel: &kernel::Kernel, index: u32, probe: &mut Probe) -> Result<Declared, Refusal> {
    let name = as_written(&kernel.get_arg_name(index).map_err(error)?).to_owned();
    let ty = kernel.get_arg_type_name(index).map_err(error)?;
    let space = kernel.get_arg_address_qualifier(index).map_err(error)?;
    if ["image", "sampler_t", "queue_t"]
        .iter()
        .any(|kind| ty.starts_with(kind) && ty.ends_with("_t"))
    {
        return Err(Refusal::unplaced(format!(
            "`{name}` is an {ty}, and only buffers and values can be given"
        )));
    }
    let is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT
        || kernel.get_arg_type_qualifier(index).map_err(error)?
            & u64::from(CL_KERNEL_ARG_TYPE_CONST)
            != 0;
    let passing = match space {
        kernel::CL_KERNEL_ARG_ADDRESS_PRIVATE => Passing::Value,
        kernel::CL_KERNEL_ARG_ADDRESS_LOCAL => Passing::Shared,
        _ => Passing::Pointer { is_const },
    };
    // A typedef may hide the `*`.
    let element = match ty.strip_suffix('*') {
        Some(element) => element.trim().to_owned(),
        None if passing == Passing::Value => ty.clone(),
        None => "void".into(),
    };
    let found = if passing == Passing::Shared { built_in("void") } else { built_in(&element) };
    let (shape, size) = found.map_or_else(|| probe.shape(&element), Ok)?;
    Ok(Declared { name, ty, passing, shape, size })
}

/// Reads clang's `file:12:5: error: message`, and PoCL's `error: file:12:5: message`.
fn mistake(line: &str) -> Option<SourceError> {
    let (place, message) = match line.strip_prefix("error: ") {
        Some(rest) => rest.split_once(": ")?,
        None => line.split_once(": error: ").or(line.split_once(": fatal error: "))?,
    };
    // PoCL adds where the text of a macro is.
    let place = place.split(" <Spelling=").next()?;
    let (file, number) = place.rsplit_once(':')?.0.rsplit_once(':')?;
    Some(SourceError::new(&file.replace("/./", "/"), Some(number.parse().ok()?), message.into()))
}
