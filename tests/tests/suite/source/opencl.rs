//! OpenCL C from source text.

use super::native::{Negate, launch, mistake};
use super::{compile, file};
use twinkernel::{Arguments, KernelLanguage::OpenCl, KernelSource};
use twinkernel_tests::{assert_refused, prelude::*};

#[test]
fn a_rust_kernel_reads_what_a_matrix_product_has_written() {
    on_backends(&[Backend::OpenCl], |context| {
        let (rows, inner, columns) = (7, 5, 3);
        let [a, b] =
            [rows * inner, inner * columns].map(|len| Vec::from_iter((0..len).map(|i| i as f32)));
        let element = |at: usize| {
            (0..inner)
                .map(|k| a[at / columns * inner + k] * b[k * columns + at % columns])
                .sum::<f32>()
        };
        let ([a, b], mut c) = (
            [&a, &b].map(|it| context.upload(it).unwrap()),
            context.zeros(rows * columns).unwrap(),
        );
        let arguments = Arguments::new().buffer("a", &a).buffer("b", &b).buffer_mut("c", &mut c);
        // With no local size, the grid is exactly this, which the kernel relies on.
        let multiply = compile(context, &file("matrix_multiply.cl"));
        launch(&multiply, [columns, rows], arguments.value("inner", inner as i32)).unwrap();
        Negate::new(context).map(InPlace, &mut c).unwrap();
        assert_eq!(
            c.read().wait().unwrap(),
            Vec::from_iter((0..rows * columns).map(|at| -element(at)))
        );
    });
}

const REVERSE: &str = "
__kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void reverse(__global short* values, __local short* tile, __constant short* step) {
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[3 - get_local_id(0)] + *step;
}";

#[test]
fn a_local_pointer_gets_the_dynamic_shared_memory() {
    on_backends(&[Backend::OpenCl], |context| {
        let reverse = compile(context, &KernelSource::new("reverse", REVERSE, OpenCl));
        let (mut values, step) = (
            context.upload(&[1i16, 2, 3, 4, 5, 6, 7, 8]).unwrap(),
            context.upload(&[10i16]).unwrap(),
        );
        let mut run = |grid: KernelLaunchParameters| {
            launch(
                &reverse,
                grid,
                Arguments::new().buffer_mut("values", &mut values).buffer("step", &step),
            )
        };
        let grid = KernelLaunchParameters::new(8).with_dynamic_shared_bytes(8);
        run(grid).unwrap();
        assert_refused(run(8.into()), &["`tile`", "`with_dynamic_shared_bytes`"]);
        assert_refused(run(grid.with_local_size(8)), &["contradicts"]);
        assert_eq!(values.read().wait().unwrap(), [14, 13, 12, 11, 18, 17, 16, 15]);

        let code = "__kernel void show(read_only image2d_t picture) {}";
        assert!(
            mistake(context, &KernelSource::new("show", code, OpenCl))
                .2
                .contains("`picture` is an image2d_t")
        );
    });
}
