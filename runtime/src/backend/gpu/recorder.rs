//! Gathers a context's commands into batches. Dispatches in a row share one pass.

use super::buffer::{BindGroups, STORAGE, Window};
use super::foreign::{Bound, Call};
use super::progress::{Launch, Progress, Reporter, Submission};
use super::stopwatch::{LAPS, Laps, Stopwatch};
use super::{device::Gpu, handover::Handover};
use super::{shader::Shader, staging::Staging};
use crate::Result;
use crate::backend::{FaultSlot, Ticket};
use std::sync::Arc;
use twinkernel_ir::shader::{Binding, LaunchWord};

/// Bytes of fault slots, and of launch blocks, that a batch has room for at first.
const ARENA_BYTES: u64 = 256 << 10;

const ARENA: wgpu::BufferUsages = STORAGE.union(wgpu::BufferUsages::UNIFORM);

pub struct Recorder {
    gpu: Arc<Gpu>,
    progress: Arc<Progress>,
    bind_groups: Arc<BindGroups>,
    /// Every batch uses it from the start, and leaves it cleared.
    faults: wgpu::Buffer,
    /// Holds a batch's launch blocks, where they cannot be immediates.
    launch_blocks: wgpu::Buffer,
    stopwatch: Option<Stopwatch>,
    batch: Option<Batch>,
    last: Ticket,
}

struct Batch {
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    launches: Vec<Launch>,
    fault_words: usize,
    laps: u32,
    launch_blocks: Vec<u8>,
    staging: Vec<Arc<Staging>>,
}

pub struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    /// By a binding's buffer index. `None` binds a stand-in.
    pub buffers: Vec<Option<Window>>,
    pub launch_block: Vec<u8>,
    pub groups: [u32; 3],
}

impl Recorder {
    pub fn new(
        gpu: Arc<Gpu>,
        progress: Arc<Progress>,
        bind_groups: Arc<BindGroups>,
    ) -> Result<Self> {
        let faults = gpu.create_buffer(ARENA_BYTES, STORAGE)?;
        let launch_blocks = gpu.create_buffer(ARENA_BYTES, ARENA)?;
        let stopwatch =
            progress.meter.options.profiling().then(|| Stopwatch::new(&gpu)).transpose()?;
        Ok(Self {
            gpu,
            progress,
            bind_groups,
            faults,
            launch_blocks,
            stopwatch,
            batch: None,
            last: Ticket(0),
        })
    }

    fn batch(&mut self) -> &mut Batch {
        let label = self.progress.meter.options.label();
        self.batch.get_or_insert_with(|| Batch {
            pass: None,
            encoder: self
                .gpu
                .device
                .create_command_encoder(&wgpu::CommandEncoderDescriptor { label }),
            launches: Vec::new(),
            fault_words: 0,
            laps: 0,
            launch_blocks: Vec::new(),
            staging: Vec::new(),
        })
    }

