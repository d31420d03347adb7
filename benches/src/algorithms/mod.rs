//! `twinkernel::algorithms`: on the CPU beside rayon, and on a GPU beside a copy of the input.

pub mod fusion;
pub mod matmul;
pub mod numbers;
pub mod operators;
pub mod ordering;

use crate::bench::{Bench, random};
use crate::error::Result;
use crate::report::{Baseline, Row, Target};
use crate::timing::repeated;
use rand::Rng as _;
use std::{fmt::Debug, hint::black_box};
use twinkernel::{Buffer, ComputeContext, DeviceKind, Element, Plain};

/// `--scale 16` makes it 2²⁶.
const LEN: usize = 1 << 22;

/// One algorithm, whose results start as zeros.
struct Job<'a, In> {
    input: &'a [In],
    output_len: usize,
    /// Against a copy of the input on the device.
    gpu_target: Target,
}

type Queue<'a, In, Out> =
    Box<dyn FnMut(&Buffer<In>, &mut Buffer<Out>) -> twinkernel::Result<()> + 'a>;

fn words(bench: &Bench) -> Vec<u32> {
    random(1, bench.scale.items(LEN), |r| r.random())
}

impl<'a, In: Element> Job<'a, In> {
    fn new(input: &'a [In], output_len: usize) -> Self {
        Self { input, output_len, gpu_target: Target::None }
    }

    fn run<Out: Plain + PartialEq + Default + Debug>(
        self,
        bench: &mut Bench,
        rayon: impl Fn(&[In], &mut [Out]),
        prepare: impl Fn(&ComputeContext) -> Result<Queue<'a, In, Out>>,
    ) -> Result<()> {
        let mut expected = vec![Out::default(); self.output_len];
        rayon(self.input, &mut expected);
        for context in &bench.contexts() {
            let (input, mut output) = (context.upload(self.input)?, context.zeros(expected.len())?);
            let mut queue = prepare(context)?;
            queue(&input, &mut output)?;
            let actual = output.read().wait()?;
            if let Some(at) = (0..actual.len()).find(|&at| actual[at] != expected[at]) {
                return Err(format!("item {at} is {:?}, not {:?}", actual[at], expected[at]).into());
            }
            let mut ours = queued(context, || queue(&input, &mut output));
            let (name, target, [ours, time]) = if context.device().kind() == DeviceKind::Cpu {
                let mut output = actual;
                let mut rayon = repeated(|| {
                    rayon(black_box(self.input), black_box(&mut output));
                    Ok(())
                });
                ("rayon", Target::AtLeast(0.9), bench.timer.medians([&mut ours, &mut rayon])?)
            } else {
                let mut copy = context.upload(self.input)?;
                let mut copy = queued(context, || copy.copy_from(&input));
                ("a copy", self.gpu_target, bench.timer.medians([&mut ours, &mut copy])?)
            };
            let (size, baseline) =
                (format!("{} items", input.len()), Some(Baseline { name, time, target }));
            bench.report.add(Row { size, device: context.device(), ours, baseline });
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
