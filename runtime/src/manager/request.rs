//! The device that the environment asks for.

use super::api::Api;
use crate::{ComputeDevice, Error, Result};

const OVERRIDE: &str = "TWINKERNEL_DEVICE";

pub(crate) enum Request {
    Best,
    Cpu,
    /// Its best device.
    Api(Api),
    Reference,
    /// An index or a part of a name, in lower case.
    Listed(String),
}

impl Request {
    pub fn from_environment() -> Self {
        let request = std::env::var_os(OVERRIDE).unwrap_or_default();
        match request.to_string_lossy().trim().to_lowercase().as_str() {
            "" => Self::Best,
            "cpu" => Self::Cpu,
            "gpu" => Self::Api(Api::Wgpu),
            "cuda" => Self::Api(Api::Cuda),
            "opencl" => Self::Api(Api::OpenCl),
            "reference" => Self::Reference,
            text => Self::Listed(text.into()),
        }
    }

    /// A number that is no index may be part of a name, as in "4090".
    pub fn find(request: &str, devices: &[ComputeDevice]) -> Result<usize> {
        let by_index = request.parse().ok().filter(|&index| index < devices.len());
        let is_named = |device: &ComputeDevice| device.name().to_lowercase().contains(request);
        let by_name = || devices.iter().position(is_named).filter(|_| !is_one_digit(request));
        by_index.or_else(by_name).ok_or_else(|| {
        let list: Vec<_> = devices.iter().enumerate().map(|(i, d)| format!("{i}: {d}")).collect();
        Error::NoDevice(format!(
            "{OVERRIDE} is `{request}`, which names no device: use `cpu`, `gpu`, `cuda`, `opencl`, \
             `reference`, or the index or a part of the name of one of these: {}",
            list.join(", ")
        ))
    })
    }
}

/// Such a request is an index that is too large, even if some name has that digit.
fn is_one_digit(request: &str) -> bool {
    matches!(request.as_bytes(), [b'0'..=b'9'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_found_by_index_or_by_part_of_its_name() {
        let cpu = ComputeDevice::host("CPU", 32, 0);
        let devices = ["NVIDIA RTX 4090", "llvmpipe (LLVM 15)"]
            .map(|name| ComputeDevice { name: name.into(), ..cpu.clone() });
        let found =
            ["1", "nvidia", "4090", "pipe", "5"].map(|text| Request::find(text, &devices).ok());
        assert_eq!(found, [Some(1), Some(0), Some(0), Some(1), None]);
        let message = Request::find("radeon", &devices).unwrap_err().to_string();
        assert!(message.contains("`radeon`") && message.contains("0: NVIDIA"), "{message}");
    }
}
