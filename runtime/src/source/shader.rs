//! Reads a shader with naga.

use super::assemble::{Assembled, with_causes};
use super::{KernelLanguage, constants, nesting};
use crate::{Error, Result, task::thread_builder};
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span, TypeInner};

/// Members of a struct, with those of the structs in it. Much that handles a type visits them all.
const MOST_MEMBERS: u32 = 65_536;

/// A valid module whose only entry point is the kernel.
pub(super) struct Shader {
    pub module: Module,
    pub info: ModuleInfo,
}

/// Runs calls to naga, which recurses on nested code and can panic on a malformed module.
pub(super) fn apart<T: Send>(
    text: &Assembled,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let stack_bytes = nesting::stack_bytes(text)?;
    std::thread::scope(|scope| {
        let thread = thread_builder("twinkernel-naga").stack_size(stack_bytes);
        let thread = thread.spawn_scoped(scope, work).map_err(Error::other)?;
        thread.join().map_err(|_| text.error([(None, "naga cannot handle this shader".into())]))?
    })
}

impl Shader {
    pub fn read(text: &Assembled) -> Result<Self> {
        let mut module = parse(text)?;
        let entry = choose_entry(text, &module)?;
        module.entry_points = vec![module.entry_points.swap_remove(entry)];
        if huge_struct(&module).is_some() {
            // Even the validator visits every member, so what is unused must go first.
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        }
        if let Some(span) = huge_struct(&module) {
            let message = format!(
                "this struct has more than the {MOST_MEMBERS} members that a shader allows, with \
                 those of the structs in it; use an array"
            );
            return Err(text.error([(line_of(text, span), message)]));
        }
        Self::validate(text, module)
    }

    pub fn validate(text: &Assembled, module: Module) -> Result<Self> {
        match Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module) {
            Ok(info) => Ok(Self { module, info }),
            // The spans go from the function down to the expression.
            Err(error) => {
                let line = error.spans().filter_map(|(span, _)| line_of(text, *span)).last();
                let preface = match text.source.language {
                    KernelLanguage::Wgsl => "",
                    _ => "twinkernel cannot run this shader, as naga refuses a part of it: ",
                };
                Err(text.error([(line, format!("{preface}{}", with_causes(error.as_inner())))]))
            }
        }
    }

    /// Gives each override its value, and drops what the kernel does not use.
    pub fn specialised(&self, text: &Assembled) -> Result<Self> {
        let entry = Some((ShaderStage::Compute, &*self.module.entry_points[0].name));
        // Specialization constants are folded already.
        let values = match text.source.language {
            KernelLanguage::Wgsl => constants::for_overrides(&self.module, &text.source.constants),
            _ => Ok(Default::default()),
        };
        let values = values.map_err(|message| text.error([(None, message)]))?;
        match process_overrides(&self.module, &self.info, entry, &values) {
            Ok((module, info)) => Ok(Self { module: module.into_owned(), info: info.into_owned() }),
            Err(PipelineConstantError::MissingValue(name)) => Err(text.error([(
                None,
                format!("the override `{name}` needs a default value, or one from `with_constant`"),
            )])),
            Err(error) => Err(text.error([(None, with_causes(&error))])),
        }
    }
}

fn parse(text: &Assembled) -> Result<Module> {
    let code = text.source.source_code();
    match text.source.language {
        KernelLanguage::Wgsl => naga::front::wgsl::parse_str(code).map_err(|error| {
            let line = error.labels().find_map(|(span, _)| line_of(text, span));
            let sentences: Vec<_> = [error.message()].into_iter().chain(error.notes()).collect();
            text.error([(line, sentences.join("; "))])
        }),
        #[cfg(feature = "glsl")]
        KernelLanguage::Glsl => {
            super::spirv::read(text, bytemuck::cast_slice(&super::glsl::compile(text)?))
        }
        #[cfg(feature = "spirv")]
        KernelLanguage::SpirV => super::spirv::read(text, text.source.as_bytes()),
        #[cfg(feature = "rust-source")]
        KernelLanguage::Rust => naga::front::wgsl::parse_str(&super::rust::compile(text)?.wgsl)
            .map_err(|error| text.error([(None, error.to_string())])),
        from @ (KernelLanguage::Cuda | KernelLanguage::OpenCl | KernelLanguage::Ptx) => {
            Err(Error::Unsupported(format!("nothing translates from {from}")))
        }
        other => Err(other.refusal()),
    }
}

/// The first struct past [`MOST_MEMBERS`]. A type comes after its parts, so one pass counts all.
fn huge_struct(module: &Module) -> Option<Span> {
    let mut counts: Vec<u32> = Vec::new();
    for (handle, ty) in module.types.iter() {
        let within = |part: naga::Handle<_>| counts.get(part.index()).copied().unwrap_or(0);
        let count = match &ty.inner {
            TypeInner::Array { base, .. } => within(*base),
            TypeInner::Struct { members, .. } => {
                members.iter().map(|member| 1 + within(member.ty)).fold(0, u32::saturating_add)
            }
            _ => 0,
        };
        if count > MOST_MEMBERS {
            return Some(module.types.get_span(handle));
        }
        counts.push(count);
    }
    None
}

fn choose_entry(text: &Assembled, module: &Module) -> Result<usize> {
    let source = &text.source;
    let entries = module.entry_points.iter().enumerate();
    let kernels: Vec<_> =
        entries.filter(|(_, entry)| entry.stage == ShaderStage::Compute).collect();
    let wanted = source.effective_entry_point();
    let takes_any = source.entry_point.is_none() || source.language == KernelLanguage::Rust;
    match (kernels.iter().find(|(_, entry)| entry.name == wanted), &kernels[..]) {
        (Some((index, _)), _) => Ok(*index),
        (None, [(index, _)]) if takes_any => Ok(*index),
        (None, []) => Err(text.error([(None, "there is no compute entry point".into())])),
        (None, _) => {
            let names: Vec<_> = kernels.iter().map(|(_, entry)| &*entry.name).collect();
            let message = format!(
                "there is no compute entry point `{wanted}`: give `{}` to `with_entry_point`",
                names.join("` or `")
            );
            Err(text.error([(None, message)]))
        }
    }
}

fn line_of(text: &Assembled, span: Span) -> Option<u32> {
    let has_lines = text.source.language == KernelLanguage::Wgsl;
    let start = span.to_range().filter(|_| has_lines)?.start;
    let before = text.source.as_bytes().get(..start)?;
    Some(before.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1)
}
