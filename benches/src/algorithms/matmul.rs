//! `matmul` on a large square, and on the thin and deep shapes of training.

use super::{Baseline, Bench, Result, Row, Target, queued, random, repeated};
use crate::results::check;
use crate::workloads::{squares::Squares, tiled_matmul::by_rows};
use rand::Rng as _;
use std::hint::black_box;
use twinkernel::{DeviceKind, algorithms, prelude::*};

const SHAPES: [[usize; 3]; 10] = [
    [256, 128, 256],
    [32, 4096, 4],
    [4096, 32, 4],
    [16, 4096, 32],
    [4096, 2, 32],
    [1024, 1, 1024],
    [1, 1024, 1024],
    [1024, 1024, 1],
    [1, 30_000, 1],
    [3, 3, 3],
];

/// `--scale 64` makes it 4096².
pub fn square(bench: &mut Bench) -> Result<()> {
    let Squares { side, values: [a, b] } = Squares::factors(bench.scale, 1024);
    let rayon = |product: &mut [f32]| by_rows(side, &a, &b, product);
    let mut expected = vec![0.0; side * side];
    rayon(&mut expected);
    for context in &bench.contexts() {
        let (a, b, mut product) =
            (context.upload(&a)?, context.upload(&b)?, context.zeros(a.len())?);
        algorithms::matmul([side; 3], &a, &b, &mut product)?;
        check("the algorithm", &product.read().wait()?, &expected, 1e-3, 0.0)?;
        let mut ours = queued(context, || algorithms::matmul([side; 3], &a, &b, &mut product));
        let (ours, baseline) = if context.device().kind() == DeviceKind::Cpu {
            let mut rayon = repeated(|| {
                rayon(black_box(&mut expected));
                Ok(())
            });
            let [ours, time] = bench.timer.medians([&mut ours, &mut rayon])?;
            (ours, Some(Baseline { name: "rayon", time, target: Target::AtLeast(0.9) }))
        } else {
            (bench.timer.medians([&mut ours])?[0], None)
        };
        bench.report.add(Row {
            size: format!("{side}²"),
            device: context.device(),
            ours,
            baseline,
        });
    }
    Ok(())
}

#[gpu_kernel]
fn naive(t: Thread, inner: usize, a: &[f32], b: &[f32], product: &mut [f32]) {
    let (id, columns) = (t.global_id(), t.global_size().x);
    product[t.index()] = (0..inner).map(|k| a[id.y * inner + k] * b[k * columns + id.x]).sum();
}

pub fn shapes(bench: &mut Bench) -> Result<()> {
    for context in &bench.contexts() {
        for shape @ [rows, inner, columns] in SHAPES {
            let factor = |len| context.upload(&random(1, len, |r| r.random_range(-2..3) as f32));
            let (a, b, kernel) =
                (factor(rows * inner)?, factor(inner * columns)?, Naive::new(context));
            let (mut product, mut expected) =
                (context.zeros(rows * columns)?, context.zeros(rows * columns)?);
            let mut ours = queued(context, || algorithms::matmul(shape, &a, &b, &mut product));
            let mut naive =
                queued(context, || kernel.launch([columns, rows], inner, &a, &b, &mut expected));
            ours(1).and(naive(1))?;
            let [our_time, time] = bench.timer.medians([&mut ours, &mut naive])?;
            drop((ours, naive));
            check("the algorithm", &product.read().wait()?, &expected.read().wait()?, 0.0, 0.0)?;
            let baseline =
                Some(Baseline { name: "naive kernel", time, target: Target::AtLeast(1.0) });
            let size = format!("{rows} × {inner} × {columns}");
            bench.report.add(Row { size, device: context.device(), ours: our_time, baseline });
        }
    }
    Ok(())
}
