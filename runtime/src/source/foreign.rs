//! A kernel from a shader that this crate did not generate.

use super::reflect::{Reflection, reflect};
use super::shader::{Shader, apart};
use super::{Arguments, assemble::Assembled};
use crate::backend::{Grid, Pipeline, ShaderDispatch};
use crate::context::{Loaded, LoadedCode};
use crate::signature::{Kind, Parameter, Signature};
use crate::{ComputeContext, Result, interface::Interface};

pub(super) fn load(context: &ComputeContext, text: &Assembled) -> Result<Loaded> {
    apart(text, || {
        let Reflection { signature, resources, shared_bytes, module } =
            reflect(text, &Shader::read(text)?)?;
        let workgroup_size = Some(module.entry_points[0].workgroup_size);
        let interface = Interface { workgroup_size, shared_bytes, ..Interface::default() };
        crate::launch::check_fixed_needs(&interface, context.device())?;
        let pipeline = context.backend().prepare_shader(text.source.name(), module, resources)?;
        Ok(Loaded { signature, code: LoadedCode::Shader { interface, pipeline } })
    })
}

pub(super) fn launch(
    context: &ComputeContext,
    signature: &Signature,
    pipeline: &Pipeline,
    grid: Grid,
    arguments: Arguments<'_>,
) -> Result<()> {
    signature.launch(context, arguments, grid.threads(), |bound, slot| {
        let (name, blocks) = (&signature.kernel, &bound.blocks);
        let buffers = signature.buffer_names().zip(bound.views).collect();
        let dispatch = ShaderDispatch { name, pipeline, grid, blocks, buffers };
        context.backend().launch_shader(dispatch, slot)
    })
}

impl Signature {
    fn buffer_names(&self) -> impl Iterator<Item = &str> {
        let is_bound = |parameter: &&Parameter| {
            parameter.is_used && matches!(parameter.kind, Kind::Buffer { .. })
        };
        self.parameters.iter().filter(is_bound).map(|parameter| &*parameter.names[0])
    }
}
