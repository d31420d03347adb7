//! Uploads, downloads, fills and copies.

use super::driver::{Argument, Driver, Launch};
use super::recorder::{Job, Recorder, Region};
use super::{device::Device, staging::Staging};
use crate::backend::scheduling::{Cost, Magnitudes, exit};
use crate::backend::{Download, View};
use crate::{Error, Result};
use std::{ops::Range, sync::Arc};
use twinkernel_middle::c::Interface;

const REPEAT_GROUP_SIZE: u32 = 256;
/// The kernel counts in 32 bits.
const REPEAT_BYTES: usize = 1 << 30;
/// The smallest slice of a fill.
const LEAST_BYTES: usize = 8 << 20;

pub fn upload<D: Driver>(
    device: &Device<D>,
    to: &View,
    encode: &mut dyn FnMut(&mut [u8]),
) -> Result<Job<D>> {
    let to = Region::of(to)?;
    let mut staging = device.vet(Staging::new(&device.driver, &device.staging, to.len))?;
    encode(staging.bytes_mut());
    let staging = Arc::new(staging);
    Ok(Job::whole(None, move |recorder| recorder.upload(&staging, &to)))
}

pub fn download<D: Driver>(device: &Device<D>, from: &View) -> Result<(Job<D>, Box<dyn Download>)> {
    let from = Region::of(from)?;
    let staging = Arc::new(device.vet(Staging::new(&device.driver, &device.staging, from.len))?);
    let pending = Box::new(StagedDownload(staging.clone()));
    Ok((Job::whole(None, move |recorder| recorder.download(&from, &staging)), pending))
}

struct StagedDownload<D: Driver>(Arc<Staging<D>>);

impl<D: Driver> Download for StagedDownload<D> {
    fn read(self: Box<Self>, decode: &mut dyn FnMut(&[u8])) -> Result<()> {
        // Its job and then its batch hold it until the copy has run.
        let mut staging = Arc::into_inner(self.0).ok_or(Error::DeviceLost)?;
        decode(staging.bytes_mut());
        Ok(())
    }
}

pub fn copy<D: Driver>(from: &View, to: &View) -> Result<Job<D>> {
    let (from, to) = (Region::of(from)?, Region::of(to)?);
    Ok(Job::whole(None, move |recorder| recorder.copy(&from, &to)))
}

pub fn fill<D: Driver>(device: &Device<D>, to: &View, element: &[u8]) -> Result<Job<D>> {
    if element.iter().all(|byte| *byte == 0) {
        let to = Region::of(to)?;
        return Ok(Job::whole(None, move |recorder| recorder.clear(&to)));
    }
    let (to, element) = (to.clone(), element.to_vec());
    let (cost, least) = (cost(device, &to), LEAST_BYTES.next_multiple_of(element.len()));
    Ok(Job::divisible(cost, least, move |recorder: &mut Recorder<D>, bytes: Range<usize>| {
        let source = recorder.place_values(&element)?;
        let elements = bytes.start / element.len()..bytes.end / element.len();
        repeat(recorder, &source, &to.slice(elements)).and(Ok(bytes.end))
    }))
}

fn cost<D: Driver>(device: &Device<D>, to: &View) -> Cost {
    Cost {
        model: device.repeat_costs.clone(),
        arguments: Magnitudes::default(),
        size: to.byte_len(),
    }
}

/// Compiles the kernel of `fill`, so that none has to wait for that.
pub fn prepare<D: Driver>(device: &Device<D>) -> Result<()> {
    if device.repeat.get().is_none() {
        let interface = Interface { entry_point: "repeat".into(), ..Interface::default() };
        let kernel = device.driver.compile(include_str!("repeat.c"), &interface)?;
        device.repeat.get_or_init(|| kernel);
        exit::install_handler();
    }
    Ok(())
}

/// `from` has the bytes of one element.
#[expect(unsafe_code)]
fn repeat<D: Driver>(recorder: &mut Recorder<D>, from: &Region<D>, to: &View) -> Result<()> {
    let (device, target, size) = (recorder.device.clone(), Region::<D>::of(to)?, to.element_size);
    let kernel = device.repeat.get().ok_or_else(|| Error::internal("a context has no `repeat`"))?;
    let unit = if (from.start | target.start | size).is_multiple_of(4) { 4 } else { 1 };
    let (step, threads) =
        ((REPEAT_BYTES / size).max(1), REPEAT_GROUP_SIZE.min(D::most_threads(kernel)));
    let dispatches = (0..to.len).step_by(step).map(|first| {
        let units = (step.min(to.len - first) * size / unit) as u32;
        let places = [
            Argument::Place(&target.memory.raw, target.start + first * size),
            Argument::Place(&from.memory.raw, from.start),
        ];
        let words = [units, (size / unit) as u32, unit as u32];
        Launch {
            kernel,
            groups: [units.div_ceil(threads), 1, 1],
            group_size: [threads, 1, 1],
            exact_threads: None,
            shared_bytes: 0,
            arguments: places.into_iter().chain(words.map(Argument::Word)).collect(),
        }
    });
    // SAFETY: these are the parameters in `repeat.c`, and its indices stay within both regions.
    unsafe { recorder.launch(device.clone(), None, &[from, &target], dispatches) }
}
