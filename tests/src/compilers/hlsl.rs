//! A shader as wgpu gives it to DirectX 12.

use naga::back::{hlsl, pipeline_constants::process_overrides};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::collections::BTreeSet;

/// The HLSL without wgpu's guards, or the reason why DirectX never gets this shader.
pub fn translate(wgsl: &str, constants: &[(&str, f64)]) -> Result<String, &'static str> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    if module.types.iter().any(|(_, ty)| ty.inner.scalar() == Some(naga::Scalar::F64)) {
        return Err("wgpu has no f64 on DirectX");
    }
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).unwrap();
    // This one keeps its default, which is the value that DirectX gets.
    let assumes_finite = module.overrides.iter().find_map(|(_, it)| {
        it.id.filter(|_| it.name.as_deref() == Some("ASSUMES_FINITE")).map(|id| id.to_string())
    });
    let given = constants.iter().filter(|(id, _)| Some(*id) != assumes_finite.as_deref());
    let given = given.map(|(id, value)| (id.to_string(), *value)).collect();
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        binding_map: binding_map(&module),
        zero_initialize_workgroup_memory: false,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..hlsl::Options::default()
    };
    let (module, info) = process_overrides(&module, &info, None, &given).unwrap();
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
    Ok(text)
}

/// wgpu numbers a layout's bindings for Vulkan from 0, in order and without gaps.
fn binding_map(module: &naga::Module) -> hlsl::BindingMap {
    let bindings = module.global_variables.iter().filter_map(|(_, global)| global.binding);
    let target = |register| hlsl::BindTarget { register, ..hlsl::BindTarget::default() };
    BTreeSet::from_iter(bindings).into_iter().zip((0..).map(target)).collect()
}
