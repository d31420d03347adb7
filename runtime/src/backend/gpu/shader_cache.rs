//! The shaders that all contexts on a device share.

use super::support::{check_shared_memory, check_support};
use super::{device::Gpu, quirks::Quirks, shader::Shader};
use super::{hook, scratch};
use crate::backend::Wording;
use crate::backend::Workgroup;
use crate::backend::code::{CodeId, GpuCode, KernelCode};
use crate::{Result, lock};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use twinkernel_middle::wgsl::Dialect;

pub struct ShaderCache {
    /// Those whose code lasts as long as the process.
    shaders: Mutex<HashMap<CodeId, Arc<Shader>>>,
    pub gpu: Arc<Gpu>,
}

impl ShaderCache {
    pub fn new(gpu: Arc<Gpu>) -> Arc<Self> {
        Arc::new(Self { shaders: Mutex::default(), gpu })
    }

    pub fn check_support(&self, kernel: &KernelCode) -> Result<()> {
        let spares_shared_memory = self.lacks_shared_memory(kernel, None);
        let own = Quirks::of(&self.gpu.description).dialect;
        let code = kernel.shader(Dialect {
            spares_shared_memory,
            most_private_scalars: u32::MAX,
            ..own
        })?;
        check_support(&self.gpu, &kernel.program().name, &code.interface)
    }

    fn lacks_shared_memory(&self, kernel: &KernelCode, workgroup: Option<Workgroup>) -> bool {
        let dynamic = workgroup.zip(kernel.interface().dynamic_shared.as_ref());
        let bytes =
            dynamic.map_or(0, |(group, slice)| group.dynamic_shared_len * slice.size as u32);
        let (name, shader) = (&kernel.program().name, kernel.portable_shader());
        shader.is_ok_and(|it| check_shared_memory(&self.gpu, name, &it.interface, bytes).is_err())
    }

    pub fn of_kernel(
        &self,
        kernel: &KernelCode,
        workgroup: Option<Workgroup>,
    ) -> Result<Arc<Shader>> {
        let name = &kernel.program().name;
        let gpu = &*self.gpu;
        let portable = kernel.portable_shader()?;
        hook::installed().inspect(|hook| hook.see(name, &portable.wgsl));
        let spares_shared_memory = self.lacks_shared_memory(kernel, workgroup);
        let dialect = Dialect { spares_shared_memory, ..Quirks::of(&gpu.description).dialect };
        let mut code = kernel.shader(dialect)?;
        if !scratch::fits(gpu, kernel.program(), &code.interface)
            || check_support(gpu, name, &code.interface).is_err()
        {
            // The scratch buffer only saves the driver time, so it must not cost a refusal.
            code = kernel.shader(Dialect { most_private_scalars: u32::MAX, ..dialect })?;
        }
        match kernel.is_from_text() {
            false => self.get(kernel.wording(), &code),
            // Kernels from text come and go, so the device does not keep them.
            true => Shader::compile(gpu, kernel.wording(), &code, false).map(Arc::new),
        }
    }

    /// Compiles embedded code on its first use with this device.
    pub fn get(&self, wording: &Arc<Wording>, code: &GpuCode) -> Result<Arc<Shader>> {
        if let Some(known) = lock(&self.shaders).get(&code.id) {
            return Ok(known.clone());
        }
        let shader = Arc::new(Shader::compile(&self.gpu, wording, code, true)?);
        Ok(lock(&self.shaders).entry(code.id).or_insert(shader).clone())
    }
}
