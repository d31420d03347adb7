//! The bit operators of integer vectors and masks.

impl<V: Vector> BitAnd<V> for V {
    type Output = V;

    fn bitand(self, other: V) -> V {
        self.zip(other, |a, b| a & b)
    }
}

impl<V: Vector> BitAnd<V::Scalar> for V {
    type Output = V;

    fn bitand(self, other: V::Scalar) -> V {
        self.map_into(|a| a & other)
    }
}

impl<V: Vector> BitOr<V> for V {
    type Output = V;

    fn bitor(self, other: V) -> V {
        self.zip(other, |a, b| a | b)
    }
}

impl<V: Vector> BitOr<V::Scalar> for V {
    type Output = V;

    fn bitor(self, other: V::Scalar) -> V {
        self.map_into(|a| a | other)
    }
}

impl<V: Vector> BitXor<V> for V {
    type Output = V;

    fn bitxor(self, other: V) -> V {
        self.zip(other, |a, b| a ^ b)
    }
}

impl<V: Vector> BitXor<V::Scalar> for V {
    type Output = V;

    fn bitxor(self, other: V::Scalar) -> V {
        self.map_into(|a| a ^ other)
    }
}

impl<V: IntegerVector, R: IntegerVector> Shl<R> for V {
    type Output = V;

    fn shl(self, other: R) -> V {
        self.zip_into(other, |a, b| a << b)
    }
}

impl<V: IntegerVector, R: Integer> Shl<R> for V {
    type Output = V;

    fn shl(self, other: R) -> V {
        self.map_into(|a| a << other)
    }
}

impl<V: IntegerVector, R: IntegerVector> Shr<R> for V {
    type Output = V;

    fn shr(self, other: R) -> V {
        self.zip_into(other, |a, b| a >> b)
    }
}

impl<V: IntegerVector, R: Integer> Shr<R> for V {
    type Output = V;

    fn shr(self, other: R) -> V {
        self.map_into(|a| a >> other)
    }
}

impl<V: Vector> Not for V {
    type Output = V;

    fn not(self) -> V {
        self.map_into(|a| !a)
    }
}
