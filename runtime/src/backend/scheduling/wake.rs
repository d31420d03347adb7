//! Keeps tasks from being woken under a lock that they need.
//!
//! A waker may poll its task on the spot, and any call into wgpu may run the callback that wakes it.

use std::{cell::RefCell, task::Waker};

thread_local! {
    static DEFERRED: RefCell<Option<Vec<Waker>>> = const { RefCell::new(None) };
}

pub fn wake(waker: Waker) {
    let mut waker = Some(waker);
    with_deferred(|deferred| deferred.iter_mut().for_each(|list| list.extend(waker.take())));
    waker.into_iter().for_each(Waker::wake);
}

/// What this thread wakes during `work` is woken after it.
pub fn deferring<T>(work: impl FnOnce() -> T) -> T {
    let mut scope = Scope(None);
    with_deferred(|deferred| scope.0 = deferred.replace(Vec::new()));
    work()
}

/// It holds the list of the scope around it.
struct Scope(Option<Vec<Waker>>);

impl Drop for Scope {
    fn drop(&mut self) {
        with_deferred(|deferred| std::mem::swap(deferred, &mut self.0));
        self.0.take().into_iter().flatten().for_each(wake);
    }
}

/// A thread that is ending may have no list any more, and then defers nothing.
fn with_deferred(change: impl FnOnce(&mut Option<Vec<Waker>>)) {
    DEFERRED.try_with(|deferred| change(&mut deferred.borrow_mut())).ok();
}
