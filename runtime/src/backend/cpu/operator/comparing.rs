//! The loops of a stable merge sort. All slices hold whole elements in device layout.
//!
//! Whatever the comparison says, the result has each element once. The sorts of `std` may panic
//! instead, and abort if memory is short.

use super::{Bindings, Checked, Compare};
use std::hint::select_unpredictable;

pub(crate) enum Comparing<'a> {
    /// The result is in `values`, or else in `spare`, which is as long.
    Sort {
        values: &'a mut [u8],
        spare: &'a mut [u8],
        ends_in_spare: bool,
    },
    Merge {
        left: &'a [u8],
        right: &'a [u8],
        merged: &'a mut [u8],
    },
    /// Finds how many of the first `len` merged elements come from `left`.
    Split {
        left: &'a [u8],
        right: &'a [u8],
        len: usize,
        from_left: &'a mut usize,
    },
}

pub(super) fn run<O: Compare, const N: usize>(bindings: &Bindings<'_>, work: Comparing) -> Checked {
    let sorter = Sorter::<O, N>(O::bind(bindings));
    match work {
        Comparing::Sort { values, spare, ends_in_spare } => {
            let (values, spare) = (values.as_chunks_mut().0, spare.as_chunks_mut().0);
            if !sorter.is_sorted(values)? {
                return sorter.sort(values, spare, ends_in_spare);
            } else if ends_in_spare {
                spare.copy_from_slice(values);
            }
        }
        Comparing::Merge { left, right, merged } => {
            sorter.merge(left.as_chunks().0, right.as_chunks().0, merged.as_chunks_mut().0)?;
        }
        Comparing::Split { left, right, len, from_left } => {
            *from_left = sorter.split(left.as_chunks().0, right.as_chunks().0, len)?;
        }
    }
    Ok(())
}

struct Sorter<'a, O: Compare, const N: usize>(O::Args<'a>);

impl<O: Compare, const N: usize> Sorter<'_, O, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_less(&self, left: &[u8; N], right: &[u8; N]) -> Checked<bool> {
        O::is_less(&self.0, O::load(left), O::load(right))
    }

    fn is_sorted(&self, values: &[[u8; N]]) -> Checked<bool> {
        for pair in values.windows(2) {
            if self.is_less(&pair[1], &pair[0])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn sort(&self, values: &mut [[u8; N]], spare: &mut [[u8; N]], ends_in_spare: bool) -> Checked {
        if values.len() <= 4 {
            // Swaps of neighbours, in rounds of the even and the odd pairs, need no branch.
            for first in [0, 2, 1, 0, 2, 1] {
                if let Some([low, high]) = values.get_mut(first..first + 2) {
                    let swaps = self.is_less(high, low)?;
                    let (least, most) = select_unpredictable(swaps, (&*high, &*low), (low, high));
                    (*low, *high) = (*least, *most);
                }
            }
            if ends_in_spare {
                spare.copy_from_slice(values);
            }
            return Ok(());
        }
        let half = values.len() / 2;
        self.sort(&mut values[..half], &mut spare[..half], !ends_in_spare)?;
        self.sort(&mut values[half..], &mut spare[half..], !ends_in_spare)?;
        let (from, to) = if ends_in_spare { (values, spare) } else { (spare, values) };
        self.merge(&from[..half], &from[half..], to)
    }

    /// It works from both ends at once, so that two comparisons are in flight.
    fn merge(&self, left: &[[u8; N]], right: &[[u8; N]], merged: &mut [[u8; N]]) -> Checked {
        let steps = left.len().min(right.len());
        let ([mut left_start, mut right_start], mut left_end, mut right_end) =
            ([0; 2], left.len(), right.len());
        let (front, rest) = merged.split_at_mut(steps);
        let (middle, back) = rest.split_at_mut(rest.len() - steps);
        for (first, last) in front.iter_mut().zip(back.iter_mut().rev()) {
            let (a, b) = (&left[left_start], &right[right_start]);
            let takes_right = self.is_less(b, a)?;
            *first = *select_unpredictable(takes_right, b, a);
            left_start += usize::from(!takes_right);
            right_start += usize::from(takes_right);

            let (a, b) = (&left[left_end - 1], &right[right_end - 1]);
            let takes_left = self.is_less(b, a)?;
            *last = *select_unpredictable(takes_left, a, b);
            left_end -= usize::from(takes_left);
            right_end -= usize::from(!takes_left);
        }
        match (left.get(left_start..left_end), right.get(right_start..right_end)) {
            (Some(left), Some(right)) => self.merge_forwards(left, right, middle),
            // Both ends took one element, so the order is not total.
            _ => self.merge_forwards(left, right, merged),
        }
    }

    fn merge_forwards(
        &self,
        left: &[[u8; N]],
        right: &[[u8; N]],
        merged: &mut [[u8; N]],
    ) -> Checked {
        let (mut from_left, mut from_right) = (0, 0);
        while let (Some(a), Some(b)) = (left.get(from_left), right.get(from_right)) {
            let takes_right = self.is_less(b, a)?;
            merged[from_left + from_right] = *select_unpredictable(takes_right, b, a);
            from_left += usize::from(!takes_right);
            from_right += usize::from(takes_right);
        }
        let rest = if from_left < left.len() { &left[from_left..] } else { &right[from_right..] };
        if !rest.is_empty() {
            merged[from_left + from_right..].copy_from_slice(rest);
        }
        Ok(())
    }

    fn split(&self, left: &[[u8; N]], right: &[[u8; N]], len: usize) -> Checked<usize> {
        let (mut least, mut most) = (len.saturating_sub(right.len()), len.min(left.len()));
        while least < most {
            let middle = least.midpoint(most);
            match self.is_less(&right[len - 1 - middle], &left[middle])? {
                true => most = middle,
                false => least = middle + 1,
            }
        }
        Ok(least)
    }
}
