//! The CPU's stable sort of numbers: into buckets by the highest digit in which they differ, and then
//! each bucket in the same way. After one pass over memory, the buckets fit the cache.

use crate::algorithms::order::{HostWord, Order};
use crate::algorithms::{CHUNK, vectorised};
use crate::buffer::{Region, RegionMut};
use crate::{Result, parallel, routine};
use bytemuck::{Pod, cast_slice_mut};

/// Insertion sorts so many rows.
const FEW: usize = 24;
/// More buckets would not fit the first-level cache.
const MOST_BITS: u32 = 11;
/// From this length on, all cores share a pass, and it goes through memory.
const LARGE: usize = 4 * CHUNK;
/// In memory, more buckets would not fit the TLB.
const MOST_LARGE_BITS: u32 = 10;

/// The values have 4 or 8 bytes.
pub(super) fn sort(order: Order, keys: RegionMut, values: Option<RegionMut>) -> Result<()> {
    let (context, len) = (&keys.buffer.context.clone(), keys.as_region().len());
    let key_size = keys.as_region().element_size();
    let mut spare_keys = context.temporary(len, key_size)?;
    let Some(values) = values else {
        return routine::queue(
            "sort",
            [],
            [keys, spare_keys.region_mut()],
            move |[], [keys, spare]| {
                let [mut none, mut spare_none] = [vec![(); len], vec![(); len]];
                with_word!(K of key_size => sort_all::<K, ()>(order, [keys, spare], [&mut none, &mut spare_none]))
            },
        );
    };
    let value_size = values.as_region().element_size();
    let mut spare_values = context.temporary(len, value_size)?;
    let buffers = [keys, spare_keys.region_mut(), values, spare_values.region_mut()];
    routine::queue("sort", [], buffers, move |[], [keys, spare_keys, values, spare_values]| {
        with_word!(K of key_size => with_word!(V of value_size => {
            sort_all::<K, V>(order, [keys, spare_keys], [values, spare_values].map(cast_slice_mut))
        }))
    })
}

pub(super) fn sort_positions(order: Order, keys: Region, mut indices: RegionMut) -> Result<()> {
    let mut copy = keys.buffer.context.temporary(keys.len(), keys.element_size())?;
    copy.region_mut().copy_from(keys)?;
    routine::queue("sort", [], [indices.reborrow()], |[], [indices]| {
        parallel::try_for_each(
            cast_slice_mut(indices).chunks_mut(CHUNK).enumerate(),
            |(part, chunk)| {
                chunk
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, index)| *index = (part * CHUNK + at) as u32);
                Ok(())
            },
        )
    })?;
    sort(order, copy.region_mut(), Some(indices))
}

/// Each pair is the rows, and then as much room.
fn sort_all<K: HostWord, V: Pod + Send + Sync>(
    order: Order,
    keys: [&mut [u8]; 2],
    [values, spare_values]: [&mut [V]; 2],
) -> Result<()> {
    let [keys, spare_keys] = keys.map(cast_slice_mut::<u8, K>);
    if keys.is_sorted_by_key(|bits| bits.key(order)) {
        return Ok(());
    }
    sort_large(order, Rows { keys, values }, Rows { keys: spare_keys, values: spare_values }, false)
}

struct Rows<'a, K, V> {
    keys: &'a mut [K],
    values: &'a mut [V],
}

impl<K: HostWord, V: Pod> Rows<'_, K, V> {
    fn take(&mut self, len: usize) -> Self {
        let (keys, values) = (std::mem::take(&mut self.keys), std::mem::take(&mut self.values));
        let ((keys, later_keys), (values, later_values)) =
            (keys.split_at_mut(len), values.split_at_mut(len));
        *self = Self { keys: later_keys, values: later_values };
        Self { keys, values }
    }

    fn reborrow(&mut self) -> Rows<'_, K, V> {
        Rows { keys: self.keys, values: self.values }
    }

    fn copy_from(&mut self, other: &Rows<K, V>) {
        self.keys.copy_from_slice(other.keys);
        self.values.copy_from_slice(other.values);
    }

    fn insertion_sort(&mut self, order: Order) {
        let (keys, values) = (&mut *self.keys, &mut *self.values);
        for next in 1..keys.len() {
            let (bits, value, mut place) = (keys[next], values[next], next);
            while place > 0 && keys[place - 1].key(order) > bits.key(order) {
                (keys[place], values[place]) = (keys[place - 1], values[place - 1]);
                place -= 1;
            }
            (keys[place], values[place]) = (bits, value);
        }
    }
}

/// The digit by which some keys go into buckets.
#[derive(Clone, Copy)]
struct Digit {
    order: Order,
    least: u64,
    shift: u32,
    buckets: usize,
}

