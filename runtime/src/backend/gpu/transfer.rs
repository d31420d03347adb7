//! Uploads, downloads, fills and copies. wgpu copies whole words, so a shader moves the rest.

use super::buffer::{GpuBuffer, Window};
use super::recorder::{Dispatch, Recorder};
use super::{context::GpuContext, shader::Shader, staging::Staging};
use crate::backend::{Allocation, Backend, Download, View};
use crate::{Result, backend::code::GpuCode};
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use twinkernel_ir::shader::{Binding, Interface, LaunchWord};
use wgpu::MapMode;

const SPLICE_GROUP_SIZE: usize = 256;
/// Every device can bind this much, and dispatch a thread for each of its words.
const SPLICE_BYTES: usize = 32 << 20;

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

fn copy_words(
    recorder: &mut Recorder,
    (from, first): (&wgpu::Buffer, usize),
    (to, words): (&wgpu::Buffer, Range<usize>),
) {
    if !words.is_empty() {
        let (start, len) = (words.start as u64, words.len() as u64);
        recorder.encoder().copy_buffer_to_buffer(from, first as u64, to, start, len);
    }
}

impl GpuContext {
    pub fn upload_bytes(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        // The bytes keep their place within their words.
        let origin = to.byte_offset() / 4 * 4;
        let skipped = to.byte_offset() - origin;
        let staging = Staging::new(&self.gpu, MapMode::Write, skipped + to.byte_len())?;
        staging.write(&self.gpu, |memory| encode(&mut memory[skipped..][..to.byte_len()]))?;

        let (Cut { words, edges }, target) = (Cut::of(to)?, raw(to)?);
        let mut recorder = self.recorder()?;
        copy_words(&mut recorder, (&staging.buffer, words.start - origin), (target, words));
        let patched = edges.into_iter().try_for_each(|edge| {
            let word = bytes(&self.allocate(4)?, edge.start % 4..edge.start % 4 + edge.len());
            let first = edge.start / 4 * 4 - origin;
            copy_words(&mut recorder, (&staging.buffer, first), (raw(&word)?, 0..4));
            self.splice(&mut recorder, &word, &bytes(&to.allocation, edge))
        });
        recorder.map_afterwards(staging);
        patched
    }

    pub fn download_bytes(&self, from: &View) -> Result<Box<dyn Download>> {
        let skipped = from.byte_offset() % 4;
        let range = skipped..skipped + from.byte_len();
        let staging = Staging::new(&self.gpu, MapMode::Read, range.end)?;
        let source = (raw(from)?, from.byte_offset() - skipped);
        let mut recorder = self.recorder()?;
        copy_words(&mut recorder, source, (&staging.buffer, 0..staging.len as usize));
        recorder.map_afterwards(staging.clone());
        Ok(Box::new(StagedDownload { staging, range }))
    }

    pub fn fill_bytes(&self, to: &View, element: &[u8]) -> Result<()> {
        let Cut { words, edges } = Cut::of(to)?;
        if edges.is_empty() && element.iter().all(|byte| *byte == 0) {
            let (start, len) = (words.start as u64, Some(words.len() as u64));
            self.recorder()?.encoder().clear_buffer(raw(to)?, start, len);
            return Ok(());
        }
        // Four of any element make whole words, which the shader copies faster.
        let pattern = element.repeat(4);
        let source = bytes(&self.allocate(pattern.len())?, 0..pattern.len());
        self.upload_bytes(&source, &mut |memory| memory.copy_from_slice(&pattern))?;
        self.splice(&mut *self.recorder()?, &source, to)
    }

    pub fn copy_bytes(&self, from: &View, to: &View) -> Result<()> {
        let mut recorder = self.recorder()?;
        if from.byte_offset() % 4 != to.byte_offset() % 4 {
            return self.splice(&mut recorder, from, to);
        }
        let source_of = |byte: usize| from.byte_offset() + (byte - to.byte_offset());
        let Cut { words, edges } = Cut::of(to)?;
        copy_words(&mut recorder, (raw(from)?, source_of(words.start)), (raw(to)?, words));
        edges.into_iter().try_for_each(|edge| {
            let source = bytes(&from.allocation, source_of(edge.start)..source_of(edge.end));
            self.splice(&mut recorder, &source, &bytes(&to.allocation, edge))
        })
    }

    pub fn copy_field_bytes(&self, from: &View, offset: usize, to: &View) -> Result<()> {
        let (period, stride) = (to.element_size, from.element_size);
        let fields = part(from, offset..from.byte_len());
        let piece = Splice { from: fields, to: to.clone(), period, phase: 0, stride };
        self.run_splices(&mut *self.recorder()?, &mut [piece].into_iter())
    }

    /// Sets the bytes of `to` from those of `from`, which repeat if they are fewer.
    fn splice(&self, recorder: &mut Recorder, from: &View, to: &View) -> Result<()> {
        let piece = |start: usize| {
            let range = start..to.byte_len().min(start + SPLICE_BYTES);
            let (source, phase) = match from.byte_len() < to.byte_len() {
                true => (0..from.byte_len(), start % from.byte_len()),
                false => (range.clone(), 0),
            };
            let period = source.len();
            Splice { from: part(from, source), to: part(to, range), period, phase, stride: 0 }
        };
        self.run_splices(recorder, &mut (0..to.byte_len()).step_by(SPLICE_BYTES).map(piece))
    }

    fn run_splices(
        &self,
        recorder: &mut Recorder,
        pieces: &mut dyn Iterator<Item = Splice>,
    ) -> Result<()> {
        let shader = Shader::get(&self.gpu, "splice", &[], &SPLICE)?;
        let pipeline = shader.pipeline(&self.gpu, |_| 0)?;
        let dispatch = |Splice { from, to, period, phase, stride }| {
            let (source, source_first) = Window::around(&self.gpu, &from)?;
            let (target, first) = Window::around(&self.gpu, &part(&to, 0..to.byte_len()))?;
            let [len, period, phase, stride] =
                [to.byte_len(), period, phase, stride].map(|bytes| bytes as u32);
            let words = (first % 4 + len).div_ceil(4);
            let launch = [first, len, source_first, period, phase, stride];
            Ok(Dispatch {
                pipeline: pipeline.clone(),
                buffers: vec![Some(source), Some(target)],
                launch_block: bytemuck::cast_slice(&launch).into(),
                groups: [words.div_ceil(SPLICE_GROUP_SIZE as u32), 1, 1],
            })
        };
        recorder.dispatch(&shader, pieces.map(dispatch).collect::<Result<_>>()?, None)
    }
}

/// One dispatch of the shader, which takes `period` bytes of `from` at every `stride` bytes.
struct Splice {
    from: View,
    to: View,
    period: usize,
    phase: usize,
    stride: usize,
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
