//! Counts values in bins of equal width.

use super::order::{HostWord, Word};
use super::tile::THREADS;
use super::{CHUNK, Check, Number, takes_routines};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::{KernelInstance, Template, Uniforms};
use crate::{AsBuffer, AsBufferMut, Element, Error, Result, Thread, gpu, gpu_kernel};
use crate::{backend::Algorithm, element::encode_to_vec, fallible, parallel, routine};
use bins::{Bins, RealBins, WholeBins};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A workgroup counts in shared memory if there are no more bins than this.
#[gpu(crate = crate)]
const SHARED_BINS: usize = 2048;
#[gpu(crate = crate)]
const ROUNDS: usize = 32;
/// Past this, an `f32` cannot tell a bin from its neighbours.
const MOST_REAL_BINS: usize = 1 << 20;

/// Sets `counts[i]` to the number of values with `i * width <= value - first < (i + 1) * width`.
/// Values in no bin, and NaN, are not counted.
///
/// # Errors
///
/// If `width` is not positive, a float is not finite, floats get more than 2²⁰ bins, or the
/// contexts differ.
pub fn histogram<T: Number>(
    values: &impl AsBuffer<T>,
    first: T,
    width: T,
    counts: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("histogram");
    let (values, counts) = (values.region(), counts.region_mut());
    let len = Check::first("values", values)?.0.buffer("counts", counts.as_region())?;
    let refuse = |reason: &str| Err(Error::InvalidArgument(reason.into()));
    if width.partial_cmp(&T::default()).is_none_or(|order| order.is_le()) {
        return refuse("the `width` of a bin must be positive");
    }
    let (order, is_wide) = (T::__ORDER, size_of::<T>() == size_of::<u64>());
    let [first, width] = [first, width].map(encode_to_vec);
    if !order.is_float() && is_wide {
        let [first, width] = [&first, &width].map(|bytes| u64::decode(bytes));
        let bins = WholeBins { first, last: !first.key(order), width };
        return count::<_, _, CountBins<u64, WholeBins<u64>>>(
            bins,
            move |bits| bins.bin(bits),
            values,
            counts,
        );
    } else if !order.is_float() {
        let [first, width] = [&first, &width].map(|bytes| u32::decode(bytes));
        let bins = WholeBins { first, last: !first.key(order), width };
        // The CPU divides slowly, and this product is exact for 32 bits.
        let inverse = u64::MAX / u64::from(width);
        let bin = move |bits: u32| match bits.wrapping_sub(first) {
            distance if distance > bins.last => u32::MAX,
            distance => ((u128::from(u64::from(distance) + 1) * u128::from(inverse)) >> 64) as u32,
        };
        return count::<_, _, CountBins<u32, WholeBins<u32>>>(bins, bin, values, counts);
    }
    macro_rules! count_floats {
        ($float:ident as $word:ident) => {{
            let [first, width] = [&first, &width].map(|bytes| $float::decode(bytes));
            if !(first.is_finite() && width.is_normal() && width.recip().is_normal()) {
                return refuse(
                    "`first` must be finite, and `width` and its reciprocal normal numbers",
                );
            }
            if len > MOST_REAL_BINS {
                return refuse(&format!(
                    "`counts` has {len} bins, but floats get at most {MOST_REAL_BINS}"
                ));
            }
            let bins = RealBins { first, width, inverse: width.recip() };
            count::<_, $word, CountBins<$word, RealBins<$float>>>(
                bins,
                move |bits| bins.bin(bits),
                values,
                counts,
            )
        }};
    }
    if is_wide { count_floats!(f64 as u64) } else { count_floats!(f32 as u32) }
}

/// `K` is the kernel for these bins.
fn count<B: Element, W: HostWord, K: KernelInstance>(
    bins: B,
    bin_on_host: impl Fn(W) -> u32 + Copy + Send + Sync + 'static,
    values: Region,
    mut counts: RegionMut,
) -> Result<()> {
    let (context, len) = (&values.buffer.context, counts.as_region().len());
    counts.reborrow().fill(&[0; 4])?;
    if takes_routines(context, size_of::<W>()) {
        let parts = (values.len() / CHUNK.max(len)).min(parallel::threads());
        let scratch = fallible::with_capacity(parts * len)?;
        return routine::queue("histogram", [values], [counts], move |[values], [counts]| {
            count_slice(
                bin_on_host,
                bytemuck::cast_slice(values),
                bytemuck::cast_slice_mut(counts),
                scratch,
            )
        });
    }
    let threads = values.len().div_ceil(THREADS * ROUNDS).max(1) * THREADS;
    let uniforms = Uniforms::default().with("bins", bins);
    Template::plain::<K>().launch(context, threads, &uniforms, [Read(values), Write(counts)])
}

