//! Uploads, downloads, fills and copies. wgpu copies whole words, so a shader moves the rest.

use super::buffer::{GpuBuffer, Window};
use super::recorder::{Dispatch, Job, Recorder};
use super::{context::GpuContext, shader::Shader, staging::Staging};
use crate::backend::scheduling::{Cost, CostModel, Magnitudes};
use crate::backend::{Allocation, Backend, Download, View, Wording};
use crate::{Result, backend::code::GpuCode};
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use twinkernel_ir::shader::{Binding, Interface, LaunchWord};
use wgpu::MapMode;

const SPLICE_GROUP_SIZE: usize = 256;
/// Every device can bind this much, and dispatch a thread for each of its words.
const SPLICE_BYTES: usize = 32 << 20;
/// Even a full queue of smaller transfers is short work, so they are not timed.
const TIMED_BYTES: usize = 256 << 10;
/// The smallest slice of a transfer.
const LEAST_BYTES: usize = 8 << 20;

static SPLICE: LazyLock<GpuCode> = LazyLock::new(|| {
    let buffer = |index| Binding::Buffer { index, element_size: 1, writable: index == 1 };
    let interface = Interface {
        bindings: vec![Binding::Launch, buffer(0), buffer(1)],
        launch: (0..6).map(LaunchWord::Uniform).collect(),
        ..Interface::default()
    };
    GpuCode::new(include_str!("splice.wgsl").into(), interface)
});

/// A view's bytes, cut at the edges of words.
struct Cut {
    /// It runs into the buffer's padding, where the view ends with the buffer.
    words: Range<usize>,
    edges: Vec<Range<usize>>,
}

impl Cut {
    fn of(view: &View) -> Result<Self> {
        let (start, end) = (view.byte_offset(), view.byte_offset() + view.byte_len());
        let is_last = end == view.allocation.get::<GpuBuffer>()?.len;
        let first_word = start.next_multiple_of(4);
        let end_word = if is_last { end.next_multiple_of(4) } else { end / 4 * 4 }.max(first_word);
        let edges = [start..first_word.min(end), end_word..end];
        Ok(Self {
            words: first_word..end_word,
            edges: edges.into_iter().filter(|e| !e.is_empty()).collect(),
        })
    }
}

fn raw(view: &View) -> Result<&wgpu::Buffer> {
    Ok(&view.allocation.get::<GpuBuffer>()?.raw)
}

fn bytes(allocation: &Allocation, range: Range<usize>) -> View {
    View { allocation: allocation.clone(), element_size: 1, start: range.start, len: range.len() }
}

fn cost(model: &Arc<CostModel>, size: usize) -> Cost {
    Cost { model: model.clone(), arguments: Magnitudes::default(), size }
}

/// `record` moves any range of the `len` bytes.
fn job(
    (model, len): (&Arc<CostModel>, usize),
    record: impl Fn(&mut Recorder, Range<usize>) -> Result<()> + Send + 'static,
) -> Job {
    if len < TIMED_BYTES {
        return Job::whole(None, move |recorder| record(recorder, 0..len));
    }
    Job::divisible(cost(model, len), LEAST_BYTES, move |recorder, bytes| {
        record(recorder, bytes.clone()).map(|()| bytes.end)
    })
}

impl GpuContext {
    pub fn upload_bytes(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        // The bytes keep their place within their words.
        let origin = to.byte_offset() / 4 * 4;
        let skipped = to.byte_offset() - origin;
        let staging = Staging::new(&self.gpu.staging, MapMode::Write, skipped + to.byte_len())?;
        staging
            .write(&self.gpu.staging, |memory| encode(&mut memory[skipped..][..to.byte_len()]))?;

        // A shader cannot read staging memory, so each edge passes through a word of its own.
        let Cut { words, edges } = Cut::of(to)?;
        let mut copies = vec![(words.start - origin, raw(to)?.clone(), words)];
        let mut patches = Vec::new();
        for edge in edges {
            let word = bytes(&self.allocate(4)?, edge.start % 4..edge.start % 4 + edge.len());
            copies.push((edge.start / 4 * 4 - origin, raw(&word)?.clone(), 0..4));
            patches.push((word, bytes(&to.allocation, edge)));
        }
        self.stage(&self.gpu.transfer_costs.upload, staging, move |encoder, staging| {
            for (first, target, words) in copies.iter().filter(|(.., words)| !words.is_empty()) {
                let (start, len) = (words.start as u64, words.len() as u64);
                encoder.copy_buffer_to_buffer(staging, *first as u64, target, start, len);
            }
        })?;
        patches.iter().try_for_each(|(word, edge)| self.splice(word, edge))
    }

    pub fn download_bytes(&self, from: &View) -> Result<Box<dyn Download>> {
        let skipped = from.byte_offset() % 4;
        let range = skipped..skipped + from.byte_len();
        let staging = Staging::new(&self.gpu.staging, MapMode::Read, range.end)?;
        let (source, first, len) = (raw(from)?.clone(), from.byte_offset() - skipped, staging.len);
        self.stage(&self.gpu.transfer_costs.download, staging.clone(), move |encoder, staging| {
            encoder.copy_buffer_to_buffer(&source, first as u64, staging, 0, len);
        })?;
        Ok(Box::new(StagedDownload { staging, range }))
    }

