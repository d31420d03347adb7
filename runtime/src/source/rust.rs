//! A kernel from Rust text.

use super::{Arguments, assemble::Assembled, binding::Bound};
use crate::backend::code::{CodeKind, GpuCode, KernelCode};
use crate::backend::{self, Cancellation, FaultSlot, GridDispatch, MapDispatch, Pipeline, Source};
use crate::context::{Compiled, Loaded, LoadedCode};
use crate::signature::{Access, Kind, Origin, Parameter, Shape, Signature};
use crate::task::{WaitMode, block};
use crate::{ComputeContext, Error, KernelLaunchParameters, Result};
use twinkernel_codegen::__private::{CompiledText, compile_text};
use twinkernel_ir::{KernelForm, MemorySpace, Program, Type};

/// What a map kernel's output is bound as.
const OUTPUT: &str = "return";

pub(super) fn compile(text: &Assembled) -> Result<CompiledText> {
    let source = &text.source;
    let mut compiled =
        compile_text(source.source_code(), source.effective_entry_point()).map_err(|error| {
            text.error(error.diagnostics().iter().map(|found| (found.line, found.message.clone())))
        })?;
    for site in &mut compiled.program.sites {
        let (file, line) = text.locate(site.line);
        (site.file, site.line) = (file.into(), line);
    }
    Ok(compiled)
}

pub(super) struct RustKernel<'a> {
    pub context: &'a ComputeContext,
    pub signature: &'a Signature,
    pub code: &'a KernelCode,
    pub compiled: &'a Compiled,
}

pub(super) fn load(context: &ComputeContext, text: &Assembled) -> Result<Loaded> {
    let CompiledText { program, wgsl, interface } = compile(text)?;
    let signature = signature(text.source.name(), &program);
    if signature.parameters.iter().filter(|parameter| parameter.names[0] == OUTPUT).count() > 1 {
        return Err(
            text.error([(None, format!("`{OUTPUT}` names the output: rename the parameter"))])
        );
    }
    let code = KernelCode::new(program, Some(GpuCode::new(wgsl.into(), interface)), CodeKind::Text);
    let code = if context.options().nan_check() { code.with_nan_check()?.clone() } else { code };
    let compiled = Compiled::new(context.queue().backend(), code.clone());
    RustKernel { context, signature: &signature, code: &code, compiled: &compiled }
        .prepare(1.into())?;
    Ok(Loaded { signature, code: LoadedCode::Rust { code, compiled } })
}

impl RustKernel<'_> {
    pub fn launch(
        &self,
        parameters: KernelLaunchParameters,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        let (pipeline, grid) = self.prepare(parameters)?;
        self.signature.launch(self.context, arguments, grid.threads(), |bound, slot| {
            self.dispatch(&pipeline, grid, &bound, slot)
        })
    }

    fn prepare(&self, parameters: KernelLaunchParameters) -> Result<(Pipeline, backend::Grid)> {
        let grid = parameters.resolve(self.code.interface(), self.context.device())?;
        let workgroup = (!self.signature.is_map).then_some(grid.workgroup);
        Ok((block(self.compiled.pipeline(workgroup, WaitMode::Blocking))?, grid))
    }

    fn dispatch(
        &self,
        pipeline: &Pipeline,
        grid: backend::Grid,
        Bound { blocks, views }: &Bound,
        slot: FaultSlot,
    ) -> Result<()> {
        let (context, code, slices) = (self.context, self.code, &self.code.interface().slices);
        let is_steered = (0..views.len()).any(|buffer| code.is_steered_by(buffer));
        let slot = if is_steered { slot } else { slot.steered_by(Vec::new()) };
        let (columns, memories) = views.split_at(views.len() - slices.len());
        for (slice, view) in slices.iter().zip(memories) {
            crate::launch::check_slice(context.device(), slice, view.len)?;
        }
        let (uniforms, cancellation) = (&blocks[0][..], &Cancellation::default());
        let arguments = backend::Arguments { code, pipeline, uniforms, memories, cancellation };
        let Some((output, items)) = columns.split_last() else {
            return context.queue().launch(&GridDispatch { arguments, grid }, slot);
        };
        for (view, parameter) in columns.iter().zip(&self.signature.parameters) {
            let name = format!("`{}`", parameter.names[0]);
            crate::buffer::check_len(&name, view.len, "the grid", grid.threads())?;
        }
        if output.len > backend::MOST_MAP_ITEMS {
            return Err(Error::InvalidArgument(format!(
                "a map from source text takes at most {} items in one launch",
                backend::MOST_MAP_ITEMS
            )));
        }
        let sources: Vec<_> = items.iter().cloned().map(Source::Buffer).collect();
        context.queue().map(&MapDispatch { arguments, sources: &sources, output }, slot)
    }
}

/// A map's items and output come first, then the slices, then the values.
fn signature(kernel: &str, program: &Program) -> Signature {
    let parameter = |name: &str, ty: &Type, declared, kind| Parameter {
        names: vec![name.into()],
        declared,
        shape: Shape::of(ty),
        size: ty.size() as usize,
        is_used: true,
        kind,
    };
    let buffer = |name: &str, ty: &Type, is_written| {
        parameter(
            name,
            ty,
            format!("[{ty}]"),
            Kind::Buffer { access: Access::of(is_written), least_bytes: 0 },
        )
    };
    let mut parameters = Vec::new();
    if let KernelForm::Map { items, output } = &program.form {
        parameters.extend(items.iter().map(|item| buffer(&item.name, &item.ty, false)));
        parameters.push(buffer(OUTPUT, output, true));
    }
    let given = program.memories.iter().filter(|m| !matches!(m.space, MemorySpace::Shared { .. }));
    parameters.extend(given.map(|m| buffer(&m.name, &m.element, m.space == MemorySpace::Writable)));
    let uniforms = program.uniforms_type();
    for (index, uniform) in (0..).zip(&program.uniforms) {
        let offset = uniforms.offset_of(index) as usize;
        let kind = Kind::Value { block: 0, offset, member_of: None };
        parameters.push(parameter(&uniform.name, &uniform.ty, uniform.ty.to_string(), kind));
    }
    let is_map = matches!(program.form, KernelForm::Map { .. });
    let blocks = vec![uniforms.size() as usize];
    Signature { kernel: kernel.into(), parameters, blocks, origin: Origin::Rust, is_map }
}
