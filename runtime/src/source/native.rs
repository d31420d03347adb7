//! A kernel from CUDA, PTX or OpenCL text.

use super::arguments::{Arguments, Content};
use super::{KernelLanguage, assemble::Assembled, binding::Bound, headers};
use crate::backend::foreign::{Compiled, Declared, Language, Passing, Refusal, Text};
use crate::backend::{Given, NativeDispatch};
use crate::context::{Loaded, LoadedCode};
use crate::interface::{self, Interface};
use crate::signature::{Access, Kind, Origin, Parameter, Shape, Signature};
use crate::{ComputeContext, Error, KernelLaunchParameters, Result, SourceError};

pub(super) fn load(context: &ComputeContext, text: &Assembled) -> Result<Loaded> {
    let source = &text.source;
    let language = match source.language {
        KernelLanguage::Cuda => Language::Cuda,
        KernelLanguage::Ptx => Language::Ptx,
        _ => Language::OpenCl,
    };
    text.refuse_nul()?;
    let mut code = String::new();
    if language != Language::Ptx {
        code.extend(source.defines.iter().map(|(name, value)| format!("#define {name} {value}\n")));
        code += &format!("#line 1 \"{}\"\n", Text::FILE);
    }
    let named = |code: &str, includer: Option<&str>| {
        headers::with_full_names(code, includer, &text.headers)
    };
    code += &named(source.source_code(), None);
    let header = |it: &headers::Header| [it.full_name(), named(&it.text, Some(&it.file))];
    let headers = Vec::from_iter(text.headers.iter().map(header));
    let (name, entry_point, include_paths) =
        (source.name(), source.entry_point(), source.include_paths());
    let given = Text { name, entry_point, language, code: &code, headers: &headers, include_paths };
    let compiled =
        context.backend().prepare_native(&given).map_err(|refusal| explained(text, refusal))?;

    let Compiled { workgroup_size, shared_bytes, ref parameters, .. } = compiled;
    let takes_shared =
        language != Language::OpenCl || parameters.iter().any(|it| it.passing == Passing::Shared);
    let bytes = interface::Parameter { name: String::new(), size: 1, is_written: true };
    let dynamic_shared = takes_shared.then_some(bytes);
    let interface =
        Interface { workgroup_size, shared_bytes, dynamic_shared, ..Interface::default() };
    crate::launch::check_fixed_needs(&interface, context.device())?;
    let signature = signature(name, parameters, &Arguments::new());
    Ok(Loaded { signature, code: LoadedCode::Native { interface, compiled } })
}

fn explained(text: &Assembled, refusal: Refusal) -> Error {
    let place = |mistake: SourceError| match (mistake.file(), mistake.line()) {
        (Text::FILE, line) => text.placed(line, mistake.message().into()),
        _ => mistake,
    };
    match refusal {
        Refusal::Mistakes(all) => {
            Assembled::joined(all.into_iter().map(place)).unwrap_or(text.error([]))
        }
        Refusal::Error(error) => error,
    }
}

/// Where a parameter may be a value or a pointer, `arguments` decide.
fn signature(kernel: &str, declared: &[Declared], arguments: &Arguments<'_>) -> Signature {
    let mut signature =
        Signature { kernel: kernel.into(), origin: Origin::Native, ..Signature::default() };
    for Declared { name, ty, passing, shape, size } in declared {
        let is_buffer = || {
            arguments.0.iter().any(|it| it.name == name && !matches!(it.content, Content::Value(_)))
        };
        let buffer = |access| Kind::Buffer { access, least_bytes: 0 };
        let (kind, shape, size) = match passing {
            Passing::Shared => continue,
            Passing::Pointer { is_const: true } => (buffer(Access::Read), shape.clone(), *size),
            Passing::Pointer { .. } => (buffer(Access::AsGiven), shape.clone(), *size),
            Passing::ValueOrPointer if is_buffer() => (buffer(Access::AsGiven), Shape::Any(1), 1),
            Passing::Value | Passing::ValueOrPointer => {
                signature.blocks.push(*size);
                let block = signature.blocks.len() - 1;
                (Kind::Value { block, offset: 0, member_of: None }, shape.clone(), *size)
            }
        };
        let (names, declared) = (vec![name.clone()], ty.clone());
        signature.parameters.push(Parameter { names, declared, shape, size, is_used: true, kind });
    }
    signature
}

pub(super) struct NativeKernel<'a> {
    pub context: &'a ComputeContext,
    pub signature: &'a Signature,
    pub interface: &'a Interface,
    pub compiled: &'a Compiled,
}

impl NativeKernel<'_> {
    pub fn launch(&self, launch: KernelLaunchParameters, arguments: Arguments<'_>) -> Result<()> {
        let (Compiled { pipeline, parameters, .. }, name) =
            (self.compiled, &*self.signature.kernel);
        self.check_shared_bytes(launch.dynamic_shared_bytes())?;
        let grid = launch.resolve(self.interface, self.context.device())?;
        let has_local_size =
            launch.local_size().is_some() || self.interface.workgroup_size.is_some();
        let is_open = parameters.iter().any(|it| it.passing == Passing::ValueOrPointer);
        let decided = is_open.then(|| signature(name, parameters, &arguments));
        let signature = decided.as_ref().unwrap_or(self.signature);
        signature.launch(
            self.context,
            arguments,
            grid.threads(),
            |Bound { blocks, views }, slot| {
                let (mut bound, mut blocks, mut views) =
                    (signature.parameters.iter(), blocks.into_iter(), views.into_iter());
                let given = |declared: &Declared| match declared.passing {
                    Passing::Shared => Some(Given::Shared),
                    _ => match bound.next()?.kind {
                        Kind::Value { .. } => blocks.next().map(Given::Value),
                        Kind::Buffer { .. } => {
                            Some(Given::Buffer(declared.name.clone(), views.next()?))
                        }
                    },
                };
                let arguments = parameters.iter().map(given).collect::<Option<_>>();
                let arguments =
                    arguments.ok_or_else(|| Error::internal("a parameter was left unbound"))?;
                let dispatch = NativeDispatch { name, pipeline, grid, has_local_size, arguments };
                self.context.backend().launch_native(dispatch, slot)
            },
        )
    }

    /// Each `__local` pointer gets as many bytes as the launch gives.
    fn check_shared_bytes(&self, bytes: usize) -> Result<()> {
        let pointers = Vec::from_iter(
            self.compiled.parameters.iter().filter(|it| it.passing == Passing::Shared),
        );
        let mistake = match pointers[..] {
            [first, ..] if bytes == 0 => {
                format!(
                    "takes `{}` in local memory: size it with `with_dynamic_shared_bytes`",
                    first.name
                )
            }
            [] if bytes > 0 && self.interface.dynamic_shared.is_none() => {
                format!("has no `__local` parameter to take {bytes} dynamic shared bytes")
            }
            _ => {
                let all = bytes
                    .saturating_mul(pointers.len())
                    .saturating_add(self.interface.shared_bytes);
                return crate::launch::check_shared_bytes(all, self.context.device());
            }
        };
        Err(Error::InvalidArgument(format!("`{}` {mistake}", self.signature.kernel)))
    }
}
