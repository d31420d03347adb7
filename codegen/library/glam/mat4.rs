//! `Mat4`.

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Mat4 {
    pub x_axis: Vec4,
    pub y_axis: Vec4,
    pub z_axis: Vec4,
    pub w_axis: Vec4,
}

pub fn mat4(x_axis: Vec4, y_axis: Vec4, z_axis: Vec4, w_axis: Vec4) -> Mat4 {
    Mat4 { x_axis, y_axis, z_axis, w_axis }
}

impl Matrix for Mat4 {
    type Column = Vec4;
}

impl Mat4 {
    const SIZE: usize = 4;

    fn from_fn<F: Fn(usize) -> Vec4>(column: F) -> Mat4 {
        Mat4 { x_axis: column(0), y_axis: column(1), z_axis: column(2), w_axis: column(3) }
    }

    pub fn from_cols(x_axis: Vec4, y_axis: Vec4, z_axis: Vec4, w_axis: Vec4) -> Mat4 {
        Mat4 { x_axis, y_axis, z_axis, w_axis }
    }

    pub fn from_rows(x: Vec4, y: Vec4, z: Vec4, w: Vec4) -> Mat4 {
        mat4(x, y, z, w).transpose()
    }

    pub fn from_cols_array(entries: &[f32; 16]) -> Mat4 {
        Mat4::from_cols_slice(entries)
    }

    pub fn from_rows_array(entries: &[f32; 16]) -> Mat4 {
        Mat4::from_rows_slice(entries)
    }

    pub fn from_cols_array_2d(columns: &[[f32; 4]; 4]) -> Mat4 {
        Mat4::from_fn(|index| Vec4::from_array(columns[index]))
    }

    pub fn to_cols_array(&self) -> [f32; 16] {
        let (a, b, c, d) = (self.x_axis, self.y_axis, self.z_axis, self.w_axis);
        [a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w]
    }

    pub fn to_rows_array(&self) -> [f32; 16] {
        self.transpose().to_cols_array()
    }

    pub fn to_cols_array_2d(&self) -> [[f32; 4]; 4] {
        [
            self.x_axis.to_array(),
            self.y_axis.to_array(),
            self.z_axis.to_array(),
            self.w_axis.to_array(),
        ]
    }

    pub fn col(&self, index: usize) -> Vec4 {
        match index {
            0 => self.x_axis,
            1 => self.y_axis,
            2 => self.z_axis,
            3 => self.w_axis,
            _ => panic!("index out of bounds"),
        }
    }

    pub fn col_mut(&mut self, index: usize) -> &mut Vec4 {
        match index {
            0 => &mut self.x_axis,
            1 => &mut self.y_axis,
            2 => &mut self.z_axis,
            3 => &mut self.w_axis,
            _ => panic!("index out of bounds"),
        }
    }

    fn apply(&self, vector: Vec4) -> Vec4 {
        self.x_axis * vector.x
            + self.y_axis * vector.y
            + self.z_axis * vector.z
            + self.w_axis * vector.w
    }

    pub fn mul_vec4(&self, vector: Vec4) -> Vec4 {
        self.apply(vector)
    }

    pub fn transpose_mul_vec4(&self, vector: Vec4) -> Vec4 {
        self.dot_columns(vector)
    }

    pub fn mul_mat4(&self, other: &Mat4) -> Mat4 {
        *self * *other
    }

    pub fn add_mat4(&self, other: &Mat4) -> Mat4 {
        *self + *other
    }

    pub fn sub_mat4(&self, other: &Mat4) -> Mat4 {
        *self - *other
    }

    /// The cofactors of a first column that these three follow.
    fn cofactors(a: Vec4, b: Vec4, c: Vec4) -> Vec4 {
        let xy = b.x * c.y - b.y * c.x;
        let xz = b.x * c.z - b.z * c.x;
        let xw = b.x * c.w - b.w * c.x;
        let yz = b.y * c.z - b.z * c.y;
        let yw = b.y * c.w - b.w * c.y;
        let zw = b.z * c.w - b.w * c.z;
        vec4(
            a.y * zw - a.z * yw + a.w * yz,
            -(a.x * zw - a.z * xw + a.w * xz),
            a.x * yw - a.y * xw + a.w * xy,
            -(a.x * yz - a.y * xz + a.z * xy),
        )
    }

