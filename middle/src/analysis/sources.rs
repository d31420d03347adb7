//! What a value depends on, in terms that hold for every call of its function.

use super::Divergence;
use std::ops::{BitOr, BitOrAssign};
use twinkernel_ir::SiteId;

/// A set of divergences and of the function's parameters. It is empty for what a launch fixes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sources(u64);

const DIVERGENCE_BITS: usize = 3;

impl Sources {
    pub const NONE: Self = Self(0);

    /// The last bit stands for all of a very long list's remaining parameters.
    pub fn parameter(index: usize) -> Self {
        Self(1 << (DIVERGENCE_BITS + index).min(63))
    }

    pub fn contains(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// The same dependence as the caller sees it.
    pub fn substitute(self, arguments: &[Self]) -> Self {
        let mut result = Self(self.0 & ((1 << DIVERGENCE_BITS) - 1));
        if result != self {
            for (index, &argument) in arguments.iter().enumerate() {
                if self.contains(Self::parameter(index)) {
                    result |= argument;
                }
            }
        }
        result
    }

    /// The widest divergence in the set.
    pub fn divergence(self) -> Divergence {
        match self.0 & ((1 << DIVERGENCE_BITS) - 1) {
            0 => Divergence::Launch,
            1 => Divergence::Workgroup,
            2 | 3 => Divergence::Row,
            _ => Divergence::Thread,
        }
    }
}

impl From<Divergence> for Sources {
    fn from(divergence: Divergence) -> Self {
        Self((1 << divergence as u32) >> 1)
    }
}

impl BitOr for Sources {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What decides which threads take a path, with the first condition to bring in each source.
#[derive(Clone, Debug, Default)]
pub(super) struct Causes {
    pub all: Sources,
    pub conditions: Vec<(Sources, Option<SiteId>)>,
}

impl Causes {
    /// Gives whether there is a new source.
    pub fn add(&mut self, sources: Sources, site: Option<SiteId>) -> bool {
        let is_new = !self.all.contains(sources);
        if is_new {
            self.all |= sources;
            self.conditions.push((sources, site));
        }
        is_new
    }

    pub fn extend(&mut self, other: &Self) -> bool {
        let before = self.all;
        for &(sources, site) in &other.conditions {
            self.add(sources, site);
        }
        self.all != before
    }
}
