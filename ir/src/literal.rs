//! Scalar values.

use crate::Scalar;
use serde::{Deserialize, Serialize};

/// A scalar value. Floats may be infinite or NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Literal {
    scalar: Scalar,
    bits: u64,
}

// The interpreter leans on these, and it also runs unoptimised.
impl Literal {
    /// Keeps the low bits that the type has. For `Bool`, any non-zero bits are true.
    #[inline(always)]
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        let bits = match scalar {
            Scalar::Bool => (bits != 0) as u64,
            _ => bits & (u64::MAX >> (64 - scalar.bits())),
        };
        Self { scalar, bits }
    }

    pub fn zero(scalar: Scalar) -> Self {
        Self { scalar, bits: 0 }
    }

    #[inline(always)]
    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The bits, extended with zeros.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The number that an integer or a `Bool` stands for.
    #[inline(always)]
    pub fn integer(self) -> i128 {
        if self.scalar.is_signed() {
            let unused = 64 - self.scalar.bits();
            ((self.bits << unused) as i64 >> unused) as i128
        } else {
            self.bits as i128
        }
    }

    /// The number that a float stands for.
    pub fn float(self) -> f64 {
        match self.scalar {
            Scalar::F32 => f64::from(f32::from_bits(self.bits as u32)),
            _ => f64::from_bits(self.bits),
        }
    }
}

impl From<bool> for Literal {
    fn from(value: bool) -> Self {
        Self::from_bits(Scalar::Bool, value.into())
    }
}

impl From<u32> for Literal {
    fn from(value: u32) -> Self {
        Self::from_bits(Scalar::U32, value.into())
    }
}

impl From<f32> for Literal {
    fn from(value: f32) -> Self {
        Self::from_bits(Scalar::F32, value.to_bits().into())
    }
}

impl From<f64> for Literal {
    fn from(value: f64) -> Self {
        Self::from_bits(Scalar::F64, value.to_bits())
    }
}
