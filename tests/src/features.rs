//! Devices that lack what a kernel needs.

use crate::{Backend, on_backends};
use twinkernel::{ComputeContext, Error, GpuKernel, Result, wgpu_31};

/// Besides a kernel's own, the runtime may bind its arguments, its faults and its constants.
const RUNTIME_BUFFERS: u32 = 3;

/// Whether `result` is the refusal that the manual promises of this device: it names a feature that
/// the device lacks, more buffers than it binds, or more code than SwiftShader compiles. Any other
/// error is left for the test to fail on.
pub fn is_refused<T>(context: &ComputeContext, result: &Result<T>) -> bool {
    let Err(Error::Unsupported(reason)) = result else { return false };
    let has = context.device().features();
    let features =
        [(has.atomic64, "uses 64-bit atomics"), (has.subgroups, "uses subgroup operations")];
    let lacks_feature = features.iter().any(|(has, words)| !has && reason.contains(words));
    let is_too_long =
        context.device().name().starts_with("SwiftShader") && reason.contains("is more code than");
    let is_refused =
        lacks_feature || is_too_long || has_too_many_buffers(context, reason) == Some(true);
    if is_refused {
        println!("refused, as it must be: {reason}");
    }
    is_refused
}

fn has_too_many_buffers(context: &ComputeContext, reason: &str) -> Option<bool> {
    let buffers: u32 = reason.split_once(" buffers,")?.0.rsplit(' ').next()?.parse().ok()?;
    let limit = wgpu_31::device(context).ok()?.0.limits().max_storage_buffers_per_shader_stage;
    Some(buffers + RUNTIME_BUFFERS > limit)
}

/// Like [`on_backends`], but one that lacks what the kernel needs has only to refuse it.
pub fn on_able_backends<K: GpuKernel<In, Out>, In, Out>(
    backends: &[Backend],
    new: impl Fn(&ComputeContext) -> K,
    mut test: impl FnMut(&ComputeContext),
) {
    on_backends(backends, |context| {
        if !is_refused(context, &new(context).initialize().wait()) {
            test(context);
        }
    });
}
