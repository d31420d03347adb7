//! `Thread`.

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Dim3 {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}

#[derive(Clone, Copy)]
pub struct Thread;

impl Thread {
    pub fn global_id(self) -> Dim3 {
        Dim3 { x: intrinsic::global_id(0), y: intrinsic::global_id(1), z: intrinsic::global_id(2) }
    }

    pub fn local_id(self) -> Dim3 {
        Dim3 { x: intrinsic::local_id(0), y: intrinsic::local_id(1), z: intrinsic::local_id(2) }
    }

    pub fn group_id(self) -> Dim3 {
        Dim3 { x: intrinsic::group_id(0), y: intrinsic::group_id(1), z: intrinsic::group_id(2) }
    }

    pub fn global_size(self) -> Dim3 {
        Dim3 {
            x: intrinsic::global_size(0),
            y: intrinsic::global_size(1),
            z: intrinsic::global_size(2),
        }
    }

    pub fn group_size(self) -> Dim3 {
        Dim3 {
            x: intrinsic::group_size(0),
            y: intrinsic::group_size(1),
            z: intrinsic::group_size(2),
        }
    }

    pub fn group_count(self) -> Dim3 {
        Dim3 {
            x: intrinsic::group_count(0),
            y: intrinsic::group_count(1),
            z: intrinsic::group_count(2),
        }
    }

    pub fn index(self) -> usize {
        intrinsic::index()
    }

    pub fn local_index(self) -> usize {
        intrinsic::local_index()
    }

    pub fn group_index(self) -> usize {
        intrinsic::group_index()
    }

    pub fn subgroup_size(self) -> usize {
        intrinsic::subgroup_size()
    }

    pub fn subgroup_lane(self) -> usize {
        intrinsic::subgroup_lane()
    }

    pub fn in_grid(self) -> bool {
        intrinsic::in_grid()
    }

    pub fn barrier(self) {
        intrinsic::barrier()
    }

    pub fn uniform_load<T>(self, shared: &T) -> T {
        intrinsic::uniform_load(shared)
    }

    pub fn subgroup_sum<T>(self, value: T) -> T {
        intrinsic::subgroup_sum(value)
    }

    pub fn subgroup_min<T>(self, value: T) -> T {
        intrinsic::subgroup_min(value)
    }

    pub fn subgroup_max<T>(self, value: T) -> T {
        intrinsic::subgroup_max(value)
    }

    pub fn subgroup_inclusive_sum<T>(self, value: T) -> T {
        intrinsic::subgroup_inclusive_sum(value)
    }

    pub fn subgroup_exclusive_sum<T>(self, value: T) -> T {
        intrinsic::subgroup_exclusive_sum(value)
    }

    pub fn subgroup_any(self, condition: bool) -> bool {
        intrinsic::subgroup_any(condition)
    }

    pub fn subgroup_all(self, condition: bool) -> bool {
        intrinsic::subgroup_all(condition)
    }

    pub fn subgroup_shuffle<T>(self, value: T, lane: usize) -> T {
        assert!(lane < intrinsic::subgroup_size(), "the subgroup has no such lane");
        intrinsic::subgroup_shuffle(value, lane)
    }

    pub fn subgroup_broadcast<T>(self, value: T, lane: usize) -> T {
        self.subgroup_shuffle(value, lane)
    }
}
