//! `Mat3`.

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Mat3 {
    pub x_axis: Vec3,
    pub y_axis: Vec3,
    pub z_axis: Vec3,
}

pub fn mat3(x_axis: Vec3, y_axis: Vec3, z_axis: Vec3) -> Mat3 {
    Mat3 { x_axis, y_axis, z_axis }
}

impl Matrix for Mat3 {
    type Column = Vec3;
}

impl Mat3 {
    const SIZE: usize = 3;

    fn from_fn<F: Fn(usize) -> Vec3>(column: F) -> Mat3 {
        Mat3 { x_axis: column(0), y_axis: column(1), z_axis: column(2) }
    }

    pub fn from_cols(x_axis: Vec3, y_axis: Vec3, z_axis: Vec3) -> Mat3 {
        Mat3 { x_axis, y_axis, z_axis }
    }

    pub fn from_rows(x: Vec3, y: Vec3, z: Vec3) -> Mat3 {
        mat3(x, y, z).transpose()
    }

    pub fn from_cols_array(entries: &[f32; 9]) -> Mat3 {
        Mat3::from_cols_slice(entries)
    }

    pub fn from_rows_array(entries: &[f32; 9]) -> Mat3 {
        Mat3::from_rows_slice(entries)
    }

    pub fn from_cols_array_2d(columns: &[[f32; 3]; 3]) -> Mat3 {
        Mat3::from_fn(|index| Vec3::from_array(columns[index]))
    }

    pub fn to_cols_array(&self) -> [f32; 9] {
        let (a, b, c) = (self.x_axis, self.y_axis, self.z_axis);
        [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z]
    }

    pub fn to_rows_array(&self) -> [f32; 9] {
        self.transpose().to_cols_array()
    }

    pub fn to_cols_array_2d(&self) -> [[f32; 3]; 3] {
        [self.x_axis.to_array(), self.y_axis.to_array(), self.z_axis.to_array()]
    }

    pub fn col(&self, index: usize) -> Vec3 {
        match index {
            0 => self.x_axis,
            1 => self.y_axis,
            2 => self.z_axis,
            _ => panic!("index out of bounds"),
        }
    }

    pub fn col_mut(&mut self, index: usize) -> &mut Vec3 {
        match index {
            0 => &mut self.x_axis,
            1 => &mut self.y_axis,
            2 => &mut self.z_axis,
            _ => panic!("index out of bounds"),
        }
    }

    fn apply(&self, vector: Vec3) -> Vec3 {
        self.x_axis * vector.x + self.y_axis * vector.y + self.z_axis * vector.z
    }

    pub fn mul_vec3(&self, vector: Vec3) -> Vec3 {
        self.apply(vector)
    }

    pub fn transpose_mul_vec3(&self, vector: Vec3) -> Vec3 {
        self.dot_columns(vector)
    }

    pub fn mul_mat3(&self, other: &Mat3) -> Mat3 {
        *self * *other
    }

    pub fn add_mat3(&self, other: &Mat3) -> Mat3 {
        *self + *other
    }

    pub fn sub_mat3(&self, other: &Mat3) -> Mat3 {
        *self - *other
    }

    pub fn determinant(&self) -> f32 {
        self.x_axis.dot(self.y_axis.cross(self.z_axis))
    }

    pub fn inverse(&self) -> Mat3 {
        let (a, b, c) = (self.x_axis, self.y_axis, self.z_axis);
        let first = b.cross(c);
        Mat3::from_rows(first, c.cross(a), a.cross(b)).mul_scalar(1.0 / a.dot(first))
    }

    pub fn mul_vec3a(&self, vector: Vec3A) -> Vec3A {
        self.apply(vector.to_vec3()).to_vec3a()
    }

    pub fn from_mat2(matrix: Mat2) -> Mat3 {
        mat3(matrix.x_axis.extend(0.0), matrix.y_axis.extend(0.0), Vec3::Z)
    }

    pub fn from_mat4(matrix: Mat4) -> Mat3 {
        Mat3::from_fn(|index| matrix.col(index).truncate())
    }

    pub fn from_quat(rotation: Quat) -> Mat3 {
        let v = rotation.xyz();
        let twice = v + v;
        let (square, skew) = (v * twice, twice * rotation.w);
        let diagonal = vec3(square.y + square.z, square.x + square.z, square.x + square.y);
        Mat3::rotation(1.0 - diagonal, vec3(v.y * twice.z, v.x * twice.z, v.x * twice.y), skew)
    }

    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Mat3 {
        let (sin, cos) = angle.sin_cos();
        let mixed = vec3(axis.y * axis.z, axis.x * axis.z, axis.x * axis.y);
        Mat3::rotation(axis * axis * (1.0 - cos) + cos, mixed * (1.0 - cos), axis * sin)
    }

    /// Off the diagonal, each component is for the two entries that do not involve its axis.
    fn rotation(diagonal: Vec3, symmetric: Vec3, skew: Vec3) -> Mat3 {
        let (sum, difference) = (symmetric + skew, symmetric - skew);
        mat3(
            vec3(diagonal.x, sum.z, difference.y),
            vec3(difference.z, diagonal.y, sum.x),
            vec3(sum.y, difference.x, diagonal.z),
        )
    }

    pub fn from_euler(order: EulerRot, a: f32, b: f32, c: f32) -> Mat3 {
        Mat3::from_quat(Quat::from_euler(order, a, b, c))
    }

    pub fn from_rotation_x(angle: f32) -> Mat3 {
        let (sin, cos) = angle.sin_cos();
        mat3(Vec3::X, vec3(0.0, cos, sin), vec3(0.0, -sin, cos))
    }

    pub fn from_rotation_y(angle: f32) -> Mat3 {
        let (sin, cos) = angle.sin_cos();
        mat3(vec3(cos, 0.0, -sin), Vec3::Y, vec3(sin, 0.0, cos))
    }

    pub fn from_rotation_z(angle: f32) -> Mat3 {
        Mat3::from_mat2(Mat2::from_angle(angle))
    }

    pub fn from_angle(angle: f32) -> Mat3 {
        Mat3::from_rotation_z(angle)
    }

    pub fn from_scale(scale: Vec2) -> Mat3 {
        Mat3::from_diagonal(scale.extend(1.0))
    }

    pub fn from_translation(translation: Vec2) -> Mat3 {
        mat3(Vec3::X, Vec3::Y, translation.extend(1.0))
    }

    pub fn from_scale_angle_translation(scale: Vec2, angle: f32, translation: Vec2) -> Mat3 {
        let linear = Mat3::from_mat2(Mat2::from_scale_angle(scale, angle));
        Mat3 { z_axis: translation.extend(1.0), ..linear }
    }

    pub fn transform_vector2(&self, vector: Vec2) -> Vec2 {
        Mat2::from_mat3(*self).apply(vector)
    }

    pub fn transform_point2(&self, point: Vec2) -> Vec2 {
        self.transform_vector2(point) + self.z_axis.truncate()
    }
}
