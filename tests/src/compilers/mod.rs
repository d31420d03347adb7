//! Shows the shaders of a test run to other compilers. `scripts/compilers` uses it.
//!
//! `TWINKERNEL_TEST_SHADERS=folder` saves each kernel's portable WGSL there. With
//! `TWINKERNEL_TEST_HLSL=1` too, the GPU runs what glslang makes of the kernel's HLSL.

mod glslang;
mod hlsl;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{env, fs};
use twinkernel::__private::{ShaderHook, install_shader_hook};
use wgpu::Features;

struct OtherCompilers {
    folder: PathBuf,
    runs_hlsl: bool,
}

/// It must come before the first device is opened.
pub fn install() {
    if let Some(folder) = env::var_os("TWINKERNEL_TEST_SHADERS") {
        let runs_hlsl = env::var_os("TWINKERNEL_TEST_HLSL").is_some_and(|value| value == "1");
        install_shader_hook(|| Box::new(OtherCompilers { folder: folder.into(), runs_hlsl }));
    }
}

impl OtherCompilers {
    /// Two kernels may have one name.
    fn path(&self, name: &str, contents: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        contents.hash(&mut hasher);
        self.folder.join(format!("{name}-{:08x}", hasher.finish() as u32))
    }
}

impl ShaderHook for OtherCompilers {
    fn features(&self, usual: Features) -> Features {
        match self.runs_hlsl {
            // In HLSL they are a constant buffer, which glslang would give a binding.
            true => usual.difference(Features::IMMEDIATES).union(Features::PASSTHROUGH_SHADERS),
            false => usual,
        }
    }

    fn see(&self, name: &str, portable_wgsl: &str) {
        let path = self.path(name, portable_wgsl).with_extension("wgsl");
        fs::write(&path, portable_wgsl).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    }

    fn replace(
        &self,
        device: &wgpu::Device,
        name: &str,
        wgsl: &str,
        constants: &[(&str, f64)],
    ) -> Option<wgpu::ShaderModule> {
        // A test's own device lacks the feature.
        if !self.runs_hlsl || !device.features().contains(Features::PASSTHROUGH_SHADERS) {
            return None;
        }
        let values: Vec<_> = constants.iter().map(|(_, value)| value.to_bits()).collect();
        // Two tests may compile one pipeline at once.
        let path = self.path(name, (wgsl, values, std::thread::current().id()));
        let spirv = hlsl::translate(wgsl, constants).and_then(|hlsl| {
            fs::write(path.with_extension("hlsl"), &hlsl).unwrap();
            glslang::compile(&hlsl, &path)
        });
        let note =
            |gap: &&str| fs::write(path.with_extension("skipped"), format!("{gap}\n")).unwrap();
        spirv.inspect_err(note).ok().map(|spirv| module(device, &spirv))
    }
}

#[allow(unsafe_code)]
fn module(device: &wgpu::Device, spirv: &[u8]) -> wgpu::ShaderModule {
    // Only Metal reads this workgroup size.
    let entry =
        wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (1, 1, 1) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(wgpu::util::make_spirv_raw(spirv)),
        entry_points: vec![entry].into(),
        ..Default::default()
    };
    // SAFETY: it has the bindings and the checks of the WGSL that it stands in for.
    unsafe { device.create_shader_module_passthrough(descriptor) }
}
