//! Checks where and why a kernel faults.

use crate::{Backend, on_able_backends};
use std::{fmt::Debug, fs};
use twinkernel::{ComputeContext, Element, Error, GpuKernel, Result};

#[derive(Clone, Copy, Debug)]
pub struct ExpectedFault<'a> {
    message: &'a str,
    code: &'a str,
    index: usize,
}

/// A fault of item or thread `index`, whose message holds `message` and whose line holds `code`.
pub fn fault<'a>(message: &'a str, code: &'a str, index: usize) -> ExpectedFault<'a> {
    ExpectedFault { message, code, index }
}

/// Asserts that a batch faults in the same way on every backend.
pub fn check_fault<K: GpuKernel<In, Out>, In: Element, Out: Element + Debug>(
    new: impl Fn(&ComputeContext) -> K,
    inputs: &[In],
    expected: ExpectedFault<'_>,
) {
    on_able_backends(Backend::ALL, &new, |context| {
        expected.assert(new(context).execute_batch(inputs).wait());
    });
}

impl ExpectedFault<'_> {
    #[track_caller]
    pub fn assert<T: Debug>(self, result: Result<T>) {
        match result {
            Ok(value) => panic!("expected {self:?}, got {value:?}"),
            Err(error) => self.assert_error(&error),
        }
    }

    #[track_caller]
    fn assert_error(self, error: &Error) {
        let Error::Fault(fault) = error else { panic!("expected {self:?}, got {error:?}") };
        let path = crate::paths::in_repository(fault.file());
        let source = fs::read_to_string(path).unwrap_or_else(|_| panic!("no file has {fault}"));
        let line = source.lines().nth((fault.line() as usize).wrapping_sub(1)).unwrap_or_default();
        assert!(
            fault.message().contains(self.message)
                && line.contains(self.code)
                && fault.index() == self.index,
            "expected {self:?}, got {fault}, on the line `{}`",
            line.trim()
        );
    }
}

/// Asserts that a call was refused with a message that holds each of `parts`.
#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.expect_err("a refusal").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "no {parts:?} in: {message}");
}
