//! What glam's square matrices share, as templates over their columns.

#[family]
trait Matrix {
    #[internal]
    type Column;
}

impl<M: Matrix> M {
    pub const ZERO: M = M::from_fn(|_| <M::Column>::ZERO);
    pub const NAN: M = M::from_fn(|_| <M::Column>::NAN);
    pub const IDENTITY: M = M::from_fn(|column| <M::Column>::axis(column, 1));

    fn from_entries<F: Fn(usize, usize) -> f32>(entry: F) -> M {
        M::from_fn(|column| <M::Column>::from_fn(|row| entry(column, row)))
    }

    pub fn from_diagonal(diagonal: M::Column) -> M {
        M::from_entries(|column, row| if column == row { *diagonal.component(row) } else { 0.0 })
    }

    pub fn from_cols_slice(slice: &[f32]) -> M {
        M::from_entries(|column, row| slice[column * M::SIZE + row])
    }

    pub fn from_rows_slice(slice: &[f32]) -> M {
        M::from_entries(|column, row| slice[row * M::SIZE + column])
    }

    pub fn write_cols_to_slice(&self, slice: &mut [f32]) {
        slice[..M::SIZE * M::SIZE].copy_from_slice(&self.to_cols_array());
    }

    pub fn row(&self, index: usize) -> M::Column {
        <M::Column>::from_fn(|column| *self.col(column).component(index))
    }

    pub fn set_row(&mut self, index: usize, row: M::Column) {
        row.fold_indexed((), |_, column, a| *self.col_mut(column).component(index) = a)
    }

    pub fn diagonal(&self) -> M::Column {
        <M::Column>::from_fn(|index| *self.col(index).component(index))
    }

    pub fn transpose(&self) -> M {
        M::from_fn(|index| self.row(index))
    }

    fn all_columns<F: Fn(usize, M::Column) -> bool>(&self, test: F) -> bool {
        self.x_axis.fold_indexed(true, |all, index, _| all & test(index, self.col(index)))
    }

    pub fn is_finite(&self) -> bool {
        self.all_columns(|_, column| column.is_finite())
    }

    pub fn is_nan(&self) -> bool {
        !self.all_columns(|_, column| !column.is_nan())
    }

    pub fn abs_diff_eq(&self, other: M, tolerance: f32) -> bool {
        self.all_columns(|index, column| column.abs_diff_eq(other.col(index), tolerance))
    }

    pub fn try_inverse(&self) -> Option<M> {
        let inverse = self.inverse();
        if inverse.is_finite() { Some(inverse) } else { None }
    }

    pub fn inverse_or_zero(&self) -> M {
        self.try_inverse().unwrap_or(M::ZERO)
    }

    pub fn abs(&self) -> M {
        M::from_fn(|index| self.col(index).abs())
    }

    pub fn recip(&self) -> M {
        M::from_fn(|index| self.col(index).recip())
    }

    pub fn mul_scalar(&self, factor: f32) -> M {
        M::from_fn(|index| self.col(index) * factor)
    }

    pub fn div_scalar(&self, divisor: f32) -> M {
        M::from_fn(|index| self.col(index) / divisor)
    }

    pub fn mul_diagonal_scale(&self, scale: M::Column) -> M {
        M::from_fn(|index| self.col(index) * *scale.component(index))
    }

    fn dot_columns(&self, vector: M::Column) -> M::Column {
        <M::Column>::from_fn(|index| self.col(index).dot(vector))
    }
}

impl<M: Matrix> Default for M {
    fn default() -> M {
        M::IDENTITY
    }
}
