//! Gathers a context's commands into batches. Dispatches in a row share one pass.

use super::buffer::{BindGroups, STORAGE, Window};
use super::handover::{Handover, Receipt};
use super::readings::{Laps, Readings};
use super::stopwatch::{LAPS, Stopwatch};
use super::{device::Gpu, serial::Serial, shader::Shader, staging::Staging};
use crate::Result;
use crate::backend::scheduling::{
    self, Backlog, Launch, Ledger, Progress, Record, Reporter, Submission,
};
use std::sync::{Arc, Weak};
use twinkernel_ir::shader::{Binding, LaunchWord};

/// Bytes of fault slots, and of launch blocks, that a batch has room for at first.
const ARENA_BYTES: u64 = 256 << 10;
/// A receipt starts with the serial number, and the copy of it that came with the launch blocks.
const SERIAL_WORDS: usize = 2;

const ARENA: wgpu::BufferUsages = STORAGE.union(wgpu::BufferUsages::UNIFORM);

pub type Job = scheduling::Job<Recorder>;

pub struct Recorder {
    gpu: Arc<Gpu>,
    progress: Arc<Progress>,
    bind_groups: Arc<BindGroups>,
    /// Every batch uses it from the start, and leaves it cleared.
    faults: wgpu::Buffer,
    /// Holds a batch's launch blocks, where they cannot be immediates.
    launch_blocks: wgpu::Buffer,
    stopwatch: Option<Stopwatch>,
    serial: Serial,
    batch: Option<Batch>,
}

struct Batch {
    ledger: Ledger,
    pass: Option<wgpu::ComputePass<'static>>,
    has_pass: bool,
    /// Since the last pass.
    has_copies: bool,
    encoder: wgpu::CommandEncoder,
    fault_words: usize,
    laps: u32,
    launch_blocks: Vec<u8>,
    staging: Vec<Arc<Staging>>,
}

impl Batch {
    fn new(gpu: &Gpu, progress: &Progress) -> Self {
        let descriptor = wgpu::CommandEncoderDescriptor { label: progress.meter.options.label() };
        Self {
            ledger: Ledger::open(),
            pass: None,
            has_pass: false,
            has_copies: false,
            encoder: gpu.device.create_command_encoder(&descriptor),
            fault_words: 0,
            laps: 0,
            launch_blocks: Vec::new(),
            staging: Vec::new(),
        }
    }

    fn pass(
        &mut self,
        serial: &mut Serial,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) -> (&mut wgpu::ComputePass<'static>, &mut Vec<u8>) {
        self.has_pass = true;
        let pass = self.pass.get_or_insert_with(|| {
            if std::mem::take(&mut self.has_copies) {
                serial.end_copies(&mut self.encoder);
            }
            let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
            self.encoder.begin_compute_pass(&descriptor).forget_lifetime()
        });
        (pass, &mut self.launch_blocks)
    }

    fn end_pass(&mut self, serial: &mut Serial) {
        if let Some(pass) = self.pass.take() {
            serial.end_pass(pass);
        }
    }
}

pub struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    /// By a binding's buffer index. `None` binds a stand-in.
    pub buffers: Vec<Option<Window>>,
    pub launch_block: Vec<u8>,
    pub groups: [u32; 3],
}

/// One dispatch of a foreign shader.
pub struct Call {
    pub reporter: Arc<Reporter>,
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
    /// By binding number.
    pub bound: Vec<Bound>,
    pub groups: [u32; 3],
}

pub enum Bound {
    Block(Vec<u8>),
    Window(Window),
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
            serial: Serial::new(&gpu)?,
            gpu,
            progress,
            bind_groups,
            faults,
            launch_blocks,
            stopwatch,
            batch: None,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    fn batch(&mut self) -> (&mut Batch, &mut Serial) {
        let open = || Batch::new(&self.gpu, &self.progress);
        (self.batch.get_or_insert_with(open), &mut self.serial)
    }

