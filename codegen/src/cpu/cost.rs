//! Rough figures for a piece of generated code, which decide what is worth compiling.

use super::syntax::{LANES, Shape};
use twinkernel_ir::Type;

/// Times are in units of one scalar operation.
pub mod time {
    use super::LANES;

    pub const SCALAR: f32 = 1.0;
    pub const SCALAR_DIVISION: f32 = 8.0;
    /// For each 32 bits of a lane.
    pub const VECTOR: f32 = 1.5;
    pub const VECTOR_DIVISION: f32 = 24.0;
    /// For each 32 bits too. The runtime may have to divide each lane alone.
    pub const WIDE_DIVISION: f32 = (SCALAR_DIVISION + LANE_VISIT) * LANES as f32 / 2.0;
    /// An access for all lanes that no one instruction does.
    pub const GATHER: f32 = 1.25 * LANES as f32;
    /// What a loop over the running lanes adds for each of them.
    pub const LANE_VISIT: f32 = 2.0;
    /// Starting a phase for one gang.
    pub const PHASE: f32 = 8.0;
    /// How often a loop is taken to repeat.
    pub const ITERATIONS: f32 = 8.0;
    /// How much longer it repeats for the last lane, if each leaves it when it likes.
    pub const IDLING: f32 = 1.7;
}

/// Past this many lines, with inlined functions counted each time, lanes take too long to build.
const MOST_LANE_LINES: usize = 4000;

/// Past this much state, lanes no longer work in the cache.
const MOST_LANE_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub time: f32,
    pub lines: usize,
    /// Those of them that only explain a fault.
    pub cold_lines: usize,
    /// All variables, of the function and of those that it calls.
    pub bytes: usize,
}

impl Cost {
    pub fn hot_lines(self) -> usize {
        self.lines.saturating_sub(self.cold_lines)
    }

    /// Whether this lane code is better than running the scalar code once for each lane.
    pub fn beats(self, scalar: Self) -> bool {
        self.time < 0.9 * LANES as f32 * scalar.time
            && self.hot_lines() <= MOST_LANE_LINES
            && self.bytes <= MOST_LANE_BYTES
    }

    /// With a version for runs beside it, which most vectors are taken to use.
    pub fn with_run(self, run: Self) -> Self {
        Self {
            time: run.time + 0.1 * self.time,
            lines: self.lines + run.lines,
            cold_lines: self.cold_lines + run.cold_lines,
            bytes: self.bytes + run.bytes,
        }
    }

    /// Whether this lane code, with a version for runs, repays its longer build.
    pub fn repays_run(self, general: Self, scalar: Self) -> bool {
        self.time < 0.85 * general.time && self.beats(scalar)
    }

    /// Aggregates may be copied once on their way.
    pub fn optimised_stack(self) -> usize {
        2 * self.bytes
    }

    /// Every copy and every part of an expression has its own slot.
    pub fn unoptimised_stack(self, shape: Shape) -> usize {
        4 * self.bytes + self.lines * if shape == Shape::Varying { 384 } else { 64 }
    }
}

pub fn bytes_of(ty: &Type, shape: Shape) -> usize {
    match (shape, ty) {
        (Shape::Varying, Type::Scalar(scalar)) => (scalar.size().max(4) * LANES) as usize,
        (Shape::Varying, Type::Array(element, len)) => bytes_of(element, shape) * *len as usize,
        (Shape::Varying, Type::Struct(fields)) => fields.iter().map(|ty| bytes_of(ty, shape)).sum(),
        _ => ty.size() as usize,
    }
}
