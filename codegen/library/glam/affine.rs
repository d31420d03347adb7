//! `Affine2` and `Affine3A`.

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Affine2 {
    pub matrix2: Mat2,
    pub translation: Vec2,
}

impl Affine2 {
    pub const IDENTITY: Affine2 = Affine2::from_mat2(Mat2::IDENTITY);

    pub fn from_mat2_translation(matrix2: Mat2, translation: Vec2) -> Affine2 {
        Affine2 { matrix2, translation }
    }

    pub fn from_mat2(matrix2: Mat2) -> Affine2 {
        Affine2 { matrix2, translation: Vec2::ZERO }
    }

    pub fn from_translation(translation: Vec2) -> Affine2 {
        Affine2 { matrix2: Mat2::IDENTITY, translation }
    }

    pub fn from_scale(scale: Vec2) -> Affine2 {
        Affine2::from_mat2(Mat2::from_diagonal(scale))
    }

    pub fn from_angle(angle: f32) -> Affine2 {
        Affine2::from_mat2(Mat2::from_angle(angle))
    }

    pub fn from_angle_translation(angle: f32, translation: Vec2) -> Affine2 {
        Affine2 { matrix2: Mat2::from_angle(angle), translation }
    }

    pub fn from_scale_angle_translation(scale: Vec2, angle: f32, translation: Vec2) -> Affine2 {
        Affine2 { matrix2: Mat2::from_scale_angle(scale, angle), translation }
    }

    pub fn transform_vector2(&self, vector: Vec2) -> Vec2 {
        self.matrix2 * vector
    }

    pub fn transform_point2(&self, point: Vec2) -> Vec2 {
        self.matrix2 * point + self.translation
    }

    pub fn inverse(&self) -> Affine2 {
        let matrix2 = self.matrix2.inverse();
        Affine2 { matrix2, translation: -(matrix2 * self.translation) }
    }
}

impl Default for Affine2 {
    fn default() -> Affine2 {
        Affine2::IDENTITY
    }
}

impl Mul<Affine2> for Affine2 {
    type Output = Affine2;

    fn mul(self, other: Affine2) -> Affine2 {
        let translation = self.transform_point2(other.translation);
        Affine2 { matrix2: self.matrix2 * other.matrix2, translation }
    }
}

// Its `matrix3` is a `Mat3A`, which kernels lack.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Affine3A {
    linear: Mat3,
    pub translation: Vec3A,
}

impl Affine3A {
    pub const IDENTITY: Affine3A = Affine3A::from_mat3(Mat3::IDENTITY);

    pub fn from_mat3_translation(linear: Mat3, translation: Vec3) -> Affine3A {
        Affine3A { linear, translation: translation.to_vec3a() }
    }

    pub fn from_mat3(linear: Mat3) -> Affine3A {
        Affine3A::from_mat3_translation(linear, Vec3::ZERO)
    }

    pub fn from_translation(translation: Vec3) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::IDENTITY, translation)
    }

    pub fn from_scale(scale: Vec3) -> Affine3A {
        Affine3A::from_mat3(Mat3::from_diagonal(scale))
    }

    pub fn from_quat(rotation: Quat) -> Affine3A {
        Affine3A::from_mat3(Mat3::from_quat(rotation))
    }

    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Affine3A {
        Affine3A::from_mat3(Mat3::from_axis_angle(axis, angle))
    }

    pub fn from_rotation_x(angle: f32) -> Affine3A {
        Affine3A::from_mat3(Mat3::from_rotation_x(angle))
    }

    pub fn from_rotation_y(angle: f32) -> Affine3A {
        Affine3A::from_mat3(Mat3::from_rotation_y(angle))
    }

    pub fn from_rotation_z(angle: f32) -> Affine3A {
        Affine3A::from_mat3(Mat3::from_rotation_z(angle))
    }

    pub fn from_rotation_translation(rotation: Quat, translation: Vec3) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_quat(rotation), translation)
    }

    pub fn from_scale_rotation_translation(scale: Vec3, rotation: Quat, by: Vec3) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_quat(rotation).mul_diagonal_scale(scale), by)
    }

    pub fn transform_vector3a(&self, vector: Vec3A) -> Vec3A {
        self.linear * vector
    }

    pub fn transform_point3a(&self, point: Vec3A) -> Vec3A {
        self.linear * point + self.translation
    }

    pub fn transform_vector3(&self, vector: Vec3) -> Vec3 {
        self.linear * vector
    }

    pub fn transform_point3(&self, point: Vec3) -> Vec3 {
        self.linear * point + self.translation.to_vec3()
    }

    pub fn inverse(&self) -> Affine3A {
        let linear = self.linear.inverse();
        Affine3A { linear, translation: -(linear * self.translation) }
    }
}

impl Default for Affine3A {
    fn default() -> Affine3A {
        Affine3A::IDENTITY
    }
}

impl Mul<Affine3A> for Affine3A {
    type Output = Affine3A;

    fn mul(self, other: Affine3A) -> Affine3A {
        let translation = self.transform_point3a(other.translation);
        Affine3A { linear: self.linear * other.linear, translation }
    }
}