    pub fn determinant(&self) -> f32 {
        (self.x_axis * Mat4::cofactors(self.y_axis, self.z_axis, self.w_axis)).element_sum()
    }

    pub fn inverse(&self) -> Mat4 {
        let (a, b, c, d) = (self.x_axis, self.y_axis, self.z_axis, self.w_axis);
        let first = Mat4::cofactors(b, c, d);
        let adjugate = Mat4::from_rows(
            first,
            -Mat4::cofactors(a, c, d),
            Mat4::cofactors(a, b, d),
            -Mat4::cofactors(a, b, c),
        );
        adjugate.mul_scalar(1.0 / a.dot(first))
    }

    pub fn from_mat3_translation(linear: Mat3, translation: Vec3) -> Mat4 {
        let (a, b, c) = (linear.x_axis, linear.y_axis, linear.z_axis);
        mat4(a.extend(0.0), b.extend(0.0), c.extend(0.0), translation.extend(1.0))
    }

    pub fn from_mat3(linear: Mat3) -> Mat4 {
        Mat4::from_mat3_translation(linear, Vec3::ZERO)
    }

    pub fn from_translation(translation: Vec3) -> Mat4 {
        Mat4::from_mat3_translation(Mat3::IDENTITY, translation)
    }

    pub fn from_scale(scale: Vec3) -> Mat4 {
        Mat4::from_diagonal(scale.extend(1.0))
    }

    pub fn from_quat(rotation: Quat) -> Mat4 {
        Mat4::from_mat3(Mat3::from_quat(rotation))
    }

    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Mat4 {
        Mat4::from_mat3(Mat3::from_axis_angle(axis, angle))
    }

    pub fn from_euler(order: EulerRot, a: f32, b: f32, c: f32) -> Mat4 {
        Mat4::from_mat3(Mat3::from_euler(order, a, b, c))
    }

    pub fn from_rotation_x(angle: f32) -> Mat4 {
        Mat4::from_mat3(Mat3::from_rotation_x(angle))
    }

    pub fn from_rotation_y(angle: f32) -> Mat4 {
        Mat4::from_mat3(Mat3::from_rotation_y(angle))
    }

    pub fn from_rotation_z(angle: f32) -> Mat4 {
        Mat4::from_mat3(Mat3::from_rotation_z(angle))
    }

    pub fn from_rotation_translation(rotation: Quat, translation: Vec3) -> Mat4 {
        Mat4::from_mat3_translation(Mat3::from_quat(rotation), translation)
    }

    pub fn from_scale_rotation_translation(scale: Vec3, rotation: Quat, translation: Vec3) -> Mat4 {
        Mat4::from_mat3_translation(
            Mat3::from_quat(rotation).mul_diagonal_scale(scale),
            translation,
        )
    }

    pub fn to_scale_rotation_translation(&self) -> (Vec3, Quat, Vec3) {
        let linear = Mat3::from_mat4(*self);
        let mut scale = Vec3::from_fn(|index| linear.col(index).length());
        scale.x *= linear.determinant().signum();
        (scale, Quat::from_mat3(&linear.mul_diagonal_scale(scale.recip())), self.w_axis.truncate())
    }

    pub fn transform_vector3(&self, vector: Vec3) -> Vec3 {
        Mat3::from_mat4(*self).apply(vector)
    }

    pub fn transform_point3(&self, point: Vec3) -> Vec3 {
        self.transform_vector3(point) + self.w_axis.truncate()
    }

    pub fn project_point3(&self, point: Vec3) -> Vec3 {
        self.apply(point.extend(1.0)).project()
    }

    pub fn transform_vector3a(&self, vector: Vec3A) -> Vec3A {
        self.transform_vector3(vector.to_vec3()).to_vec3a()
    }

    pub fn transform_point3a(&self, point: Vec3A) -> Vec3A {
        self.transform_point3(point.to_vec3()).to_vec3a()
    }

    pub fn project_point3a(&self, point: Vec3A) -> Vec3A {
        self.project_point3(point.to_vec3()).to_vec3a()
    }
}