    /// For copies, which cannot be in a pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        let batch = self.batch();
        batch.pass = None;
        &mut batch.encoder
    }

    /// Has a buffer mapped once the batch has run.
    pub fn map_afterwards(&mut self, staging: Arc<Staging>) {
        self.batch().staging.push(staging);
    }

    /// Records all of the dispatches, or none. Our own shaders have no slot, and are not timed.
    pub fn dispatch(
        &mut self,
        shader: &Shader,
        mut dispatches: Vec<Dispatch>,
        slot: Option<FaultSlot>,
    ) -> Result<()> {
        let alignment = self.gpu.limits.min_storage_buffer_offset_alignment as usize;
        let blocks = dispatches.iter().map(|d| d.launch_block.len().next_multiple_of(alignment));
        let block_bytes = if shader.has_immediates { 0 } else { blocks.sum() };
        self.make_room(shader.interface.stops.len() * 4, block_bytes + alignment)?;
        let bind_groups: Vec<_> =
            dispatches.iter().map(|d| self.bind_group(shader, d)).collect::<Result<_>>()?;

        let slot_member = shader.interface.launch.iter().position(|w| *w == LaunchWord::FaultSlot);
        let first_word = self.batch().fault_words as u32;
        self.record(&shader.reporter, slot, |pass, blocks| {
            for (dispatch, bind_group) in dispatches.iter_mut().zip(&bind_groups) {
                if let Some(member) = slot_member {
                    dispatch.launch_block.as_chunks_mut().0[member] = first_word.to_le_bytes();
                }
                pass.set_pipeline(&dispatch.pipeline);
                if shader.has_immediates {
                    pass.set_bind_group(0, bind_group, &[]);
                    pass.set_immediates(0, &dispatch.launch_block);
                } else {
                    let offset = append_aligned(blocks, &dispatch.launch_block, alignment);
                    pass.set_bind_group(0, bind_group, &[offset as u32]);
                }
                let [x, y, z] = dispatch.groups;
                pass.dispatch_workgroups(x, y, z);
            }
        });
        Ok(())
    }

    pub(super) fn dispatch_foreign(&mut self, call: &Call<'_>, slot: FaultSlot) -> Result<()> {
        let limits = &self.gpu.limits;
        let alignment = (limits.min_uniform_buffer_offset_alignment)
            .max(limits.min_storage_buffer_offset_alignment) as usize;
        let blocks = call.bound.iter().filter_map(|bound| match bound {
            Bound::Block(block) => Some(*block),
            Bound::Window(_) => None,
        });
        self.make_room(0, blocks.clone().map(|block| block.len() + alignment).sum())?;
        let windows = call.bound.iter().map(|bound| match bound {
            Bound::Block(block) => {
                Window { size: block.len() as u64, ..Window::whole(&self.launch_blocks) }
            }
            Bound::Window(window) => window.clone(),
        });
        let bind_group = self.bind_groups.get(&self.gpu, call.layout, 0.., windows.collect())?;
        self.record(call.reporter, Some(slot), |pass, arena| {
            let offsets = blocks.map(|block| append_aligned(arena, block, alignment) as u32);
            pass.set_pipeline(call.pipeline);
            pass.set_bind_group(0, &bind_group, &offsets.collect::<Vec<_>>());
            let [x, y, z] = call.groups;
            pass.dispatch_workgroups(x, y, z);
        });
        Ok(())
    }

    /// Gives `commands` the pass and the launch blocks, and has `slot` resolved once they have run.
    fn record(
        &mut self,
        reporter: &Arc<Reporter>,
        slot: Option<FaultSlot>,
        commands: impl FnOnce(&mut wgpu::ComputePass<'static>, &mut Vec<u8>),
    ) {
        self.batch();
        let Some(batch) = &mut self.batch else { return };
        let stopwatch = self.stopwatch.as_ref().filter(|_| slot.is_some());
        let lap = stopwatch.map(|_| batch.laps);
        // Timestamps are taken at the ends of a pass.
        batch.pass.take_if(|_| lap.is_some());
        let pass = batch.pass.get_or_insert_with(|| {
            let timestamp_writes = stopwatch.map(|stopwatch| stopwatch.around(batch.laps));
            let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
            batch.encoder.begin_compute_pass(&descriptor).forget_lifetime()
        });
        commands(pass, &mut batch.launch_blocks);
        batch.pass.take_if(|_| lap.is_some());
        batch.laps += u32::from(lap.is_some());
        let words = batch.fault_words..batch.fault_words + reporter.stops.len();
        batch.fault_words = words.end;
        batch.launches.extend(slot.map(|slot| Launch {
            slot,
            reporter: reporter.clone(),
            words,
            lap,
        }));
    }

    fn make_room(&mut self, fault_bytes: usize, block_bytes: usize) -> Result<()> {
        let batch = self.batch.as_ref();
        let used = batch.map_or((0, 0), |batch| (batch.fault_words * 4, batch.launch_blocks.len()));
        if (used.0 + fault_bytes) as u64 <= self.faults.size()
            && (used.1 + block_bytes) as u64 <= self.launch_blocks.size()
            && batch.is_none_or(|batch| batch.laps < LAPS)
        {
            return Ok(());
        }
        self.submit()?;
        for (arena, bytes) in
            [(&mut self.faults, fault_bytes), (&mut self.launch_blocks, block_bytes)]
        {
            if bytes as u64 > arena.size() {
                *arena = self.gpu.create_buffer(bytes.next_power_of_two() as u64, ARENA)?;
            }
        }
        Ok(())
    }

    fn bind_group(&self, shader: &Shader, dispatch: &Dispatch) -> Result<wgpu::BindGroup> {
        let windows = shader.bindings.iter().filter_map(|(binding, default)| match *binding {
            Binding::Launch => Some(Window {
                size: dispatch.launch_block.len() as u64,
                ..Window::whole(&self.launch_blocks)
            }),
            Binding::Faults => Some(Window::whole(&self.faults)),
            Binding::Buffer { index, .. } if dispatch.buffers[index as usize].is_some() => {
                dispatch.buffers[index as usize].clone()
            }
            _ => default.as_ref().map(Window::whole),
        });
        let numbers = shader.bindings.iter().map(|(binding, _)| binding.number());
        self.bind_groups.get(&self.gpu, &shader.layout, numbers, windows.collect())
    }

    pub fn submit(&mut self) -> Result<Ticket> {
        let Some(batch) = &self.batch else { return Ok(self.last) };
        // A batch is known to have run when its buffers map, so it needs at least one.
        let fault_bytes = (batch.fault_words * 4).max(usize::from(batch.staging.is_empty()) * 4);
        let fault_words = (fault_bytes > 0).then(|| self.read_faults(fault_bytes)).transpose()?;
        let laps = self.read_laps()?;
        let Some(Batch { pass, encoder, launches, launch_blocks, staging, .. }) = self.batch.take()
        else {
            return Ok(self.last);
        };
        drop(pass);

        let unmapped = staging.len();
        let ticket =
            self.progress.add(Submission { started: None, launches, fault_words, laps, unmapped });
        let commands = self.gpu.capture(|_| encoder.finish());
        self.gpu.poller.submit(Handover {
            commands: commands.inspect_err(|error| self.progress.fail(error.clone()))?,
            launch_blocks: (self.launch_blocks.clone(), launch_blocks),
            staging,
            progress: self.progress.clone(),
            ticket,
        });
        self.last = ticket;
        Ok(ticket)
    }

    fn read_laps(&mut self) -> Result<Option<Laps>> {
        let (Some(stopwatch), Some(batch @ Batch { laps: 1.., .. })) =
            (&self.stopwatch, &mut self.batch)
        else {
            return Ok(None);
        };
        batch.pass = None;
        let laps = stopwatch.read(&self.gpu, &mut batch.encoder, batch.laps)?;
        batch.staging.push(laps.staging.clone());
        Ok(Some(laps))
    }

    fn read_faults(&mut self, bytes: usize) -> Result<Arc<Staging>> {
        let staging = Staging::new(&self.gpu, wgpu::MapMode::Read, bytes)?;
        let faults = self.faults.clone();
        self.encoder().copy_buffer_to_buffer(&faults, 0, &staging.buffer, 0, staging.len);
        self.encoder().clear_buffer(&faults, 0, Some(staging.len));
        self.map_afterwards(staging.clone());
        Ok(staging)
    }
}

/// Gives where `block` starts.
fn append_aligned(blocks: &mut Vec<u8>, block: &[u8], alignment: usize) -> usize {
    let offset = blocks.len().next_multiple_of(alignment);
    blocks.resize(offset, 0);
    blocks.extend(block);
    offset
}
