//! Spreads work over the cores without ever waiting for a thread that has not started.
//!
//! The caller works through the blocks itself, and rayon's threads join in if they are free. So
//! small jobs need no hand-off, and a pool that is busy or blocked on us only costs speed.
#![allow(unsafe_code)]

use crate::{Error, Result, lock};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// How many threads can work at once.
pub(crate) fn threads() -> usize {
    rayon::current_num_threads()
}

/// Runs `work` on each block. They start in order, and none starts after one has failed, so the
/// error is that of the first block that fails.
pub(crate) fn try_for_each<B>(
    blocks: impl Iterator<Item = B> + Send,
    work: impl Fn(B) -> Result<()> + Sync,
) -> Result<()> {
    let helpers = blocks.size_hint().1.unwrap_or(usize::MAX).saturating_sub(1);
    let state = Mutex::new((blocks.enumerate(), None::<(usize, Error)>));
    let claim = || match &mut *lock(&state) {
        (blocks, None) => blocks.next(),
        (_, Some(_)) => None,
    };
    with_helpers(helpers, &|| {
        while let Some((position, block)) = claim() {
            if let Err(error) = catch_panic(|| work(block)) {
                let first = &mut lock(&state).1;
                if first.as_ref().is_none_or(|(earliest, _)| position < *earliest) {
                    *first = Some((position, error));
                }
            }
        }
    });
    lock(&state).1.take().map_or(Ok(()), |(_, error)| Err(error))
}

/// The same for work that may never end. It is given a test of whether an earlier block has failed.
pub(crate) fn try_for_each_watched<B>(
    blocks: impl Iterator<Item = B> + Send,
    work: impl Fn(B, &Unwanted<'_>) -> Result<()> + Sync,
) -> Result<()> {
    let first_failed = AtomicUsize::new(usize::MAX);
    try_for_each(blocks.enumerate(), |(position, block)| {
        let result = work(block, &|| first_failed.load(Relaxed) < position);
        result.inspect_err(|_| _ = first_failed.fetch_min(position, Relaxed))
    })
}

/// What `work` gives for each block, in order.
#[cfg(feature = "algorithms")]
pub(crate) fn map<B, T: Send>(
    blocks: impl Iterator<Item = B> + Send,
    work: impl Fn(B) -> T + Sync,
) -> Result<Vec<T>> {
    let results = Mutex::new(Vec::new());
    try_for_each(blocks.enumerate(), |(position, block)| {
        let result = work(block);
        lock(&results).push((position, result));
        Ok(())
    })?;
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|(position, _)| *position);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub(crate) type Unwanted<'a> = dyn Fn() -> bool + Sync + 'a;

/// Turns a bug in a backend into an error, where a panic would abort or leave others waiting.
pub(crate) fn catch_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::internal("a worker thread panicked")))
}

type Work<'a> = &'a (dyn Fn() + Sync);

/// Lends work to helpers until it is dropped, which waits for those that have begun.
struct Loan(Arc<RwLock<Option<Work<'static>>>>);

impl Drop for Loan {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

fn with_helpers(wanted: usize, work: Work<'_>) {
    if wanted == 0 {
        return work();
    }
    // SAFETY: helpers use the reference only under the read lock, and `loan` takes it away under
    // the write lock before this function returns or unwinds.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let loan = Loan(Arc::new(RwLock::new(Some(lent))));
    for _ in 0..wanted.min(threads() - 1) {
        let shared = Arc::clone(&loan.0);
        rayon::spawn(move || {
            if let Ok(guard) = shared.try_read()
                && let Some(work) = *guard
            {
                work();
            }
        });
    }
    work();
}
