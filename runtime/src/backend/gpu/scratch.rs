//! The buffer in which threads keep their large arrays, on drivers that compile those slowly.
//!
//! Dispatches run one after another, so all kernels on a device share one.

use super::{buffer::STORAGE, device::Gpu};
use crate::{Result, lock};
use twinkernel_ir::shader::{Interface, MAP_GROUP_SIZE};
use twinkernel_ir::{KernelForm, Program};

/// Half of what WebGPU's default limits let a shader bind.
const BYTES: usize = 64 << 20;

pub fn buffer(gpu: &Gpu) -> Result<wgpu::Buffer> {
    let mut kept = lock(&gpu.scratch);
    let buffer = kept.take().map_or_else(|| gpu.create_buffer(BYTES as u64, STORAGE), Ok)?;
    Ok(kept.insert(buffer).clone())
}

/// How many workgroups of a dispatch have room.
pub fn most_groups(interface: &Interface, group_threads: u32) -> usize {
    let group_bytes = (interface.scratch_bytes as usize).saturating_mul(group_threads as usize);
    BYTES.checked_div(group_bytes).unwrap_or(usize::MAX)
}

/// Whether the kernel's largest workgroup has room.
pub fn fits(gpu: &Gpu, program: &Program, interface: &Interface) -> bool {
    let limits = &gpu.description.limits;
    let threads = match program.form {
        KernelForm::Map { .. } => MAP_GROUP_SIZE,
        KernelForm::Grid { workgroup_size: Some(size) } => size.iter().product(),
        KernelForm::Grid { workgroup_size: None } => limits.local_threads,
    };
    let can_bind = limits.slice_bytes >= BYTES;
    interface.scratch_bytes == 0 || (can_bind && most_groups(interface, threads) > 0)
}
