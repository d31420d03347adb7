//! The reference backend: the interpreter with every check on.

use super::host::{Column, Executor, GridJob, HostMemory, MapJob};
use crate::{ComputeDevice, Error, Fault, Result, backend::Log, lock};
use std::sync::{Arc, Mutex};
use twinkernel_ir::interpreter::{self, Buffer, Launch, Mapper, Shape};
use twinkernel_ir::{Program, RecordId, Type};

/// That of most GPUs.
pub(crate) const SUBGROUP_SIZE: u32 = 32;

pub(crate) fn executor() -> Arc<dyn Executor> {
    Arc::new(Reference(ComputeDevice {
        name: "Reference interpreter".to_owned(),
        ..ComputeDevice::host("Reference", SUBGROUP_SIZE, 64 << 10)
    }))
}

struct Reference(ComputeDevice);

impl Executor for Reference {
    fn device(&self) -> &ComputeDevice {
        &self.0
    }

    fn map(&self, job: MapJob<'_>) -> Result<()> {
        map(job.code.program(), job)
    }

    fn launch(&self, job: GridJob<'_>) -> Result<()> {
        launch(job.code.program(), job)
    }
}

/// Interprets a form of the job's kernel.
pub(crate) fn map(program: &Program, job: MapJob<'_>) -> Result<()> {
    let tables = job.tables.iter().map(|table| match table {
        HostMemory::Table { bytes, len } => Buffer::Table { bytes, len: *len },
        HostMemory::Writable { bytes, len } => Buffer::Table { bytes, len: *len },
    });
    let printer = printer(job.log, job.first_item);
    let mut mapper = Mapper::new(program, job.uniforms, tables.collect());
    mapper.print_to(&printer);
    let output_size = program.entry().result.as_ref().map_or(0, Type::size) as usize;
    for index in 0..job.len {
        let output = &mut job.output[index * output_size..];
        for (parameter, column) in job.columns.iter().enumerate() {
            match column {
                Column::Bytes(bytes) => {
                    mapper.set_item(parameter, &bytes[index * (bytes.len() / job.len)..]);
                }
                Column::InPlace => mapper.set_item(parameter, output),
            }
        }
        if let Some(found) = mapper.run(index, output, job.is_unwanted)? {
            return Err(fault(program, &found).into());
        }
    }
    Ok(())
}

pub(crate) fn launch(program: &Program, job: GridJob<'_>) -> Result<()> {
    let buffers = job.memories.iter_mut().map(|memory| match memory {
        HostMemory::Table { bytes, len } => Buffer::Table { bytes, len: *len },
        HostMemory::Writable { bytes, len } => Buffer::Writable { bytes, len: *len },
    });
    let workgroup = job.grid.workgroup;
    let shape = Shape { size: job.grid.size, workgroup: workgroup.size, subgroup: SUBGROUP_SIZE };
    let launch = Launch {
        uniforms: job.uniforms,
        dynamic_shared_len: workgroup.dynamic_shared_len,
        printer: Some(&printer(job.log, 0)),
        is_cancelled: &|| job.cancellation.is_cancelled(),
        ..Launch::new(program, shape)
    };
    let found = interpreter::launch(launch, buffers.collect())?;
    found.first().map_or(Ok(()), |first| Err(fault(program, first).into()))
}

fn printer(log: Option<&Mutex<Log>>, first_item: usize) -> impl Fn(usize, RecordId, &[u32]) {
    move |index, record, words| {
        log.iter().for_each(|log| lock(log).push(first_item + index, record, words))
    }
}

/// What the interpreter found, as users get it.
pub(crate) fn fault(program: &Program, found: &interpreter::Fault) -> Fault {
    let site = found.site.map(|site| &program.sites[site.index()]);
    let (file, line) = site.map_or(("", 0), |site| (&site.file, site.line));
    Fault::new(found.message(program), file, line, found.index).with_details(found.details(program))
}

#[doc(hidden)]
impl From<interpreter::Cancelled> for Error {
    fn from(_: interpreter::Cancelled) -> Self {
        Self::Cancelled
    }
}
