//! Gives each operation its own loop over the lanes, which the compiler can vectorise.

#![allow(unsafe_code)]

use crate::ptx::{Compute, LANES, Mask, Reg, Row, lanes};
use std::array::from_fn;

/// It also sees the stale values of idle lanes, so it must not panic on any input.
pub trait Lanewise<const N: usize>: Fn([u64; N]) -> u64 + Send + Sync + 'static {}
impl<const N: usize, F: Fn([u64; N]) -> u64 + Send + Sync + 'static> Lanewise<N> for F {}

struct Operation<const N: usize, F> {
    target: Reg,
    sources: [Reg; N],
    function: F,
}

impl<const N: usize, F: Lanewise<N>> Operation<N, F> {
    #[inline(always)]
    fn run(&self, rows: &mut [Row], mask: Mask) {
        if mask.count_ones() < 12 {
            for lane in lanes(mask) {
                rows[self.target][lane] = (self.function)(from_fn(|i| rows[self.sources[i]][lane]));
            }
            return;
        }
        let inputs: [&Row; N] = from_fn(|i| &rows[self.sources[i]]);
        let mut output = [0; LANES];
        for (lane, value) in output.iter_mut().enumerate() {
            *value = (self.function)(from_fn(|i| inputs[i][lane]));
        }
        lanes(!mask).for_each(|lane| output[lane] = rows[self.target][lane]);
        rows[self.target] = output;
    }

    /// Without these features, each `fma` and `floor` is a call.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,fma")]
    fn run_with_avx2(&self, rows: &mut [Row], mask: Mask) {
        self.run(rows, mask);
    }
}

pub fn over_lanes<const N: usize>(
    target: Reg,
    sources: [Reg; N],
    function: impl Lanewise<N>,
) -> Compute {
    let operation = Operation { target, sources, function };
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        // SAFETY: The processor has the features.
        return Box::new(move |rows, mask| unsafe { operation.run_with_avx2(rows, mask) });
    }
    Box::new(move |rows, mask| operation.run(rows, mask))
}
