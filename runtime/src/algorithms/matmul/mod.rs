//! The product of two matrices.

mod host;
mod kernels;

use super::{Check, Number};
use crate::backend::Algorithm;
use crate::{AsBuffer, AsBufferMut, Result};
use kernels::Shape;

/// `f32` or `f64`.
pub trait Float: Number + host::Gemm {}

impl Float for f32 {}
impl Float for f64 {}

/// The shape of a product for [`matmul_with`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matmul {
    size: [usize; 3],
    are_transposed: [bool; 2],
    batches: usize,
}

impl Matmul {
    /// `a` has `rows × inner` elements, `b` has `inner × columns`, and the product has
    /// `rows × columns`. All are stored row by row.
    pub fn new([rows, inner, columns]: [usize; 3]) -> Self {
        Self { size: [rows, inner, columns], are_transposed: [false; 2], batches: 1 }
    }

    /// Whether `a` is stored as its transpose, in `inner` rows.
    #[must_use]
    pub fn with_transposed_a(self, is_transposed: bool) -> Self {
        Self { are_transposed: [is_transposed, self.are_transposed[1]], ..self }
    }

    /// Whether `b` is stored as its transpose, in `columns` rows.
    #[must_use]
    pub fn with_transposed_b(self, is_transposed: bool) -> Self {
        Self { are_transposed: [self.are_transposed[0], is_transposed], ..self }
    }

    /// Each buffer holds so many matrices, one after the other.
    #[must_use]
    pub fn with_batches(self, batches: usize) -> Self {
        Self { batches, ..self }
    }

    fn shape(self) -> Shape {
        let ([rows, inner, columns], [a, b]) = (self.size, self.are_transposed);
        let a_steps = if a { [1, rows] } else { [inner, 1] };
        let b_steps = if b { [1, inner] } else { [columns, 1] };
        Shape { batches: self.batches, rows, inner, columns, a_steps, b_steps, part_len: inner }
    }
}

/// Sets `product` to `a` times `b`. All are stored row by row: `a` has `rows × inner` elements,
/// `b` has `inner × columns`, and `product` has `rows × columns`.
///
/// # Errors
///
/// If a buffer has another length, or the contexts differ.
pub fn matmul(
    [rows, inner, columns]: [usize; 3],
    a: &impl AsBuffer<f32>,
    b: &impl AsBuffer<f32>,
    product: &mut impl AsBufferMut<f32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("matmul");
    multiply(Matmul::new([rows, inner, columns]), a, b, product)
}

/// Like [`matmul`], but for `f64` too, with transposed factors, and for many pairs at once.
///
/// # Errors
///
/// If a buffer has another length, or the contexts differ.
pub fn matmul_with<T: Float>(
    matmul: Matmul,
    a: &impl AsBuffer<T>,
    b: &impl AsBuffer<T>,
    product: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("matmul_with");
    multiply(matmul, a, b, product)
}

fn multiply<T: Float>(
    matmul: Matmul,
    a: &impl AsBuffer<T>,
    b: &impl AsBuffer<T>,
    product: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let (a, b, product) = (a.region(), b.region(), product.region_mut());
    let (check, shape @ Shape { batches, rows, inner, columns, .. }) =
        (Check(&a.buffer.context), matmul.shape());
    let len = |rows: usize, columns| rows.saturating_mul(columns).saturating_mul(batches);
    check.len("a", a, len(rows, inner))?;
    check.len("b", b, len(inner, columns))?;
    check.len("product", product.as_region(), len(rows, columns))?;
    if [batches, rows, inner, columns].contains(&0) {
        return product.fill(&[0; 8][..size_of::<T>()]);
    }
    product.replace(|product| match check.0.backend().prefers_routines() {
        true => T::queue(shape, [a, b], product),
        false => kernels::launch::<T>(shape, [a, b], product),
    })
}
