//! A map kernel's value, ready to be part of another kernel or of a routine.

use crate::backend::{code::KernelCode, host::HostMemory};
use crate::buffer::Region;
use crate::kernel::Kernel;
use crate::task::{WaitMode, block};
use crate::{ComputeContext, Error, Result, bytes::AlignedBytes, launch::check_slice};
use twinkernel_ir::{KernelForm, Type};

pub(crate) struct Part<'a> {
    pub code: &'static KernelCode,
    pub uniforms: &'a [u8],
    pub tables: Vec<Region<'a>>,
}

impl Kernel<'_> {
    /// Uploads the tables, but compiles nothing. `sizes` are those of the items and the output.
    pub(crate) fn part<'a>(
        &'a self,
        context: &ComputeContext,
        sizes: impl IntoIterator<Item = usize>,
    ) -> Result<Part<'a>> {
        let (code, uniforms) = (self.users_code()?, self.uniforms.bytes()?);
        if !self.context.is(context) {
            return Err(Error::InvalidArgument(format!(
                "the kernel `{}` was made for another context than the buffers",
                self.name
            )));
        }
        let mut tables = Vec::new();
        for (parameter, table) in code.interface().slices.iter().zip(&self.tables) {
            check_slice(context.device(), parameter, table.len())?;
            tables.push(block(table.region_on(
                context,
                context,
                &parameter.name,
                WaitMode::Blocking,
            ))?);
        }
        let table_sizes = tables.iter().map(Region::element_size);
        code.interface().check_sizes(uniforms.len(), table_sizes.chain(sizes))?;
        self.mark_initialized();
        Ok(Part { code, uniforms, tables })
    }
}

impl Part<'_> {
    /// The types of the first item and of the result.
    pub fn types(&self) -> Result<[&'static Type; 2]> {
        match &self.code.program().form {
            KernelForm::Map { items, output } if !items.is_empty() => Ok([&items[0].ty, output]),
            _ => Err(Error::internal("a part is no map kernel")),
        }
    }

    /// For a routine, which must read the tables.
    pub fn detach(&self) -> Result<Detached> {
        Ok(Detached {
            code: self.code,
            uniforms: AlignedBytes::copy_of(self.uniforms)?,
            table_lens: self.tables.iter().map(|table| table.len() as u32).collect(),
        })
    }
}

pub(crate) struct Detached {
    pub code: &'static KernelCode,
    pub uniforms: AlignedBytes,
    table_lens: Vec<u32>,
}

impl Detached {
    /// Takes its own from the front of what the routine reads.
    pub fn tables<'a>(&self, read: &mut impl Iterator<Item = &'a [u8]>) -> Vec<HostMemory<'a>> {
        let table = |(&len, bytes)| HostMemory::Table { bytes, len };
        self.table_lens.iter().zip(read).map(table).collect()
    }
}
