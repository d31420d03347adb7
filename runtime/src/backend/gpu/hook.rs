//! Lets this project's tests give generated shaders to other compilers.

use std::sync::OnceLock;

static HOOK: OnceLock<Box<dyn ShaderHook>> = OnceLock::new();

/// What a test run does with each generated shader.
pub trait ShaderHook: Send + Sync {
    /// The features to open a device with.
    fn features(&self, usual: wgpu::Features) -> wgpu::Features;

    /// A kernel is about to be compiled.
    fn see(&self, name: &str, portable_wgsl: &str);

    /// A module to run in place of `wgsl`, with the overrides already set.
    fn replace(
        &self,
        device: &wgpu::Device,
        name: &str,
        wgsl: &str,
        constants: &[(&str, f64)],
    ) -> Option<wgpu::ShaderModule>;
}

/// Only the first call has an effect.
pub fn install_shader_hook(make: impl FnOnce() -> Box<dyn ShaderHook>) {
    HOOK.get_or_init(make);
}

pub(super) fn installed() -> Option<&'static dyn ShaderHook> {
    HOOK.get().map(Box::as_ref)
}
