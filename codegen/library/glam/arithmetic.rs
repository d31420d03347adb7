//! The arithmetic operators of vectors, with a vector or a scalar on either side.

impl<V: NumberVector> Add<V> for V {
    type Output = V;

    fn add(self, other: V) -> V {
        self.zip(other, |a, b| a + b)
    }
}

impl<V: NumberVector> Add<V::Scalar> for V {
    type Output = V;

    fn add(self, other: V::Scalar) -> V {
        self.map_into(|a| a + other)
    }
}

impl<S: Number, V: Vector<Scalar = S>> Add<V> for S {
    type Output = V;

    fn add(self, other: V) -> V {
        other.map_into(|b| self + b)
    }
}

impl<V: NumberVector> Sub<V> for V {
    type Output = V;

    fn sub(self, other: V) -> V {
        self.zip(other, |a, b| a - b)
    }
}

impl<V: NumberVector> Sub<V::Scalar> for V {
    type Output = V;

    fn sub(self, other: V::Scalar) -> V {
        self.map_into(|a| a - other)
    }
}

impl<S: Number, V: Vector<Scalar = S>> Sub<V> for S {
    type Output = V;

    fn sub(self, other: V) -> V {
        other.map_into(|b| self - b)
    }
}

impl<V: NumberVector> Mul<V> for V {
    type Output = V;

    fn mul(self, other: V) -> V {
        self.zip(other, |a, b| a * b)
    }
}

impl<V: NumberVector> Mul<V::Scalar> for V {
    type Output = V;

    fn mul(self, other: V::Scalar) -> V {
        self.map_into(|a| a * other)
    }
}

impl<S: Number, V: Vector<Scalar = S>> Mul<V> for S {
    type Output = V;

    fn mul(self, other: V) -> V {
        other.map_into(|b| self * b)
    }
}

impl<V: NumberVector> Div<V> for V {
    type Output = V;

    fn div(self, other: V) -> V {
        self.zip(other, |a, b| a / b)
    }
}

impl<V: NumberVector> Div<V::Scalar> for V {
    type Output = V;

    fn div(self, other: V::Scalar) -> V {
        self.map_into(|a| a / other)
    }
}

impl<S: Number, V: Vector<Scalar = S>> Div<V> for S {
    type Output = V;

    fn div(self, other: V) -> V {
        other.map_into(|b| self / b)
    }
}

impl<V: NumberVector> V {
    /// glam's SIMD types round the quotient down, so their remainder has the divisor's sign.
    fn component_remainder(a: V::Scalar, b: V::Scalar) -> V::Scalar {
        if V::IS_SIMD {
            let whole = rounded_quotient(a as f32, b as f32).floor();
            (a as f32 - intrinsic::opaque(whole * b as f32)) as V::Scalar
        } else {
            a % b
        }
    }
}

impl<V: NumberVector> Rem<V> for V {
    type Output = V;

    fn rem(self, other: V) -> V {
        self.zip(other, V::component_remainder)
    }
}

impl<V: NumberVector> Rem<V::Scalar> for V {
    type Output = V;

    fn rem(self, other: V::Scalar) -> V {
        self % V::splat(other)
    }
}

impl<S: Number, V: Vector<Scalar = S>> Rem<V> for S {
    type Output = V;

    fn rem(self, other: V) -> V {
        V::splat(self) % other
    }
}

impl<V: SignedVector> Neg for V {
    type Output = V;

    fn neg(self) -> V {
        self.map_into(|a| -a)
    }
}
