//! Floats of any width in any rounding mode, which the host's own arithmetic does not offer.
//!
//! An `f64` holds every operand exactly. Results are the bits of the type that is asked for.

use super::types::{Kind, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

/// `magnitude * 2^exponent`. An inexact one has its lowest bit set, far below the bits kept.
#[derive(Clone, Copy)]
struct Exact {
    negative: bool,
    magnitude: u128,
    exponent: i32,
}

impl Exact {
    fn of(finite: f64) -> Self {
        let (field, fraction) = ((finite.to_bits() >> 52) & 0x7FF, finite.to_bits() % (1 << 52));
        let magnitude = (fraction | u64::from(field != 0) << 52).into();
        Self {
            negative: finite.is_sign_negative(),
            magnitude,
            exponent: field.max(1) as i32 - 1075,
        }
    }

    /// The same number, with `width` bits.
    fn widen(self, width: u32) -> Self {
        let shift = self.magnitude.leading_zeros() + width - 128;
        Self { magnitude: self.magnitude << shift, exponent: self.exponent - shift as i32, ..self }
    }

    fn add(self, other: Self, rounding: Rounding) -> Self {
        let mut terms = [self.widen(126), other.widen(126)];
        terms.sort_by_key(|term| (term.magnitude != 0, term.exponent, term.magnitude));
        let [small, large] = terms;
        let gap = (large.exponent - small.exponent).clamp(0, 127);
        let kept = small.magnitude >> gap;
        let aligned = kept | u128::from(kept << gap != small.magnitude);
        if large.negative == small.negative {
            return Self { magnitude: large.magnitude + aligned, ..large };
        }
        let magnitude = large.magnitude - aligned;
        let negative = if magnitude == 0 { rounding == Rounding::Down } else { large.negative };
        Self { negative, magnitude, ..large }
    }

    fn round(self, ty: Type, rounding: Rounding) -> u64 {
        let sign = if self.negative { ty.top_bit() } else { 0 };
        if self.magnitude == 0 {
            return sign;
        }
        let Self { magnitude, exponent, .. } = self.widen(127);
        let (fraction, least) = (ty.fraction_bits() as i32, ty.least_exponent());
        let unit = (exponent + 126 - fraction).max(least);
        let (kept, rest) = match unit - exponent {
            shift @ ..128 => ((magnitude >> shift) as u64, magnitude << (128 - shift)),
            _ => (0, 1),
        };
        let outward = rounding == if self.negative { Rounding::Down } else { Rounding::Up };
        let (up, limit) = match rounding {
            Rounding::Nearest => (rest | u128::from(kept & 1) > 1 << 127, ty.infinity()),
            _ if outward => (rest != 0, ty.infinity()),
            _ => (false, ty.infinity() - 1),
        };
        // The leading bit of `kept`, and any carry, add to the exponent's field.
        let bits = (((unit - least) as u128) << fraction) + u128::from(kept) + u128::from(up);
        sign | bits.min(limit.into()) as u64
    }
}

impl Type {
    fn fraction_bits(self) -> u32 {
        if let Kind::Float(bits) = self.kind { bits } else { 0 }
    }

    fn infinity(self) -> u64 {
        (self.top_bit() - 1) >> self.fraction_bits() << self.fraction_bits()
    }

    /// The exponent of the smallest subnormal.
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.bits - self.fraction_bits() - 2)) - self.fraction_bits() as i32
    }

    pub fn is_subnormal(self, bits: u64) -> bool {
        bits & self.infinity() == 0 && bits & (self.top_bit() - 1) != 0
    }

    #[inline]
    pub fn flush(self, bits: u64) -> u64 {
        if bits & self.infinity() == 0 { bits & self.top_bit() } else { bits }
    }

    #[inline]
    pub fn float(self, bits: u64) -> f64 {
        match self.bits {
            64 => f64::from_bits(bits),
            32 => f32::from_bits(bits as u32).into(),
            _ => self.short_float(bits),
        }
    }

    fn short_float(self, bits: u64) -> f64 {
        let unsigned = bits & (self.top_bit() - 1);
        let scale = (unsigned >> self.fraction_bits()).saturating_sub(1);
        let magnitude = match unsigned.cmp(&self.infinity()) {
            std::cmp::Ordering::Greater => f64::NAN,
            std::cmp::Ordering::Equal => f64::INFINITY,
            std::cmp::Ordering::Less => {
                let unit = f64::from_bits(((self.least_exponent() + 1023) as u64 + scale) << 52);
                (unsigned - (scale << self.fraction_bits())) as f64 * unit
            }
        };
        if bits & self.top_bit() == 0 { magnitude } else { -magnitude }
    }

    #[inline]
    pub fn encode(self, value: f64, rounding: Rounding) -> u64 {
        match (self.bits, rounding) {
            (64, _) => value.to_bits(),
            // Only `f64` keeps a NaN's payload.
            _ if value.is_nan() => self.top_bit() - 1,
            (32, Rounding::Nearest) => (value as f32).to_bits().into(),
            _ if value == f64::INFINITY => self.infinity(),
            _ if value == f64::NEG_INFINITY => self.infinity() | self.top_bit(),
            _ => Exact::of(value).round(self, rounding),
        }
    }

    #[inline]
    pub fn encode_integer(self, value: i128, rounding: Rounding) -> u64 {
        if value.unsigned_abs() < 1 << 53 {
            return self.encode(value as i64 as f64, rounding);
        }
        let magnitude = value.unsigned_abs();
        Exact { negative: value < 0, magnitude, exponent: 0 }.round(self, rounding)
    }

    pub fn fma(self, operands: [f64; 3], rounding: Rounding) -> u64 {
        if !operands.iter().all(|operand| operand.is_finite()) {
            return self.encode(operands[0].mul_add(operands[1], operands[2]), rounding);
        }
        let [a, b, c] = operands.map(Exact::of);
        let (magnitude, exponent) = (a.magnitude * b.magnitude, a.exponent + b.exponent);
        let product = Exact { negative: a.negative != b.negative, magnitude, exponent };
        product.add(c, rounding).round(self, rounding)
    }

    pub fn divide(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if !(a.is_finite() && b.is_finite()) || b == 0.0 {
            return self.encode(a / b, rounding);
        }
        let (a, b) = (Exact::of(a).widen(126), Exact::of(b).widen(53));
        let magnitude = (a.magnitude / b.magnitude) | u128::from(a.magnitude % b.magnitude != 0);
        let (negative, exponent) = (a.negative != b.negative, a.exponent - b.exponent);
        Exact { negative, magnitude, exponent }.round(self, rounding)
    }

    pub fn root(self, a: f64, rounding: Rounding) -> u64 {
        if !a.is_finite() || a <= 0.0 {
            return self.encode(a.sqrt(), rounding);
        }
        let a = Exact::of(a).widen(125);
        let a = a.widen(125 + (a.exponent & 1) as u32);
        let root = a.magnitude.isqrt();
        let magnitude = root | u128::from(root * root != a.magnitude);
        Exact { negative: false, magnitude, exponent: a.exponent / 2 }.round(self, rounding)
    }
}
