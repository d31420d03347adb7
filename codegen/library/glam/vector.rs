//! What all vectors of numbers have.

impl<V: NumberVector> V {
    pub const ZERO: V = V::splat(0 as V::Scalar);
    pub const ONE: V = V::splat(1 as V::Scalar);
    pub const MIN: V = V::splat(<V::Scalar>::MIN);
    pub const MAX: V = V::splat(<V::Scalar>::MAX);
    pub const X: V = V::axis(0, 1);
    pub const Y: V = V::axis(1, 1);
    pub const Z: V = V::axis(2, 1);
    pub const W: V = V::axis(3, 1);

    fn axis(along: usize, length: i32) -> V {
        V::from_fn(|index| (if index == along { length } else { 0 }) as V::Scalar)
    }

    pub fn from_slice(slice: &[V::Scalar]) -> V {
        V::from_fn(|index| slice[index])
    }

    pub fn write_to_slice(self, slice: &mut [V::Scalar]) {
        self.fold_indexed((), |_, index, a| slice[index] = a)
    }

    pub fn map<F: FnMut(V::Scalar) -> V::Scalar>(self, each: F) -> V {
        self.map_into(each)
    }

    pub fn select(mask: V::Mask, then: V, otherwise: V) -> V {
        V::from_fn(|index| {
            intrinsic::select(
                *mask.component(index),
                *then.component(index),
                *otherwise.component(index),
            )
        })
    }

    pub fn with_x(self, x: V::Scalar) -> V {
        Self { x, ..self }
    }

    pub fn with_y(self, y: V::Scalar) -> V {
        Self { y, ..self }
    }

    pub fn with_z(self, z: V::Scalar) -> V {
        Self { z, ..self }
    }

    pub fn with_w(self, w: V::Scalar) -> V {
        Self { w, ..self }
    }

    pub fn dot(self, other: V) -> V::Scalar {
        self.zip(other, |a, b| a * b).sum_of_products()
    }

    pub fn dot_into_vec(self, other: V) -> V {
        V::splat(self.dot(other))
    }

    pub fn length_squared(self) -> V::Scalar {
        self.dot(self)
    }

    pub fn min(self, other: V) -> V {
        self.zip(other, |a, b| intrinsic::select(a < b, a, b))
    }

    pub fn max(self, other: V) -> V {
        self.zip(other, |a, b| intrinsic::select(a > b, a, b))
    }

    pub fn clamp(self, min: V, max: V) -> V {
        self.max(min).min(max)
    }

    pub fn min_element(self) -> V::Scalar {
        self.reduce(|a, b| intrinsic::select(a < b, a, b))
    }

    pub fn max_element(self) -> V::Scalar {
        self.reduce(|a, b| intrinsic::select(a > b, a, b))
    }

    pub fn min_position(self) -> usize {
        self.fold_indexed(
            (0usize, self.x),
            |best, index, a| if a < best.1 { (index, a) } else { best },
        )
        .0
    }

    pub fn max_position(self) -> usize {
        self.fold_indexed(
            (0usize, self.x),
            |best, index, a| if a > best.1 { (index, a) } else { best },
        )
        .0
    }

    pub fn element_sum(self) -> V::Scalar {
        self.reduce_as_glam(|a, b| a + b)
    }

    pub fn element_product(self) -> V::Scalar {
        self.reduce_as_glam(|a, b| a * b)
    }

    pub fn cmpeq(self, other: V) -> V::Mask {
        self.zip_into(other, |a, b| a == b)
    }

    pub fn cmpne(self, other: V) -> V::Mask {
        self.zip_into(other, |a, b| a != b)
    }

    pub fn cmplt(self, other: V) -> V::Mask {
        self.zip_into(other, |a, b| a < b)
    }

    pub fn cmple(self, other: V) -> V::Mask {
        self.zip_into(other, |a, b| a <= b)
    }

    pub fn cmpgt(self, other: V) -> V::Mask {
        self.zip_into(other, |a, b| a > b)
    }

    pub fn cmpge(self, other: V) -> V::Mask {
        self.zip_into(other, |a, b| a >= b)
    }
}

impl<V: SignedVector> V {
    pub const NEG_ONE: V = V::splat(-1i32 as V::Scalar);
    pub const NEG_X: V = V::axis(0, -1);
    pub const NEG_Y: V = V::axis(1, -1);
    pub const NEG_Z: V = V::axis(2, -1);
    pub const NEG_W: V = V::axis(3, -1);

    pub fn abs(self) -> V {
        self.map_into(|a| a.abs())
    }

    pub fn signum(self) -> V {
        self.map_into(|a| a.signum())
    }

    pub fn div_euclid(self, other: V) -> V {
        self.zip(other, |a, b| a.div_euclid(b))
    }

    pub fn rem_euclid(self, other: V) -> V {
        self.zip(other, |a, b| a.rem_euclid(b))
    }

    pub fn distance_squared(self, other: V) -> V::Scalar {
        (self - other).length_squared()
    }

    pub fn is_negative_bitmask(self) -> u32 {
        self.is_negative_mask().bitmask()
    }
}
