//! Five light maps as one, beside the same maps one after the other.

use super::{Baseline, Bench, Result, Row, Target, queued};
use crate::results::check;
use twinkernel::{fuse, prelude::*};

#[gpu_kernel]
fn step(x: f32, #[uniform] factor: f32) -> f32 {
    x * factor + 1.0
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let len = bench.scale.items(1 << 25);
    for context in &bench.contexts() {
        let steps @ [a, b, c, d, e] = &[2.0, 0.5, 4.0, 0.25, 3.0].map(|it| Step::new(context, it));
        let (input, fused) = (context.filled(len, 1.0)?, fuse(fuse(fuse(fuse(a, b), c), d), e));
        let (mut together, mut apart, mut spare) =
            (context.zeros(len)?, context.zeros(len)?, context.zeros(len)?);
        let mut ours = queued(context, || fused.map(&input, &mut together));
        let mut in_turn = queued(context, || {
            a.map(&input, &mut apart)?;
            steps[1..].iter().try_for_each(|step| {
                std::mem::swap(&mut apart, &mut spare);
                step.map(&spare, &mut apart)
            })
        });
        let [time, apart_time] = bench.timer.medians([&mut ours, &mut in_turn])?;
        drop((ours, in_turn));
        check("the fused kernel", &together.read().wait()?, &apart.read().wait()?, 0.0, 0.0)?;
        let baseline =
            Some(Baseline { name: "five maps", time: apart_time, target: Target::AtLeast(2.0) });
        bench.report.add(Row {
            size: format!("{len} items"),
            device: context.device(),
            ours: time,
            baseline,
        });
    }
    Ok(())
}
