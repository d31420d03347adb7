//! The product on the CPU: the `matrixmultiply` crate, or plain loops where its blocks would be
//! mostly padding.

use super::Shape;
use crate::algorithms::vectorised;
use crate::buffer::{Region, RegionMut, pieces};
use crate::{Result, bytes::AlignedBytes, parallel, routine};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use std::ops::{AddAssign, Mul, Range};

/// Less work, in multiplications, is not worth another core.
const LEAST_WORK: usize = 128 << 10;
/// A product with fewer elements is shared out by its terms. It does not depend on the cores, so
/// neither does the result.
const SMALL_PRODUCT: usize = 8 << 10;
const FEW_ROWS: usize = 128;
const MOST_PARTS: usize = 16;
/// With fewer rows or terms, `matrixmultiply` would mostly copy and pad.
const THIN: usize = 5;
/// Running sums in a dot product, and running totals of a row that stay in the cache.
const LANES: usize = 32;
const STRIP: usize = 2048;

type Call<T> = unsafe fn(
    usize,
    usize,
    usize,
    T,
    *const T,
    isize,
    isize,
    *const T,
    isize,
    isize,
    T,
    *mut T,
    isize,
    isize,
);

pub trait Gemm: Pod + Mul<Output = Self> + AddAssign + From<u8> + Send + Sync {
    const CALL: Call<Self>;

    fn queue(shape: Shape, factors: [Region; 2], product: RegionMut) -> Result<()>;
}

macro_rules! gemm {
    ($($float:ty: $call:ident),+) => {$(
        impl Gemm for $float {
            const CALL: Call<Self> = matrixmultiply::$call;

            fn queue(shape: Shape, factors: [Region; 2], product: RegionMut) -> Result<()> {
                routine::queue("matmul", factors, [product], move |factors, [product]| {
                    multiply::<Self>(shape, factors.map(cast_slice), cast_slice_mut(product))
                })
            }
        }
    )+};
}

gemm!(f32: sgemm, f64: dgemm);

/// Its first element is the first of `values`.
#[derive(Clone, Copy)]
struct Matrix<'a, T> {
    values: &'a [T],
    size: [usize; 2],
    steps: [usize; 2],
}

impl<T: Copy> Matrix<'_, T> {
    fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let values = &self.values[rows.start * self.steps[0] + columns.start * self.steps[1]..];
        Self { values, size: [rows.len(), columns.len()], ..self }
    }

    fn transposed(self) -> Self {
        Self { size: [self.size[1], self.size[0]], steps: [self.steps[1], self.steps[0]], ..self }
    }

    #[inline(always)]
    fn at(self, row: usize, column: usize) -> T {
        self.values[row * self.steps[0] + column * self.steps[1]]
    }

    fn has_whole_rows(self) -> bool {
        self.steps[1] == 1 || self.size[1] == 1
    }

    /// Only if it has whole rows.
    #[inline(always)]
    fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.steps[0]..][..self.size[1]]
    }
}

fn multiply<T: Gemm>(shape: Shape, [a, b]: [&[T]; 2], product: &mut [T]) -> Result<()> {
    let Shape { batches, rows, inner, columns, a_steps, b_steps, .. } = shape;
    let factors = |batch: usize| {
        let a = Matrix { values: &a[batch * rows * inner..], size: [rows, inner], steps: a_steps };
        (
            a,
            Matrix {
                values: &b[batch * inner * columns..],
                size: [inner, columns],
                steps: b_steps,
            },
        )
    };
    if batches == 1 {
        let (a, b) = factors(0);
        return share_out(a, b, product);
    }
    let together = LEAST_WORK.div_ceil(inner.saturating_mul(rows * columns));
    parallel::try_for_each(
        product.chunks_mut(together * rows * columns).enumerate(),
        |(part, products)| {
            products.chunks_exact_mut(rows * columns).zip(part * together..).try_for_each(
                |(product, batch)| {
                    let (a, b) = factors(batch);
                    share_out(a, b, product)
                },
            )
        },
    )
}

fn share_out<T: Gemm>(a: Matrix<T>, b: Matrix<T>, product: &mut [T]) -> Result<()> {
    let ([rows, inner], columns) = (a.size, b.size[1]);
    let shares = product.len().saturating_mul(inner) / LEAST_WORK;
    if shares < 2 {
        multiply_here(a, b, product);
        return Ok(());
    }
    if product.len() <= SMALL_PRODUCT && rows <= FEW_ROWS && inner >= 1024 {
        let part_len = inner.div_ceil(shares.min(MOST_PARTS)).max(256);
        let mut sums = AlignedBytes::zeroed(inner.div_ceil(part_len) * size_of_val(product))?;
        let sums = cast_slice_mut::<u8, T>(&mut sums);
        parallel::try_for_each(
            pieces(0..inner, part_len).zip(sums.chunks_mut(product.len())),
            |(terms, sums)| {
                multiply_here(a.part(0..rows, terms.clone()), b.part(terms, 0..columns), sums);
                Ok(())
            },
        )?;
        product.fill(T::zeroed());
        for part in sums.chunks(product.len()) {
            product.iter_mut().zip(part).for_each(|(sum, &term)| *sum += term);
        }
        return Ok(());
    }
    let shares = shares.min(parallel::threads());
    if rows < THIN {
        let len = columns.div_ceil(shares);
        let strips = product.chunks_mut(columns).enumerate().flat_map(|(row, whole)| {
            pieces(0..columns, len)
                .zip(whole.chunks_mut(len))
                .map(move |(strip, sums)| (row, strip, sums))
        });
        return parallel::try_for_each(strips, |(row, strip, sums)| {
            multiply_here(a.part(row..row + 1, 0..inner), b.part(0..inner, strip), sums);
            Ok(())
        });
    }
    let len = rows.div_ceil(shares).next_multiple_of(8);
    parallel::try_for_each(
        pieces(0..rows, len).zip(product.chunks_mut(len * columns)),
        |(band, sums)| {
            multiply_here(a.part(band, 0..inner), b, sums);
            Ok(())
        },
    )
}

