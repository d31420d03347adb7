//! `twinkernel::algorithms`: on the CPU beside rayon, and on a GPU beside a copy of the input.

use crate::bench::{Bench, random};
use crate::error::Result;
use crate::report::{Baseline, Row, Target};
use crate::results::check;
use crate::timing::repeated;
use crate::workloads::{squares::Squares, tiled_matmul::by_rows};
use rand::Rng as _;
use rayon::prelude::*;
use std::hint::black_box;
use twinkernel::{Buffer, ComputeContext, DeviceKind, algorithms};

/// `--scale 16` makes it 2²⁶.
const LEN: usize = 1 << 22;

/// One algorithm over `u32`s, whose results start as zeros.
struct Job {
    input: Vec<u32>,
    output_len: usize,
    /// Against a copy of the input on the device.
    gpu_target: Target,
    rayon: fn(&[u32], &mut [u32]),
}

type Queue<'a> = Box<dyn FnMut(&Buffer<u32>, &mut Buffer<u32>) -> twinkernel::Result<()> + 'a>;

impl Job {
    fn new(bench: &Bench, rayon: fn(&[u32], &mut [u32])) -> Self {
        let input = random(1, bench.scale.items(LEN), |r| r.random());
        Self { output_len: input.len(), input, gpu_target: Target::None, rayon }
    }

    fn run<'a>(
        &self,
        bench: &mut Bench,
        prepare: impl Fn(&ComputeContext) -> Result<Queue<'a>>,
    ) -> Result<()> {
        let mut expected = vec![0; self.output_len];
        (self.rayon)(&self.input, &mut expected);
        for context in &bench.contexts() {
            let (input, mut output) =
                (context.upload(&self.input)?, context.zeros(expected.len())?);
            let mut queue = prepare(context)?;
            queue(&input, &mut output)?;
            check("the algorithm", &output.read().wait()?, &expected, 0.0, 0.0)?;
            let mut ours = queued(context, || queue(&input, &mut output));
            let (name, target, [ours, time]) = if context.device().kind() == DeviceKind::Cpu {
                let mut output = expected.clone();
                let mut rayon = repeated(|| {
                    (self.rayon)(black_box(&self.input), black_box(&mut output));
                    Ok(())
                });
                ("rayon", Target::AtLeast(0.9), bench.timer.medians([&mut ours, &mut rayon])?)
            } else {
                let mut copy = context.zeros(input.len())?;
                let mut copy = queued(context, || copy.copy_from(&input));
                ("a copy", self.gpu_target, bench.timer.medians([&mut ours, &mut copy])?)
            };
            let (size, baseline) =
                (format!("{} items", input.len()), Baseline { name, time, target });
            bench.report.add(Row {
                size,
                device: context.device(),
                ours,
                baseline: Some(baseline),
            });
        }
        Ok(())
    }
}

fn queued(
    context: &ComputeContext,
    mut queue: impl FnMut() -> twinkernel::Result<()>,
) -> impl FnMut(u32) -> Result<()> {
    move |repeats| {
        (0..repeats).try_for_each(|_| queue())?;
        Ok(context.synchronize().wait()?)
    }
}

pub fn sum(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], total: &mut [u32]| {
        total[0] = values.par_iter().copied().reduce(|| 0, u32::wrapping_add);
    };
    // A copy moves twice the bytes, so this is 85% of its bandwidth.
    let job = Job { output_len: 1, gpu_target: Target::AtLeast(1.7), ..Job::new(bench, rayon) };
    job.run(bench, |_| Ok(Box::new(algorithms::sum)))
}

pub fn scan(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], sums: &mut [u32]| {
        let (chunk, add) = (1 << 16, |sum: u32, value: &u32| sum.wrapping_add(*value));
        let totals: Vec<_> = values.par_chunks(chunk).map(|it| it.iter().fold(0, add)).collect();
        let parts = values.par_chunks(chunk).zip(sums.par_chunks_mut(chunk));
        parts.enumerate().for_each(|(index, (values, sums))| {
            let mut running = totals[..index].iter().fold(0, add);
            for (value, sum) in values.iter().zip(sums) {
                running = add(running, value);
                *sum = running;
            }
        });
    };
    let job = Job { gpu_target: Target::AtLeast(0.5), ..Job::new(bench, rayon) };
    job.run(bench, |_| Ok(Box::new(algorithms::inclusive_scan)))
}

pub fn compact(bench: &mut Bench) -> Result<()> {
    let job = Job::new(bench, |values, kept| {
        let odd: Vec<_> = values.par_iter().copied().filter(|value| value % 2 == 1).collect();
        kept[..odd.len()].copy_from_slice(&odd);
    });
    job.run(bench, |context| {
        let flags =
            context.upload(&Vec::from_iter(job.input.iter().map(|value| value % 2 == 1)))?;
        let mut count = context.zeros(1)?;
        Ok(Box::new(move |values, kept| algorithms::compact(values, &flags, kept, &mut count)))
    })
}

/// It gives the positions of the keys in order. Each run starts by copying the unsorted pairs.
pub fn sort_by_key(bench: &mut Bench) -> Result<()> {
    let job = Job::new(bench, |keys, positions| {
        let mut pairs: Vec<_> = keys.par_iter().copied().zip(0..keys.len() as u32).collect();
        pairs.par_sort_by_key(|pair| pair.0);
        positions.par_iter_mut().zip(pairs).for_each(|(position, pair)| *position = pair.1);
    });
    job.run(bench, |context| {
        let unsorted = context.upload(&Vec::from_iter(0..job.input.len() as u32))?;
        let mut keys = context.zeros(unsorted.len())?;
        Ok(Box::new(move |input, positions| {
            keys.copy_from(input)?;
            positions.copy_from(&unsorted)?;
            algorithms::sort_by_key(&mut keys, positions)
        }))
    })
}

pub fn histogram(bench: &mut Bench) -> Result<()> {
    const WIDTH: u32 = u32::MAX / 999;
    let rayon = |values: &[u32], counts: &mut [u32]| {
        let width = black_box(WIDTH);
        let count = |part: &[u32]| {
            let mut own = [0; 1000];
            part.iter().for_each(|value| own[(value / width) as usize] += 1);
            own
        };
        let add = |a: [u32; 1000], b: [u32; 1000]| std::array::from_fn(|bin| a[bin] + b[bin]);
        counts.copy_from_slice(&values.par_chunks(1 << 18).map(count).reduce(|| [0; 1000], add));
    };
    let job = Job { output_len: 1000, ..Job::new(bench, rayon) };
    job.run(bench, |_| {
        Ok(Box::new(|values, counts| algorithms::histogram(values, 0, WIDTH, counts)))
    })
}

/// `--scale 64` makes it 4096².
pub fn matmul(bench: &mut Bench) -> Result<()> {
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
