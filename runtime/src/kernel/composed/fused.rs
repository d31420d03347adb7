//! One map kernel of several in a row.

use super::{Recipe, code_for};
use crate::backend::code::{CodeKind, KernelCode};
use crate::kernel::{Items, Kernel, MapKernel, NoOutput, TypedMap, Uniforms};
use crate::{AsBufferMut, Element, Error, GpuKernel, KernelId, MapSources, Result, Summable, Task};
use std::fmt;
use twinkernel_middle::compose;

/// Makes one map kernel of two. The second's item is the first's result, or if it has several,
/// they are the fields of that tuple.
///
/// It runs as one dispatch, and stores nothing between the two. A fault is that of the lowest item
/// that fails in either. The kernels must have one context, or else each run is an error.
///
/// ```
/// use twinkernel::{fuse, prelude::*};
///
/// #[gpu_kernel]
/// fn scale(x: f32, #[uniform] factor: f32) -> f32 {
///     x * factor
/// }
///
/// #[gpu_kernel]
/// fn to_byte(x: f32) -> u8 {
///     x as u8
/// }
///
/// # fn main() -> twinkernel::Result<()> {
/// let context = ComputeContext::new()?;
/// let both = fuse(Scale::new(&context, 255.0), ToByte::new(&context));
/// assert_eq!(both.execute_batch(&[0.5, 2.0]).wait()?, [127, 255]);
/// # Ok(()) }
/// ```
pub fn fuse<'t, I, Between, J, Out>(
    first: impl MapKernel<I, Between> + 't,
    second: impl MapKernel<J, Out> + 't,
) -> Fused<'t, I, Out>
where
    J: Items<In = Between>,
{
    Fused(Kernel::fused(&[first.__kernel(), second.__kernel()]).into())
}

/// What [`fuse`] makes. `I` is the tuple of its per-item parameters, and it may borrow tables for `'t`.
pub struct Fused<'t, I, Out>(TypedMap<'t, I, Out>);

impl<I: Items, Out: Element> Fused<'_, I, Out> {
    /// Like `execute_batch`, but into `outputs`, which must be as long as `inputs`.
    pub fn execute_batch_into<'a>(
        &'a self,
        inputs: &'a [I::In],
        outputs: &'a mut [Out],
    ) -> Task<'a, ()> {
        self.0.execute_batch_into(inputs, outputs)
    }

    /// Queues the kernel over data on the device, as any map kernel's `map` does.
    ///
    /// # Errors
    ///
    /// If the lengths or the contexts differ, or the device cannot run the kernel.
    pub fn map(
        &self,
        sources: impl MapSources<I, Out>,
        output: &mut impl AsBufferMut<Out>,
    ) -> Result<()> {
        self.0.map(sources, output)
    }

    /// Like `map`, but adds the results into the one element of `total`.
    ///
    /// # Errors
    ///
    /// As for `map`, or if `total` does not have one element.
    pub fn map_sum(
        &self,
        sources: impl MapSources<I, NoOutput>,
        total: &mut impl AsBufferMut<Out>,
    ) -> Result<()>
    where
        Out: Summable,
    {
        self.0.map_sum(sources, total)
    }

    /// Replaces the id, which by default is those of its kernels with `+` between them.
    #[must_use]
    pub fn with_kernel_id(mut self, id: impl Into<KernelId>) -> Self {
        self.0.kernel.set_id(id.into());
        self
    }

    /// Why `execute` and its kin run on the CPU although the context has a GPU.
    pub fn fallback_reason(&self) -> Option<&str> {
        self.0.kernel.fallback_reason()
    }
}

impl<I: Items, Out: Element> GpuKernel<I::In, Out> for Fused<'_, I, Out> {
    crate::__forward_gpu_kernel!(I::In, Out, |this| &this.0);
}

impl<I, Out> MapKernel<I, Out> for Fused<'_, I, Out> {
    fn __kernel(&self) -> &Kernel<'_> {
        &self.0.kernel
    }
}

impl<I, Out> Clone for Fused<'_, I, Out> {
    fn clone(&self) -> Self {
        Self(self.0.kernel.clone().into())
    }
}

impl<I, Out> fmt::Debug for Fused<'_, I, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.kernel.fmt(f)
    }
}

impl Kernel<'_> {
    /// There are at least two stages. What their tables borrow must outlive the result.
    pub(crate) fn fused(stages: &[&Kernel<'_>]) -> Self {
        let ids = Vec::from_iter(stages.iter().map(|stage| stage.id.as_str()));
        let (code, mut uniforms) = (fused_code(stages), Uniforms::default());
        stages.iter().for_each(|stage| uniforms.append(&stage.uniforms));
        let tables = stages.iter().flat_map(|stage| &stage.tables).map(|it| it.relent()).collect();
        let name = code.as_ref().map_or("fused", |code| &code.program().name);
        Self::from_parts(&stages[0].context, ids.join("+").into(), name, code, uniforms, tables)
    }
}

fn fused_code(kernels: &[&Kernel<'_>]) -> Result<&'static KernelCode> {
    let mut stages = Vec::new();
    for kernel in kernels {
        let code = kernel.unchecked_code()?;
        if !kernel.context.is(&kernels[0].context) {
            return Err(Error::InvalidArgument(format!(
                "`{}` and `{}` are fused, but were made for different contexts",
                kernels[0].name, kernel.name
            )));
        }
        match code.kind() {
            CodeKind::Fused(inner) => stages.extend(inner),
            _ => stages.push(code),
        }
    }
    let programs = Vec::from_iter(stages.iter().map(|stage| stage.program()));
    let recipe = Recipe::Fused(stages.iter().map(|stage| stage.id()).collect());
    code_for(recipe, CodeKind::Fused(stages), || {
        let names = Vec::from_iter(programs.iter().map(|program| program.name.as_str()));
        compose::fuse(&names.join("+"), &programs)
    })
}
