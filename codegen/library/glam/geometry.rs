//! The methods of float vectors that deal in lengths and directions.

impl<V: FloatVector> V {
    pub fn length(self) -> V::Scalar {
        intrinsic::sqrt(self.dot(self))
    }

    pub fn length_recip(self) -> V::Scalar {
        1.0 / self.length()
    }

    pub fn distance(self, other: V) -> V::Scalar {
        (self - other).length()
    }

    pub fn normalize(self) -> V {
        if V::IS_SIMD { self / self.length() } else { self * self.length_recip() }
    }

    pub fn try_normalize(self) -> Option<V> {
        let scale = self.length_recip();
        if is_positive_finite(scale) { Some(self * scale) } else { None }
    }

    pub fn normalize_or(self, fallback: V) -> V {
        let scale = self.length_recip();
        if is_positive_finite(scale) { self * scale } else { fallback }
    }

    pub fn normalize_or_zero(self) -> V {
        self.normalize_or(V::ZERO)
    }

    pub fn normalize_and_length(self) -> (V, V::Scalar) {
        let length = self.length();
        let scale = 1.0 / length;
        if is_positive_finite(scale) { (self * scale, length) } else { (V::X, 0.0) }
    }

    pub fn is_normalized(self) -> bool {
        (self.dot(self) - 1.0).abs() <= 2e-4
    }

    pub fn project_onto(self, other: V) -> V {
        other * (self.dot(other) / other.dot(other))
    }

    pub fn reject_from(self, other: V) -> V {
        self - self.project_onto(other)
    }

    pub fn project_onto_normalized(self, other: V) -> V {
        other * self.dot(other)
    }

    pub fn reject_from_normalized(self, other: V) -> V {
        self - other * self.dot(other)
    }

    pub fn move_towards(self, target: V, step: V::Scalar) -> V {
        let way = target - self;
        let length = way.length();
        if (length <= step) | (length <= 1e-4) { target } else { self + way / length * step }
    }

    pub fn clamp_length(self, min: V::Scalar, max: V::Scalar) -> V {
        if self.dot(self) < min * min {
            self / self.length() * min
        } else {
            self.clamp_length_max(max)
        }
    }

    pub fn clamp_length_min(self, min: V::Scalar) -> V {
        if self.dot(self) < min * min { self / self.length() * min } else { self }
    }

    pub fn clamp_length_max(self, max: V::Scalar) -> V {
        if self.dot(self) > max * max { self / self.length() * max } else { self }
    }

    pub fn reflect(self, normal: V) -> V {
        self - normal * (2.0 * self.dot(normal))
    }

    pub fn refract(self, normal: V, ratio: V::Scalar) -> V {
        let cosine = normal.dot(self);
        let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
        if square >= 0.0 {
            self * ratio - normal * (ratio * cosine + square.sqrt())
        } else {
            V::ZERO
        }
    }

    fn unsigned_angle(self, other: V) -> V::Scalar {
        // `acos` magnifies each rounding of a cosine near 1, so no product is fused.
        let dot = |a: V, b: V| a.zip(b, |a, b| intrinsic::opaque(a * b)).sum_of_products();
        let lengths = intrinsic::sqrt(dot(self, self)) * intrinsic::sqrt(dot(other, other));
        (dot(self, other) / lengths).clamp(-1.0, 1.0).acos()
    }
}
