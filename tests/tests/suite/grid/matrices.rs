//! Well-known kernels on two axes, against plain loops.

use super::{SIZES, assert_clean, ramp};
use twinkernel_tests::prelude::*;

#[gpu]
const TILE: usize = 8;

/// The grid is the product's columns by its rows.
#[gpu_kernel(workgroup_size(TILE, TILE))]
fn matmul(
    t: Thread,
    depth: usize,
    a: &[f32],
    b: &[f32],
    product: &mut [f32],
    #[shared] left: &mut [[f32; TILE]; TILE],
    #[shared] right: &mut [[f32; TILE]; TILE],
) {
    let (at, local, size) = (t.global_id(), t.local_id(), t.global_size());
    let mut sum = 0.0;
    for first in (0..depth).step_by(TILE) {
        let (column, row) = (first + local.x, first + local.y);
        left[local.y][local.x] =
            if at.y < size.y && column < depth { a[at.y * depth + column] } else { 0.0 };
        right[local.y][local.x] =
            if row < depth && at.x < size.x { b[row * size.x + at.x] } else { 0.0 };
        t.barrier();
        for k in 0..TILE {
            sum += left[local.y][k] * right[k][local.x];
        }
        t.barrier();
    }
    if t.in_grid() {
        product[t.index()] = sum;
    }
}

#[test]
fn tiled_matrix_product() {
    let shapes = [[0, 3, 2], [3, 2, 0], [1, 1, 1], [7, 5, 3], [16, 8, 16], [19, 11, 21]];
    on_every_backend(|context| {
        for [columns, rows, depth] in shapes {
            let (a, b) = (ramp(rows * depth), ramp(depth * columns));
            let dot = |at: usize| -> f32 {
                (0..depth)
                    .map(|k| a[at / columns * depth + k] * b[k * columns + at % columns])
                    .sum()
            };
            let expected: Vec<_> = (0..rows * columns).map(dot).collect();
            let (launch, product) = ([columns, rows].into(), vec![-1.0; rows * columns]);
            let (kernel, input) =
                (Matmul::new(context), MatmulInput { launch, depth, a, b, product });
            assert_eq!(kernel.execute(input.clone()).wait().unwrap().product, expected);
            assert_clean(kernel.verify(&[input]));
        }
    });
}

/// Adds up each 3 by 3 square, with the picture's edges repeated.
#[gpu_kernel(workgroup_size(TILE, TILE))]
fn blur(t: Thread, image: &[u8], out: &mut [u8], #[shared] halo: &mut [[u8; TILE + 2]; TILE + 2]) {
    let (size, group, local) = (t.global_size(), t.group_id(), t.local_id());
    for cell in (t.local_index()..(TILE + 2).pow(2)).step_by(TILE * TILE) {
        let (column, row) = (cell % (TILE + 2), cell / (TILE + 2));
        let x = (group.x * TILE + column).clamp(1, size.x) - 1;
        let y = (group.y * TILE + row).clamp(1, size.y) - 1;
        halo[row][column] = image[y * size.x + x];
    }
    t.barrier();
    let mut sum = 0;
    for row in &halo[local.y..local.y + 3] {
        sum += row[local.x..][..3].iter().map(|&pixel| u32::from(pixel)).sum::<u32>();
    }
    if let Some(pixel) = out.get_mut(t.index()) {
        *pixel = (sum / 9) as u8;
    }
}

#[test]
fn blur_with_a_halo() {
    on_every_backend(|context| {
        for (width, height) in pairs(&SIZES, &[1, 11]) {
            let image: Vec<u8> = random(width * height, |random| random.random());
            let mean = |at: usize| {
                let pixel = |k: usize| {
                    let x = (at % width + k % 3).clamp(1, width) - 1;
                    let y = (at / width + k / 3).clamp(1, height) - 1;
                    u32::from(image[y * width + x])
                };
                ((0..9).map(pixel).sum::<u32>() / 9) as u8
            };
            let expected: Vec<_> = (0..image.len()).map(mean).collect();
            let (launch, out) = ([width, height].into(), vec![0; image.len()]);
            let (kernel, input) = (Blur::new(context), BlurInput { launch, image, out });
            assert_eq!(kernel.execute(input.clone()).wait().unwrap().out, expected);
            assert_clean(kernel.verify(&[input]));
        }
    });
}

#[gpu_kernel(workgroup_size(TILE, TILE))]
fn transpose(t: Thread, from: &[f32], to: &mut [f32], #[shared] tile: &mut [[f32; TILE]; TILE]) {
    let (size, group, local) = (t.global_size(), t.group_id(), t.local_id());
    if t.in_grid() {
        tile[local.y][local.x] = from[t.index()];
    }
    t.barrier();
    let (row, column) = (group.x * TILE + local.y, group.y * TILE + local.x);
    if row < size.x && column < size.y {
        to[row * size.y + column] = tile[local.x][local.y];
    }
}

#[test]
fn transpose_through_a_tile() {
    on_every_backend(|context| {
        for (width, height) in pairs(&SIZES, &[0, 1, 19]) {
            let from: Vec<_> = (0..width * height).map(|at| at as f32).collect();
            let expected: Vec<_> =
                (0..from.len()).map(|at| from[at % height * width + at / height]).collect();
            let (launch, to) = ([width, height].into(), vec![-1.0; from.len()]);
            let (kernel, input) = (Transpose::new(context), TransposeInput { launch, from, to });
            assert_eq!(kernel.execute(input.clone()).wait().unwrap().to, expected);
            assert_clean(kernel.verify(&[input]));
        }
    });
}