impl Digit {
    /// `None` if all keys are equal.
    fn new(order: Order, (least, most): (u64, u64), bits: u32) -> Option<Self> {
        let shift = ((most - least).checked_ilog2()? + 1).saturating_sub(bits);
        Some(Self { order, least, shift, buckets: ((most - least) >> shift) as usize + 1 })
    }

    #[inline(always)]
    fn of(self, bits: impl HostWord) -> usize {
        ((bits.key(self.order).into() - self.least) >> self.shift) as usize
    }

    fn count<K: HostWord>(self, keys: &[K]) -> Vec<u32> {
        let mut counts = vec![0; self.buckets];
        keys.iter().for_each(|&bits| counts[self.of(bits)] += 1);
        counts
    }
}

fn extremes<K: HostWord>(order: Order, keys: &[K]) -> (u64, u64) {
    let (least, most) = vectorised(
        #[inline(always)]
        || {
            let widen = |(least, most): (K, K), key: K| (least.min(key), most.max(key));
            keys.iter().map(|bits| bits.key(order)).fold((K::HIGHEST, K::zeroed()), widen)
        },
    );
    (least.into(), most.into())
}

fn sort_large<K: HostWord, V: Pod + Send + Sync>(
    order: Order,
    mut rows: Rows<K, V>,
    mut spare: Rows<K, V>,
    ends_in_spare: bool,
) -> Result<()> {
    let len = rows.keys.len();
    if len < LARGE {
        sort_small(order, rows, spare, ends_in_spare);
        return Ok(());
    }
    let share = len.div_ceil(parallel::threads()).max(CHUNK);
    let all = parallel::map(rows.keys.chunks(share), |keys| extremes(order, keys))?;
    let range = all.into_iter().fold((u64::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)));
    let Some(digit) = Digit::new(order, range, MOST_LARGE_BITS) else {
        if ends_in_spare {
            spare.copy_from(&rows);
        }
        return Ok(());
    };
    let counts = parallel::map(rows.keys.chunks(share), |keys| digit.count(keys))?;

    // Each thread has its own stretch of each bucket.
    let (mut stretches, mut room) =
        (Vec::from_iter(counts.iter().map(|_| Vec::new())), spare.reborrow());
    for bucket in 0..digit.buckets {
        for (own, counts) in stretches.iter_mut().zip(&counts) {
            let Rows { keys, values } = room.take(counts[bucket] as usize);
            own.push(keys.iter_mut().zip(values));
        }
    }
    let parts = rows.keys.chunks(share).zip(rows.values.chunks(share)).zip(stretches);
    parallel::try_for_each(parts, |((keys, values), mut stretches)| {
        for (&bits, &value) in keys.iter().zip(values) {
            if let Some(slot) = stretches[digit.of(bits)].next() {
                (*slot.0, *slot.1) = (bits, value);
            }
        }
        Ok(())
    })?;

    let lens = (0..digit.buckets).map(|bucket| counts.iter().map(|own| own[bucket] as usize).sum());
    let buckets = lens.map(|len| (spare.take(len), rows.take(len)));
    parallel::try_for_each(buckets, |(bucket, room)| {
        sort_large(order, bucket, room, !ends_in_spare)
    })
}

fn sort_small<K: HostWord, V: Pod>(
    order: Order,
    mut rows: Rows<K, V>,
    mut spare: Rows<K, V>,
    ends_in_spare: bool,
) {
    let len = rows.keys.len();
    let digit = || Digit::new(order, extremes(order, rows.keys), (len.ilog2() + 1).min(MOST_BITS));
    let Some(digit) = (len > FEW).then(digit).flatten() else {
        if len <= FEW {
            rows.insertion_sort(order);
        }
        if ends_in_spare {
            spare.copy_from(&rows);
        }
        return;
    };
    let (mut ends, mut start, mut longest) = (digit.count(rows.keys), 0, 0);
    for end in &mut ends {
        (*end, start, longest) = (start, start + *end, longest.max(*end as usize));
    }
    for (&bits, &value) in rows.keys.iter().zip(&*rows.values) {
        let end = &mut ends[digit.of(bits)];
        (spare.keys[*end as usize], spare.values[*end as usize]) = (bits, value);
        *end += 1;
    }
    if digit.shift > 0 {
        let (mut buckets, mut room, mut start) = (spare.reborrow(), rows.reborrow(), 0);
        for end in ends.into_iter().filter(|_| longest > FEW) {
            let len = (end - std::mem::replace(&mut start, end)) as usize;
            let (bucket, room) = (buckets.take(len), room.take(len));
            if len > FEW {
                sort_small(order, bucket, room, false);
            }
        }
        // No row is far from its place now, so one loop does for all short buckets.
        spare.insertion_sort(order);
    }
    if !ends_in_spare {
        rows.copy_from(&spare);
    }
}
