//! The reference backend: the interpreter with every check on.

use super::host::{Column, Executor, GridJob, HostMemory, MapJob};
use crate::{ComputeDevice, Error, Fault, Result};
use std::sync::Arc;
use twinkernel_ir::interpreter::{self, Buffer, Launch, Mapper, Order, Shape};
use twinkernel_ir::{Program, Type};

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
    let mut mapper = Mapper::new(program, job.uniforms, tables.collect());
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
    let launch = Launch {
        program,
        uniforms: job.uniforms,
        shape: Shape { size: job.grid.size, workgroup: workgroup.size, subgroup: SUBGROUP_SIZE },
        dynamic_shared_len: workgroup.dynamic_shared_len,
        order: Order::Forward,
        watches_atomics: false,
        is_cancelled: &|| job.cancellation.is_cancelled(),
    };
    let found = interpreter::launch(launch, buffers.collect())?;
    found.first().map_or(Ok(()), |first| Err(fault(program, first).into()))
}

/// What the interpreter found, as users get it.
pub(crate) fn fault(program: &Program, found: &interpreter::Fault) -> Fault {
    let site = found.site.map(|site| &program.sites[site.index()]);
    let (file, line) = site.map_or(("", 0), |site| (&site.file, site.line));
    Fault::new(found.message(program), file, line, found.index)
}

#[doc(hidden)]
impl From<interpreter::Cancelled> for Error {
    fn from(_: interpreter::Cancelled) -> Self {
        Self::Cancelled
    }
}
