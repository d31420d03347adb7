//! The kernels behind `map_sum`, which so runs on every backend with no help from any.

use super::sources::RawSource;
use crate::Result;
use crate::buffer::{Region, RegionMut};
use crate::gpu_kernel;
use crate::kernel::{Kernel, KernelInstance, Table, Uniforms};

/// The values in one partial sum.
pub(super) const FAN_IN: u32 = 8;

macro_rules! partial_sums {
    ($add:ident, $kernel:ident, $type:ident, $number:ident, $zero:literal, $plus:expr) => {
        /// Adds every `stride`th value from `first` on, so neighbouring items read neighbours.
        #[gpu_kernel(crate = crate, name = $type, math = "strict")]
        fn $kernel(first: u32, #[uniform] stride: u32, values: &[$number]) -> $number {
            let plus = $plus;
            let value = |step: u32| {
                let index = (first + step * stride) as usize;
                if index < values.len() { values[index] } else { $zero }
            };
            let low = plus(plus(value(0), value(1)), plus(value(2), value(3)));
            plus(low, plus(plus(value(4), value(5)), plus(value(6), value(7))))
        }

        pub(super) fn $add(values: Region<'_>, sums: RegionMut<'_>) -> Result<()> {
            add::<$type<'_>>(values, sums)
        }
    };
}

partial_sums!(add_f32, twinkernel_sum_f32, PartialF32, f32, 0.0, |a: f32, b: f32| a + b);
partial_sums!(add_f64, twinkernel_sum_f64, PartialF64, f64, 0.0, |a: f64, b: f64| a + b);
partial_sums!(add_u32, twinkernel_sum_u32, PartialU32, u32, 0, |a: u32, b: u32| a.wrapping_add(b));
partial_sums!(add_u64, twinkernel_sum_u64, PartialU64, u64, 0, |a: u64, b: u64| a.wrapping_add(b));

fn add<K: KernelInstance>(values: Region<'_>, sums: RegionMut<'_>) -> Result<()> {
    let len = sums.window.len();
    let uniforms = Uniforms::default().with("stride", len);
    let kernel =
        Kernel::new::<K>(&values.buffer.context, uniforms, vec![Table::on_device(values, None)]);
    kernel.map(&[RawSource::Range { start: 0, len: len as u128, fits: true }], sums)
}
