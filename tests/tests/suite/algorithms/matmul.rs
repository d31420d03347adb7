use super::assert_holds;
use twinkernel::algorithms::matmul;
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
    on_backends(Backend::DEVICES, test);
    test(&ComputeContext::cpu());
}