    /// For copies, which cannot be in a pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        let (batch, serial) = self.batch();
        batch.end_pass(serial);
        batch.has_copies = true;
        &mut batch.encoder
    }

    /// Has a buffer mapped once the batch has run.
    pub fn map_afterwards(&mut self, staging: Arc<Staging>) {
        self.batch().0.staging.push(staging);
    }

    /// Records all the dispatches of a kernel, or none.
    pub fn launch(&mut self, shader: &Shader, dispatches: Vec<Dispatch>) -> Result<()> {
        self.dispatch(shader, dispatches, Some(&shader.reporter))
    }

    /// Like `launch`, for a shader of the runtime's own, which has no faults and no profile.
    pub fn transfer(&mut self, shader: &Shader, dispatches: Vec<Dispatch>) -> Result<()> {
        self.dispatch(shader, dispatches, None)
    }

    fn dispatch(
        &mut self,
        shader: &Shader,
        mut dispatches: Vec<Dispatch>,
        reporter: Option<&Arc<Reporter>>,
    ) -> Result<()> {
        let alignment = self.gpu.limits.min_storage_buffer_offset_alignment as usize;
        let blocks = dispatches.iter().map(|d| d.launch_block.len().next_multiple_of(alignment));
        let block_bytes = if shader.has_immediates { 0 } else { blocks.sum() };
        self.make_room(shader.reporter.words() * 4, block_bytes + alignment)?;
        let bind_groups: Vec<_> =
            dispatches.iter().map(|d| self.bind_group(shader, d)).collect::<Result<_>>()?;

        let slot_member = shader.interface.launch.iter().position(|w| *w == LaunchWord::FaultSlot);
        let first_word = self.batch().0.fault_words as u32 + shader.interface.messages.words();
        self.record(reporter, |pass, blocks| {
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

    pub fn launch_foreign(&mut self, call: &Call) -> Result<()> {
        let limits = &self.gpu.limits;
        let alignment = (limits.min_uniform_buffer_offset_alignment)
            .max(limits.min_storage_buffer_offset_alignment) as usize;
        let blocks = call.bound.iter().filter_map(|bound| match bound {
            Bound::Block(block) => Some(block),
            Bound::Window(_) => None,
        });
        self.make_room(0, blocks.clone().map(|block| block.len() + alignment).sum())?;
        let windows = call.bound.iter().map(|bound| match bound {
            Bound::Block(block) => {
                Window { size: block.len() as u64, ..Window::whole(&self.launch_blocks) }
            }
            Bound::Window(window) => window.clone(),
        });
        let bind_group = self.bind_groups.get(&self.gpu, &call.layout, 0.., windows.collect())?;
        self.record(Some(&call.reporter), |pass, arena| {
            let offsets = blocks.map(|block| append_aligned(arena, block, alignment) as u32);
            pass.set_pipeline(&call.pipeline);
            pass.set_bind_group(0, &bind_group, &offsets.collect::<Vec<_>>());
            let [x, y, z] = call.groups;
            pass.dispatch_workgroups(x, y, z);
        });
        Ok(())
    }

    /// Gives `commands` the pass and the launch blocks.
    fn record(
        &mut self,
        reporter: Option<&Arc<Reporter>>,
        commands: impl FnOnce(&mut wgpu::ComputePass<'static>, &mut Vec<u8>),
    ) {
        let Self { gpu, progress, batch, serial, stopwatch, .. } = self;
        let batch = batch.get_or_insert_with(|| Batch::new(gpu, progress));
        let stopwatch = stopwatch.as_ref().filter(|_| reporter.is_some());
        let lap = stopwatch.map(|_| batch.laps);
        // Timestamps are taken at the ends of a pass.
        if lap.is_some() {
            batch.end_pass(serial);
        }
        let (pass, blocks) = batch.pass(serial, stopwatch.map(|watch| watch.around(batch.laps)));
        commands(pass, blocks);
        if lap.is_some() {
            batch.end_pass(serial);
            batch.laps += 1;
        }
        if let Some(reporter) = reporter {
            let first = SERIAL_WORDS + batch.fault_words;
            let words = first..first + reporter.words();
            batch.fault_words += words.len();
            batch.ledger.launches.push(Launch {
                slot: None,
                reporter: reporter.clone(),
                words,
                lap,
            });
        }
    }

    fn make_room(&mut self, fault_bytes: usize, block_bytes: usize) -> Result<()> {
        // The blocks end with the serial number.
        let block_bytes = block_bytes + 4;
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

    fn finish(&mut self, mut batch: Batch) -> Result<Handover> {
        // Only a pass gives a batch a number of its own.
        if !batch.has_pass {
            batch.pass(&mut self.serial, None);
        }
        batch.end_pass(&mut self.serial);
        let laps = self.read_laps(&mut batch)?;
        let receipt = self.read_receipt(&mut batch)?;
        let Batch { encoder, ledger, launch_blocks, staging, .. } = batch;
        let commands = self.gpu.capture(|_| encoder.finish())?;

        let blocks = Some(launch_blocks).filter(|blocks| !blocks.is_empty());
        let blocks = blocks.map(|blocks| (self.launch_blocks.clone(), blocks));
        let readings = Readings { receipt: receipt.staging.clone(), laps };
        let number = self.progress.add(Submission::new(ledger, readings, staging.len() + 1));
        let writes = self.serial.take_start().into_iter().chain(blocks).collect();
        Ok(Handover { commands, writes, staging, receipt, progress: self.progress.clone(), number })
    }

    fn read_laps(&self, batch: &mut Batch) -> Result<Option<Laps>> {
        let (Some(stopwatch), 1..) = (&self.stopwatch, batch.laps) else { return Ok(None) };
        let laps = stopwatch.read(&self.gpu, &mut batch.encoder, batch.laps)?;
        batch.staging.push(laps.staging.clone());
        Ok(Some(laps))
    }

    /// Records the copy of the fault words to the host, and last that of the serial number.
    fn read_receipt(&self, batch: &mut Batch) -> Result<Receipt> {
        let Batch { encoder, launch_blocks, fault_words, .. } = batch;
        let staging = Staging::new(
            &self.gpu.staging,
            wgpu::MapMode::Read,
            (SERIAL_WORDS + *fault_words) * 4,
        )?;
        if let len @ 1.. = *fault_words as u64 * 4 {
            let first = SERIAL_WORDS as u64 * 4;
            encoder.copy_buffer_to_buffer(&self.faults, 0, &staging.buffer, first, len);
            encoder.clear_buffer(&self.faults, 0, Some(len));
        }
        // wgpu writes the blocks with commands of its own.
        let has_blocks = !launch_blocks.is_empty();
        if has_blocks {
            let last = append_aligned(launch_blocks, &self.serial.expected(), 4) as u64;
            encoder.copy_buffer_to_buffer(&self.launch_blocks, last, &staging.buffer, 4, 4);
        }
        self.serial.end_submission(encoder, &staging.buffer);
        Ok(Receipt { staging, expected: self.serial.expected().repeat(1 + has_blocks as usize) })
    }
}

impl Record for Recorder {
    fn progress(&self) -> &Arc<Progress> {
        &self.progress
    }

    fn health(&self) -> Result<()> {
        self.gpu.health()
    }

    fn ledger(&self) -> Option<&Ledger> {
        self.batch.as_ref().map(|batch| &batch.ledger)
    }

    fn open_ledger(&mut self) -> &mut Ledger {
        &mut self.batch().0.ledger
    }

    fn submit(&mut self) -> Result<()> {
        let Some(batch) = self.batch.take() else { return Ok(()) };
        let handover = self.finish(batch).map_err(|error| self.progress.give_up(error))?;
        self.gpu.poller.submit(handover);
        Ok(())
    }

    fn watch(&self, backlog: Weak<dyn Backlog>) {
        self.gpu.poller.watch(backlog);
    }

    fn hurry(&self) {
        self.gpu.poller.hurry();
    }
}

/// Gives where `block` starts.
fn append_aligned(blocks: &mut Vec<u8>, block: &[u8], alignment: usize) -> usize {
    let offset = blocks.len().next_multiple_of(alignment);
    blocks.resize(offset, 0);
    blocks.extend(block);
    offset
}
