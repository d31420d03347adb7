//! Where a thread is in its grid.

use crate::{Literal, ThreadQuery};
use std::array::from_fn;

/// How a grid's threads are arranged. No size is 0, and each product of sizes fits a `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The requested threads along each axis.
    pub size: [u32; 3],
    pub workgroup: [u32; 3],
    pub subgroup: u32,
}

impl Default for Shape {
    fn default() -> Self {
        Self { size: [1; 3], workgroup: [1; 3], subgroup: 1 }
    }
}

/// The flat index of a workgroup, and of a thread within it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreadId {
    pub group: u32,
    pub local: u32,
}

impl Shape {
    pub fn group_count(&self) -> [u32; 3] {
        from_fn(|axis| self.size[axis].div_ceil(self.workgroup[axis]))
    }

    pub fn global_id(&self, thread: ThreadId) -> [u32; 3] {
        let group = unflatten(thread.group, self.group_count());
        let local = unflatten(thread.local, self.workgroup);
        from_fn(|axis| (group[axis] * self.workgroup[axis]).saturating_add(local[axis]))
    }

    pub fn is_in_grid(&self, thread: ThreadId) -> bool {
        let [x, y, z] = self.global_id(thread);
        x < self.size[0] && y < self.size[1] && z < self.size[2]
    }

    /// What [`ThreadQuery::Index`] gives.
    pub fn index(&self, thread: ThreadId) -> u32 {
        let ([x, y, z], [width, height, depth]) = (self.global_id(thread), self.size);
        let index = z.wrapping_mul(height).wrapping_add(y).wrapping_mul(width).wrapping_add(x);
        if self.is_in_grid(thread) { index } else { index.max(width * height * depth) }
    }

    pub(super) fn query(&self, thread: ThreadId, query: ThreadQuery) -> Literal {
        Literal::from(match query {
            ThreadQuery::GlobalId(axis) => self.global_id(thread)[axis as usize],
            ThreadQuery::LocalId(axis) => unflatten(thread.local, self.workgroup)[axis as usize],
            ThreadQuery::GroupId(axis) => {
                unflatten(thread.group, self.group_count())[axis as usize]
            }
            ThreadQuery::GlobalSize(axis) => self.size[axis as usize],
            ThreadQuery::GroupSize(axis) => self.workgroup[axis as usize],
            ThreadQuery::GroupCount(axis) => self.group_count()[axis as usize],
            ThreadQuery::Index => self.index(thread),
            ThreadQuery::LocalIndex => thread.local,
            ThreadQuery::GroupIndex => thread.group,
            ThreadQuery::InGrid => return self.is_in_grid(thread).into(),
            ThreadQuery::SubgroupSize => self.subgroup,
            ThreadQuery::SubgroupLane => thread.local % self.subgroup,
        })
    }
}

fn unflatten(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}
