//! Contexts, each thread's stack of them, and the handles that they own.

use super::memory::Heap;
use super::order::Clock;
use super::stream::Mark;
use super::{lock, pose::pose};
use crate::Status;
use crate::status::{Result, refusal, require};
use std::any::{Any, type_name};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// An opaque pointer to the caller. None is given twice, so a stale one is always noticed.
pub type Handle = usize;

struct Entry {
    owner: Arc<Context>,
    object: Arc<dyn Any + Send + Sync>,
}

static OBJECTS: Mutex<BTreeMap<Handle, Entry>> = Mutex::new(BTreeMap::new());

thread_local! {
    // It has no destructor, so that the caller's own thread-local destructors can still use it.
    static STACK: ManuallyDrop<RefCell<Vec<Handle>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

#[derive(Default)]
pub struct Context {
    /// Once this is set, the context's work stops and its calls fail.
    pub failure: OnceLock<Status>,
    /// The work that the host has seen complete.
    pub seen: Mutex<Clock>,
    pub streams_created: AtomicUsize,
    /// The end of the work queued so far, for each stream that has had any.
    pub last_marks: Mutex<BTreeMap<usize, Arc<Mark>>>,
    pub heap: Heap,
}

/// The object behind a handle of any context, and that context.
pub fn find<T: Any + Send + Sync>(handle: Handle) -> Result<(Arc<T>, Arc<Context>)> {
    pose()?;
    let found = lock(&OBJECTS).get(&handle).map(|e| (e.object.clone(), e.owner.clone()));
    found.and_then(|(object, owner)| Some((object.downcast().ok()?, owner))).ok_or_else(|| {
        let kind = type_name::<T>().rsplit(':').next().unwrap_or_default();
        refusal!(InvalidHandle, "{handle:#x} is not a live {kind}")
    })
}

impl Context {
    pub fn create() -> Result<Handle> {
        let context = Arc::<Self>::default();
        let handle = context.register(context.clone());
        Self::push(handle).map(|()| handle)
    }

    fn of(handle: Handle) -> Result<Arc<Self>> {
        pose()?;
        let found = find::<Self>(handle).map(|(context, _)| context);
        found.map_err(|_| refusal!(InvalidContext, "{handle:#x} is not a live context"))
    }

    pub fn destroy(handle: Handle) -> Result {
        let context = Self::of(handle)?;
        let was_working = context.failure.set(Status::ContextIsDestroyed).is_ok();
        lock(&OBJECTS).retain(|_, entry| !Arc::ptr_eq(&entry.owner, &context));
        STACK.with(|stack| stack.borrow_mut().pop_if(|top| *top == handle));
        let leaked = context.heap.clear();
        require!(leaked == 0 || !was_working, InvalidValue, "it leaks {leaked} pool allocations");
        Ok(())
    }

    pub fn push(handle: Handle) -> Result {
        Self::of(handle)?;
        STACK.with(|stack| stack.borrow_mut().push(handle));
        Ok(())
    }

    pub fn pop() -> Result<Handle> {
        pose()?;
        let top = STACK.with(|stack| stack.borrow_mut().pop());
        top.ok_or_else(|| refusal!(InvalidContext, "no context is current"))
    }

    /// This thread's context, if it still works.
    pub fn current() -> Result<Arc<Self>> {
        pose()?;
        let top = STACK.with(|stack| stack.borrow().last().copied());
        let top = top.ok_or_else(|| refusal!(InvalidContext, "no context is current"))?;
        let context = Self::of(top)
            .map_err(|_| refusal!(ContextIsDestroyed, "the current context is destroyed"))?;
        context.check().map(|()| context)
    }

    pub fn check(&self) -> Result {
        self.failure.get().map_or(Ok(()), |&status| Err(status.into()))
    }

    pub fn synchronize(&self) -> Result {
        let marks = lock(&self.last_marks).clone();
        for mark in marks.values() {
            mark.reached.wait();
            mark.observe(self);
        }
        self.check()
    }

    pub fn register(self: &Arc<Self>, object: Arc<dyn Any + Send + Sync>) -> Handle {
        static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
        let handle = NEXT.fetch_add(16, Relaxed);
        lock(&OBJECTS).insert(handle, Entry { owner: self.clone(), object });
        handle
    }

    pub fn get<T: Any + Send + Sync>(self: &Arc<Self>, handle: Handle) -> Result<Arc<T>> {
        let (object, owner) = find(handle)?;
        require!(Arc::ptr_eq(self, &owner), InvalidHandle, "{handle:#x} is of another context");
        Ok(object)
    }

    pub fn remove<T: Any + Send + Sync>(self: &Arc<Self>, handle: Handle) -> Result<Arc<T>> {
        self.get(handle).inspect(|_| drop(lock(&OBJECTS).remove(&handle)))
    }
}
