//! The methods of integer vectors.

impl<V: IntegerVector> V {
    pub fn is_negative_mask(self) -> V::Mask {
        self.map_into(|a| a < 0)
    }

    fn fold_distances<A, F: Fn(A, u32) -> A>(self, other: V, start: A, step: F) -> A {
        self.fold_indexed(start, |total, index, a| step(total, a.abs_diff(*other.component(index))))
    }

    pub fn manhattan_distance(self, other: V) -> u32 {
        self.fold_distances(other, 0u32, |sum, distance| sum + distance)
    }

    pub fn checked_manhattan_distance(self, other: V) -> Option<u32> {
        self.fold_distances(other, Some(0u32), |sum, distance| sum?.checked_add(distance))
    }

    pub fn chebyshev_distance(self, other: V) -> u32 {
        self.fold_distances(other, 0u32, |most, distance| most.max(distance))
    }

    pub fn wrapping_add(self, other: V) -> V {
        self.zip(other, |a, b| a.wrapping_add(b))
    }

    pub fn wrapping_sub(self, other: V) -> V {
        self.zip(other, |a, b| a.wrapping_sub(b))
    }

    pub fn wrapping_mul(self, other: V) -> V {
        self.zip(other, |a, b| a.wrapping_mul(b))
    }

    pub fn wrapping_div(self, other: V) -> V {
        self.zip(other, |a, b| a.wrapping_div(b))
    }

    pub fn saturating_add(self, other: V) -> V {
        self.zip(other, |a, b| a.saturating_add(b))
    }

    pub fn saturating_sub(self, other: V) -> V {
        self.zip(other, |a, b| a.saturating_sub(b))
    }

    pub fn saturating_mul(self, other: V) -> V {
        self.zip(other, |a, b| a.saturating_mul(b))
    }

    pub fn saturating_div(self, other: V) -> V {
        self.zip(other, |a, b| a.saturating_div(b))
    }

    pub fn wrapping_add_unsigned<R: Vector>(self, other: R) -> V {
        self.zip_into(other, |a, b| a.wrapping_add_unsigned(b))
    }

    pub fn wrapping_sub_unsigned<R: Vector>(self, other: R) -> V {
        self.zip_into(other, |a, b| a.wrapping_sub_unsigned(b))
    }

    pub fn wrapping_add_signed<R: Vector>(self, other: R) -> V {
        self.zip_into(other, |a, b| a.wrapping_add_signed(b))
    }

    pub fn saturating_add_unsigned<R: Vector>(self, other: R) -> V {
        self.zip_into(other, |a, b| a.saturating_add_unsigned(b))
    }

    pub fn saturating_sub_unsigned<R: Vector>(self, other: R) -> V {
        self.zip_into(other, |a, b| a.saturating_sub_unsigned(b))
    }

    pub fn saturating_add_signed<R: Vector>(self, other: R) -> V {
        self.zip_into(other, |a, b| a.saturating_add_signed(b))
    }

    fn try_zip<R: Vector, F: Fn(V::Scalar, R::Scalar) -> Option<V::Scalar>>(
        self,
        other: R,
        each: F,
    ) -> Option<V> {
        let valid: V::Mask = self.zip_into(other, |a, b| each(a, b).is_some());
        if valid.all() { Some(self.zip_into(other, |a, b| each(a, b).unwrap_or(0))) } else { None }
    }

    pub fn checked_add(self, other: V) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_add(b))
    }

    pub fn checked_sub(self, other: V) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_sub(b))
    }

    pub fn checked_mul(self, other: V) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_mul(b))
    }

    pub fn checked_div(self, other: V) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_div(b))
    }

    pub fn checked_add_unsigned<R: Vector>(self, other: R) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_add_unsigned(b))
    }

    pub fn checked_sub_unsigned<R: Vector>(self, other: R) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_sub_unsigned(b))
    }

    pub fn checked_add_signed<R: Vector>(self, other: R) -> Option<V> {
        self.try_zip(other, |a, b| a.checked_add_signed(b))
    }
}
