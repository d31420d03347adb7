//! Why a device cannot run a generated shader.

use super::{device::Gpu, quirks::Quirks};
use crate::{Error, Result};
use twinkernel_ir::shader::{Binding, Interface};

/// wgpu rounds each variable in workgroup memory up to this.
const SHARED_ALIGNMENT: u64 = 16;

pub fn check_support(gpu: &Gpu, name: &str, interface: &Interface) -> Result<()> {
    let device = &gpu.description;
    let (needs, has) = (interface.needs, device.features());
    let features = [
        (needs.atomic64, has.atomic64 && has.int64, "64-bit atomics"),
        (needs.atomic64 && needs.float64, has.float64, "`AtomicF64`"),
        (needs.subgroups, has.subgroups, "subgroup operations"),
    ];
    if let Some((.., feature)) = features.iter().find(|(needed, present, _)| *needed && !present) {
        return Err(Error::Unsupported(format!("`{name}` uses {feature}, which {device} lacks")));
    }
    let is_users = |binding: &Binding| matches!(binding, Binding::Buffer { .. });
    let (users, own): (Vec<_>, Vec<_>) = bound(gpu, interface).partition(is_users);
    let limit =
        (gpu.limits.max_storage_buffers_per_shader_stage as usize).saturating_sub(own.len());
    if users.len() > limit {
        return Err(Error::Unsupported(format!(
            "`{name}` uses {} buffers, and the limit for it on {device} is {limit}; gather some \
             of them in one buffer of structs",
            users.len()
        )));
    }
    if interface.nesting > Quirks::of(device).most_nesting {
        return Err(Error::Unsupported(format!(
            "`{name}` nests its loops and calls more deeply than {device} can follow"
        )));
    }
    if interface.statements > Quirks::of(device).most_statements {
        return Err(Error::Unsupported(format!(
            "`{name}` is more code than {device} can compile; split it, or use the CPU"
        )));
    }
    check_shared_memory(gpu, name, interface, 0)
}

/// `dynamic_bytes` are those of the `#[shared]` slice that a launch sizes.
pub fn check_shared_memory(
    gpu: &Gpu,
    name: &str,
    interface: &Interface,
    dynamic_bytes: u32,
) -> Result<()> {
    let sizes = interface.shared_sizes.iter().copied().chain([dynamic_bytes]);
    let bytes: u64 = sizes.map(|size| u64::from(size).next_multiple_of(SHARED_ALIGNMENT)).sum();
    let (device, limit) = (&gpu.description, gpu.limits.max_compute_workgroup_storage_size);
    if bytes <= limit.into() {
        return Ok(());
    }
    Err(Error::Unsupported(format!(
        "`{name}` needs {bytes} bytes of shared memory, and the limit on {device} is {limit}; each \
         array takes a multiple of {SHARED_ALIGNMENT} bytes, and a kernel with a barrier and a \
         `while` or a `loop` takes {SHARED_ALIGNMENT} more"
    )))
}

/// Vulkan lets threads index immediates only all alike.
pub fn fits_immediates(gpu: &Gpu, interface: &Interface) -> bool {
    gpu.device.features().contains(wgpu::Features::IMMEDIATES)
        && !interface.indexes_uniforms
        && (1..=gpu.limits.max_immediate_size as usize / 4).contains(&interface.launch.len())
}

/// The bindings that need a buffer on this device.
pub fn bound(gpu: &Gpu, interface: &Interface) -> impl Iterator<Item = Binding> {
    let has_immediates = fits_immediates(gpu, interface);
    interface.bindings.iter().copied().filter(move |b| !(has_immediates && *b == Binding::Launch))
}
