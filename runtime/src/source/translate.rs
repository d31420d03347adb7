//! Writes a kernel in another language.

use super::assemble::{Assembled, with_causes};
use super::shader::{Shader, apart};
use super::{KernelLanguage, KernelSource};
use crate::{Error, Result, backend::code::with_compiler_stack};
use naga::back::{glsl, hlsl, msl, spv, wgsl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy::Restrict};
use naga::{AddressSpace, GlobalVariable, ResourceBinding, ShaderStage, StorageAccess};
use twinkernel_middle::{c, passes::Pipeline};

const CHECKED: BoundsCheckPolicies = BoundsCheckPolicies {
    index: Restrict,
    buffer: Restrict,
    image_load: Restrict,
    binding_array: Restrict,
};

/// The bytes of the new source, and what its entry point is called there.
type Written = Result<(Vec<u8>, String), Box<dyn std::error::Error>>;

pub(super) fn translate(source: &KernelSource, language: KernelLanguage) -> Result<KernelSource> {
    let write: fn(&Shader) -> Written = match language {
        KernelLanguage::Wgsl => to_wgsl,
        KernelLanguage::SpirV => to_spirv,
        KernelLanguage::Msl => to_msl,
        KernelLanguage::Hlsl => to_hlsl,
        KernelLanguage::Glsl => to_glsl,
        KernelLanguage::Cuda => return to_c(source, language, c::Language::Cuda),
        KernelLanguage::OpenCl => return to_c(source, language, c::Language::OpenCl),
        _ => {
            return Err(Error::Unsupported(format!(
                "nothing translates to {language}: choose WGSL, SPIR-V, MSL, HLSL, GLSL, CUDA or OpenCL"
            )));
        }
    };
    let text = Assembled::of(source)?;
    apart(&text, || {
        let Shader { mut module, .. } = Shader::read(&text)?.specialised(&text)?;
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let (bytes, entry) = write(&Shader::validate(&text, module)?).map_err(|error| {
            let (name, reason) = (&source.name, with_causes(&*error));
            Error::Unsupported(format!("`{name}` cannot be written in {language}: {reason}"))
        })?;
        let translated = match language {
            KernelLanguage::SpirV => KernelSource::from_spirv(&source.name, bytes),
            _ => KernelSource::new(&source.name, String::from_utf8_lossy(&bytes), language),
        };
        Ok(translated.with_entry_point(entry))
    })
}

fn to_c(
    source: &KernelSource,
    language: KernelLanguage,
    dialect: c::Language,
) -> Result<KernelSource> {
    let program = match (source.kernel.0, source.language) {
        (Some(kernel), _) => kernel.program().clone(),
        #[cfg(feature = "rust-source")]
        (None, KernelLanguage::Rust) => super::rust::compile(&Assembled::of(source)?)?.program,
        #[cfg(not(feature = "rust-source"))]
        (None, from @ KernelLanguage::Rust) => return Err(from.refusal()),
        (None, from) => {
            let reason =
                format!("nothing translates to {language} from {from}, only from a Rust kernel");
            return Err(Error::Unsupported(reason));
        }
    };
    let (code, interface) = with_compiler_stack(|| {
        let optimised = Pipeline::new(program).optimise().map_err(Error::internal)?;
        c::compile(&optimised, c::Dialect::of(dialect)).map_err(Error::internal)
    })?;
    Ok(KernelSource::new(&source.name, code, language).with_entry_point(interface.entry_point))
}

fn to_wgsl(Shader { module, info }: &Shader) -> Written {
    let code = wgsl::write_string(module, info, wgsl::WriterFlags::empty())?;
    // The writer renames what would clash with a keyword or another name.
    let entry = naga::front::wgsl::parse_str(&code)?.entry_points.swap_remove(0).name;
    Ok((code.into(), entry))
}

fn to_spirv(Shader { module, info }: &Shader) -> Written {
    let options = spv::Options {
        // Vulkan 1.1, which has subgroups.
        lang_version: (1, 3),
        // It keeps the names that arguments are bound by.
        flags: spv::WriterFlags::DEBUG,
        bounds_check_policies: CHECKED,
        ..Default::default()
    };
    let words = spv::write_vec(module, info, &options, None)?;
    let bytes = words.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok((bytes, module.entry_points[0].name.clone()))
}

fn to_msl(shader @ Shader { module, info }: &Shader) -> Written {
    let target = |(binding, slot, global): (_, _, &GlobalVariable)| {
        let mutable = matches!(global.space,
            AddressSpace::Storage { access } if access.contains(StorageAccess::STORE));
        (binding, msl::BindTarget { buffer: Some(slot), mutable, ..Default::default() })
    };
    let slots = slots(shader)?;
    let next = slots.iter().map(|(_, slot, _)| slot + 1).max().unwrap_or(0);
    let resources = msl::EntryPointResources {
        resources: slots.into_iter().map(target).collect(),
        sizes_buffer: Some(next),
        immediates_buffer: Some(next + 1),
    };
    let options = msl::Options {
        lang_version: (3, 0),
        per_entry_point_map: [(module.entry_points[0].name.clone(), resources)].into(),
        fake_missing_bindings: false,
        bounds_check_policies: CHECKED,
        ..Default::default()
    };
    let (code, mut written) = msl::write_string(module, info, &options, &Default::default())?;
    Ok((code.into(), written.entry_point_names.swap_remove(0)?))
}

fn to_hlsl(Shader { module, info }: &Shader) -> Written {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        immediates_target: Some(hlsl::BindTarget { space: u8::MAX, ..Default::default() }),
        ..Default::default()
    };
    let mut code = String::new();
    let mut written =
        hlsl::Writer::new(&mut code, &options, &Default::default()).write(module, info, None)?;
    Ok((code.into(), written.entry_point_names.swap_remove(0)?))
}

fn to_glsl(shader @ Shader { module, info }: &Shader) -> Written {
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        writer_flags: glsl::WriterFlags::empty(),
        binding_map: slots(shader)?.into_iter().map(|(binding, slot, _)| (binding, slot)).collect(),
        ..Default::default()
    };
    let entry_point = module.entry_points[0].name.clone();
    let pipeline =
        glsl::PipelineOptions { shader_stage: ShaderStage::Compute, entry_point, multiview: None };
    let mut code = String::new();
    glsl::Writer::new(&mut code, module, info, &options, &pipeline, CHECKED)?.write()?;
    Ok((code.into(), "main".into()))
}

/// For languages without groups: the bindings of group 0 keep their numbers, and the rest follow.
fn slots(shader: &Shader) -> Result<Vec<(ResourceBinding, u8, &GlobalVariable)>> {
    let globals = shader.module.global_variables.iter();
    let mut bound: Vec<_> = globals.filter_map(|(_, g)| Some((g.binding?, g))).collect();
    bound.sort_by_key(|(binding, _)| *binding);
    let mut next = 0;
    let place = |(binding, global): (ResourceBinding, _)| {
        let slot = if binding.group == 0 { binding.binding } else { next };
        next = slot.saturating_add(1);
        match u8::try_from(slot) {
            Ok(slot @ ..250) => Ok((binding, slot, global)),
            _ => Err(Error::Unsupported(format!("the binding number {slot} is too high"))),
        }
    };
    bound.into_iter().map(place).collect()
}
