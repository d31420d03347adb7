//! The shape of a grid kernel's launch.

use crate::backend::{Grid, Workgroup};
use crate::interface::{Interface, Parameter};
use crate::{ComputeDevice, Error, Result};
use sealed::Axes;

/// Threads in a workgroup whose size is left to us.
const CHOSEN_THREADS: u32 = 256;

/// One to three sizes: `n`, `[x, y]` or `[x, y, z]`, of `usize`, `u32` or `i32`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a grid",
    label = "expected `n`, `[x, y]` or `[x, y, z]` of `usize`, `u32` or `i32`"
)]
pub trait GridSize: Axes {}

mod sealed {
    pub trait Axes {
        fn axes(self) -> [i128; 3];
    }
}

macro_rules! grid_sizes {
    ($($integer:ty),+) => {$(
        impl GridSize for $integer {}
        impl GridSize for [$integer; 1] {}
        impl GridSize for [$integer; 2] {}
        impl GridSize for [$integer; 3] {}

        impl Axes for $integer {
            fn axes(self) -> [i128; 3] {
                [self, 1, 1].axes()
            }
        }

        impl Axes for [$integer; 1] {
            fn axes(self) -> [i128; 3] {
                self[0].axes()
            }
        }

        impl Axes for [$integer; 2] {
            fn axes(self) -> [i128; 3] {
                [self[0], self[1], 1].axes()
            }
        }

        impl Axes for [$integer; 3] {
            fn axes(self) -> [i128; 3] {
                self.map(|size| size as i128)
            }
        }
    )+};
}

grid_sizes!(usize, u32, i32);

/// A grid, and how it is cut into workgroups. Mistakes in it are reported by the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelLaunchParameters {
    global_size: [i128; 3],
    local_size: Option<[i128; 3]>,
    dynamic_shared_bytes: usize,
}

impl<S: GridSize> From<S> for KernelLaunchParameters {
    fn from(threads: S) -> Self {
        Self::new(threads)
    }
}

impl KernelLaunchParameters {
    /// A grid of this many threads, not workgroups.
    pub fn new(threads: impl GridSize) -> Self {
        Self { global_size: threads.axes(), local_size: None, dynamic_shared_bytes: 0 }
    }

    /// Sets the threads in a workgroup. Otherwise the kernel's attribute does, or the runtime.
    #[must_use]
    pub fn with_local_size(self, threads: impl GridSize) -> Self {
        Self { local_size: Some(threads.axes()), ..self }
    }

    /// Sizes the kernel's `#[shared] &mut [T]`, which gets as many elements as fit.
    #[must_use]
    pub fn with_dynamic_shared_bytes(self, bytes: usize) -> Self {
        Self { dynamic_shared_bytes: bytes, ..self }
    }

    /// The threads along each axis. A negative size reads as 0.
    pub fn global_size(&self) -> [usize; 3] {
        self.global_size.map(|size| size.max(0) as usize)
    }

    /// The threads in a workgroup, if they were set. A negative size reads as 0.
    pub fn local_size(&self) -> Option<[usize; 3]> {
        self.local_size.map(|axes| axes.map(|size| size.max(0) as usize))
    }

    /// The bytes for the kernel's `#[shared] &mut [T]`.
    pub fn dynamic_shared_bytes(&self) -> usize {
        self.dynamic_shared_bytes
    }

    /// Checks the launch and fills in the local size. The grid may be empty.
    pub(crate) fn resolve(&self, kernel: &Interface, device: &ComputeDevice) -> Result<Grid> {
        let size = self.checked_global_size()?;
        let local_size = match (self.local_size, kernel.workgroup_size) {
            (Some(given), Some(fixed)) if given != fixed.map(i128::from) => {
                return Err(Error::InvalidArgument(format!(
                    "the local size {given:?} contradicts the kernel's `workgroup_size` {fixed:?}"
                )));
            }
            (_, Some(fixed)) => check_local_size(fixed.map(i128::from), device)?,
            (Some(given), None) => check_local_size(given, device)?,
            (None, None) => choose_local_size(size, device),
        };
        let padded = |axis: usize| u64::from(size[axis]).next_multiple_of(local_size[axis].into());
        if (0..3).any(|axis| padded(axis) > 1 << 32) {
            return Err(Error::InvalidArgument(format!(
                "the grid {size:?} in whole workgroups of {local_size:?} has positions past {}",
                u32::MAX
            )));
        }
        let dynamic_shared_len = self.dynamic_shared_len(kernel, device)?;
        Ok(Grid { size, workgroup: Workgroup { size: local_size, dynamic_shared_len } })
    }

