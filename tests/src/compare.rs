//! Compares two values of any type, scalar by scalar.

use twinkernel_ir::{Literal, Scalar, Type};

#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    pub ulps: u64,
    pub absolute: f64,
}

impl Tolerance {
    /// Both values start their slices, in device layout.
    pub fn accepts(self, ty: &Type, expected: &[u8], actual: &[u8]) -> bool {
        match ty.as_scalar() {
            Some(scalar) => self.accepts_scalar(read(scalar, expected), read(scalar, actual)),
            None => (0..ty.part_count()).all(|part| {
                let offset = ty.offset_of(part) as usize;
                self.accepts(ty.part(part), &expected[offset..], &actual[offset..])
            }),
        }
    }

    fn accepts_scalar(self, expected: Literal, actual: Literal) -> bool {
        if expected == actual || !expected.scalar().is_float() {
            return expected == actual;
        }
        let (wanted, got) = (expected.float(), actual.float());
        if !wanted.is_finite() || !got.is_finite() {
            return wanted.is_nan() && got.is_nan();
        }
        position(expected).abs_diff(position(actual)) <= self.ulps
            || (self.absolute > 0.0 && (wanted - got).abs() <= self.absolute)
    }
}

fn read(scalar: Scalar, bytes: &[u8]) -> Literal {
    let bytes = bytes[..scalar.size() as usize].iter().rev();
    Literal::from_bits(scalar, bytes.fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}

/// Numbers the floats in order, with the two zeros next to each other.
fn position(float: Literal) -> i64 {
    let sign = 1 << (float.scalar().bits() - 1);
    let magnitude = (float.bits() & !sign) as i64;
    if float.bits() & sign == 0 { magnitude } else { -1 - magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_compared_in_steps() {
        let accepts = |ulps, expected: f32, actual: f32| {
            Tolerance { ulps, absolute: 0.0 }.accepts_scalar(expected.into(), actual.into())
        };
        assert!(accepts(0, f32::NAN, -f32::NAN) && accepts(1, -1.0, (-1f32).next_up()));
        assert!(!accepts(0, 0.0, -0.0) && !accepts(1, 1.0, 1f32.next_up().next_up()));
        assert!(!accepts(9, f32::MAX, f32::INFINITY) && !accepts(9, f32::NAN, 0.0));
    }
}
