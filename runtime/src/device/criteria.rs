//! Chooses a device by what a program needs.

use super::{ComputeDevice, DeviceFeature, DeviceKind, DeviceStatus};
use crate::{Error, Result};

/// What [`DeviceManager::select_device`](crate::DeviceManager::select_device) looks for.
///
/// Of the devices that meet every requirement, it takes the one with the hinted index, or else one
/// of the preferred kind, or else the first of: discrete GPU, integrated GPU, CPU, software GPU.
///
/// ```
/// use twinkernel::{DeviceFeature, DeviceKind, DeviceManager, DeviceSelectionCriteria};
///
/// let manager = DeviceManager::new().wait()?;
/// let criteria = DeviceSelectionCriteria::new()
///     .with_preferred_kind(DeviceKind::Integrated)
///     .with_required_features([DeviceFeature::Float64]);
/// assert!(manager.select_device(&criteria)?.features().float64);
/// # Ok::<(), twinkernel::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct DeviceSelectionCriteria {
    preferred_kind: Option<DeviceKind>,
    required_features: Vec<DeviceFeature>,
    minimum_memory: u64,
    excluded_devices: Vec<String>,
    index_hint: Option<usize>,
    forbids_cpu: bool,
}

impl DeviceSelectionCriteria {
    /// Accepts any device.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prefers this kind, but accepts others.
    pub fn with_preferred_kind(self, kind: DeviceKind) -> Self {
        Self { preferred_kind: Some(kind), ..self }
    }

    /// Requires these features too.
    pub fn with_required_features(
        mut self,
        features: impl IntoIterator<Item = DeviceFeature>,
    ) -> Self {
        self.required_features.extend(features);
        self
    }

    /// Requires this many bytes of memory in all. A device whose memory is unknown does not match.
    pub fn with_minimum_memory(self, bytes: u64) -> Self {
        Self { minimum_memory: bytes, ..self }
    }

    /// Rules out these devices too, each by its id or its whole name, in any letter case.
    pub fn with_excluded_devices(
        mut self,
        devices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.excluded_devices.extend(devices.into_iter().map(Into::into));
        self
    }

    /// Takes the device at this index if there is one and it meets the requirements.
    pub fn with_index_hint(self, index: usize) -> Self {
        Self { index_hint: Some(index), ..self }
    }

    /// Whether the CPU may be chosen, as it may by default.
    pub fn with_cpu_allowed(self, is_allowed: bool) -> Self {
        Self { forbids_cpu: !is_allowed, ..self }
    }

    /// The kind that is preferred.
    pub fn preferred_kind(&self) -> Option<DeviceKind> {
        self.preferred_kind
    }

    /// The features that are required.
    pub fn required_features(&self) -> &[DeviceFeature] {
        &self.required_features
    }

    /// The bytes of memory that are required.
    pub fn minimum_memory(&self) -> u64 {
        self.minimum_memory
    }

    /// The ids and names that are ruled out.
    pub fn excluded_devices(&self) -> &[String] {
        &self.excluded_devices
    }

    /// The index that is preferred.
    pub fn index_hint(&self) -> Option<usize> {
        self.index_hint
    }

    /// Whether the CPU may be chosen.
    pub fn cpu_allowed(&self) -> bool {
        !self.forbids_cpu
    }

