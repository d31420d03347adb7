//! `Quat`.

#[derive(Clone, Copy, PartialEq)]
pub struct Quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

pub fn quat(x: f32, y: f32, z: f32, w: f32) -> Quat {
    Quat { x, y, z, w }
}

impl Default for Quat {
    fn default() -> Quat {
        Quat::IDENTITY
    }
}

impl Quat {
    pub const IDENTITY: Quat = quat(0.0, 0.0, 0.0, 1.0);
    pub const NAN: Quat = Quat::from_vec4(Vec4::NAN);

    pub fn from_xyzw(x: f32, y: f32, z: f32, w: f32) -> Quat {
        Quat { x, y, z, w }
    }

    pub fn from_vec4(vector: Vec4) -> Quat {
        quat(vector.x, vector.y, vector.z, vector.w)
    }

    fn to_vec4(self) -> Vec4 {
        vec4(self.x, self.y, self.z, self.w)
    }

    pub fn from_array(array: [f32; 4]) -> Quat {
        Quat::from_vec4(Vec4::from_array(array))
    }

    pub fn to_array(&self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }

    pub fn from_slice(slice: &[f32]) -> Quat {
        Quat::from_vec4(Vec4::from_slice(slice))
    }

    pub fn write_to_slice(self, slice: &mut [f32]) {
        self.to_vec4().write_to_slice(slice);
    }

    pub fn xyz(self) -> Vec3 {
        vec3(self.x, self.y, self.z)
    }

    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Quat {
        let (sin, cos) = (angle * 0.5).sin_cos();
        quat(axis.x * sin, axis.y * sin, axis.z * sin, cos)
    }

    pub fn from_scaled_axis(axis: Vec3) -> Quat {
        let angle = axis.length();
        if angle == 0.0 { Quat::IDENTITY } else { Quat::from_axis_angle(axis / angle, angle) }
    }

    pub fn from_rotation_x(angle: f32) -> Quat {
        Quat { x: (angle * 0.5).sin(), w: (angle * 0.5).cos(), ..Quat::IDENTITY }
    }

    pub fn from_rotation_y(angle: f32) -> Quat {
        Quat { y: (angle * 0.5).sin(), w: (angle * 0.5).cos(), ..Quat::IDENTITY }
    }

    pub fn from_rotation_z(angle: f32) -> Quat {
        Quat { z: (angle * 0.5).sin(), w: (angle * 0.5).cos(), ..Quat::IDENTITY }
    }

    /// The diagonal gives a component that is not small, and the other entries its products with the rest.
    pub fn from_rotation_axes(a: Vec3, b: Vec3, c: Vec3) -> Quat {
        let (scaled, large) = if c.z <= 0.0 {
            let spread = b.y - a.x;
            let large = 1.0 - c.z + spread.abs();
            if spread <= 0.0 {
                (quat(large, a.y + b.x, a.z + c.x, b.z - c.y), large)
            } else {
                (quat(a.y + b.x, large, b.z + c.y, c.x - a.z), large)
            }
        } else {
            let spread = b.y + a.x;
            let large = 1.0 + c.z + spread.abs();
            if spread <= 0.0 {
                (quat(a.z + c.x, b.z + c.y, large, a.y - b.x), large)
            } else {
                (quat(b.z - c.y, c.x - a.z, a.y - b.x, large), large)
            }
        };
        scaled * (0.5 / large.sqrt())
    }

    pub fn from_mat3(matrix: &Mat3) -> Quat {
        Quat::from_rotation_axes(matrix.x_axis, matrix.y_axis, matrix.z_axis)
    }

    pub fn from_mat4(matrix: &Mat4) -> Quat {
        Quat::from_mat3(&Mat3::from_mat4(*matrix))
    }

