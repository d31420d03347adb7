//! The product of two matrices.

use super::{Check, host, replace, words_mut};
use crate::backend::Algorithm;
use crate::{AsBuffer, AsBufferMut, BufferSliceMut, Result, Thread, gpu, gpu_kernel};
use rayon::prelude::*;

/// A workgroup of `SIDE²` threads computes a square of the product, and each thread `OWN²` of it.
#[gpu(crate = crate)]
const SIDE: usize = 16;
#[gpu(crate = crate)]
const OWN: usize = 8;
#[gpu(crate = crate)]
const SQUARE: usize = SIDE * OWN;
/// Terms of each sum between two barriers.
#[gpu(crate = crate)]
const DEPTH: usize = 8;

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
    let context = &a.region().buffer.context;
    let check = Check(context);
    check.len("a", a, rows.saturating_mul(inner))?;
    check.len("b", b, inner.saturating_mul(columns))?;
    check.len("product", product, rows.saturating_mul(columns))?;
    if rows == 0 || inner == 0 || columns == 0 {
        return words_mut(product).fill(0);
    }
    replace(words_mut(product), |mut product| {
        if host::has_libraries(context) {
            let inputs = [a.region(), b.region()];
            return host::queue("matmul", inputs, [product], move |[a, b], [product]| {
                let [a, b] = [a, b].map(bytemuck::cast_slice);
                multiply_slices(inner, columns, a, b, bytemuck::cast_slice_mut(product));
            });
        }
        let grid = [columns, rows].map(|len| len.div_ceil(SQUARE) * SIDE);
        let mut product = BufferSliceMut::<f32>::of(product.region_mut());
        MultiplySquares::new(context).launch(grid, [rows, inner, columns], a, b, &mut product)
    })
}

/// A thread's rows or columns come in fours, which a GPU reads from shared memory at once.
#[gpu(crate = crate)]
fn own_position(thread: usize, index: usize) -> usize {
    index / 4 * (SIDE * 4) + thread * 4 + index % 4
}

#[gpu_kernel(crate = crate, workgroup_size(SIDE, SIDE))]
fn multiply_squares(
    t: Thread,
    shape: [usize; 3],
    a: &[f32],
    b: &[f32],
    product: &mut [f32],
    #[shared] a_part: &mut [[f32; SQUARE + 4]; DEPTH],
    #[shared] b_part: &mut [[f32; SQUARE]; DEPTH],
) {
    let ([rows, inner, columns], own) = (shape, t.local_id());
    let (top, left) = (t.group_id().y * SQUARE, t.group_id().x * SQUARE);
    let mut sums = [[0.0; OWN]; OWN];
    for start in (0..inner).step_by(DEPTH) {
        for round in 0..SQUARE * DEPTH / (SIDE * SIDE) {
            let position = round * SIDE * SIDE + t.local_index();
            let (row, k) = (top + position / DEPTH, start + position % DEPTH);
            a_part[position % DEPTH][position / DEPTH] =
                if row < rows && k < inner { a[row * inner + k] } else { 0.0 };
            let (k, column) = (start + position / SQUARE, left + position % SQUARE);
            b_part[position / SQUARE][position % SQUARE] =
                if k < inner && column < columns { b[k * columns + column] } else { 0.0 };
        }
        t.barrier();
        for k in 0..DEPTH {
            let from_a: [f32; OWN] = std::array::from_fn(|i| a_part[k][own_position(own.y, i)]);
            let from_b: [f32; OWN] = std::array::from_fn(|j| b_part[k][own_position(own.x, j)]);
            for (sums, a) in sums.iter_mut().zip(from_a) {
                sums.iter_mut().zip(from_b).for_each(|(sum, b)| *sum += a * b);
            }
        }
        t.barrier();
    }
    for (i, sums) in sums.iter().enumerate() {
        for (j, &sum) in sums.iter().enumerate() {
            let (row, column) = (top + own_position(own.y, i), left + own_position(own.x, j));
            if row < rows && column < columns {
                product[row * columns + column] = sum;
            }
        }
    }
}

#[expect(unsafe_code)]
fn multiply_slices(inner: usize, columns: usize, a: &[f32], b: &[f32], product: &mut [f32]) {
    let share = (product.len() / columns).div_ceil(rayon::current_num_threads()).max(32);
    a.par_chunks(share * inner).zip(product.par_chunks_mut(share * columns)).for_each(
        |(a, product)| {
            let (rows, [a_row, b_row]) =
                (a.len() / inner, [inner, columns].map(|len| len as isize));
            assert!(b.len() == inner * columns && product.len() == rows * columns);
            let (a, b, product) = (a.as_ptr(), b.as_ptr(), product.as_mut_ptr());
            // SAFETY: each slice is a whole matrix with these sizes and strides, as just checked.
            unsafe {
                matrixmultiply::sgemm(
                    rows, inner, columns, 1.0, a, a_row, 1, b, b_row, 1, 0.0, product, b_row, 1,
                );
            }
        },
    );
}
