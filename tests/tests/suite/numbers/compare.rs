//! Wide kernels of many expressions, each compared with the plain function's on every backend.

use std::collections::BTreeMap;
use std::fmt::Debug;
use twinkernel_tests::Backend;

/// Defines a kernel that returns the named arrays, and a test that compares their elements by the
/// function after `by`, or on a GPU also by that after `or on a GPU`. A failure names each
/// expression that differs.
macro_rules! compare {
    (
        fn $test:ident($($argument:ident: $ty:ty),*) in $inputs:expr;
        $($group:ident: $array:ty = [$($expression:expr),* $(,)?] by $agree:expr
            $(, or on a GPU $lenient:expr)?;)*
    ) => {
        #[test]
        fn $test() {
            use twinkernel::prelude::*;

            #[gpu]
            #[derive(Clone, Copy)]
            struct Results {
                $($group: $array),*
            }

            #[gpu_kernel]
            fn wide($($argument: $ty),*) -> Results {
                Results { $($group: [$($expression),*]),* }
            }

            let inputs: Vec<_> = $inputs;
            let mut differences = $crate::numbers::compare::Differences::default();
            for backend in twinkernel_tests::Backend::selected() {
                let context = backend.context();
                let outputs = Wide::new(&context).execute_batch(&inputs).wait();
                if twinkernel_tests::is_refused(&context, &outputs) {
                    continue;
                }
                let outputs = outputs.unwrap();
                assert_eq!(outputs.len(), inputs.len());
                for (input, actual) in inputs.iter().zip(outputs) {
                    let ($($argument),*) = *input;
                    let expected = wide($($argument),*);
                    $(
                        let labels = [$(stringify!($expression)),*];
                        let results = (actual.$group, expected.$group);
                        differences.note(backend, input, labels, results, |actual, expected| {
                            let agrees = $agree(actual, expected);
                            $(let is_gpu = backend.is_device();
                            let agrees = agrees || is_gpu && $lenient(actual, expected);)?
                            agrees
                        });
                    )*
                }
            }
            differences.assert_none();
        }
    };
}
pub(super) use compare;

/// The first difference of each expression on each backend.
#[derive(Default)]
pub struct Differences(BTreeMap<(&'static str, String), String>);

impl Differences {
    pub fn note<T: Copy + Debug, const N: usize>(
        &mut self,
        backend: Backend,
        input: &impl Debug,
        labels: [&'static str; N],
        (actual, expected): ([T; N], [T; N]),
        agree: impl Fn(T, T) -> bool,
    ) {
        for ((label, actual), expected) in labels.into_iter().zip(actual).zip(expected) {
            if !agree(actual, expected) {
                let describe = || format!("{input:?} gives {actual:?}, not {expected:?}");
                self.0.entry((label, format!("{backend:?}"))).or_insert_with(describe);
            }
        }
    }

    pub fn assert_none(&self) {
        for ((label, backend), difference) in &self.0 {
            println!("{label} on {backend}: {difference}");
        }
        assert!(self.0.is_empty(), "{} expressions differ", self.0.len());
    }
}

pub fn equal<T: PartialEq>(actual: T, expected: T) -> bool {
    actual == expected
}

/// The same value and the same sign of zero, or both NaN.
pub fn identical<T: Into<f64>>(actual: T, expected: T) -> bool {
    let (actual, expected) = (actual.into(), expected.into());
    actual.to_bits() == expected.to_bits() || (actual.is_nan() && expected.is_nan())
}

/// Every pair of `edges`, and then `count` random pairs.
pub fn edges_and_random<T: Copy>(
    edges: &[T],
    count: usize,
    mut random: impl FnMut() -> T,
) -> Vec<(T, T)> {
    let all = twinkernel_tests::pairs(edges, edges).into_iter();
    all.chain((0..count).map(|_| (random(), random()))).collect()
}
