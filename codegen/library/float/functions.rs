//! The methods of floats that `math/` computes.

impl<T: Float> T {
    pub fn exp(self) -> T {
        exp(self)
    }

    pub fn exp2(self) -> T {
        exp2(self)
    }

    pub fn exp_m1(self) -> T {
        exp_m1(self)
    }

    pub fn ln(self) -> T {
        ln(self)
    }

    pub fn ln_1p(self) -> T {
        ln_1p(self)
    }

    pub fn log2(self) -> T {
        log2(self)
    }

    pub fn log10(self) -> T {
        log10(self)
    }

    pub fn cbrt(self) -> T {
        cbrt(self)
    }

    pub fn sin(self) -> T {
        sin(self)
    }

    pub fn cos(self) -> T {
        cos(self)
    }

    pub fn tan(self) -> T {
        tan(self)
    }

    pub fn asin(self) -> T {
        asin(self)
    }

    pub fn acos(self) -> T {
        acos(self)
    }

    pub fn atan(self) -> T {
        atan(self)
    }

    pub fn sinh(self) -> T {
        sinh(self)
    }

    pub fn cosh(self) -> T {
        cosh(self)
    }

    pub fn tanh(self) -> T {
        tanh(self)
    }

    pub fn asinh(self) -> T {
        asinh(self)
    }

    pub fn acosh(self) -> T {
        acosh(self)
    }

    pub fn atanh(self) -> T {
        atanh(self)
    }

    pub fn log(self, base: T) -> T {
        rounded_quotient(ln(self), ln(base))
    }

    pub fn powf(self, exponent: T) -> T {
        if intrinsic::is_constant(exponent) && exponent == 2.0 {
            self * self
        } else {
            powf(self, exponent)
        }
    }

    pub fn hypot(self, other: T) -> T {
        hypot(self, other)
    }

    pub fn atan2(self, other: T) -> T {
        atan2(self, other)
    }

    pub fn sin_cos(self) -> (T, T) {
        (sin(self), cos(self))
    }
}
