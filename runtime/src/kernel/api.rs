//! The trait that all kernels share.

use super::{KernelForm, KernelId, KernelMemoryRequirements, KernelValidationResult};
use crate::{Error, Result, Task, fallible};
use std::{sync::Arc, time::Duration};

/// A kernel that turns an `In` into an `Out`.
///
/// `#[gpu_kernel]` implements it. To write one by hand, give [`kernel_id`](Self::kernel_id) and
/// [`execute`](Self::execute).
pub trait GpuKernel<In, Out>: Send + Sync {
    /// What identifies the kernel: for a generated one, by default, its module path and name.
    fn kernel_id(&self) -> &KernelId;

    /// A name to show to people.
    fn display_name(&self) -> &str {
        self.kernel_id().as_str()
    }

    /// What `execute` runs on, such as `"Vulkan"` or `"CPU"`.
    fn backend_provider(&self) -> &str {
        "Custom"
    }

    /// Whether the kernel has been initialized, or has run.
    fn is_initialized(&self) -> bool {
        true
    }

    /// Whether `execute` runs on a hardware GPU. A software Vulkan driver is not one.
    fn is_gpu_accelerated(&self) -> bool {
        false
    }

    /// Compiles the kernel for its device and uploads its tables, which the first run would do.
    fn initialize(&self) -> Task<'_, ()> {
        Task::new(async { Ok(()) })
    }

    /// Initializes the kernel, and also readies the memory that a small run needs.
    fn warmup(&self) -> Task<'_, ()> {
        self.initialize()
    }

    /// Runs the kernel on one input.
    fn execute(&self, input: In) -> Task<'_, Out>;

    /// Runs the kernel on any number of inputs, in order. It fails as a whole.
    fn execute_batch<'a>(&'a self, inputs: &'a [In]) -> Task<'a, Vec<Out>>
    where
        In: Clone + Sync,
        Out: Send + 'static,
    {
        Task::driven(move |mode| async move {
            let mut outputs = fallible::with_capacity(inputs.len())?;
            for input in inputs {
                outputs.push(self.execute(input.clone()).run(mode).await?);
            }
            Ok(outputs)
        })
        .one_by_one()
    }

    /// Like [`execute_batch`](Self::execute_batch), but a fault fails its own item only.
    fn execute_each<'a>(&'a self, inputs: &'a [In]) -> Task<'a, Vec<Result<Out>>>
    where
        In: Clone + Sync,
        Out: Send + 'static,
    {
        Task::driven(move |mode| async move {
            let mut outputs = fallible::with_capacity(inputs.len())?;
            for input in inputs {
                match self.execute(input.clone()).run(mode).await {
                    Err(error @ (Error::Cancelled | Error::DeviceLost)) => return Err(error),
                    output => outputs.push(output),
                }
            }
            Ok(outputs)
        })
    }

    /// What would be refused before the kernel runs. It does not foresee faults.
    fn validate_input(&self, _input: &In) -> KernelValidationResult {
        KernelValidationResult::valid()
    }

    /// The bytes that a run over this many items, or threads of a grid, takes.
    fn memory_requirements(&self, items: usize) -> KernelMemoryRequirements {
        let bytes = |size: usize| items.saturating_mul(size);
        KernelMemoryRequirements::new(bytes(size_of::<In>()), bytes(size_of::<Out>()), 0)
    }

    /// How long a run over this many items, or threads of a grid, would take.
    ///
    /// A generated kernel fits this to the runs that its context has measured, and only guesses
    /// before the first.
    fn estimated_execution_time(&self, _items: usize) -> Duration {
        Duration::ZERO
    }

    #[doc(hidden)]
    fn __form(&self) -> KernelForm<'_, In, Out> {
        KernelForm::HandWritten
    }
}

/// The body of a `GpuKernel` impl that passes every call on to another kernel.
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_gpu_kernel {
    ($In:ty, $Out:ty, |$this:ident| $inner:expr) => {
        $crate::__forward_gpu_kernel! {
            @methods $In, $Out, $this, $inner;
            fn kernel_id() -> &$crate::KernelId;
            fn display_name() -> &::core::primitive::str;
            fn backend_provider() -> &::core::primitive::str;
            fn is_initialized() -> ::core::primitive::bool;
            fn is_gpu_accelerated() -> ::core::primitive::bool;
            fn initialize() -> $crate::Task<'_, ()>;
            fn warmup() -> $crate::Task<'_, ()>;
            fn execute(input: $In) -> $crate::Task<'_, $Out>;
            fn validate_input(input: &$In) -> $crate::KernelValidationResult;
            fn memory_requirements(items: ::core::primitive::usize) -> $crate::KernelMemoryRequirements;
            fn estimated_execution_time(items: ::core::primitive::usize) -> ::core::time::Duration;
            fn __form() -> $crate::__private::KernelForm<'_, $In, $Out>;
        }
        $crate::__forward_gpu_kernel! {
            @batches $In, $Out, $this, $inner;
            execute_batch -> $Out, execute_each -> $crate::Result<$Out>
        }
    };
    (@methods $In:ty, $Out:ty, $this:ident, $inner:expr;
     $(fn $name:ident($($argument:ident: $type:ty)?) -> $result:ty;)+) => {$(
        #[inline]
        fn $name(&self $(, $argument: $type)?) -> $result {
            let $this = self;
            $crate::GpuKernel::<$In, $Out>::$name($inner $(, $argument)?)
        }
    )+};
    (@batches $In:ty, $Out:ty, $this:ident, $inner:expr; $($name:ident -> $each:ty),+) => {$(
        #[inline]
        fn $name<'__a>(&'__a self, inputs: &'__a [$In]) -> $crate::Task<'__a, $crate::__private::Vec<$each>>
        where
            for<'__any> $In: ::core::clone::Clone + ::core::marker::Sync,
            for<'__any> $Out: ::core::marker::Send + 'static,
        {
            let $this = self;
            $crate::GpuKernel::<$In, $Out>::$name($inner, inputs)
        }
    )+};
}

impl<In, Out, K: GpuKernel<In, Out> + ?Sized> GpuKernel<In, Out> for Arc<K> {
    __forward_gpu_kernel!(In, Out, |this| &**this);
}

impl<In, Out, K: GpuKernel<In, Out> + ?Sized> GpuKernel<In, Out> for Box<K> {
    __forward_gpu_kernel!(In, Out, |this| &**this);
}
