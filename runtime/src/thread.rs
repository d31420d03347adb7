//! What a grid kernel's thread knows about itself.

/// A size or a position along three axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dim3 {
    /// The axis along which flat indices change fastest.
    pub x: usize,
    /// The second axis.
    pub y: usize,
    /// The third axis.
    pub z: usize,
}

impl Dim3 {
    pub(crate) fn from_array([x, y, z]: [usize; 3]) -> Self {
        Self { x, y, z }
    }

    fn zip(self, other: Self, combine: fn(usize, usize) -> usize) -> Self {
        Self {
            x: combine(self.x, other.x),
            y: combine(self.y, other.y),
            z: combine(self.z, other.z),
        }
    }

    fn flatten(self, size: Self) -> usize {
        self.x + size.x * (self.y + size.y * self.z)
    }
}

/// One thread of a grid. A kernel whose first parameter is a `Thread` is a grid kernel.
///
/// When `verify` calls the plain function, threads run one after another, each in a subgroup of
/// its own.
#[derive(Clone, Copy, Debug)]
pub struct Thread {
    id: Dim3,
    global_size: Dim3,
    group_size: Dim3,
}

impl Thread {
    pub(crate) fn new(id: [u32; 3], global_size: [u32; 3], group_size: [u32; 3]) -> Self {
        let dim3 = |axes: [u32; 3]| Dim3::from_array(axes.map(|axis| axis as usize));
        Self { id: dim3(id), global_size: dim3(global_size), group_size: dim3(group_size) }
    }

    /// The position in the grid.
    pub fn global_id(self) -> Dim3 {
        self.id
    }

    /// The position in the workgroup.
    pub fn local_id(self) -> Dim3 {
        self.id.zip(self.group_size, |id, size| id % size)
    }

    /// The workgroup's position among the workgroups.
    pub fn group_id(self) -> Dim3 {
        self.id.zip(self.group_size, |id, size| id / size)
    }

    /// The grid that the launch asked for, without padding.
    pub fn global_size(self) -> Dim3 {
        self.global_size
    }

    /// The threads in a workgroup.
    pub fn group_size(self) -> Dim3 {
        self.group_size
    }

    /// The workgroups in the grid.
    pub fn group_count(self) -> Dim3 {
        self.global_size.zip(self.group_size, usize::div_ceil)
    }

    /// The flat position in the grid. For a padding thread it is at least the number of threads.
    pub fn index(self) -> usize {
        let Dim3 { x, y, z } = self.global_size;
        self.id.flatten(self.global_size).max(if self.in_grid() { 0 } else { x * y * z })
    }

    /// The flat position in the workgroup.
    pub fn local_index(self) -> usize {
        self.local_id().flatten(self.group_size)
    }

    /// The workgroup's flat position.
    pub fn group_index(self) -> usize {
        self.group_id().flatten(self.group_count())
    }

    /// False for the threads that pad the grid to whole workgroups, which only run in a kernel
    /// with a barrier or a subgroup operation.
    pub fn in_grid(self) -> bool {
        let (id, size) = (self.id, self.global_size);
        id.x < size.x && id.y < size.y && id.z < size.z
    }

    /// Waits for the whole workgroup, and orders its accesses to shared memory and buffers.
    pub fn barrier(self) {}

    /// A barrier that also reads a shared value, which may then steer other barriers.
    pub fn uniform_load<T: Copy>(self, shared: &T) -> T {
        *shared
    }

    /// The threads in a subgroup, which depends on the device.
    pub fn subgroup_size(self) -> usize {
        1
    }

    /// The position in the subgroup.
    pub fn subgroup_lane(self) -> usize {
        0
    }

    /// The sum of the subgroup's values.
    pub fn subgroup_sum<T: SubgroupValue>(self, value: T) -> T {
        value
    }

    /// The least of the subgroup's values.
    pub fn subgroup_min<T: SubgroupValue>(self, value: T) -> T {
        value
    }

    /// The greatest of the subgroup's values.
    pub fn subgroup_max<T: SubgroupValue>(self, value: T) -> T {
        value
    }

    /// The sum of the values up to this lane's.
    pub fn subgroup_inclusive_sum<T: SubgroupValue>(self, value: T) -> T {
        value
    }

    /// The sum of the values before this lane's.
    pub fn subgroup_exclusive_sum<T: SubgroupValue>(self, _value: T) -> T {
        T::default()
    }

    /// The value of one lane, which is the same lane for the whole subgroup.
    pub fn subgroup_broadcast<T: SubgroupValue>(self, value: T, _lane: usize) -> T {
        value
    }

    /// The value of the lane that this thread names.
    pub fn subgroup_shuffle<T: SubgroupValue>(self, value: T, _lane: usize) -> T {
        value
    }

    /// Whether the condition holds in any lane.
    pub fn subgroup_any(self, condition: bool) -> bool {
        condition
    }

    /// Whether the condition holds in every lane.
    pub fn subgroup_all(self, condition: bool) -> bool {
        condition
    }
}

/// The numbers that subgroup operations take: `u32`, `i32`, `usize` and `f32`.
pub trait SubgroupValue: Copy + Default + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! subgroup_values {
    ($($number:ty),+) => {$(
        impl sealed::Sealed for $number {}
        impl SubgroupValue for $number {}
    )+};
}

subgroup_values!(u32, i32, usize, f32);
