//! Contexts, buffers, tasks and the generated types.

mod batches;
mod buffers;
mod elements;
mod faults;
mod fusion;
mod kernel_trait;
mod kernels;
mod launches;
mod limits;
mod maps;
mod sums;
mod tasks;

use twinkernel_tests::assert_refused;
