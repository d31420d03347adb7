//! Chooses the compiler for a source, and keeps what it gave.

use super::{KernelLanguage, KernelSource, assemble::Assembled, compiled::Launch};
use crate::{ComputeContext, DeviceStatus, Error, Result, lock};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// A program that writes kernels as it goes must not collect them without end.
const MOST_KERNELS: usize = 256;

#[derive(Default)]
pub(super) struct SourceCache(Mutex<HashMap<Assembled, Arc<dyn Launch>>>);

type Compiler = fn(&ComputeContext, &Assembled) -> Result<Arc<dyn Launch>>;

impl SourceCache {
    pub(super) fn get(
        &self,
        context: &ComputeContext,
        source: &KernelSource,
    ) -> Result<Arc<dyn Launch>> {
        if context.device().status() == DeviceStatus::Lost {
            return Err(Error::DeviceLost);
        }
        let (compile, text) = (compiler(source.language)?, Assembled::of(source)?);
        if let Some(known) = lock(&self.0).get(&text) {
            return Ok(known.clone());
        }
        let kernel = compile(context, &text)?;
        let mut kernels = lock(&self.0);
        if kernels.len() == MOST_KERNELS {
            kernels.clear();
        }
        Ok(kernels.entry(text).or_insert(kernel).clone())
    }
}

fn compiler(language: KernelLanguage) -> Result<Compiler> {
    match language {
        #[cfg(feature = "rust-source")]
        KernelLanguage::Rust => Ok(super::rust::load),
        #[cfg(feature = "gpu")]
        KernelLanguage::Wgsl | KernelLanguage::Glsl | KernelLanguage::SpirV => {
            Ok(super::foreign::load)
        }
        other => Err(other.refusal()),
    }
}
