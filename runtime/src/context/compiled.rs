//! What a context remembers about one kernel.

use super::timings::Timings;
use crate::backend::{Backend, Pipeline, Workgroup};
use crate::{Result, backend::code::KernelCode, lock, task::WaitMode};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// A program that sizes shared memory by its data must not collect pipelines without end.
const MAX_PIPELINES: usize = 64;

pub(crate) struct Compiled {
    backend: Arc<dyn Backend>,
    code: KernelCode,
    support: Result<()>,
    pipelines: Mutex<HashMap<Option<Workgroup>, Pipeline>>,
    pub timings: Timings,
}

impl Compiled {
    pub fn new(backend: &Arc<dyn Backend>, code: KernelCode) -> Self {
        Self {
            backend: Arc::clone(backend),
            support: backend.supports(&code),
            code,
            pipelines: Mutex::default(),
            timings: Timings::default(),
        }
    }

    /// Why the device cannot run the kernel, if it cannot.
    pub fn support(&self) -> Result<()> {
        self.support.clone()
    }

    pub async fn pipeline(&self, workgroup: Option<Workgroup>, mode: WaitMode) -> Result<Pipeline> {
        if let Some(pipeline) = lock(&self.pipelines).get(&workgroup) {
            return Ok(pipeline.clone());
        }
        self.support()?;
        let (backend, code) = (Arc::clone(&self.backend), self.code.clone());
        let pipeline = mode.offload(move || backend.prepare(&code, workgroup)).await?;
        let mut pipelines = lock(&self.pipelines);
        if pipelines.len() == MAX_PIPELINES {
            pipelines.clear();
        }
        Ok(pipelines.entry(workgroup).or_insert(pipeline).clone())
    }
}