    pub(crate) fn select<'a>(&self, devices: &'a [ComputeDevice]) -> Result<&'a ComputeDevice> {
        let rank = |&(index, device): &(usize, &ComputeDevice)| {
            let speed = match device.kind {
                DeviceKind::Discrete => 0,
                DeviceKind::Integrated => 1,
                DeviceKind::Cpu => 2,
                DeviceKind::Software => 3,
            };
            (self.index_hint != Some(index), self.preferred_kind != Some(device.kind), speed)
        };
        let listed = || devices.iter().enumerate();
        let best =
            listed().filter(|(_, device)| self.objections(device).is_empty()).min_by_key(rank);
        best.map(|(_, device)| device).ok_or_else(|| {
            let line = |(index, device)| {
                format!("\n  {index}: {device}: {}", self.objections(device).join("; "))
            };
            Error::NoDevice(format!("no device matches:{}", listed().map(line).collect::<String>()))
        })
    }

    fn objections(&self, device: &ComputeDevice) -> Vec<String> {
        let mut objections = Vec::new();
        if device.status() == DeviceStatus::Unavailable {
            objections.push("its driver refused to open it".into());
        }
        if self.forbids_cpu && device.kind == DeviceKind::Cpu {
            objections.push("the CPU is not allowed".into());
        }
        let names =
            |text: &String| [&device.id, &device.name].map(|n| n.eq_ignore_ascii_case(text));
        if self.excluded_devices.iter().flat_map(names).any(|is_named| is_named) {
            objections.push("it is excluded".into());
        }
        let missing = self.required_features.iter().filter(|&&wanted| !device.features.has(wanted));
        objections.extend(missing.map(|feature| format!("it lacks {feature}")));
        let wanted = self.minimum_memory;
        match device.total_memory {
            None if wanted > 0 => objections.push("its memory is unknown".into()),
            Some(bytes) if bytes < wanted => {
                objections.push(format!("it has {bytes} bytes of memory, not {wanted}"));
            }
            _ => {}
        }
        objections
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine() -> Vec<ComputeDevice> {
        let device = |name: &str, kind, total_memory, float64| {
            let mut device = ComputeDevice::host("Test", 32, 0);
            (device.id, device.name) = (format!("id-{name}"), name.into());
            (device.kind, device.total_memory) = (kind, total_memory);
            device.features.float64 = float64;
            device
        };
        vec![
            device("Card", DeviceKind::Discrete, Some(8), false),
            device("Chip", DeviceKind::Integrated, None, true),
            device("Soft", DeviceKind::Software, Some(2), true),
            device("Cores", DeviceKind::Cpu, Some(32), true),
        ]
    }

    #[test]
    fn requirements_come_before_the_hint_and_the_hint_before_the_kind() {
        let devices = machine();
        let name = |criteria: DeviceSelectionCriteria| criteria.select(&devices).unwrap().name();
        let any = DeviceSelectionCriteria::new;
        let doubles = || any().with_required_features([DeviceFeature::Float64]);
        assert_eq!(name(any()), "Card");
        assert_eq!(name(any().with_index_hint(9)), "Card");
        assert_eq!(name(any().with_preferred_kind(DeviceKind::Cpu)), "Cores");
        assert_eq!(name(any().with_preferred_kind(DeviceKind::Cpu).with_index_hint(2)), "Soft");
        assert_eq!(name(doubles().with_index_hint(0)), "Chip");
        assert_eq!(name(doubles().with_minimum_memory(1)), "Cores");
        assert_eq!(name(doubles().with_minimum_memory(1).with_cpu_allowed(false)), "Soft");
        assert_eq!(name(any().with_excluded_devices(["CARD", "id-chip"])), "Cores");
    }

    #[test]
    fn with_no_match_each_device_has_all_of_its_reasons() {
        let devices = machine();
        devices[2].status.set(DeviceStatus::Unavailable);
        let criteria = DeviceSelectionCriteria::new()
            .with_required_features([DeviceFeature::Float64])
            .with_minimum_memory(4)
            .with_excluded_devices(["card"])
            .with_cpu_allowed(false);
        let expected = "no device matches:
  0: Card (Test): it is excluded; it lacks float64
  1: Chip (Test): its memory is unknown
  2: Soft (Test): its driver refused to open it; it has 2 bytes of memory, not 4
  3: Cores (Test): the CPU is not allowed";
        assert_eq!(criteria.select(&devices).unwrap_err().to_string(), expected);
    }
}
