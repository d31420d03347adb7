//! Vectors as arrays, tuples, other vectors, and things to index and to sum.

impl<V: Vector + Components2> From<[V::Scalar; 2]> for V {
    fn from(value: [V::Scalar; 2]) -> V {
        V::from_array(value)
    }
}

impl<V: Vector + Components2> From<(V::Scalar, V::Scalar)> for V {
    fn from((x, y): (V::Scalar, V::Scalar)) -> V {
        V::new(x, y)
    }
}

impl<S, V: Vector<Scalar = S> + Components2> From<V> for [S; 2] {
    fn from(value: V) -> [S; 2] {
        [value.x, value.y]
    }
}

impl<S, V: Vector<Scalar = S> + Components2> From<V> for (S, S) {
    fn from(value: V) -> (S, S) {
        (value.x, value.y)
    }
}

impl<V: Vector + Components3> From<[V::Scalar; 3]> for V {
    fn from(value: [V::Scalar; 3]) -> V {
        V::from_array(value)
    }
}

impl<V: Vector + Components3> From<(V::Scalar, V::Scalar, V::Scalar)> for V {
    fn from((x, y, z): (V::Scalar, V::Scalar, V::Scalar)) -> V {
        V::new(x, y, z)
    }
}

impl<S, V: Vector<Scalar = S> + Components3> From<V> for [S; 3] {
    fn from(value: V) -> [S; 3] {
        [value.x, value.y, value.z]
    }
}

impl<S, V: Vector<Scalar = S> + Components3> From<V> for (S, S, S) {
    fn from(value: V) -> (S, S, S) {
        (value.x, value.y, value.z)
    }
}

impl<V: Vector + Components4> From<[V::Scalar; 4]> for V {
    fn from(value: [V::Scalar; 4]) -> V {
        V::from_array(value)
    }
}

impl<V: Vector + Components4> From<(V::Scalar, V::Scalar, V::Scalar, V::Scalar)> for V {
    fn from((x, y, z, w): (V::Scalar, V::Scalar, V::Scalar, V::Scalar)) -> V {
        V::new(x, y, z, w)
    }
}

impl<S, V: Vector<Scalar = S> + Components4> From<V> for [S; 4] {
    fn from(value: V) -> [S; 4] {
        [value.x, value.y, value.z, value.w]
    }
}

impl<S, V: Vector<Scalar = S> + Components4> From<V> for (S, S, S, S) {
    fn from(value: V) -> (S, S, S, S) {
        (value.x, value.y, value.z, value.w)
    }
}

impl<V: NumberVector + Components3> From<(V::Of2, V::Scalar)> for V {
    fn from((head, z): (V::Of2, V::Scalar)) -> V {
        V::new(head.x, head.y, z)
    }
}

impl<V: Vector + Components4, R: Components3> From<(R, V::Scalar)> for V {
    fn from((head, w): (R, V::Scalar)) -> V {
        V::new(head.x, head.y, head.z, w)
    }
}

impl<V: Vector + Components4, R: Components3> From<(V::Scalar, R)> for V {
    fn from((x, tail): (V::Scalar, R)) -> V {
        V::new(x, tail.x, tail.y, tail.z)
    }
}

impl<V: NumberVector + Components4> From<(V::Of2, V::Scalar, V::Scalar)> for V {
    fn from((head, z, w): (V::Of2, V::Scalar, V::Scalar)) -> V {
        V::new(head.x, head.y, z, w)
    }
}

impl<V: NumberVector + Components4> From<(V::Of2, V::Of2)> for V {
    fn from((head, tail): (V::Of2, V::Of2)) -> V {
        V::new(head.x, head.y, tail.x, tail.y)
    }
}

impl<V: NumberVector, R: MaskVector> From<R> for V {
    fn from(value: R) -> V {
        value.map_into(|a| a as u32 as V::Scalar)
    }
}

// This overlaps the conversion of a type to itself, with the same result.
impl<V: FloatVector, R: NumberVector> From<R> for V {
    fn from(value: R) -> V {
        value.map_into(|a| a as V::Scalar)
    }
}

impl From<Quat> for Vec4 {
    fn from(value: Quat) -> Vec4 {
        value.to_vec4()
    }
}

impl From<Quat> for [f32; 4] {
    fn from(value: Quat) -> [f32; 4] {
        value.to_array()
    }
}

impl From<Quat> for (f32, f32, f32, f32) {
    fn from(value: Quat) -> (f32, f32, f32, f32) {
        (value.x, value.y, value.z, value.w)
    }
}

impl<V: NumberVector> Index<usize> for V {
    type Output = V::Scalar;

    fn index(&self, index: usize) -> &V::Scalar {
        self.component(index)
    }
}

impl<V: NumberVector> IndexMut<usize> for V {
    fn index_mut(&mut self, index: usize) -> &mut V::Scalar {
        intrinsic::reborrow(self.component(index))
    }
}

impl<V: NumberVector> Sum<V> for V {
    fn sum<I: Iterator<Item = V>>(items: I) -> V {
        items.fold(V::ZERO, |total, item| total + item)
    }
}

impl<V: NumberVector> Sum<&V> for V {
    fn sum<I: Iterator<Item = &V>>(items: I) -> V {
        items.fold(V::ZERO, |total, item| total + *item)
    }
}

impl<V: NumberVector> Product<V> for V {
    fn product<I: Iterator<Item = V>>(items: I) -> V {
        items.fold(V::ONE, |total, item| total * item)
    }
}

impl<V: NumberVector> Product<&V> for V {
    fn product<I: Iterator<Item = &V>>(items: I) -> V {
        items.fold(V::ONE, |total, item| total * *item)
    }
}
