//! The product on a GPU. A large one goes through shared memory in squares, and a thin one takes a
//! thread for each small block. If neither makes enough threads, the sums are cut into parts too.

use super::Float;
use crate::algorithms::axes::fold_axis;
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::{Template, Uniforms};
use crate::{DeviceKind, Result, Thread, gpu, gpu_kernel, reduction::Operator};
use on_device::Real;
pub(super) use on_device::Shape;

/// A workgroup of `SIDE²` threads computes a square of the product, and each thread `OWN²` of it.
#[gpu(crate = crate)]
const SIDE: usize = 16;
#[gpu(crate = crate)]
const OWN: usize = 8;
#[gpu(crate = crate)]
const SQUARE: usize = SIDE * OWN;
/// The side of a block, unless the product is thinner.
#[gpu(crate = crate)]
const BLOCK: usize = 4;

/// What keeps a large GPU busy, and the cores under a software driver.
const HARDWARE_THREADS: usize = 32 << 10;
const SOFTWARE_THREADS: usize = 512;
/// A part of a sum has at least so many terms, or adding the parts would cost as much.
const LEAST_TERMS: usize = 256;
/// Old lavapipe cuts a longer loop short.
const MOST_SOFTWARE_TERMS: usize = 32 << 10;

pub(super) fn launch<T: Float>(
    shape: Shape,
    [a, b]: [Region; 2],
    product: RegionMut,
) -> Result<()> {
    let (context, Shape { batches, rows, inner, columns, .. }) = (&a.buffer.context, shape);
    // With no shared memory to speak of, a software driver only pays for the barriers.
    let is_software = context.device().kind() == DeviceKind::Software;
    let is_double = size_of::<T>() == size_of::<f64>();
    macro_rules! instance {
        ($kernel:ident, $($size:expr),+) => {
            match is_double {
                true => Template::plain::<$kernel<f64, $($size),+>>(),
                false => Template::plain::<$kernel<f32, $($size),+>>(),
            }
        };
    }
    let blocks = |height: usize, width: usize| rows.div_ceil(height) * columns.div_ceil(width);
    let (template, threads) = match (rows >= BLOCK, columns >= BLOCK) {
        _ if !is_software && rows.min(columns) >= SQUARE / 2 => {
            let template = match is_double {
                true => Template::plain::<MultiplySquares<f64, 4>>(),
                false => Template::plain::<MultiplySquares<f32, 8>>(),
            };
            (template, blocks(SQUARE, SQUARE) * SIDE * SIDE)
        }
        (true, true) => (instance!(MultiplyBlocks, BLOCK, BLOCK), blocks(BLOCK, BLOCK)),
        (true, false) => (instance!(MultiplyBlocks, BLOCK, 1), blocks(BLOCK, 1)),
        (false, true) => (instance!(MultiplyBlocks, 1, BLOCK), blocks(1, BLOCK)),
        (false, false) => (instance!(MultiplyBlocks, 1, 1), blocks(1, 1)),
    };
    let (wanted, most_terms) = if is_software {
        (SOFTWARE_THREADS, MOST_SOFTWARE_TERMS)
    } else {
        (HARDWARE_THREADS, inner)
    };
    let part_len =
        inner.div_ceil(wanted.div_ceil(batches * threads)).max(LEAST_TERMS).min(most_terms);
    let parts = inner.div_ceil(part_len);
    let uniforms = Uniforms::default().with("shape", Shape { part_len, ..shape });
    let launch = |sums| {
        template.launch(
            context,
            batches * parts * threads,
            &uniforms,
            [Read(a), Read(b), Write(sums)],
        )
    };
    if parts == 1 {
        return launch(product);
    }
    let mut sums = context.temporary(batches * parts * rows * columns, size_of::<T>())?;
    launch(sums.region_mut())?;
    let add = Operator::sum::<T>(&T::device_type())?;
    fold_axis([batches, parts, rows * columns], sums.region(), None, &add, product)
}

#[gpu(crate = crate)]
mod on_device {
    use std::ops::{Add, Mul, Range};

    pub trait Real: Copy + Add<Output = Self> + Mul<Output = Self> {
        const ZERO: Self;
    }

    impl Real for f32 {
        const ZERO: Self = 0.0;
    }

    impl Real for f64 {
        const ZERO: Self = 0.0;
    }

    #[derive(Clone, Copy)]
    pub struct Shape {
        pub batches: usize,
        pub rows: usize,
        pub inner: usize,
        pub columns: usize,
        /// From one row of the factor to the next, and from one column.
        pub a_steps: [usize; 2],
        pub b_steps: [usize; 2],
        /// The terms in each part of a sum. The parts of one product are matrices in a row.
        pub part_len: usize,
    }

    /// One rectangle of one part of one product.
    pub struct Piece {
        /// Where the factors and the part start in their buffers.
        pub starts: [usize; 3],
        pub terms: Range<usize>,
        /// Counted in rectangles.
        pub row: usize,
        pub column: usize,
    }

    impl Shape {
        pub fn piece(self, index: usize, height: usize, width: usize) -> Piece {
            let Self { rows, inner, columns, part_len, .. } = self;
            let (down, across) = (rows.div_ceil(height), columns.div_ceil(width));
            let (line, parts) = (index / across, inner.div_ceil(part_len));
            let (matrix, row) = (line / down, line % down);
            let (batch, first) = (matrix / parts, matrix % parts * part_len);
            let starts = [batch * rows * inner, batch * inner * columns, matrix * rows * columns];
            Piece { starts, terms: first..inner.min(first + part_len), row, column: index % across }
        }
    }
}