fn multiply_here<T: Gemm>(a: Matrix<T>, b: Matrix<T>, product: &mut [T]) {
    let ([rows, inner], columns) = (a.size, b.size[1]);
    if columns == 1 && rows > 1 {
        // A column and a row lie alike in memory.
        return multiply_here(b.transposed(), a.transposed(), product);
    }
    if columns < THIN && rows >= THIN && (2 * LANES..=STRIP).contains(&inner) && a.has_whole_rows()
    {
        // Few columns are worth copying into rows, for dot products.
        let values = &mut Vec::with_capacity(columns * inner);
        for column in 0..columns {
            values.extend((0..inner).map(|k| b.at(k, column)));
        }
        let b = Matrix { values, size: b.size, steps: [1, inner] };
        return vectorised(
            #[inline(always)]
            || dot_rows(a, b, product),
        );
    }
    let is_thin = rows.min(inner) < THIN;
    vectorised(
        #[inline(always)]
        || match () {
            () if is_thin && columns >= 8 && b.has_whole_rows() => add_rows(a, b, product),
            () if is_thin
                && inner >= LANES
                && a.has_whole_rows()
                && b.transposed().has_whole_rows() =>
            {
                dot_rows(a, b, product);
            }
            () if is_thin && (rows.min(columns) == 1 || columns < THIN)
                || product.len() * inner < 256 =>
            {
                plain_loops(a, b, product);
            }
            () => gemm(a, b, product),
        },
    );
}

/// Each row of the product is a sum of the rows of `b`.
#[inline(always)]
fn add_rows<T: Gemm>(a: Matrix<T>, b: Matrix<T>, product: &mut [T]) {
    for (row, whole) in product.chunks_exact_mut(b.size[1]).enumerate() {
        for (sums, first) in whole.chunks_mut(STRIP).zip((0..).step_by(STRIP)) {
            let factor = a.at(row, 0);
            sums.iter_mut().zip(&b.row(0)[first..]).for_each(|(sum, &b)| *sum = factor * b);
            for k in 1..a.size[1] {
                let factor = a.at(row, k);
                sums.iter_mut().zip(&b.row(k)[first..]).for_each(|(sum, &b)| *sum += factor * b);
            }
        }
    }
}

/// The rows of `a` and the columns of `b` are whole.
#[inline(always)]
fn dot_rows<T: Gemm>(a: Matrix<T>, b: Matrix<T>, product: &mut [T]) {
    for (row, sums) in product.chunks_exact_mut(b.size[1]).enumerate() {
        for (column, sum) in sums.iter_mut().enumerate() {
            *sum = dot(a.row(row), b.transposed().row(column));
        }
    }
}

#[inline(always)]
fn dot<T: Gemm>(a: &[T], b: &[T]) -> T {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [T::zeroed(); LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    // Else LLVM vectorises the loop above as narrowly as the last of these steps.
    let mut sums = std::hint::black_box(sums);
    for half in [16, 8, 4, 2, 1] {
        let (low, high) = sums.split_at_mut(half);
        low.iter_mut().zip(high).for_each(|(low, high)| *low += *high);
    }
    let mut total = sums[0];
    a_rest.iter().zip(b_rest).for_each(|(&a, &b)| total += a * b);
    total
}

#[inline(always)]
fn plain_loops<T: Gemm>(a: Matrix<T>, b: Matrix<T>, product: &mut [T]) {
    for (row, sums) in product.chunks_exact_mut(b.size[1]).enumerate() {
        for (column, sum) in sums.iter_mut().enumerate() {
            let mut total = T::zeroed();
            (0..a.size[1]).for_each(|k| total += a.at(row, k) * b.at(k, column));
            *sum = total;
        }
    }
}

#[expect(unsafe_code)]
fn gemm<T: Gemm>(a: Matrix<T>, b: Matrix<T>, product: &mut [T]) {
    let ([rows, inner], columns) = (a.size, b.size[1]);
    let _last =
        (a.at(rows - 1, inner - 1), b.at(inner - 1, columns - 1), product[rows * columns - 1]);
    let [[a_row, a_column], [b_row, b_column]] =
        [a.steps, b.steps].map(|it| it.map(usize::cast_signed));
    let (a, b, product) = (a.values.as_ptr(), b.values.as_ptr(), product.as_mut_ptr());
    // SAFETY: no step is negative, and the last element of each matrix was just read.
    unsafe {
        T::CALL(
            rows,
            inner,
            columns,
            1.into(),
            a,
            a_row,
            a_column,
            b,
            b_row,
            b_column,
            0.into(),
            product,
            columns.cast_signed(),
            1,
        );
    }
}