    pub fn from_rotation_arc(from: Vec3, to: Vec3) -> Quat {
        let cosine = from.dot(to);
        let parallel = 1.0 - 2.0 * f32::EPSILON;
        if cosine > parallel {
            Quat::IDENTITY
        } else if cosine < -parallel {
            Quat::from_axis_angle(from.any_orthonormal_vector(), f32::CONSTS_PI)
        } else {
            Quat::from_vec4(from.cross(to).extend(1.0 + cosine).normalize())
        }
    }

    pub fn from_rotation_arc_colinear(from: Vec3, to: Vec3) -> Quat {
        Quat::from_rotation_arc(from, if from.dot(to) < 0.0 { -to } else { to })
    }

    pub fn to_axis_angle(self) -> (Vec3, f32) {
        let sin = self.xyz().length();
        if sin >= 1e-8 { (self.xyz() / sin, 2.0 * sin.atan2(self.w)) } else { (Vec3::X, 0.0) }
    }

    pub fn to_scaled_axis(self) -> Vec3 {
        let (axis, angle) = self.to_axis_angle();
        axis * angle
    }

    pub fn conjugate(self) -> Quat {
        quat(-self.x, -self.y, -self.z, self.w)
    }

    pub fn inverse(self) -> Quat {
        self.conjugate()
    }

    pub fn dot(self, other: Quat) -> f32 {
        self.to_vec4().dot(other.to_vec4())
    }

    pub fn length(self) -> f32 {
        self.to_vec4().length()
    }

    pub fn length_squared(self) -> f32 {
        self.to_vec4().length_squared()
    }

    pub fn length_recip(self) -> f32 {
        self.to_vec4().length_recip()
    }

    pub fn is_finite(self) -> bool {
        self.to_vec4().is_finite()
    }

    pub fn is_nan(self) -> bool {
        self.to_vec4().is_nan()
    }

    pub fn is_normalized(self) -> bool {
        self.to_vec4().is_normalized()
    }

    pub fn normalize(self) -> Quat {
        Quat::from_vec4(self.to_vec4().normalize())
    }

    pub fn is_near_identity(self) -> bool {
        self.w.abs() > 1.0 - 1e-6
    }

    pub fn abs_diff_eq(self, other: Quat, tolerance: f32) -> bool {
        self.to_vec4().abs_diff_eq(other.to_vec4(), tolerance)
    }

    pub fn angle_between(self, other: Quat) -> f32 {
        2.0 * self.dot(other).abs().clamp(0.0, 1.0).acos()
    }

    /// Of the two quaternions for this rotation, the one that is the shorter way from `other`.
    fn nearest_to(self, other: Quat) -> Quat {
        if self.dot(other) < 0.0 { -self } else { self }
    }

    pub fn lerp(self, end: Quat, t: f32) -> Quat {
        (self * (1.0 - t) + end.nearest_to(self) * t).normalize()
    }

    pub fn slerp(self, end: Quat, t: f32) -> Quat {
        self.slerp_long(end.nearest_to(self), t)
    }

    pub fn slerp_long(self, end: Quat, t: f32) -> Quat {
        let cosine = self.dot(end);
        if cosine.abs() > 1.0 - f32::EPSILON {
            return (self * (1.0 - t) + end * t).normalize();
        }
        let angle = cosine.acos();
        (self * (angle * (1.0 - t)).sin() + end * (angle * t).sin()) / angle.sin()
    }

    pub fn mul_vec3(self, vector: Vec3) -> Vec3 {
        vector.rotate_by_quaternion(self.xyz(), self.w)
    }

    pub fn mul_vec3a(self, vector: Vec3A) -> Vec3A {
        self.mul_vec3(vector.to_vec3()).to_vec3a()
    }

    pub fn mul_quat(self, other: Quat) -> Quat {
        let (a, b) = (self, other);
        quat(
            (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
            (a.w * b.y - a.x * b.z) + (a.y * b.w + a.z * b.x),
            (a.w * b.z + a.x * b.y) + (a.z * b.w - a.y * b.x),
            (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
        )
    }
}