/// Neighbouring threads have neighbouring columns, so a block's own are far apart.
#[gpu_kernel(crate = crate, __ir_only, instances(
    <f32, BLOCK, BLOCK>, <f32, BLOCK, 1>, <f32, 1, BLOCK>, <f32, 1, 1>,
    <f64, BLOCK, BLOCK>, <f64, BLOCK, 1>, <f64, 1, BLOCK>, <f64, 1, 1>,
))]
fn multiply_blocks<T: Real, const HEIGHT: usize, const WIDTH: usize>(
    t: Thread,
    shape: Shape,
    a: &[T],
    b: &[T],
    product: &mut [T],
) {
    let (Shape { rows, columns, a_steps, b_steps, .. }, piece) =
        (shape, shape.piece(t.index(), HEIGHT, WIDTH));
    let row = |i: usize| piece.row * HEIGHT + i;
    let column = |j: usize| piece.column + j * columns.div_ceil(WIDTH);
    // Past an edge it computes the edge again, which needs no test in the loop.
    let in_a: [u32; HEIGHT] =
        std::array::from_fn(|i| (piece.starts[0] + row(i).min(rows - 1) * a_steps[0]) as u32);
    let in_b: [u32; WIDTH] =
        std::array::from_fn(|j| (piece.starts[1] + column(j).min(columns - 1) * b_steps[1]) as u32);
    let mut sums = [[T::ZERO; WIDTH]; HEIGHT];
    for k in piece.terms.start as u32..piece.terms.end as u32 {
        let from_b = in_b.map(|start| clamped(b, start + k * b_steps[0] as u32));
        for (sums, start) in sums.iter_mut().zip(in_a) {
            let from_a = clamped(a, start + k * a_steps[1] as u32);
            sums.iter_mut().zip(from_b).for_each(|(sum, b)| *sum = *sum + from_a * b);
        }
    }
    for (i, sums) in sums.iter().enumerate() {
        for (j, &sum) in sums.iter().enumerate() {
            if row(i) < rows && column(j) < columns {
                product[piece.starts[2] + row(i) * columns + column(j)] = sum;
            }
        }
    }
}

/// The index is in range. This is the cheapest way to show that.
#[gpu(crate = crate)]
fn clamped<T: Real>(values: &[T], index: u32) -> T {
    values[index.min((values.len() as u32).wrapping_sub(1)) as usize]
}

/// A thread's rows or columns come in fours, which a GPU reads from shared memory at once.
#[gpu(crate = crate)]
fn own_position(thread: usize, index: usize) -> usize {
    index / 4 * (SIDE * 4) + thread * 4 + index % 4
}

/// It takes `DEPTH` terms of each sum between two barriers.
#[gpu_kernel(crate = crate, __ir_only, workgroup_size(SIDE * SIDE), instances(<f32, 8>, <f64, 4>))]
fn multiply_squares<T: Real, const DEPTH: usize>(
    t: Thread,
    shape: Shape,
    a: &[T],
    b: &[T],
    product: &mut [T],
    #[shared] a_part: &mut [[T; SQUARE + 4]; DEPTH],
    #[shared] b_part: &mut [[T; SQUARE]; DEPTH],
) {
    let (Shape { rows, columns, a_steps, b_steps, .. }, piece) =
        (shape, shape.piece(t.group_index(), SQUARE, SQUARE));
    let (top, left, end) = (piece.row * SQUARE, piece.column * SQUARE, piece.terms.end);
    let (own_row, own_column) = (t.local_index() / SIDE, t.local_index() % SIDE);
    let mut sums = [[T::ZERO; OWN]; OWN];
    for start in (piece.terms.start..end).step_by(DEPTH) {
        for round in 0..SQUARE * DEPTH / (SIDE * SIDE) {
            let position = round * SIDE * SIDE + t.local_index();
            let (row, k) = (top + position / DEPTH, start + position % DEPTH);
            let index = (piece.starts[0] + row * a_steps[0] + k * a_steps[1]) as u32;
            a_part[position % DEPTH][position / DEPTH] =
                if row < rows && k < end { clamped(a, index) } else { T::ZERO };
            let (k, column) = (start + position / SQUARE, left + position % SQUARE);
            let index = (piece.starts[1] + k * b_steps[0] + column * b_steps[1]) as u32;
            b_part[position / SQUARE][position % SQUARE] =
                if k < end && column < columns { clamped(b, index) } else { T::ZERO };
        }
        t.barrier();
        for k in 0..DEPTH {
            let from_a: [T; OWN] = std::array::from_fn(|i| a_part[k][own_position(own_row, i)]);
            let from_b: [T; OWN] = std::array::from_fn(|j| b_part[k][own_position(own_column, j)]);
            for (sums, a) in sums.iter_mut().zip(from_a) {
                sums.iter_mut().zip(from_b).for_each(|(sum, b)| *sum = *sum + a * b);
            }
        }
        t.barrier();
    }
    for (i, sums) in sums.iter().enumerate() {
        for (j, &sum) in sums.iter().enumerate() {
            let (row, column) =
                (top + own_position(own_row, i), left + own_position(own_column, j));
            if row < rows && column < columns {
                product[piece.starts[2] + row * columns + column] = sum;
            }
        }
    }
}
