//! Streaming pipelines, and one kernel over several contexts.

mod catalog;
mod flow;
mod gathering;
mod kernels;
mod model;
mod spread;
mod stages;

use crate::devices::Own;
use futures_util::future::BoxFuture;
use futures_util::{Stream, StreamExt};
use std::future::poll_fn;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use twinkernel::{KernelId, Result, Task};
use twinkernel_tests::prelude::*;

/// Faults on the multiples of `bad`.
#[gpu_kernel]
fn scramble(x: u32, #[uniform] bad: u32) -> u32 {
    assert!(x % bad != 0, "a bad item");
    x.wrapping_mul(0x9e37_79b1) >> 3 | 1
}

/// No item of these tests but 0 is a multiple of it.
const NEVER: u32 = u32::MAX;

/// Its fields have every alignment, with padding between them.
#[gpu_kernel]
fn split(x: u32) -> (u8, u32, u16) {
    (x as u8, x >> 8, (x >> 4) as u16)
}

#[gpu_kernel]
fn merge(low: u8, high: u32, middle: u16) -> u32 {
    (high << 8 | low as u32) ^ (middle as u32) << 3
}

fn split_and_merge(x: u32) -> u32 {
    let (low, high, middle) = split(x);
    merge(low, high, middle)
}

type Work = dyn Fn(Vec<u32>) -> BoxFuture<'static, Result<Vec<u32>>> + Send + Sync;

/// A hand-written kernel that keeps the batches that it was given.
#[derive(Clone)]
struct Batched {
    work: Arc<Work>,
    batches: Arc<Mutex<Vec<Vec<u32>>>>,
}

impl Batched {
    fn new<F>(work: impl Fn(Vec<u32>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Vec<u32>>> + Send + 'static,
    {
        Self { work: Arc::new(move |items| Box::pin(work(items))), batches: Arc::default() }
    }

    fn around(kernel: Scramble) -> Self {
        let kernel = Arc::new(kernel);
        Self::new(move |items| {
            let kernel = Arc::clone(&kernel);
            async move { kernel.execute_batch(&items).await }
        })
    }

    fn batches(&self) -> Vec<Vec<u32>> {
        self.batches.lock().unwrap().clone()
    }
}

static HAND_WRITTEN: KernelId = KernelId::from_static("hand-written");

impl GpuKernel<u32, u32> for Batched {
    fn kernel_id(&self) -> &KernelId {
        &HAND_WRITTEN
    }

    fn execute(&self, input: u32) -> Task<'_, u32> {
        Task::new(async move { Ok(self.execute_batch(&[input]).await?[0]) })
    }

    fn execute_batch<'a>(&'a self, inputs: &'a [u32]) -> Task<'a, Vec<u32>> {
        self.batches.lock().unwrap().push(inputs.to_vec());
        Task::new((self.work)(inputs.to_vec()))
    }
}

/// A hand-written kernel with nothing but `execute`.
struct Single<F>(F);

impl<F: Fn(u32) -> Result<u32> + Send + Sync> GpuKernel<u32, u32> for Single<F> {
    fn kernel_id(&self) -> &KernelId {
        &HAND_WRITTEN
    }

    fn execute(&self, input: u32) -> Task<'_, u32> {
        Task::new(async move {
            stall(input % 3).await;
            self.0(input)
        })
    }
}

#[derive(Clone, Default)]
struct Counter(Arc<AtomicUsize>);

impl Counter {
    fn add(&self) -> usize {
        self.0.fetch_add(1, SeqCst) + 1
    }

    fn get(&self) -> usize {
        self.0.load(SeqCst)
    }
}

/// Is pending so many times.
async fn stall(mut polls: u32) {
    poll_fn(|context| {
        let Some(fewer) = polls.checked_sub(1) else { return Poll::Ready(()) };
        polls = fewer;
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

fn drain<T>(stream: impl Stream<Item = T>) -> Vec<T> {
    pollster::block_on(stream.collect())
}

fn scrambled(items: impl IntoIterator<Item = u32>) -> Vec<u32> {
    items.into_iter().map(|x| scramble(x, NEVER)).collect()
}
