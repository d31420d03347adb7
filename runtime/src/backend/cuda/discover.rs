//! Finds the devices, and an NVRTC for each.

#![expect(unsafe_code)]

use super::api::{Api, attribute, text};
use super::driver::{Card, Cuda};
use super::nvrtc::Compiler;
use crate::backend::native::{DriverLimits, Found};
use crate::{ComputeDevice, DeviceFeatures, DeviceKind, DeviceLimits, Result};
use std::ffi::{c_char, c_int};

const PARAMETER_BYTES: usize = 4096;
/// A thread has 512 KiB of local memory, some of which its calls take.
const PRIVATE_BYTES: u64 = 480 << 10;

pub type Devices = Result<Vec<Found<Cuda>>, String>;

pub fn devices() -> Devices {
    let api = Api::get().map_err(|why| format!("NVIDIA's driver is not installed: {why}"))?;
    // SAFETY: each takes a number, or a pointer to one.
    let start = || unsafe {
        api.check((api.cuInit)(0))?;
        Ok([
            api.output(|it| (api.cuDriverGetVersion)(it))?,
            api.output(|it| (api.cuDeviceGetCount)(it))?,
        ])
    };
    let [version, count] = start().map_err(|error| match error {
        crate::Error::Backend(why) => format!("NVIDIA's driver does not start: {why}"),
        other => other.to_string(),
    })?;
    let (mut found, mut refusal) = (Vec::new(), "NVIDIA's driver finds no card".to_owned());
    for ordinal in 0..count {
        match describe(api, version, ordinal) {
            Ok(device) => found.push(device),
            Err(error) => refusal = error.to_string(),
        }
    }
    found.sort_by_key(|found| found.description.kind != DeviceKind::Discrete);
    if found.is_empty() { Err(refusal) } else { Ok(found) }
}

fn describe(api: &'static Api, version: c_int, ordinal: c_int) -> Result<Found<Cuda>> {
    // SAFETY: here and below, each call is given a valid device and room for its answer.
    let device = api.output(|it| unsafe { (api.cuDeviceGet)(it, ordinal) })?;
    // SAFETY: as above.
    let memory = api.output(|it| unsafe { (api.cuDeviceTotalMem_v2)(it, device) })?;
    let number = |attribute| {
        // SAFETY: as above.
        api.output(|it| unsafe { (api.cuDeviceGetAttribute)(it, attribute, device) })
            .map(|it| it as u32)
    };
    let axes = |[x, y, z]: [c_int; 3]| Ok::<_, crate::Error>([number(x)?, number(y)?, number(z)?]);
    let string = |ask: unsafe extern "C" fn(*mut c_char, c_int, c_int) -> c_int| {
        let mut bytes = [0u8; 256];
        // SAFETY: as above.
        api.check(unsafe { ask(bytes.as_mut_ptr().cast(), bytes.len() as c_int, device) })?;
        Ok::<_, crate::Error>(text(&bytes))
    };
    let [major, minor] = attribute::COMPUTE_CAPABILITY.map(number);
    let compiler = Compiler::find(version as u32 / 1000, major? * 10 + minor?)?;
    let description = ComputeDevice {
        id: format!("cuda-pci-{}", string(api.cuDeviceGetPCIBusId)?.to_lowercase()),
        name: string(api.cuDeviceGetName)?,
        vendor: "NVIDIA".into(),
        kind: match number(attribute::IS_INTEGRATED)? {
            0 => DeviceKind::Discrete,
            _ => DeviceKind::Integrated,
        },
        backend: "CUDA",
        driver: format!("CUDA {}.{}, {compiler}", version / 1000, version % 1000 / 10),
        limits: DeviceLimits {
            buffer_bytes: memory,
            slice_bytes: memory,
            local_size: axes(attribute::BLOCK_SIZE)?,
            local_threads: number(attribute::THREADS_PER_BLOCK)?,
            shared_bytes: number(attribute::SHARED_BYTES_PER_BLOCK)? as usize,
        },
        subgroup_size: Some(number(attribute::WARP_SIZE)?),
        features: DeviceFeatures {
            float64: true,
            float16: true,
            int64: true,
            atomic64: true,
            subgroups: true,
            profiling: true,
        },
        total_memory: Some(memory as u64),
        status: Default::default(),
    };
    let limits = DriverLimits {
        groups: axes(attribute::GRID_SIZE)?,
        parameter_bytes: PARAMETER_BYTES,
        constant_bytes: u64::MAX,
        thread_private_bytes: PRIVATE_BYTES,
        group_private_bytes: u64::MAX,
        buffer_alignment: 1,
        has_one_barrier: false,
    };
    let has_pools = number(attribute::HAS_MEMORY_POOLS)? != 0;
    Ok(Found { handle: Card { api, device, has_pools, compiler }, description, limits })
}
