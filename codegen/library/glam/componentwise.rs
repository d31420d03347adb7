//! The methods of float vectors that treat each component alone.

impl<V: FloatVector> V {
    pub const NAN: V = V::splat(<V::Scalar>::NAN);
    pub const INFINITY: V = V::splat(<V::Scalar>::INFINITY);
    pub const NEG_INFINITY: V = V::splat(<V::Scalar>::NEG_INFINITY);

    pub fn round(self) -> V {
        self.map_into(|a| a.round())
    }

    pub fn floor(self) -> V {
        self.map_into(|a| a.floor())
    }

    pub fn ceil(self) -> V {
        self.map_into(|a| a.ceil())
    }

    pub fn trunc(self) -> V {
        self.map_into(|a| a.trunc())
    }

    pub fn fract(self) -> V {
        self.map_into(|a| a.fract())
    }

    pub fn recip(self) -> V {
        self.map_into(|a| a.recip())
    }

    pub fn sqrt(self) -> V {
        self.map_into(|a| a.sqrt())
    }

    pub fn exp(self) -> V {
        self.map_into(|a| a.exp())
    }

    pub fn exp2(self) -> V {
        self.map_into(|a| a.exp2())
    }

    pub fn ln(self) -> V {
        self.map_into(|a| a.ln())
    }

    pub fn log2(self) -> V {
        self.map_into(|a| a.log2())
    }

    pub fn sin(self) -> V {
        self.map_into(|a| a.sin())
    }

    pub fn cos(self) -> V {
        self.map_into(|a| a.cos())
    }

    pub fn sin_cos(self) -> (V, V) {
        (self.sin(), self.cos())
    }

    pub fn powf(self, exponent: V::Scalar) -> V {
        self.map_into(|a| a.powf(exponent))
    }

    pub fn fract_gl(self) -> V {
        self.map_into(|a| a - a.floor())
    }

    pub fn copysign(self, other: V) -> V {
        self.zip(other, |a, b| a.copysign(b))
    }

    pub fn mul_add(self, factor: V, addend: V) -> V {
        V::from_fn(|index| {
            self.component(index).mul_add(*factor.component(index), *addend.component(index))
        })
    }

    pub fn saturate(self) -> V {
        self.clamp(V::ZERO, V::ONE)
    }

    pub fn step(self, other: V) -> V {
        self.zip(other, |edge, a| if a < edge { 0.0 } else { 1.0 })
    }

    pub fn smoothstep(self, from: V, to: V) -> V {
        ((self - from) / (to - from)).saturate().map_into(|t| t * t * (3.0 - 2.0 * t))
    }

    pub fn lerp(self, other: V, t: V::Scalar) -> V {
        self.zip(other, |a, b| a * (1.0 - t) + b * t)
    }

    pub fn lerp_monotonic(self, other: V, t: V::Scalar) -> V {
        self.zip(other, |a, b| a + (b - a) * t)
    }

    pub fn midpoint(self, other: V) -> V {
        self.zip(other, |a, b| (a + b) * 0.5)
    }

    pub fn is_negative_mask(self) -> V::Mask {
        self.map_into(|a| a.is_sign_negative())
    }

    pub fn is_finite_mask(self) -> V::Mask {
        self.map_into(|a| a.is_finite())
    }

    pub fn is_nan_mask(self) -> V::Mask {
        self.map_into(|a| a.is_nan())
    }

    pub fn is_finite(self) -> bool {
        self.is_finite_mask().all()
    }

    pub fn is_nan(self) -> bool {
        self.is_nan_mask().any()
    }

    pub fn abs_diff_eq(self, other: V, tolerance: V::Scalar) -> bool {
        (self - other).abs().cmple(V::splat(tolerance)).all()
    }
}
