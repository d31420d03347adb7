//! A kernel from a shader that this crate did not generate.

use super::reflect::{Reflection, reflect};
use super::shader::{Shader, apart};
use super::signature::{Kind, Parameter, Signature};
use super::{Arguments, assemble::Assembled, compiled::Launch};
use crate::backend::gpu::{ForeignShader, GpuContext};
use crate::{ComputeContext, Error, KernelLaunchParameters, Result, interface::Interface};
use std::sync::Arc;

struct ForeignKernel {
    signature: Signature,
    interface: Interface,
    shader: ForeignShader,
}

pub(super) fn load(context: &ComputeContext, text: &Assembled) -> Result<Arc<dyn Launch>> {
    let name = text.source.name();
    apart(text, || {
        let Reflection { signature, resources, shared_bytes, module } =
            reflect(text, &Shader::read(text)?)?;
        let gpu = gpu(context, name)?;
        let workgroup_size = Some(module.entry_points[0].workgroup_size);
        let interface = Interface { workgroup_size, shared_bytes, ..Interface::default() };
        crate::launch::check_fixed_needs(&interface, context.device())?;
        let compile = || ForeignShader::compile(gpu, name, module, resources);
        let shader = context.meter().compiling(name, compile)?;
        Ok(Arc::new(ForeignKernel { signature, interface, shader }) as _)
    })
}

impl Launch for ForeignKernel {
    fn launch(
        &self,
        context: &ComputeContext,
        parameters: KernelLaunchParameters,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        let (name, grid) =
            (&self.signature.kernel, parameters.resolve(&self.interface, context.device())?);
        self.signature.launch(context, arguments, grid.threads(), |bound, slot| {
            let buffers = self.signature.buffer_names().zip(&bound.views);
            context.meter().launching(name, grid.threads(), || {
                self.shader.launch(gpu(context, name)?, grid, &bound.blocks, buffers, slot)
            })
        })
    }
}

impl Signature {
    fn buffer_names(&self) -> impl Iterator<Item = &str> {
        let is_bound = |parameter: &&Parameter| {
            parameter.is_used && matches!(parameter.kind, Kind::Buffer { .. })
        };
        self.parameters.iter().filter(is_bound).map(|parameter| &*parameter.names[0])
    }
}

fn gpu<'a>(context: &'a ComputeContext, name: &str) -> Result<&'a GpuContext> {
    context.backend().as_gpu().ok_or_else(|| {
        Error::Unsupported(format!(
            "`{name}` is a shader, which {} cannot run: use `ComputeContext::gpu()`, or write the \
             kernel in Rust",
            context.device()
        ))
    })
}
