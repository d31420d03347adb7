//! Vectors of three and of four numbers.

impl<V: NumberVector + Components3> V {
    pub const AXES: [V; 3] = [V::X, V::Y, V::Z];

    pub fn to_array(&self) -> [V::Scalar; 3] {
        [self.x, self.y, self.z]
    }

    pub fn as_vec3(self) -> Vec3 {
        self.map_into(|a| a as f32)
    }

    pub fn as_vec3a(self) -> Vec3A {
        self.map_into(|a| a as f32)
    }

    pub fn as_dvec3(self) -> DVec3 {
        self.map_into(|a| a as f64)
    }

    pub fn as_ivec3(self) -> IVec3 {
        self.map_into(|a| a as i32)
    }

    pub fn as_uvec3(self) -> UVec3 {
        self.map_into(|a| a as u32)
    }

    fn sum_of_products(self) -> V::Scalar {
        self.x + self.y + self.z
    }

    fn reduce_as_glam<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, combine: F) -> V::Scalar {
        self.reduce(combine)
    }

    pub fn extend(self, w: V::Scalar) -> V::Of4 {
        <V::Of4>::new(self.x, self.y, self.z, w)
    }

    pub fn truncate(self) -> V::Of2 {
        <V::Of2>::new(self.x, self.y)
    }

    pub fn cross(self, other: V) -> V {
        V::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }
}

impl<V: FloatVector + Components3> V {
    pub fn from_homogeneous(point: V::Of4) -> V {
        V::new(point.x, point.y, point.z) / point.w
    }

    pub fn to_homogeneous(self) -> V::Of4 {
        self.extend(1.0)
    }

    pub fn angle_between(self, other: V) -> V::Scalar {
        self.unsigned_angle(other)
    }

    pub fn angle_to(self, other: V, axis: V) -> V::Scalar {
        self.cross(other).dot(axis).atan2(self.dot(other))
    }

    pub fn rotate_x(self, angle: V::Scalar) -> V {
        let turned = <V::Of2>::new(self.y, self.z).rotate_angle(angle);
        V::new(self.x, turned.x, turned.y)
    }

    pub fn rotate_y(self, angle: V::Scalar) -> V {
        let turned = <V::Of2>::new(self.z, self.x).rotate_angle(angle);
        V::new(turned.y, self.y, turned.x)
    }

    pub fn rotate_z(self, angle: V::Scalar) -> V {
        let turned = <V::Of2>::new(self.x, self.y).rotate_angle(angle);
        V::new(turned.x, turned.y, self.z)
    }

    fn rotate_by_quaternion(self, imaginary: V, real: V::Scalar) -> V {
        let along = self * (real * real - imaginary.length_squared())
            + imaginary * (self.dot(imaginary) * 2.0);
        along + imaginary.cross(self) * (real * 2.0)
    }

    pub fn rotate_axis(self, axis: V, angle: V::Scalar) -> V {
        let (sin, cos) = (angle * 0.5).sin_cos();
        self.rotate_by_quaternion(axis * sin, cos)
    }

    pub fn rotate_towards(self, other: V, limit: V::Scalar) -> V {
        let whole = self.unsigned_angle(other);
        let axis = self.cross(other).normalize_or(self.any_orthogonal_vector().normalize());
        self.rotate_axis(axis, limit.clamp(whole - <V::Scalar>::CONSTS_PI, whole))
    }

    pub fn any_orthogonal_vector(self) -> V {
        if self.x.abs() > self.y.abs() {
            V::new(-self.z, 0.0, self.x)
        } else {
            V::new(0.0, self.z, -self.y)
        }
    }

    pub fn any_orthonormal_vector(self) -> V {
        self.any_orthonormal_pair().1
    }

    /// The branch-free basis of Duff and others.
    pub fn any_orthonormal_pair(self) -> (V, V) {
        let (x, y, sign) = (self.x, self.y, self.z.signum());
        let scale = -1.0 / (sign + self.z);
        let mixed = x * y * scale;
        let first = V::new(1.0 + sign * x * x * scale, sign * mixed, -sign * x);
        (first, V::new(mixed, sign + y * y * scale, -y))
    }

    pub fn slerp(self, other: V, t: V::Scalar) -> V {
        let (from, to) = (self.length(), other.length());
        let length = from + (to - from) * t;
        let cosine = self.dot(other) / (from * to);
        if cosine.abs() < 1.0 - 3e-7 {
            let angle = cosine.acos();
            let start = self * (length / from) * (angle * (1.0 - t)).sin();
            (start + other * (length / to) * (angle * t).sin()) * angle.sin().recip()
        } else if cosine < 0.0 {
            let axis = self.any_orthogonal_vector().normalize();
            self.rotate_axis(axis, <V::Scalar>::CONSTS_PI * t) * (length / from)
        } else {
            self.lerp(other, t)
        }
    }
}

impl Vec3 {
    pub fn to_vec3a(self) -> Vec3A {
        Vec3A::new(self.x, self.y, self.z)
    }
}

impl Vec3A {
    pub fn to_vec3(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    pub fn from_vec4(vector: Vec4) -> Vec3A {
        Vec3A::new(vector.x, vector.y, vector.z)
    }
}

impl<V: NumberVector + Components4> V {
    pub const AXES: [V; 4] = [V::X, V::Y, V::Z, V::W];

    pub fn to_array(&self) -> [V::Scalar; 4] {
        [self.x, self.y, self.z, self.w]
    }

    pub fn as_vec4(self) -> Vec4 {
        self.map_into(|a| a as f32)
    }

    pub fn as_dvec4(self) -> DVec4 {
        self.map_into(|a| a as f64)
    }

    pub fn as_ivec4(self) -> IVec4 {
        self.map_into(|a| a as i32)
    }

    pub fn as_uvec4(self) -> UVec4 {
        self.map_into(|a| a as u32)
    }

    fn sum_of_products(self) -> V::Scalar {
        if V::IS_SIMD {
            (self.x + self.z) + (self.y + self.w)
        } else {
            self.x + self.y + self.z + self.w
        }
    }

    fn reduce_as_glam<F: Fn(V::Scalar, V::Scalar) -> V::Scalar>(self, combine: F) -> V::Scalar {
        if V::IS_SIMD {
            combine(combine(self.x, self.y), combine(self.z, self.w))
        } else {
            self.reduce(combine)
        }
    }

    pub fn truncate(self) -> V::Of3 {
        <V::Of3>::new(self.x, self.y, self.z)
    }
}

impl<V: FloatVector + Components4> V {
    pub fn project(self) -> V::Of3 {
        self.truncate() / self.w
    }
}
