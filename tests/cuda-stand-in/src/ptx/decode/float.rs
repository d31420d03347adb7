//! Floating-point arithmetic.

use super::*;
use crate::ptx::rounding::Rounding;

pub const ROUNDINGS: &[(&str, Rounding)] = &[
    ("rn", Rounding::Nearest),
    ("rz", Rounding::Zero),
    ("rm", Rounding::Down),
    ("rp", Rounding::Up),
];

/// A float type, with the modifiers that act on its operands and results.
#[derive(Clone, Copy)]
pub struct Format {
    pub ty: Type,
    pub flush: bool,
    pub saturate: bool,
}

impl Format {
    #[inline]
    pub fn read(self, bits: u64) -> f64 {
        self.ty.float(if self.flush { self.ty.flush(bits) } else { bits })
    }

    #[inline]
    pub fn finish(self, bits: u64) -> u64 {
        let bits = if self.flush { self.ty.flush(bits) } else { bits };
        if !self.saturate {
            return bits;
        }
        let value = self.ty.float(bits);
        self.ty.encode(if value > 0.0 { value.min(1.0) } else { 0.0 }, Rounding::Nearest)
    }
}

trait Native<T, const N: usize>: Fn([T; N]) -> T + Send + Sync + 'static {}
impl<T, const N: usize, F: Fn([T; N]) -> T + Send + Sync + 'static> Native<T, N> for F {}

/// Decodes an IEEE operation, from an expression for the host's floats and one for any rounding.
macro_rules! ieee {
    ($this:ident, $format:ident, |$inputs:pat_param| $native:expr, |$mode:ident| $exact:expr) => {
        $this.ieee($format, |$inputs| $native, |$inputs| $native, move |$inputs, $mode| $exact)
    };
}

impl Decoder<'_, '_> {
    pub(super) fn float(&mut self, name: &str, ty: Type) -> Parsed {
        let format = Format { ty, flush: self.flag("ftz"), saturate: self.flag("sat") };
        if self.flag("approx") {
            return self.approximate(name, format);
        }
        let sign = ty.top_bit();
        match name {
            "add" => ieee!(self, format, |[a, b]| a + b, |mode| ty.fma([a, 1.0, b], mode)),
            "sub" => ieee!(self, format, |[a, b]| a - b, |mode| ty.fma([a, 1.0, -b], mode)),
            // Only a zero with the product's sign leaves every product as it is.
            "mul" => ieee!(self, format, |[a, b]| a * b, |mode| {
                ty.fma([a, b, 0.0f64.copysign(a * b)], mode)
            }),
            "fma" | "mad" => {
                ieee!(self, format, |[a, b, c]| a.mul_add(b, c), |mode| ty.fma([a, b, c], mode))
            }
            "div" if self.flag("full") => self.rounded(format, |[a, b]| a / b),
            "div" => ieee!(self, format, |[a, b]| a / b, |mode| ty.divide(a, b, mode)),
            "rcp" => ieee!(self, format, |[a]| 1.0 / a, |mode| ty.divide(1.0, a, mode)),
            "sqrt" => ieee!(self, format, |[a]| a.sqrt(), |mode| ty.root(a, mode)),
            "abs" => self.map(move |[a]| format.finish(a & !sign)),
            "neg" => self.map(move |[a]| format.finish(a ^ sign)),
            "copysign" => self.map(move |[a, b]| a & sign | b & !sign),
            "min" | "max" => {
                let (is_min, keeps_nan) = (name == "min", self.flag("NaN"));
                self.rounded(format, move |[a, b]| match (a.is_nan(), b.is_nan()) {
                    (false, false) if a.total_cmp(&b).is_lt() == is_min => a,
                    (false, false) => b,
                    (a_is_nan, _) if a_is_nan == keeps_nan => a,
                    _ => b,
                })
            }
            _ => unknown(),
        }
    }

    fn ieee<const N: usize>(
        &mut self,
        format: Format,
        single: impl Native<f32, N>,
        double: impl Native<f64, N>,
        exact: impl Fn([f64; N], Rounding) -> u64 + Send + Sync + 'static,
    ) -> Parsed {
        let single = move |operands: [u64; N]| {
            let result = single(std::array::from_fn(|i| f32::from_bits(operands[i] as u32)));
            u64::from(if result.is_nan() { 0x7FFF_FFFF } else { result.to_bits() })
        };
        let plain = !format.flush && !format.saturate;
        match (format.ty, self.choose(ROUNDINGS).unwrap_or(Rounding::Nearest)) {
            (Type::F32, Rounding::Nearest) if plain => self.map(single),
            (Type::F64, Rounding::Nearest) if plain => {
                self.map(move |operands: [u64; N]| double(operands.map(f64::from_bits)).to_bits())
            }
            (Type::F32, Rounding::Nearest) if format.flush => {
                self.map(move |operands: [u64; N]| {
                    format.finish(single(operands.map(|bits| Type::F32.flush(bits))))
                })
            }
            (_, rounding) => self.map(move |operands: [u64; N]| {
                format.finish(exact(operands.map(|bits| format.read(bits)), rounding))
            }),
        }
    }

    /// Computes in `f64`, and rounds to nearest.
    fn rounded<const N: usize>(&mut self, format: Format, function: impl Native<f64, N>) -> Parsed {
        self.map(move |operands: [u64; N]| {
            let result = function(operands.map(|bits| format.read(bits)));
            format.finish(format.ty.encode(result, Rounding::Nearest))
        })
    }

    /// These are more accurate than hardware's, which PTX allows.
    fn approximate(&mut self, name: &str, format: Format) -> Parsed {
        let function: fn(f64) -> f64 = match name {
            "div" => {
                // It multiplies by a reciprocal, which it flushes.
                let largest = 2f64.powi(126);
                return self.rounded(format, move |[a, b]| match b.abs() > largest {
                    true => a * 0.0f64.copysign(b),
                    false => a / b,
                });
            }
            "rcp" => f64::recip,
            "sqrt" => f64::sqrt,
            "rsqrt" => |a| a.sqrt().recip(),
            "sin" => f64::sin,
            "cos" => f64::cos,
            "lg2" => f64::log2,
            "ex2" => f64::exp2,
            "tanh" => f64::tanh,
            _ => return unknown(),
        };
        self.rounded(format, move |[a]| function(a))
    }
}