    fn checked_global_size(&self) -> Result<[u32; 3]> {
        let size = self.global_size;
        if size.iter().any(|&axis| axis < 0) {
            return Err(Error::InvalidArgument(format!("the grid {size:?} has a negative size")));
        }
        if size.contains(&0) {
            return Ok([0; 3]);
        }
        if size.into_iter().fold(1, i128::saturating_mul) > u32::MAX.into() {
            return Err(Error::InvalidArgument(format!(
                "the grid {size:?} has more than {} threads: split it into several launches",
                u32::MAX
            )));
        }
        Ok(size.map(|axis| axis as u32))
    }

    fn dynamic_shared_len(&self, kernel: &Interface, device: &ComputeDevice) -> Result<u32> {
        let bytes = self.dynamic_shared_bytes;
        if kernel.dynamic_shared.is_none() && bytes > 0 {
            return Err(Error::InvalidArgument(format!(
                "the launch gives {bytes} dynamic shared bytes, but the kernel has no \
                 `#[shared] &mut [T]` to take them"
            )));
        }
        check_shared_bytes(kernel.shared_bytes.saturating_add(bytes), device)?;
        let element_size = kernel.dynamic_shared.as_ref().map_or(0, |slice| slice.size);
        Ok(bytes.checked_div(element_size).unwrap_or(0) as u32)
    }
}

/// Whether the device has room for what the kernel's own signature fixes.
pub(crate) fn check_fixed_needs(kernel: &Interface, device: &ComputeDevice) -> Result<()> {
    if let Some(fixed) = kernel.workgroup_size {
        check_local_size(fixed.map(i128::from), device)?;
    }
    check_shared_bytes(kernel.shared_bytes, device)
}

/// Whether a slice parameter can have `len` elements on `device`.
pub(crate) fn check_slice(device: &ComputeDevice, slice: &Parameter, len: usize) -> Result<()> {
    let name = &slice.name;
    let (bytes, limit) = (len.saturating_mul(slice.size), device.limits().slice_bytes);
    if u32::try_from(len).is_err() {
        return Err(Error::InvalidArgument(format!(
            "`{name}` has {len} elements, but a kernel's slice has at most {}",
            u32::MAX
        )));
    }
    if bytes > limit {
        return Err(Error::Unsupported(format!(
            "`{name}` has {bytes} bytes, but a kernel's slice on {device} has at most {limit}"
        )));
    }
    Ok(())
}

pub(crate) fn check_shared_bytes(bytes: usize, device: &ComputeDevice) -> Result<()> {
    let limit = device.limits().shared_bytes;
    if bytes <= limit {
        return Ok(());
    }
    Err(Error::Unsupported(format!(
        "the kernel needs {bytes} bytes of shared memory, but {device} has {limit}"
    )))
}

fn check_local_size(size: [i128; 3], device: &ComputeDevice) -> Result<[u32; 3]> {
    let (axes, threads) = (device.limits().local_size, device.limits().local_threads);
    if size.iter().any(|&axis| axis < 1) {
        return Err(Error::InvalidArgument(format!(
            "the local size {size:?} must be at least 1 along each axis"
        )));
    }
    let is_too_long = size.iter().zip(axes).any(|(&axis, limit)| axis > limit.into());
    if is_too_long || size.iter().product::<i128>() > threads.into() {
        return Err(Error::Unsupported(format!(
            "the local size {size:?} is too large: a workgroup on {device} has at most {threads} \
             threads, and at most {axes:?} along the axes"
        )));
    }
    Ok(size.map(|axis| axis as u32))
}

/// Prefers rows, whose threads touch neighbouring memory. Each shape is compiled anew, so the last
/// axis that the grid uses takes all the threads that are left, however short it is.
fn choose_local_size(grid: [u32; 3], device: &ComputeDevice) -> [u32; 3] {
    let limits = device.limits();
    let last = grid.iter().rposition(|&size| size > 1).unwrap_or(0);
    let mut threads = CHOSEN_THREADS.min(limits.local_threads);
    std::array::from_fn(|axis| {
        let preferred = if axis == 0 { 32 } else { 4 };
        let wanted =
            if axis == last { threads } else { grid[axis].min(preferred).next_power_of_two() };
        let size = wanted.min(threads).min(limits.local_size[axis]);
        threads /= size;
        size
    })
}