    /// Queues copies to or from staging memory, which is mapped once they have run.
    fn stage(
        &self,
        model: &Arc<CostModel>,
        staging: Arc<Staging>,
        copy: impl Fn(&mut wgpu::CommandEncoder, &wgpu::Buffer) + Send + 'static,
    ) -> Result<()> {
        let len = staging.len as usize;
        let cost = (len >= TIMED_BYTES).then(|| cost(model, len));
        self.enqueue(Job::whole(cost, move |recorder| {
            copy(recorder.encoder(), &staging.buffer);
            recorder.map_afterwards(staging.clone());
            Ok(())
        }))
    }

    pub fn fill_bytes(&self, to: &View, element: &[u8]) -> Result<()> {
        let Cut { words, edges } = Cut::of(to)?;
        if edges.is_empty() && element.iter().all(|byte| *byte == 0) {
            let (target, work) = (raw(to)?.clone(), (&self.gpu.transfer_costs.clear, words.len()));
            return self.enqueue(job(work, move |recorder, bytes| {
                let (start, len) = ((words.start + bytes.start) as u64, bytes.len() as u64);
                recorder.encoder().clear_buffer(&target, start, Some(len));
                Ok(())
            }));
        }
        // Four of any element make whole words, which the shader copies faster.
        let pattern = element.repeat(4);
        let source = bytes(&self.allocate(pattern.len())?, 0..pattern.len());
        self.upload_bytes(&source, &mut |memory| memory.copy_from_slice(&pattern))?;
        self.splice(&source, to)
    }

    pub fn copy_bytes(&self, from: &View, to: &View) -> Result<()> {
        if from.byte_offset() % 4 != to.byte_offset() % 4 {
            return self.splice(from, to);
        }
        let source_of = |byte: usize| from.byte_offset() + (byte - to.byte_offset());
        let Cut { words, edges } = Cut::of(to)?;
        if !words.is_empty() {
            let (source, target) = (raw(from)?.clone(), raw(to)?.clone());
            let first = source_of(words.start);
            let work = (&self.gpu.transfer_costs.copy, words.len());
            self.enqueue(job(work, move |recorder, bytes| {
                let [from, to, len] = [first + bytes.start, words.start + bytes.start, bytes.len()]
                    .map(|bytes| bytes as u64);
                recorder.encoder().copy_buffer_to_buffer(&source, from, &target, to, len);
                Ok(())
            }))?;
        }
        edges.into_iter().try_for_each(|edge| {
            let source = bytes(&from.allocation, source_of(edge.start)..source_of(edge.end));
            self.splice(&source, &bytes(&to.allocation, edge))
        })
    }

    /// Sets the bytes of `to` from those of `from`, which repeat if they are fewer.
    fn splice(&self, from: &View, to: &View) -> Result<()> {
        let (splicer, from, to) = (self.splicer()?, from.clone(), to.clone());
        let work = (&self.gpu.transfer_costs.splice, to.byte_len());
        self.enqueue(job(work, move |recorder, bytes| {
            let piece = |start: usize| {
                let range = start..bytes.end.min(start + SPLICE_BYTES);
                let (source, phase) = match from.byte_len() < to.byte_len() {
                    true => (0..from.byte_len(), start % from.byte_len()),
                    false => (range.clone(), 0),
                };
                let period = source.len();
                Splice { from: part(&from, source), to: part(&to, range), period, phase }
            };
            splicer.record(recorder, &mut bytes.clone().step_by(SPLICE_BYTES).map(piece))
        }))
    }

    fn splicer(&self) -> Result<Splicer> {
        let shader = self.shaders.get(&Wording::named("splice").into(), &SPLICE)?;
        Ok(Splicer { pipeline: shader.pipeline(&self.gpu, |_| 0)?, shader })
    }
}

struct Splicer {
    shader: Arc<Shader>,
    pipeline: wgpu::ComputePipeline,
}

impl Splicer {
    fn record(
        &self,
        recorder: &mut Recorder,
        pieces: &mut dyn Iterator<Item = Splice>,
    ) -> Result<()> {
        let gpu = recorder.gpu();
        let dispatch = |Splice { from, to, period, phase }| {
            let (source, source_first) = Window::around(gpu, &from)?;
            let (target, first) = Window::around(gpu, &part(&to, 0..to.byte_len()))?;
            let [len, period, phase] = [to.byte_len(), period, phase].map(|bytes| bytes as u32);
            let words = (first % 4 + len).div_ceil(4);
            let launch = [first, len, source_first, period, phase];
            Ok(Dispatch {
                pipeline: self.pipeline.clone(),
                buffers: vec![Some(source), Some(target)],
                launch_block: bytemuck::cast_slice(&launch).into(),
                groups: [words.div_ceil(SPLICE_GROUP_SIZE as u32), 1, 1],
            })
        };
        let dispatches = pieces.map(dispatch).collect::<Result<_>>()?;
        recorder.transfer(&self.shader, dispatches)
    }
}

/// One dispatch of the shader, which repeats the `period` bytes of `from`.
#[derive(Clone)]
struct Splice {
    from: View,
    to: View,
    period: usize,
    phase: usize,
}

/// Some of a view's bytes.
fn part(view: &View, range: Range<usize>) -> View {
    bytes(&view.allocation, view.byte_offset() + range.start..view.byte_offset() + range.end)
}

struct StagedDownload {
    staging: Arc<Staging>,
    range: Range<usize>,
}

impl Download for StagedDownload {
    fn read(self: Box<Self>, decode: &mut dyn FnMut(&[u8])) -> Result<()> {
        self.staging.read(|memory| decode(&memory[self.range.clone()]))
    }
}
