//! Finds the devices of all platforms.

use super::driver::OpenCl;
use super::program::Compiler;
use crate::backend::native::{DriverLimits, Found};
use crate::{ComputeDevice, DeviceFeatures, DeviceKind, DeviceLimits};
use opencl3::device::{self, Device};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};

/// A driver on the CPU keeps the variables of a whole workgroup on one thread's stack, which may have 2 MiB.
const CPU_PRIVATE_BYTES: u64 = 1536 << 10;
/// A CPU may offer more, which would only make its stack larger.
const MOST_LOCAL_THREADS: usize = 1024;
/// The widest subgroup of any GPU.
const WIDEST_SUBGROUP: u32 = 128;

pub type Devices = Result<Vec<Found<OpenCl>>, String>;

pub fn devices() -> Devices {
    let platforms = opencl3::platform::get_platforms().map_err(|error| match error.0 {
        DLOPEN_RUNTIME_LOAD_FAILED => {
            "OpenCL's loader is not installed: on Linux it is libOpenCL.so.1"
        }
        _ => "OpenCL's loader finds no driver: install that of your GPU, or PoCL for the CPU",
    })?;
    let all = platforms
        .iter()
        .flat_map(|it| it.get_devices(device::CL_DEVICE_TYPE_ALL).unwrap_or_default());
    let mut found = Vec::<Found<OpenCl>>::new();
    for mut device in all.filter_map(|id| describe(Device::new(id)).ok().flatten()) {
        let twins = found.iter().filter(|other| other.description.name == device.description.name);
        device.description.id += &format!("-{}", twins.count());
        found.push(device);
    }
    found.sort_by_key(|found| found.description.kind as u8);
    match found.is_empty() {
        true => Err("no OpenCL driver has a device with a compiler for OpenCL C 1.2".into()),
        false => Ok(found),
    }
}

/// `None` if it cannot run what the C writer makes.
fn describe(device: Device) -> Result<Option<Found<OpenCl>>, ClError> {
    let is_old = |version: String| version.contains(" 1.0") || version.contains(" 1.1");
    let is_able = device.available()? && device.compiler_available()? && device.endian_little()?;
    let language = device.opencl_c_version()?.chars().take("OpenCL C 1.2".len()).collect();
    if !is_able || device.profile()? != "FULL_PROFILE" || is_old(language) {
        return Ok(None);
    }
    let extensions = device.extensions()?;
    let has = |wanted: &str| extensions.split_whitespace().any(|extension| extension == wanted);
    let subgroup_option = match device.version()? {
        _ if has("cl_intel_subgroups") => Some(""),
        _ if !(has("cl_khr_subgroups") && has("cl_khr_subgroup_shuffle")) => None,
        version if version.starts_with("OpenCL 2") => Some("-cl-std=CL2.0"),
        _ => Some("-cl-std=CL3.0"),
    };
    let kind = match device.dev_type()? {
        ty if ty & device::CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Software,
        _ if device.host_unified_memory().unwrap_or(false) => DeviceKind::Integrated,
        _ => DeviceKind::Discrete,
    };
    let (name, sizes) = (device.name()?.trim().to_owned(), device.max_work_item_sizes()?);
    let buffer_bytes = usize::try_from(device.max_mem_alloc_size()?).unwrap_or(usize::MAX);
    let local_threads = device.max_work_group_size()?.min(MOST_LOCAL_THREADS) as u32;
    let widest = if kind == DeviceKind::Software { local_threads } else { WIDEST_SUBGROUP };
    let description = ComputeDevice {
        id: format!("opencl-{}", name.to_lowercase().replace(char::is_whitespace, "-")),
        name,
        vendor: vendor(&device.vendor()?),
        kind,
        backend: "OpenCL",
        driver: format!("{}, {}", device.version()?.trim(), device.driver_version()?.trim()),
        limits: DeviceLimits {
            buffer_bytes,
            slice_bytes: buffer_bytes,
            local_size: [0, 1, 2]
                .map(|axis| sizes.get(axis).map_or(1, |&it| it.min(local_threads as usize) as u32)),
            local_threads,
            shared_bytes: device.local_mem_size()?.min(1 << 30) as usize,
        },
        subgroup_size: subgroup_option.map(|_| widest),
        features: DeviceFeatures {
            float64: has("cl_khr_fp64"),
            float16: has("cl_khr_fp16"),
            int64: true,
            atomic64: has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics"),
            subgroups: subgroup_option.is_some(),
            profiling: true,
        },
        total_memory: Some(device.global_mem_size()?),
        status: Default::default(),
    };
    let private_bytes = if kind == DeviceKind::Software { CPU_PRIVATE_BYTES } else { u64::MAX };
    let limits = DriverLimits {
        groups: [u32::MAX; 3],
        parameter_bytes: device.max_parameter_size()?,
        constant_bytes: device.max_constant_buffer_size()?,
        thread_private_bytes: private_bytes,
        group_private_bytes: private_bytes,
        buffer_alignment: (device.mem_base_addr_align()? as usize / 8).max(1),
        has_one_barrier: description.driver.to_lowercase().contains("pocl"),
    };
    let rounds_correctly =
        device.single_fp_config()? & device::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0;
    let handle =
        Compiler { device, subgroup_option, rounds_correctly, has_doubles: has("cl_khr_fp64") };
    Ok(Some(Found { handle, description, limits }))
}

/// As the other backends name it.
fn vendor(own: &str) -> String {
    let known =
        [("Advanced Micro", "AMD"), ("AMD", "AMD"), ("Intel", "Intel"), ("NVIDIA", "NVIDIA")];
    known.iter().find(|(part, _)| own.contains(part)).map_or(own.trim(), |(_, name)| name).into()
}
