//! The driver's objects, and the rules of their use.

pub mod context;
pub mod memory;
pub mod module;
pub mod order;
pub mod pose;
pub mod stream;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A caught panic has been reported already, and should not fail every later call too.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
