//! Random chains of stages against plain iterators.

use super::*;
use futures_util::future::join_all;
use futures_util::stream;
use rand::{SeedableRng, rngs::SmallRng};
use std::time::Duration;
use twinkernel::{Error, GpuPipeline};

type Builder = GpuPipeline<u32>;
/// A fault is told by its index, and another error by its message.
type Item = std::result::Result<u32, String>;

#[derive(Clone, Copy, Debug)]
enum Stage {
    Filter(u32),
    Transform(u32),
    TryTransform(u32),
    Tap,
    TransformAsync,
    Parallel(usize),
    /// Shows where batches end.
    Digest(usize),
    BatchAndFlatten(usize, Duration),
    Repeat,
    Kernel {
        on_other: bool,
        bad: u32,
    },
    SplitAndMerge,
    BatchedKernel(u32),
    SingleKernel(u32),
}

fn refuse(x: u32, bad: u32) -> Item {
    if x.is_multiple_of(bad) { Err(format!("refused {x}")) } else { Ok(x ^ 0x55) }
}

fn digest(batch: &[u32]) -> u32 {
    batch.iter().fold(1, |digest, &x| digest.wrapping_mul(31).wrapping_add(x))
}

fn repeat(x: u32) -> Vec<u32> {
    (0..x % 3).map(|copy| x ^ copy).collect()
}

impl Stage {
    fn random(rng: &mut SmallRng) -> Self {
        let bad = [7, 41, 301, NEVER][rng.random_range(0..4)];
        let size = [1, 2, 5, 64, 1000][rng.random_range(0..5)];
        match rng.random_range(0..17) {
            0 => Self::Filter(rng.random_range(1..6)),
            1 => Self::Transform(rng.random()),
            2 => Self::TryTransform(bad),
            3 => Self::Tap,
            4 => Self::TransformAsync,
            5 => Self::Parallel(rng.random_range(0..9)),
            6 => Self::Digest(size.min(5)),
            7 => Self::BatchAndFlatten(size, Duration::from_micros(rng.random_range(0..300))),
            8 => Self::Repeat,
            9 | 10 => Self::SplitAndMerge,
            11 => Self::BatchedKernel(bad),
            12 => Self::SingleKernel(bad),
            _ => Self::Kernel { on_other: rng.random_ratio(1, 5), bad },
        }
    }

    fn add(self, builder: Builder, contexts: [&ComputeContext; 2], taps: &Counter) -> Builder {
        let slowly = |x: u32| async move {
            stall(x % 4).await;
            x.rotate_left(1)
        };
        let taps = taps.clone();
        match self {
            Self::Filter(step) => builder.filter(move |x| x % step != 0),
            Self::Transform(bits) => builder.transform(move |x| x ^ bits),
            Self::TryTransform(bad) => builder.try_transform(move |x| refuse(x, bad)),
            Self::Tap => builder.tap(move |_| _ = taps.add()),
            Self::TransformAsync => builder.transform_async(slowly),
            Self::Parallel(concurrency) => builder.parallel(slowly, concurrency),
            Self::Digest(size) => builder.batch(size, None).transform(|batch| digest(&batch)),
            Self::BatchAndFlatten(size, timeout) => builder.batch(size, Some(timeout)).flatten(),
            Self::Repeat => builder.transform(repeat).flatten(),
            Self::Kernel { on_other, bad } => {
                builder.add_kernel(Scramble::new(contexts[usize::from(on_other)], bad))
            }
            Self::SplitAndMerge => {
                builder.add_kernel(Split::new(contexts[0])).add_kernel(Merge::new(contexts[0]))
            }
            Self::BatchedKernel(bad) => builder.add_kernel(Batched::new(move |items| async move {
                stall(items[0] % 3).await;
                items.into_iter().map(|x| refuse(x, bad).map_err(Error::other)).collect()
            })),
            Self::SingleKernel(bad) => {
                builder.add_kernel(Single(move |x| refuse(x, bad).map_err(Error::other)))
            }
        }
    }

