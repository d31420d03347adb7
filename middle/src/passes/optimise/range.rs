//! The integers that a value may be.

use twinkernel_ir::{BinaryOp, Literal, Scalar};

/// Both ends are included. A `Bool` is 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn exactly(literal: Literal) -> Self {
        Self::new(literal.integer(), literal.integer())
    }

    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::new(0, 1),
            _ if scalar.is_signed() => {
                Self::new(-(1 << (scalar.bits() - 1)), (1 << (scalar.bits() - 1)) - 1)
            }
            _ => Self::new(0, (1 << scalar.bits()) - 1),
        }
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn fits(self, scalar: Scalar) -> bool {
        let all = Self::of(scalar);
        all.low <= self.low && self.high <= all.high
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// What an operator gives before it wraps, where that is known.
    pub fn binary(op: BinaryOp, a: Self, b: Self, scalar: Scalar) -> Option<Self> {
        let natural = a.low >= 0 && b.low >= 0;
        let in_width = b.high < scalar.bits().into();
        Some(match op {
            BinaryOp::Add => Self::new(a.low + b.low, a.high + b.high),
            BinaryOp::Subtract => Self::new(a.low - b.high, a.high - b.low),
            BinaryOp::Multiply => a.corners(b, i128::saturating_mul),
            BinaryOp::Divide if b.low > 0 => a.corners(b, |a, b| a / b),
            BinaryOp::Divide if natural => Self::new(0, a.high),
            BinaryOp::Divide => {
                let largest = a.high.max(-a.low);
                Self::new(-largest, largest)
            }
            BinaryOp::Remainder => {
                let largest = (b.high.max(-b.low) - 1).max(0);
                Self::new(a.low.clamp(-largest, 0), a.high.clamp(0, largest))
            }
            BinaryOp::And if natural => Self::new(0, a.high.min(b.high)),
            BinaryOp::And if a.low >= 0 => Self::new(0, a.high),
            BinaryOp::And if b.low >= 0 => Self::new(0, b.high),
            BinaryOp::Or | BinaryOp::Xor if natural => {
                Self::new(0, (a.high.max(b.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
                let both = a.union(b);
                let half = (both.high.max(!both.low) as u128 + 1).next_power_of_two() as i128;
                Self::new(-half, half - 1)
            }
            BinaryOp::ShiftLeft if in_width => a.corners(b, |a, b| a.saturating_mul(1 << b)),
            BinaryOp::ShiftRight if in_width => a.corners(b, |a, b| a >> b),
            BinaryOp::ShiftRight => Self::new(a.low.min(0), a.high.max(0)),
            _ => return None,
        })
    }

    /// The range of a function that is monotonic in each argument.
    fn corners(self, other: Self, f: impl Fn(i128, i128) -> i128) -> Self {
        let (a, b) = (f(self.low, other.low), f(self.low, other.high));
        let (c, d) = (f(self.high, other.low), f(self.high, other.high));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}