#[gpu(crate = crate, math = "strict")]
mod bins {
    use std::ops::Mul;

    /// For numbers with the bits `W`.
    pub trait Bins<W>: Copy {
        /// Past the last bin, if the value is in none.
        fn bin(self, bits: W) -> u32;
    }

    #[derive(Clone, Copy)]
    pub struct WholeBins<W> {
        pub first: W,
        /// The distance from `first` to the type's highest value.
        pub last: W,
        pub width: W,
    }

    impl Bins<u32> for WholeBins<u32> {
        #[inline]
        fn bin(self, bits: u32) -> u32 {
            let distance = bits.wrapping_sub(self.first);
            if distance <= self.last { distance / self.width } else { u32::MAX }
        }
    }

    impl Bins<u64> for WholeBins<u64> {
        #[inline]
        fn bin(self, bits: u64) -> u32 {
            let distance = bits.wrapping_sub(self.first);
            let bin = if distance <= self.last { distance / self.width } else { u64::MAX };
            bin.min(u32::MAX as u64) as u32
        }
    }

    #[derive(Clone, Copy)]
    pub struct RealBins<F> {
        pub first: F,
        pub width: F,
        pub inverse: F,
    }

    impl<F: Copy + PartialOrd + Mul<Output = F>> RealBins<F> {
        /// A GPU's division is not exact, so the edges around its guess decide.
        #[inline]
        fn settle(self, distance: F, guess: u32, as_float: impl Fn(u32) -> F) -> u32 {
            let has_reached = |edge: u32| u32::from(as_float(edge) * self.width <= distance);
            guess + has_reached(guess) + has_reached(guess + 1) - 1
        }
    }

    impl Bins<u32> for RealBins<f32> {
        #[inline]
        fn bin(self, bits: u32) -> u32 {
            let distance = f32::from_bits(bits) - self.first;
            if distance.is_nan() || distance < 0.0 {
                return u32::MAX;
            }
            self.settle(distance, (distance * self.inverse).min(1e7) as u32, |edge| edge as f32)
        }
    }

    impl Bins<u64> for RealBins<f64> {
        #[inline]
        fn bin(self, bits: u64) -> u32 {
            let distance = f64::from_bits(bits) - self.first;
            if distance.is_nan() || distance < 0.0 {
                return u32::MAX;
            }
            self.settle(distance, (distance * self.inverse).min(1e7) as u32, |edge| edge as f64)
        }
    }
}

#[gpu_kernel(crate = crate, __ir_only, workgroup_size(THREADS), instances(
    <u32, WholeBins<u32>>, <u64, WholeBins<u64>>, <u32, RealBins<f32>>, <u64, RealBins<f64>>,
))]
fn count_bins<W: Copy, B: Bins<W>>(
    t: Thread,
    bins: B,
    values: &[W],
    counts: &[AtomicU32],
    #[shared] own_counts: &[AtomicU32; SHARED_BINS],
) {
    let (first, is_shared) = (t.group_index() * THREADS * ROUNDS, counts.len() <= SHARED_BINS);
    for round in 0..ROUNDS {
        let value = values.get(first + round * THREADS + t.local_index());
        let bin = value.map_or(u32::MAX, |&bits| bins.bin(bits)) as usize;
        if bin < counts.len() && is_shared {
            own_counts[bin].fetch_add(1, Relaxed);
        } else if bin < counts.len() {
            counts[bin].fetch_add(1, Relaxed);
        }
    }
    if is_shared {
        t.barrier();
        for bin in (t.local_index()..counts.len()).step_by(THREADS) {
            counts[bin].fetch_add(own_counts[bin].load(Relaxed), Relaxed);
        }
    }
}

/// The capacity of `scratch` has room for the counts of each part that runs beside others.
fn count_slice<W: HostWord>(
    bin: impl Fn(W) -> u32 + Copy + Sync,
    values: &[W],
    counts: &mut [u32],
    mut scratch: Vec<u32>,
) -> Result<()> {
    let count_part = |(part, own): (&[W], &mut [u32])| {
        #[expect(clippy::redundant_locals, reason = "a copy keeps the bins' limits in registers")]
        let bin = bin;
        for &bits in part {
            if let Some(count) = own.get_mut(bin(bits) as usize) {
                *count += 1;
            }
        }
        Ok(())
    };
    let (len, parts) = (counts.len(), scratch.capacity().checked_div(counts.len()).unwrap_or(0));
    if parts < 2 {
        return count_part((values, counts));
    }
    scratch.resize(parts * len, 0);
    let shares = values.chunks(values.len().div_ceil(parts)).zip(scratch.chunks_mut(len));
    parallel::try_for_each(shares, count_part)?;
    for own in scratch.chunks(len) {
        counts.iter_mut().zip(own).for_each(|(count, own)| *count += own);
    }
    Ok(())
}
