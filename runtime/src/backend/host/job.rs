//! A dispatch that waits in the queue, and so owns its arguments.

use super::memory::{Snapshot, Writer};
use super::{Executor, GridJob, HostMap};
use crate::backend::{
    Algorithm, Arguments, Cancellation, FaultSlot, Grid, Log, Meter, Source, View,
};
use crate::element::{BytesMut, Counting, Decoder, Encoder};
use crate::{Result, backend::code::KernelCode, bytes::AlignedBytes, parallel};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use twinkernel_ir::MemorySpace;

pub(super) struct Job {
    executor: Arc<dyn Executor>,
    meter: Arc<Meter>,
    code: KernelCode,
    uniforms: AlignedBytes,
    memories: Vec<View>,
    cancellation: Cancellation,
    log: Option<Mutex<Log>>,
}

enum Access<'a> {
    Read(Snapshot),
    Write(Writer<'a>),
}

impl Job {
    pub fn new(
        executor: &Arc<dyn Executor>,
        meter: &Arc<Meter>,
        arguments: Arguments<'_>,
    ) -> Result<Self> {
        Ok(Self {
            executor: Arc::clone(executor),
            meter: Arc::clone(meter),
            code: arguments.pipeline.get::<KernelCode>()?.clone(),
            uniforms: AlignedBytes::copy_of(arguments.uniforms)?,
            memories: arguments.memories.to_vec(),
            cancellation: arguments.cancellation.clone(),
            log: arguments.code.prints().then(|| Log::new(arguments.code.wording()).into()),
        })
    }

    /// Runs and times `map` or `launch`. It also gives what the kernel printed.
    pub fn run(
        self,
        algorithm: Option<Algorithm>,
        work: impl FnOnce(&Self) -> Result<()>,
    ) -> (Result<()>, Option<Log>) {
        let name = &self.code.program().name;
        let result = self.meter.running(name, algorithm, || parallel::catch_panic(|| work(&self)));
        (result, self.log.map(|log| log.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }

    pub fn run_for(self, slot: FaultSlot, work: impl FnOnce(&Self) -> Result<()>) {
        slot.run(|slot| {
            let (result, log) = self.run(slot.algorithm, work);
            log.into_iter().for_each(|log| slot.print(log, &result));
            result
        });
    }

    pub fn map(&self, sources: &[Source], output: &View) -> Result<()> {
        let mut columns = Vec::<Option<Box<dyn Encoder>>>::new();
        for (source, item) in sources.iter().zip(&self.code.interface().items) {
            columns.push(match *source {
                Source::Buffer(ref view) => Some(Box::new(Snapshot::of(view)?)),
                Source::Range { start } => {
                    Some(Box::new(Counting { start, count: output.len, element_size: item.size }))
                }
                Source::InPlace => None,
            });
        }
        let columns: Vec<_> = columns.iter().map(Option::as_deref).collect();
        let mut writer = Writer::of(output)?;
        let mut bytes = BytesMut { bytes: writer.bytes(), element_size: output.element_size };
        self.map_columns(&columns, 0..output.len, &mut bytes)
    }

    /// A column that is `None` is the old value of the output.
    pub fn map_columns(
        &self,
        columns: &[Option<&dyn Encoder>],
        items: Range<usize>,
        output: &mut dyn Decoder,
    ) -> Result<()> {
        let tables = self.memories.iter().map(Snapshot::of).collect::<Result<Vec<_>>>()?;
        let map = HostMap {
            executor: &*self.executor,
            code: &self.code,
            uniforms: &self.uniforms,
            tables: &tables.iter().map(Snapshot::table).collect::<Vec<_>>(),
            columns,
            cancellation: &self.cancellation,
            log: self.log.as_ref(),
        };
        map.run(items, output)
    }

    /// Each slice parameter, and whether it is written.
    fn slices(&self) -> impl Iterator<Item = (&View, bool)> {
        let spaces = self.code.program().memories.iter().map(|memory| memory.space);
        let spaces = spaces.filter(|space| !matches!(space, MemorySpace::Shared { .. }));
        self.memories.iter().zip(spaces.map(|space| space == MemorySpace::Writable))
    }

    pub fn written(&self) -> impl Iterator<Item = &View> {
        self.slices().filter_map(|(view, is_written)| is_written.then_some(view))
    }

    pub fn launch(&self, grid: Grid) -> Result<()> {
        let mut accesses = Vec::new();
        for (view, is_written) in self.slices() {
            accesses.push(match is_written {
                true => Access::Write(Writer::of(view)?),
                false => Access::Read(Snapshot::of(view)?),
            });
        }
        let memories = accesses.iter_mut().map(|access| match access {
            Access::Read(snapshot) => snapshot.table(),
            Access::Write(writer) => writer.memory(),
        });
        self.executor.launch(GridJob {
            code: &self.code,
            uniforms: &self.uniforms,
            memories: &mut memories.collect::<Vec<_>>(),
            grid,
            cancellation: &self.cancellation,
            log: self.log.as_ref(),
        })
    }
}
