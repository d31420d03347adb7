//! Kernel stages.
//!
//! Each call has a [`Feed`], which sends its items to the stage's one [`Gatherer`]. That joins what
//! all calls have sent into dispatches, which a [`Dispatcher`] runs.

mod chain;
mod custom;
mod dispatcher;
mod feed;
mod gather;
mod workers;

pub(super) use custom::check_count;

use super::flow::Stage;
use super::stages::concurrent;
use crate::GpuKernel;
use crate::kernel::KernelForm;
use chain::{Chain, Link};
use custom::{Custom, Unbatched};
use dispatcher::{DEPTH, Dispatcher};
use feed::Feed;
use gather::Gatherer;
use std::sync::Arc;

/// A pipeline's stages so far. The last map kernels stay open for more to join them.
#[derive(Default)]
pub(super) struct Plan(Vec<Planned>);

enum Planned {
    Stage(Stage),
    Chain(Chain),
    Custom(Arc<dyn Dispatcher>),
}

impl Plan {
    pub fn push(&mut self, stage: Stage) {
        self.0.push(Planned::Stage(stage));
    }

    pub fn push_kernel<In, Out>(&mut self, kernel: Arc<dyn GpuKernel<In, Out>>)
    where
        In: Clone + Send + Sync + 'static,
        Out: Send + 'static,
    {
        if let Some(link) = chain::link(&kernel) {
            return self.push_link(link);
        }
        if matches!(kernel.__form(), KernelForm::Grid) {
            return self.push(one_by_one(kernel, |item| item));
        }
        self.0.push(Planned::Custom(Arc::new(Custom(Arc::clone(&kernel)))));
        self.push(one_by_one(kernel, |Unbatched(item)| item));
    }

    fn push_link(&mut self, link: Box<dyn Link>) {
        match self.0.last_mut() {
            Some(Planned::Chain(chain)) if chain.accepts(&*link) => chain.push(link),
            _ => self.0.push(Planned::Chain(Chain::new(link))),
        }
    }

    /// `limit` replaces each kernel's own idea of a good dispatch.
    pub fn into_stages(self, limit: Option<usize>) -> Arc<[Stage]> {
        let gathering = |dispatcher: Arc<dyn Dispatcher>| -> Stage {
            let limit = limit.unwrap_or_else(|| dispatcher.limit());
            let gatherer = Arc::new(Gatherer::new(dispatcher, limit));
            Box::new(move || Box::new(Feed::new(Arc::clone(&gatherer))))
        };
        let stage = |planned| match planned {
            Planned::Stage(stage) => stage,
            Planned::Chain(chain) => gathering(Arc::new(chain)),
            Planned::Custom(custom) => gathering(custom),
        };
        self.0.into_iter().map(stage).collect()
    }
}

/// For kernels whose every item is a dispatch of its own.
fn one_by_one<T, In, Out>(kernel: Arc<dyn GpuKernel<In, Out>>, input: fn(T) -> In) -> Stage
where
    T: Send + 'static,
    In: Send + 'static,
    Out: Send + 'static,
{
    let execute = move |item| {
        let kernel = Arc::clone(&kernel);
        async move { kernel.execute(input(item)).await }
    };
    concurrent(execute, DEPTH)
}
