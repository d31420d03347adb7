//! Room for kernels with large private arrays.

use crate::{Error, Result};

/// What any thread that runs kernels is taken to have free. Rust gives its threads 2 MiB.
const ALWAYS_FREE: usize = 512 << 10;

/// Runs `work` here if its stack is small, and otherwise on a thread that has the room.
pub(super) fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    if bytes <= ALWAYS_FREE {
        return Ok(work());
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(bytes + ALWAYS_FREE);
        let thread = builder.spawn_scoped(scope, work).map_err(|_| Error::OutOfMemory)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
