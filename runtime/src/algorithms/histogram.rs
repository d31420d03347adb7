//! Counts values in bins of equal width.

use super::tile::THREADS;
use super::{Check, Number, Words, WordsMut, host, number::bits, words, words_mut};
use crate::backend::Algorithm;
use crate::fallible;
use crate::{
    AsBuffer, AsBufferMut, Element, Error, KernelInstance, Result, Thread, gpu, gpu_kernel,
};
use bins::{Bins, RealBins, WholeBins};
use rayon::prelude::*;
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
    let (values, counts) = (words(values), words_mut(counts));
    let check = Check(values.context());
    check.buffer("values", &values)?;
    let len = check.buffer("counts", &counts)?;
    let refuse = |reason: &str| Err(Error::InvalidArgument(reason.into()));
    if width.partial_cmp(&T::default()).is_none_or(|order| order.is_le()) {
        return refuse("the `width` of a bin must be positive");
    }
    if !T::__ORDER.is_float() {
        let bins = WholeBins {
            first: bits(first),
            last: !T::__ORDER.key(bits(first)),
            width: bits(width),
        };
        // The CPU divides slowly, and this product is exact for 32 bits.
        let inverse = u128::from(u64::MAX / u64::from(bins.width));
        let bin = move |bits: u32| match bits.wrapping_sub(bins.first) {
            distance if distance > bins.last => u32::MAX,
            distance => (((u128::from(distance) + 1) * inverse) >> 64) as u32,
        };
        return count(bins, bin, values, counts);
    }
    let [first, width] = [first, width].map(|number| f32::from_bits(bits(number)));
    if !(first.is_finite() && width.is_normal() && width.recip().is_normal()) {
        return refuse("`first` must be finite, and `width` and its reciprocal normal numbers");
    }
    if len > MOST_REAL_BINS {
        return refuse(&format!(
            "`counts` has {len} bins, but floats get at most {MOST_REAL_BINS}"
        ));
    }
    let bins = RealBins { first, width, inverse: width.recip() };
    count(bins, move |bits| bins.bin(bits), values, counts)
}

fn count<B>(
    bins: B,
    bin_on_host: impl Fn(u32) -> u32 + Copy + Send + Sync + 'static,
    values: Words<'_>,
    mut counts: WordsMut<'_>,
) -> Result<()>
where
    B: Bins + Element,
    CountBins<B>: KernelInstance,
{
    counts.fill(0)?;
    if host::has_libraries(values.context()) {
        let parts =
            (values.len() / host::CHUNK.max(counts.len())).min(rayon::current_num_threads());
        let scratch = fallible::with_capacity(parts * counts.len())?;
        return host::queue("histogram", [values.region()], [counts], move |[values], [counts]| {
            count_slice(bin_on_host, host::numbers(values), counts, scratch);
        });
    }
    let threads = values.len().div_ceil(THREADS * ROUNDS).max(1) * THREADS;
    CountBins::<B>::new(values.context()).launch(threads, bins, &values, &mut counts)
}

#[gpu(crate = crate, math = "strict")]
mod bins {
    pub trait Bins: Copy {
        /// Past the last bin, if the value is in none.
        fn bin(self, bits: u32) -> u32;
    }

    #[derive(Clone, Copy)]
    pub struct WholeBins {
        pub first: u32,
        /// The distance from `first` to the type's highest value.
        pub last: u32,
        pub width: u32,
    }

    impl Bins for WholeBins {
        #[inline]
        fn bin(self, bits: u32) -> u32 {
            let distance = bits.wrapping_sub(self.first);
            if distance <= self.last { distance / self.width } else { u32::MAX }
        }
    }

    #[derive(Clone, Copy)]
    pub struct RealBins {
        pub first: f32,
        pub width: f32,
        pub inverse: f32,
    }

    impl Bins for RealBins {
        /// A GPU's division is not exact, so the edges decide.
        #[inline]
        fn bin(self, bits: u32) -> u32 {
            let distance = f32::from_bits(bits) - self.first;
            if distance.is_nan() || distance < 0.0 {
                return u32::MAX;
            }
            let guess = (distance * self.inverse).min(1e7) as u32;
            let has_reached = |edge: u32| u32::from(edge as f32 * self.width <= distance);
            guess + has_reached(guess) + has_reached(guess + 1) - 1
        }
    }
}

#[gpu_kernel(crate = crate, workgroup_size(THREADS), instances(<WholeBins>, <RealBins>))]
fn count_bins<B: Bins>(
    t: Thread,
    bins: B,
    values: &[u32],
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
fn count_slice(
    bin: impl Fn(u32) -> u32 + Copy + Sync,
    values: &[u32],
    counts: &mut [u32],
    mut scratch: Vec<u32>,
) {
    let count_part = |(part, own): (&[u32], &mut [u32])| {
        #[expect(clippy::redundant_locals, reason = "a copy keeps the bins' limits in registers")]
        let bin = bin;
        for &bits in part {
            if let Some(count) = own.get_mut(bin(bits) as usize) {
                *count += 1;
            }
        }
    };
    let (len, parts) = (counts.len(), scratch.capacity().checked_div(counts.len()).unwrap_or(0));
    if parts < 2 {
        return count_part((values, counts));
    }
    scratch.resize(parts * len, 0);
    values
        .par_chunks(values.len().div_ceil(parts))
        .zip(scratch.par_chunks_mut(len))
        .for_each(count_part);
    for own in scratch.chunks(len) {
        counts.iter_mut().zip(own).for_each(|(count, own)| *count += own);
    }
}
