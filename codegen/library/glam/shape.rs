//! glam's vectors as families, and the few operations that depend on the number of components.
//! All other methods are templates over these.

#[family]
trait Vector {
    #[internal]
    type Scalar;
}

#[family]
trait NumberVector {
    #[internal]
    type Mask;
    /// The vectors of the same scalar, by length.
    #[internal]
    type Of2;
    #[internal]
    type Of3;
    #[internal]
    type Of4;
    /// glam holds it in an SSE register, and so rounds a few methods in another order.
    #[internal]
    const IS_SIMD: bool = false;
}

#[family]
trait Components2 {}
#[family]
trait Components3 {}
#[family]
trait Components4 {}
#[family]
trait FloatVector {}
#[family]
trait IntegerVector {}
#[family]
trait SignedVector {}
#[family]
trait MaskVector {}

impl<V: Components2> V {
    pub fn new(x: V::Scalar, y: V::Scalar) -> V {
        Self { x, y }
    }

    pub fn splat(value: V::Scalar) -> V {
        Self { x: value, y: value }
    }

    pub fn from_array(array: [V::Scalar; 2]) -> V {
        Self { x: array[0], y: array[1] }
    }

    fn map_into<W: Vector, F: FnMut(V::Scalar) -> W::Scalar>(self, mut each: F) -> W {
        W::new(each(self.x), each(self.y))
    }

    fn zip_into<W: Vector, R: Vector, F: Fn(V::Scalar, R::Scalar) -> W::Scalar>(
        self,
        other: R,
        each: F,
    ) -> W {
        W::new(each(self.x, other.x), each(self.y, other.y))
    }

    fn zip<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, other: V, each: F) -> V {
        Self { x: each(self.x, other.x), y: each(self.y, other.y) }
    }

    fn from_fn<F: Fn(usize) -> V::Scalar>(each: F) -> V {
        Self { x: each(0), y: each(1) }
    }

    fn reduce<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, combine: F) -> V::Scalar {
        combine(self.x, self.y)
    }

    fn fold_indexed<A, F: FnMut(A, usize, V::Scalar) -> A>(self, total: A, mut step: F) -> A {
        let total = step(total, 0, self.x);
        step(total, 1, self.y)
    }

    fn component(&self, index: usize) -> &V::Scalar {
        match index {
            0 => &self.x,
            1 => &self.y,
            _ => panic!("index out of bounds"),
        }
    }
}

impl<V: Components3> V {
    pub fn new(x: V::Scalar, y: V::Scalar, z: V::Scalar) -> V {
        Self { x, y, z }
    }

    pub fn splat(value: V::Scalar) -> V {
        Self { x: value, y: value, z: value }
    }

    pub fn from_array(array: [V::Scalar; 3]) -> V {
        Self { x: array[0], y: array[1], z: array[2] }
    }

    fn map_into<W: Vector, F: FnMut(V::Scalar) -> W::Scalar>(self, mut each: F) -> W {
        W::new(each(self.x), each(self.y), each(self.z))
    }

    fn zip_into<W: Vector, R: Vector, F: Fn(V::Scalar, R::Scalar) -> W::Scalar>(
        self,
        other: R,
        each: F,
    ) -> W {
        W::new(each(self.x, other.x), each(self.y, other.y), each(self.z, other.z))
    }

    fn zip<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, other: V, each: F) -> V {
        Self { x: each(self.x, other.x), y: each(self.y, other.y), z: each(self.z, other.z) }
    }

    fn from_fn<F: Fn(usize) -> V::Scalar>(each: F) -> V {
        Self { x: each(0), y: each(1), z: each(2) }
    }

    fn reduce<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, combine: F) -> V::Scalar {
        combine(combine(self.x, self.y), self.z)
    }

    fn fold_indexed<A, F: FnMut(A, usize, V::Scalar) -> A>(self, total: A, mut step: F) -> A {
        let total = step(total, 0, self.x);
        let total = step(total, 1, self.y);
        step(total, 2, self.z)
    }

    fn component(&self, index: usize) -> &V::Scalar {
        match index {
            0 => &self.x,
            1 => &self.y,
            2 => &self.z,
            _ => panic!("index out of bounds"),
        }
    }
}

impl<V: Components4> V {
    pub fn new(x: V::Scalar, y: V::Scalar, z: V::Scalar, w: V::Scalar) -> V {
        Self { x, y, z, w }
    }

    pub fn splat(value: V::Scalar) -> V {
        Self { x: value, y: value, z: value, w: value }
    }

    pub fn from_array(array: [V::Scalar; 4]) -> V {
        Self { x: array[0], y: array[1], z: array[2], w: array[3] }
    }

    fn map_into<W: Vector, F: FnMut(V::Scalar) -> W::Scalar>(self, mut each: F) -> W {
        W::new(each(self.x), each(self.y), each(self.z), each(self.w))
    }

    fn zip_into<W: Vector, R: Vector, F: Fn(V::Scalar, R::Scalar) -> W::Scalar>(
        self,
        other: R,
        each: F,
    ) -> W {
        W::new(
            each(self.x, other.x),
            each(self.y, other.y),
            each(self.z, other.z),
            each(self.w, other.w),
        )
    }

    fn zip<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, other: V, each: F) -> V {
        Self {
            x: each(self.x, other.x),
            y: each(self.y, other.y),
            z: each(self.z, other.z),
            w: each(self.w, other.w),
        }
    }

    fn from_fn<F: Fn(usize) -> V::Scalar>(each: F) -> V {
        Self { x: each(0), y: each(1), z: each(2), w: each(3) }
    }

    fn reduce<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, combine: F) -> V::Scalar {
        combine(combine(combine(self.x, self.y), self.z), self.w)
    }

    fn fold_indexed<A, F: FnMut(A, usize, V::Scalar) -> A>(self, total: A, mut step: F) -> A {
        let total = step(total, 0, self.x);
        let total = step(total, 1, self.y);
        let total = step(total, 2, self.z);
        step(total, 3, self.w)
    }

    fn component(&self, index: usize) -> &V::Scalar {
        match index {
            0 => &self.x,
            1 => &self.y,
            2 => &self.z,
            3 => &self.w,
            _ => panic!("index out of bounds"),
        }
    }
}
