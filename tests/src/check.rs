//! Compares a map kernel with its plain function.

use crate::compare::Tolerance;
use crate::{Backend, is_refused, on_backends};
use std::fmt::Debug;
use twinkernel::__private::program;
use twinkernel::{ComputeContext, Element, GpuKernel, KernelInstance, Result};
use twinkernel_ir::{KernelForm, Program};

/// How many wrong items a failure shows.
const SHOWN: usize = 5;

/// Asserts that a kernel gives exactly the plain function's results on every backend.
///
/// Any NaN equals any other, and the zeros differ.
#[track_caller]
pub fn check<K, In, Out, Arity>(
    new: impl Fn(&ComputeContext) -> K,
    plain: impl PlainFunction<In, Out, Arity>,
    inputs: &[In],
) where
    K: GpuKernel<In, Out> + KernelInstance,
    In: Element + Debug,
    Out: Element + Debug,
{
    Check::exact().run(new, plain, inputs);
}

/// A [`check`] with options.
#[derive(Clone, Copy)]
#[must_use]
pub struct Check {
    tolerance: Tolerance,
    backends: &'static [Backend],
}

impl Check {
    pub fn exact() -> Self {
        Self::ulps(0)
    }

    /// Each finite float in a result may be this many steps from the plain function's.
    pub fn ulps(ulps: u64) -> Self {
        Self { tolerance: Tolerance { ulps, absolute: 0.0 }, backends: Backend::WITH_OPTIMISED }
    }

    /// Also accepts a float that is off by no more than `absolute`, for results that cancel.
    pub fn or_within(mut self, absolute: f64) -> Self {
        self.tolerance.absolute = absolute;
        self
    }

    pub fn on(self, backends: &'static [Backend]) -> Self {
        Self { backends, ..self }
    }

    #[track_caller]
    pub fn run<K, In, Out, Arity>(
        self,
        new: impl Fn(&ComputeContext) -> K,
        plain: impl PlainFunction<In, Out, Arity>,
        inputs: &[In],
    ) where
        K: GpuKernel<In, Out> + KernelInstance,
        In: Element + Debug,
        Out: Element + Debug,
    {
        let execute = |context: &ComputeContext| new(context).execute_batch(inputs).wait();
        self.compare(program::<K>(), inputs, &|input| plain.call(input), &execute);
    }

    /// Compiled once for each pair of types, not for each kernel.
    #[track_caller]
    fn compare<In: Element + Debug, Out: Element + Debug>(
        self,
        program: Option<&Program>,
        inputs: &[In],
        plain: &dyn Fn(In) -> Out,
        execute: &dyn Fn(&ComputeContext) -> Result<Vec<Out>>,
    ) {
        let Some(Program { name, form: KernelForm::Map { output, .. }, .. }) = program else {
            panic!("`check` takes a map kernel");
        };
        assert!(!inputs.is_empty(), "no inputs for `{name}`");
        let expected: Vec<_> = inputs.iter().map(|&input| plain(input)).collect();
        let mut bytes = [vec![0; output.size() as usize], vec![0; output.size() as usize]];
        let caller = std::panic::Location::caller();
        on_backends(self.backends, |context| {
            let actual = execute(context);
            if is_refused(context, &actual) {
                return;
            }
            let actual = actual.unwrap_or_else(|error| panic!("`{name}` ({caller}): {error}"));
            assert_eq!(actual.len(), inputs.len());
            let (mut wrong, mut report) = (0, String::new());
            for (item, input) in inputs.iter().enumerate() {
                let (expected, actual) = (expected[item], actual[item]);
                Out::encode(expected, &mut bytes[0]);
                Out::encode(actual, &mut bytes[1]);
                if !self.tolerance.accepts(output, &bytes[0], &bytes[1]) {
                    wrong += 1;
                    if wrong <= SHOWN {
                        report += &format!(
                            "\n  item {item}, {input:?}: expected {expected:?}, got {actual:?}"
                        );
                    }
                }
            }
            assert!(
                wrong == 0,
                "`{name}` ({caller}) is wrong for {wrong} of {} items:{report}",
                inputs.len()
            );
        });
    }
}

/// A function of a kernel's per-item parameters, to be called with its `In`.
pub trait PlainFunction<In, Out, Arity> {
    fn call(&self, input: In) -> Out;
}

impl<In, Out, F: Fn(In) -> Out> PlainFunction<In, Out, ()> for F {
    fn call(&self, input: In) -> Out {
        self(input)
    }
}

macro_rules! plain_functions {
    ($last:ident $value:ident) => {};
    ($first:ident $first_value:ident $($rest:ident $value:ident)+) => {
        impl<$first, $($rest,)+ Out, Function: Fn($first, $($rest),+) -> Out>
            PlainFunction<($first, $($rest),+), Out, ($first, $($rest),+)> for Function
        {
            fn call(&self, ($first_value, $($value),+): ($first, $($rest),+)) -> Out {
                self($first_value, $($value),+)
            }
        }

        plain_functions!($($rest $value)+);
    };
}

plain_functions!(A a B b C c D d E e F f G g H h I i J j K k L l);
