//! What every backend gets alike: counters, spans, a budget, and no more work once it is lost.

use super::{
    Algorithm, Allocation, Backend, Download, FaultSlot, GridDispatch, MapDispatch, Meter,
};
use super::{InPlaceMap, Pipeline, Ticket, View, Workgroup};
use crate::backend::code::KernelCode;
use crate::{ComputeDevice, DeviceStatus, Error, Result};
use std::sync::Arc;
use std::task::{Poll, Waker};

pub(crate) struct Metered {
    pub inner: Arc<dyn Backend>,
    pub meter: Arc<Meter>,
}

impl Metered {
    fn live(&self) -> Result<&dyn Backend> {
        self.meter.debugging.as_ref().map_err(Error::clone)?;
        match self.inner.device().status() {
            DeviceStatus::Available => Ok(&*self.inner),
            _ => Err(self.inner.cause_of_loss()),
        }
    }
}

fn attributed(mut slot: FaultSlot) -> FaultSlot {
    slot.algorithm = Algorithm::of_next_dispatch();
    slot
}

impl Backend for Metered {
    fn device(&self) -> &ComputeDevice {
        self.inner.device()
    }

    fn transfer_bytes(&self) -> usize {
        self.inner.transfer_bytes()
    }

    fn allocate(&self, bytes: usize) -> Result<Allocation> {
        let backend = self.live()?;
        if backend.shares_memory() {
            // Its memory can outlive the allocation, in a download, so it holds the charge itself.
            return backend.allocate(bytes);
        }
        let (allocation, charge) = self.meter.charge(bytes, || backend.allocate(bytes))?;
        Ok(allocation.with_charge(charge))
    }

    fn upload(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        let _span = self.meter.transferring("upload", to.byte_len());
        self.live()?.upload(to, encode)?;
        self.meter.count(|totals| totals.bytes_uploaded += to.byte_len() as u64);
        Ok(())
    }

    fn download(&self, from: &View) -> Result<Box<dyn Download>> {
        let _span = self.meter.transferring("download", from.byte_len());
        let download = self.live()?.download(from)?;
        self.meter.count(|totals| totals.bytes_downloaded += from.byte_len() as u64);
        Ok(download)
    }

    fn fill(&self, to: &View, element: &[u8]) -> Result<()> {
        self.live()?.fill(to, element)
    }

    fn copy(&self, from: &View, to: &View) -> Result<()> {
        self.live()?.copy(from, to)
    }

    fn supports(&self, code: &KernelCode) -> Result<()> {
        self.inner.supports(code)
    }

    fn prepare(&self, code: &KernelCode, workgroup: Option<Workgroup>) -> Result<Pipeline> {
        self.meter.compiling(&code.program().name, || self.live()?.prepare(code, workgroup))
    }

    fn map(&self, map: &MapDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let name = &map.arguments.code.program().name;
        self.meter.launching(name, map.output.len, || self.live()?.map(map, attributed(slot)))
    }

    fn launch(&self, launch: &GridDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let name = &launch.arguments.code.program().name;
        self.meter.launching(name, launch.grid.threads(), || {
            self.live()?.launch(launch, attributed(slot))
        })
    }

    fn flush(&self) -> Result<Ticket> {
        self.live()?.flush()
    }

    fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>> {
        self.inner.poll(ticket, waker).map(|reached| self.live().and(reached))
    }

    fn wait(&self, ticket: Ticket) -> Result<()> {
        let reached = self.inner.wait(ticket);
        self.live().and(reached)
    }

    fn lose(&self) {
        self.inner.lose();
    }

    fn shares_memory(&self) -> bool {
        self.inner.shares_memory()
    }

    fn map_in_place(&self, map: InPlaceMap<'_>) -> Result<()> {
        let name = &map.arguments.code.program().name;
        self.meter.launching(name, map.items.len(), || self.live()?.map_in_place(map))
    }

    fn prefers_routines(&self) -> bool {
        self.inner.prefers_routines()
    }

    fn run_routine(&self, routine: super::host::Routine, slot: FaultSlot) -> Result<()> {
        let (name, items) = (routine.name, routine.written[0].len);
        self.meter.launching(name, items, || self.live()?.run_routine(routine, attributed(slot)))
    }

    #[cfg(feature = "gpu")]
    fn prepare_shader(
        &self,
        name: &str,
        module: naga::Module,
        resources: Vec<super::Resource>,
    ) -> Result<Pipeline> {
        self.meter.compiling(name, || self.live()?.prepare_shader(name, module, resources))
    }

    #[cfg(feature = "gpu")]
    fn launch_shader(&self, launch: super::ShaderDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let (name, threads) = (launch.name, launch.grid.threads());
        self.meter.launching(name, threads, || self.live()?.launch_shader(launch, slot))
    }

    #[cfg(feature = "__native")]
    fn prepare_native(
        &self,
        text: &super::foreign::Text<'_>,
    ) -> Result<super::foreign::Compiled, super::foreign::Refusal> {
        self.meter.compiling(text.name, || self.live()?.prepare_native(text))
    }

    #[cfg(feature = "__native")]
    fn launch_native(&self, launch: super::NativeDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let (name, threads) = (launch.name, launch.grid.threads());
        self.meter.launching(name, threads, || self.live()?.launch_native(launch, slot))
    }

    #[cfg(feature = "wgpu-31")]
    fn wgpu_device(&self) -> Result<(&wgpu::Device, &wgpu::Queue)> {
        self.inner.wgpu_device()
    }

    #[cfg(feature = "wgpu-31")]
    fn wrap_wgpu_buffer(&self, buffer: &wgpu::Buffer) -> Result<Allocation> {
        self.live()?.wrap_wgpu_buffer(buffer)
    }

    #[cfg(feature = "wgpu-31")]
    fn hand_over(&self) -> Result<()> {
        self.live()?.hand_over()
    }
}
