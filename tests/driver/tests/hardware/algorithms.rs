//! The algorithms' choices for hardware, which a software driver never gets.

use super::{kernels::Share, on_driver};
use twinkernel::algorithms::{Matmul, matmul_with};
use twinkernel::prelude::*;

#[test]
fn a_product_is_made_of_squares_and_of_parts_of_its_sums() {
    on_driver("discrete,webgpu-limits", |_| {
        let (context, [rows, inner, columns]) = (ComputeContext::gpu().unwrap(), [130, 601, 70]);
        let factor = |len| Vec::from_iter((0..len).map(|at| f64::from(at as u8 % 7)));
        let (a, b) = (factor(rows * inner), factor(inner * columns));
        let cell = |at: usize| {
            (0..inner).map(|k| a[at / columns * inner + k] * b[k * columns + at % columns]).sum()
        };
        let expected: Vec<f64> = (0..rows * columns).map(cell).collect();
        let [a, b] = [&a, &b].map(|values| context.upload(values).unwrap());
        let mut product = context.zeros(rows * columns).unwrap();
        matmul_with(Matmul::new([rows, inner, columns]), &a, &b, &mut product).unwrap();
        assert!(product.read().wait().unwrap() == expected);
    });
}

#[test]
fn a_short_map_is_summed_with_a_thread_for_each_item() {
    on_driver("discrete", |_| {
        let context = ComputeContext::gpu().unwrap();
        let mut total = context.zeros(1).unwrap();
        Share::new(&context).map_sum(1..70_000, &mut total).unwrap();
        assert_eq!(
            total.read().wait().unwrap(),
            [(1..70_000).map(super::kernels::share).sum::<u32>()]
        );
    });
}