    fn model(self, items: Vec<Item>, taps: &mut usize) -> Vec<Item> {
        let each = |change: &dyn Fn(usize, u32) -> Item| {
            items.iter().enumerate().map(|(index, item)| change(index, item.clone()?)).collect()
        };
        match self {
            Self::Filter(step) => items
                .into_iter()
                .filter(|item| !item.as_ref().is_ok_and(|x| x % step == 0))
                .collect(),
            Self::Transform(bits) => each(&|_, x| Ok(x ^ bits)),
            Self::TryTransform(bad) | Self::BatchedKernel(bad) | Self::SingleKernel(bad) => {
                each(&|_, x| refuse(x, bad))
            }
            Self::Tap => {
                *taps += items.iter().flatten().count();
                items
            }
            Self::TransformAsync | Self::Parallel(_) => each(&|_, x| Ok(x.rotate_left(1))),
            Self::Digest(size) => {
                let runs = items.chunk_by(|a, b| a.is_ok() && b.is_ok());
                let digest =
                    |batch: &[Item]| Ok(digest(&Result::<Vec<_>, _>::from_iter(batch.to_vec())?));
                runs.flat_map(|run| run.chunks(size)).map(digest).collect()
            }
            Self::BatchAndFlatten(..) => items,
            Self::Repeat => {
                let copies = |x| repeat(x).into_iter().map(Ok).collect();
                items.into_iter().flat_map(|x| x.map_or_else(|e| vec![Err(e)], copies)).collect()
            }
            Self::Kernel { bad, .. } => each(&|index, x| match x % bad {
                0 => Err(format!("fault {index}")),
                _ => Ok(scramble(x, bad)),
            }),
            Self::SplitAndMerge => each(&|_, x| Ok(split_and_merge(x))),
        }
    }
}

fn describe(error: Error) -> String {
    error.as_fault().map_or(error.to_string(), |fault| format!("fault {}", fault.index()))
}

fn check_chain(seed: u64, contexts: [&ComputeContext; 2]) {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let stages: Vec<_> = (0..rng.random_range(0..7)).map(|_| Stage::random(rng)).collect();
    let max_dispatch = [0, 3, 16, 50][rng.random_range(0..4)];
    let label = format!("seed {seed}, dispatches of {max_dispatch}: {stages:?}");
    let taps = Counter::default();
    let builder = stages.iter().fold(Builder::new(), |b, stage| stage.add(b, contexts, &taps));
    let pipeline = builder.with_max_dispatch(max_dispatch).build();

    // Several calls at once, whose sources stall at their own rates.
    let calls = Vec::from_iter((0..rng.random_range(1..4)).map(|_| {
        let len = [0, 1, 10, 120][rng.random_range(0..4)];
        (Vec::from_iter((0..len).map(|_| rng.random::<u32>())), rng.random_range(1..200))
    }));
    let streams = calls.iter().map(|(items, rarity)| {
        let source = stream::iter(items).then(move |&x| async move {
            stall(if x % rarity == 0 { 3 } else { 0 }).await;
            x
        });
        pipeline.process_stream(source).map(|item| item.map_err(describe)).collect::<Vec<_>>()
    });
    let streamed = pollster::block_on(join_all(streams));

    let (mut expected_taps, streamed_taps) = (0, taps.get());
    for ((items, _), streamed) in calls.into_iter().zip(streamed) {
        let inputs = items.iter().copied().map(Ok).collect();
        let model = stages.iter().fold(inputs, |items, s| s.model(items, &mut expected_taps));
        assert_eq!(streamed, model, "{label}");
        let many = pipeline.process_many(items).wait().map_err(describe);
        assert_eq!(many, model.into_iter().collect(), "{label}");
    }
    assert_eq!(streamed_taps, expected_taps, "{label}");
}

#[test]
fn random_chains_match_the_iterator_model() {
    let (other, mut seeds) = (ComputeContext::cpu(), 0..);
    on_backends(Backend::COMPILED, |context| {
        seeds.by_ref().take(100).for_each(|seed| check_chain(seed, [context, &other]));
    });
}
