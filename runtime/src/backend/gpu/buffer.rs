//! Device buffers, and the bind groups that are kept for them.

use super::device::Gpu;
use crate::backend::View;
use crate::{Error, Result, lock};
use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::{Arc, Mutex};
use wgpu::BufferUsages;

const MOST_BIND_GROUPS: usize = 256;

pub const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// What an application that borrows a buffer may also use it for.
const LENT: BufferUsages = match cfg!(feature = "wgpu-31") {
    true => BufferUsages::VERTEX.union(BufferUsages::INDEX).union(BufferUsages::INDIRECT),
    false => BufferUsages::empty(),
};

pub struct GpuBuffer {
    /// It is padded to whole words.
    pub raw: wgpu::Buffer,
    pub len: usize,
    /// It is set once the application has a handle to `raw` too.
    #[cfg(feature = "wgpu-31")]
    pub(super) claim: std::sync::OnceLock<Option<super::claim::Claim>>,
    bind_groups: Arc<BindGroups>,
}

impl GpuBuffer {
    pub fn new(gpu: &Gpu, bind_groups: &Arc<BindGroups>, len: usize) -> Result<Self> {
        if len > gpu.description.limits.buffer_bytes {
            return Err(Error::OutOfMemory);
        }
        let raw = gpu.create_buffer(len.max(1).next_multiple_of(4) as u64, STORAGE | LENT)?;
        Ok(Self::of(raw, bind_groups, len))
    }

    pub(super) fn of(raw: wgpu::Buffer, bind_groups: &Arc<BindGroups>, len: usize) -> Self {
        Self {
            raw,
            len,
            #[cfg(feature = "wgpu-31")]
            claim: Default::default(),
            bind_groups: bind_groups.clone(),
        }
    }
}

impl Drop for GpuBuffer {
    fn drop(&mut self) {
        // A bind group would keep the memory.
        let mut groups = lock(&self.bind_groups.0);
        groups.retain(|(_, windows), _| windows.iter().all(|window| window.buffer != self.raw));
    }
}

/// The bytes of a buffer that one binding covers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Window {
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub size: u64,
}

impl Window {
    pub fn whole(buffer: &wgpu::Buffer) -> Self {
        Self { buffer: buffer.clone(), offset: 0, size: buffer.size() }
    }

    /// Covers a view that has bytes, and gives how many elements come before it in the window.
    pub fn around(gpu: &Gpu, view: &View) -> Result<(Self, u32)> {
        let before = view.start % elements_per_step(gpu, view.element_size);
        let offset = (view.start - before) * view.element_size;
        let size = ((before + view.len) * view.element_size).next_multiple_of(4);
        let limit = gpu.description.limits.slice_bytes;
        if size > limit {
            return Err(Error::Unsupported(format!(
                "a view that starts at element {} takes a binding of {size} bytes, and {} binds at \
                 most {limit}",
                view.start, gpu.description
            )));
        }
        let buffer = view.allocation.get::<GpuBuffer>()?.raw.clone();
        Ok((Self { buffer, offset: offset as u64, size: size as u64 }, before as u32))
    }
}

/// A binding can start at every so many elements.
pub fn elements_per_step(gpu: &Gpu, element_size: usize) -> usize {
    let alignment = gpu.limits.min_storage_buffer_offset_alignment.max(4) as usize;
    alignment >> element_size.trailing_zeros().min(alignment.trailing_zeros())
}

#[derive(Default)]
pub struct BindGroups(Mutex<HashMap<(wgpu::BindGroupLayout, Vec<Window>), wgpu::BindGroup>>);

impl BindGroups {
    /// `numbers` and `windows` are in the same order.
    pub fn get(
        &self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        numbers: impl Iterator<Item = u32>,
        windows: Vec<Window>,
    ) -> Result<wgpu::BindGroup> {
        let key = (layout.clone(), windows);
        let mut groups = lock(&self.0);
        if let Some(group) = groups.get(&key) {
            return Ok(group.clone());
        }
        let entry = |(binding, window): (u32, _)| {
            let &Window { ref buffer, offset, size } = window;
            let range = wgpu::BufferBinding { buffer, offset, size: NonZeroU64::new(size) };
            wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(range) }
        };
        let entries: Vec<_> = numbers.zip(&key.1).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let group = gpu.capture(|device| device.create_bind_group(&descriptor))?;
        if groups.len() >= MOST_BIND_GROUPS {
            groups.clear();
        }
        groups.insert(key, group.clone());
        Ok(group)
    }
}
