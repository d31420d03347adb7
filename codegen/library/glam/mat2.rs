//! `Mat2`.

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Mat2 {
    pub x_axis: Vec2,
    pub y_axis: Vec2,
}

pub fn mat2(x_axis: Vec2, y_axis: Vec2) -> Mat2 {
    Mat2 { x_axis, y_axis }
}

impl Matrix for Mat2 {
    type Column = Vec2;
}

impl Mat2 {
    const SIZE: usize = 2;

    fn from_fn<F: Fn(usize) -> Vec2>(column: F) -> Mat2 {
        Mat2 { x_axis: column(0), y_axis: column(1) }
    }

    pub fn from_cols(x_axis: Vec2, y_axis: Vec2) -> Mat2 {
        Mat2 { x_axis, y_axis }
    }

    pub fn from_rows(x: Vec2, y: Vec2) -> Mat2 {
        mat2(x, y).transpose()
    }

    pub fn from_cols_array(entries: &[f32; 4]) -> Mat2 {
        Mat2::from_cols_slice(entries)
    }

    pub fn from_rows_array(entries: &[f32; 4]) -> Mat2 {
        Mat2::from_rows_slice(entries)
    }

    pub fn from_cols_array_2d(columns: &[[f32; 2]; 2]) -> Mat2 {
        Mat2::from_fn(|index| Vec2::from_array(columns[index]))
    }

    pub fn to_cols_array(&self) -> [f32; 4] {
        let (a, b) = (self.x_axis, self.y_axis);
        [a.x, a.y, b.x, b.y]
    }

    pub fn to_rows_array(&self) -> [f32; 4] {
        self.transpose().to_cols_array()
    }

    pub fn to_cols_array_2d(&self) -> [[f32; 2]; 2] {
        [self.x_axis.to_array(), self.y_axis.to_array()]
    }

    pub fn col(&self, index: usize) -> Vec2 {
        match index {
            0 => self.x_axis,
            1 => self.y_axis,
            _ => panic!("index out of bounds"),
        }
    }

    pub fn col_mut(&mut self, index: usize) -> &mut Vec2 {
        match index {
            0 => &mut self.x_axis,
            1 => &mut self.y_axis,
            _ => panic!("index out of bounds"),
        }
    }

    fn apply(&self, vector: Vec2) -> Vec2 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    pub fn mul_vec2(&self, vector: Vec2) -> Vec2 {
        self.apply(vector)
    }

    pub fn transpose_mul_vec2(&self, vector: Vec2) -> Vec2 {
        self.dot_columns(vector)
    }

    pub fn mul_mat2(&self, other: &Mat2) -> Mat2 {
        *self * *other
    }

    pub fn add_mat2(&self, other: &Mat2) -> Mat2 {
        *self + *other
    }

    pub fn sub_mat2(&self, other: &Mat2) -> Mat2 {
        *self - *other
    }

    pub fn determinant(&self) -> f32 {
        self.x_axis.perp_dot(self.y_axis)
    }

    pub fn inverse(&self) -> Mat2 {
        let (a, b) = (self.x_axis, self.y_axis);
        mat2(vec2(b.y, -a.y), vec2(-b.x, a.x)).mul_scalar(1.0 / self.determinant())
    }

    pub fn from_angle(angle: f32) -> Mat2 {
        let direction = Vec2::from_angle(angle);
        mat2(direction, direction.perp())
    }

    pub fn from_scale_angle(scale: Vec2, angle: f32) -> Mat2 {
        Mat2::from_angle(angle).mul_diagonal_scale(scale)
    }

    pub fn from_mat3(matrix: Mat3) -> Mat2 {
        mat2(matrix.x_axis.truncate(), matrix.y_axis.truncate())
    }
}
