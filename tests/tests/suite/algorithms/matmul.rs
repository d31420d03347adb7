use super::assert_holds;
use twinkernel::algorithms::{Float, Matmul, matmul, matmul_with};
use twinkernel_tests::prelude::*;

fn assert_multiplies(context: &ComputeContext, shape @ [rows, inner, columns]: [usize; 3]) {
    let [a, b] = [rows * inner, inner * columns].map(|n| random(n, |r| r.random::<i8>() as f32));
    let cell = |at: usize| {
        (0..inner).map(|k| a[at / columns * inner + k] * b[k * columns + at % columns]).sum()
    };
    let expected: Vec<f32> = (0..rows * columns).map(cell).collect();
    let [a, b] = [a, b].map(|values| context.upload(&values).unwrap());
    let mut product = context.filled(rows * columns, f32::NAN).unwrap();
    matmul(shape, &a, &b, &mut product).unwrap();
    assert_holds(&product, &expected);
}

#[test]
fn any_shape_is_multiplied() {
    let small = [[0, 3, 2], [2, 0, 3], [3, 2, 0], [1, 1, 1], [5, 17, 3], [129, 3, 1], [2, 8, 130]];
    on_every_backend(|context| {
        small.into_iter().for_each(|shape| assert_multiplies(context, shape))
    });
    let test = |context: &ComputeContext| {
        for shape in small.into_iter().chain([[128, 64, 128], [301, 77, 259], [2048, 1, 2048]]) {
            assert_multiplies(context, shape);
        }
    };
    on_backends(Backend::DEVICES_AND_CPU, test);
}

fn assert_multiplies_with<T>(
    context: &ComputeContext,
    shape: [usize; 3],
    batches: usize,
    flips: [bool; 2],
) where
    T: Float + From<f32> + std::fmt::Debug,
{
    let [rows, inner, columns] = shape;
    let [a, b] =
        [rows, columns].map(|len| random(batches * len * inner, |r| r.random_range(-2..3) as f32));
    let cell = |at: usize| {
        let (batch, row, column) = (at / (rows * columns), at / columns % rows, at % columns);
        let (a, b) = (&a[batch * rows * inner..], &b[batch * inner * columns..]);
        let a = |k| a[if flips[0] { k * rows + row } else { row * inner + k }];
        let b = |k| b[if flips[1] { column * inner + k } else { k * columns + column }];
        T::from((0..inner).map(|k| a(k) * b(k)).sum::<f32>())
    };
    let expected = Vec::from_iter((0..batches * rows * columns).map(cell));
    let [a, b] =
        [a, b].map(|it| context.upload(&Vec::from_iter(it.into_iter().map(T::from))).unwrap());
    let mut product = context.filled(expected.len(), T::from(99f32)).unwrap();
    let matmul = Matmul::new(shape).with_transposed_a(flips[0]).with_transposed_b(flips[1]);
    matmul_with(matmul.with_batches(batches), &a, &b, &mut product).unwrap();
    assert_holds(&product, &expected);
}

#[test]
fn factors_may_be_transposed_batched_thin_and_deep() {
    for flips in [[false, false], [true, false], [false, true], [true, true]] {
        on_every_backend(|context| {
            for shape in [[1, 40, 1], [9, 40, 1], [2, 40, 9], [6, 3, 7], [3, 600, 2]] {
                assert_multiplies_with::<f32>(context, shape, 3, flips);
            }
            assert_multiplies_with::<f64>(context, [6, 300, 9], 1, flips);
            assert_multiplies_with::<f64>(context, [6, 2, 9], 0, flips);
        });
        on_backends(Backend::DEVICES_AND_CPU, |context| {
            for shape in
                [[32, 4096, 4], [2100, 32, 4], [1, 300_000, 1], [2, 30, 9000], [700, 400, 1]]
            {
                assert_multiplies_with::<f32>(context, shape, 1, flips);
            }
        });
    }
}

/// Software drivers take other kernels than hardware does. The interpreter takes these.
#[test]
fn large_products_go_through_shared_memory() {
    on_backends(&[Backend::Reference], |context| {
        assert_multiplies_with::<f32>(context, [130, 9, 64], 1, [true, false]);
        assert_multiplies_with::<f64>(context, [64, 5, 65], 2, [false, true]);
    });
}
