//! Checks results against the expected ones.

use crate::error::Result;
use bytemuck::Pod;
use std::fmt::Debug;
use twinkernel::Plain;

pub trait Output: Plain + Pod + Debug {
    /// What NumPy calls its scalars.
    const NUMBER: &str;

    fn agrees(self, expected: Self, tolerance: f32) -> bool;
}

impl Output for u32 {
    const NUMBER: &str = "uint32";

    fn agrees(self, expected: Self, _: f32) -> bool {
        self == expected
    }
}

impl Output for f32 {
    const NUMBER: &str = "float32";

    fn agrees(self, expected: Self, tolerance: f32) -> bool {
        (self - expected).abs() <= tolerance * expected.abs().max(1.0)
    }
}

impl Output for u8 {
    const NUMBER: &str = "uint8";

    fn agrees(self, expected: Self, _: f32) -> bool {
        self == expected
    }
}

impl Output for f64 {
    const NUMBER: &str = "float64";

    fn agrees(self, expected: Self, tolerance: f32) -> bool {
        (self - expected).abs() <= f64::from(tolerance) * expected.abs().max(1.0)
    }
}

impl<const N: usize> Output for [f32; N]
where
    Self: Pod,
{
    const NUMBER: &str = "float32";

    fn agrees(self, expected: Self, tolerance: f32) -> bool {
        std::iter::zip(self, expected).all(|(actual, expected)| actual.agrees(expected, tolerance))
    }
}

/// Fails if more than the share `strays` of the results are wrong.
pub fn check<T: Output>(
    name: &str,
    actual: &[T],
    expected: &[T],
    tolerance: f32,
    strays: f64,
) -> Result<()> {
    let len = expected.len();
    if actual.len() != len {
        return Err(format!("{name} gave {} results, not {len}", actual.len()).into());
    }
    let wrong: Vec<_> =
        (0..len).filter(|&at| !actual[at].agrees(expected[at], tolerance)).collect();
    if wrong.len() <= (strays * len as f64) as usize {
        return Ok(());
    }
    let (count, first) = (wrong.len(), wrong[0]);
    let (actual, expected) = (actual[first], expected[first]);
    Err(format!("{name} got {count} of {len} wrong: item {first} is {actual:?}, not {expected:?}")
        .into())
}
