//! Contexts, buffers, tasks and the generated types.

mod batches;
mod buffers;
mod elements;
mod faults;
mod kernel_trait;
mod kernels;
mod launches;
mod limits;
mod maps;
mod sums;
mod tasks;

/// Asserts that a call was refused with a message that holds each of `parts`.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: twinkernel::Result<T>, parts: &[&str]) {
    let message = result.expect_err("a refusal").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "no {parts:?} in: {message}");
}
