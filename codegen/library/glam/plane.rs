//! Vectors of two numbers.

impl<V: NumberVector + Components2> V {
    pub const AXES: [V; 2] = [V::X, V::Y];

    pub fn to_array(&self) -> [V::Scalar; 2] {
        [self.x, self.y]
    }

    pub fn as_vec2(self) -> Vec2 {
        self.map_into(|a| a as f32)
    }

    pub fn as_dvec2(self) -> DVec2 {
        self.map_into(|a| a as f64)
    }

    pub fn as_ivec2(self) -> IVec2 {
        self.map_into(|a| a as i32)
    }

    pub fn as_uvec2(self) -> UVec2 {
        self.map_into(|a| a as u32)
    }

    fn sum_of_products(self) -> V::Scalar {
        self.x + self.y
    }

    fn reduce_as_glam<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, combine: F) -> V::Scalar {
        self.reduce(combine)
    }

    pub fn extend(self, z: V::Scalar) -> V::Of3 {
        <V::Of3>::new(self.x, self.y, z)
    }
}

impl<V: SignedVector + Components2> V {
    pub fn perp(self) -> V {
        V::new(-self.y, self.x)
    }

    pub fn perp_dot(self, other: V) -> V::Scalar {
        self.x * other.y - self.y * other.x
    }

    pub fn rotate(self, other: V) -> V {
        V::new(self.x * other.x - self.y * other.y, self.y * other.x + self.x * other.y)
    }
}

impl<V: FloatVector + Components2> V {
    pub fn from_angle(angle: V::Scalar) -> V {
        V::new(angle.cos(), angle.sin())
    }

    pub fn to_angle(self) -> V::Scalar {
        self.y.atan2(self.x)
    }

    pub fn angle_to(self, other: V) -> V::Scalar {
        self.unsigned_angle(other) * self.perp_dot(other).signum()
    }

    pub fn rotate_angle(self, angle: V::Scalar) -> V {
        self.rotate(V::from_angle(angle))
    }

    pub fn rotate_towards(self, other: V, limit: V::Scalar) -> V {
        let whole = self.angle_to(other);
        let turn = limit.clamp(whole.abs() - <V::Scalar>::CONSTS_PI, whole.abs());
        self.rotate_angle(turn * whole.signum())
    }
}
