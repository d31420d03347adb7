//! Sorting and selection in fixed-size arrays.

use std::cmp::Ordering;
use twinkernel_tests::prelude::*;

#[gpu]
fn sift_down<T: Ord>(heap: &mut [T], mut root: usize) {
    loop {
        let mut child = 2 * root + 1;
        if child >= heap.len() {
            return;
        }
        if child + 1 < heap.len() && heap[child] < heap[child + 1] {
            child += 1;
        }
        if heap[root] >= heap[child] {
            return;
        }
        heap.swap(root, child);
        root = child;
    }
}

#[gpu_kernel]
fn heap_sort(mut values: [i32; 20]) -> [i32; 20] {
    for root in (0..values.len() / 2).rev() {
        sift_down(&mut values, root);
    }
    for end in (1..values.len()).rev() {
        values.swap(0, end);
        sift_down(&mut values[..end], 0);
    }
    debug_assert!(values.is_sorted());
    values
}

#[test]
fn heap_sort_matches() {
    check(HeapSort::new, heap_sort, &random(100, |rng| rng.random::<[i32; 20]>()));
}

#[gpu]
fn merge(left: &[u16], right: &[u16], out: &mut [u16]) {
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        if left[i] <= right[j] {
            out[i + j] = left[i];
            i += 1;
        } else {
            out[i + j] = right[j];
            j += 1;
        }
    }
    let rest = if i < left.len() { &left[i..] } else { &right[j..] };
    out[i + j..].copy_from_slice(rest);
}

#[gpu_kernel]
fn merge_sort(mut values: [u16; 21]) -> [u16; 21] {
    let mut scratch = [0; 21];
    let mut width = 1;
    while width < values.len() {
        for (run, out) in values.chunks(2 * width).zip(scratch.chunks_mut(2 * width)) {
            let (left, right) = run.split_at(width.min(run.len()));
            merge(left, right, out);
        }
        std::mem::swap(&mut values, &mut scratch);
        width *= 2;
    }
    values
}

#[test]
fn merge_sort_matches() {
    check(MergeSort::new, merge_sort, &random(100, |rng| rng.random::<[u16; 21]>()));
}

/// A key whose unsigned order is the order of the floats.
#[gpu]
fn radix_key(value: f32) -> u32 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | 1 << 31 }
}

#[gpu_kernel]
fn radix_sort_depths(mut depths: [f32; 16]) -> [f32; 16] {
    for shift in (0..u32::BITS).step_by(4) {
        let digit = |depth: f32| (radix_key(depth) >> shift & 0xF) as usize;
        let mut starts = [0; 16];
        depths.iter().for_each(|&depth| starts[digit(depth)] += 1);
        let mut total = 0;
        for start in &mut starts {
            (*start, total) = (total, total + *start);
        }
        let unsorted = depths;
        for depth in unsorted {
            let slot = &mut starts[digit(depth)];
            depths[*slot] = depth;
            *slot += 1;
        }
    }
    depths
}

#[test]
fn radix_sort_depths_matches() {
    let inputs = random(100, |rng| std::array::from_fn(|_| rng.random_range(-100.0..100.0)));
    check(RadixSortDepths::new, radix_sort_depths, &inputs);
}

/// Returns the bounds of the run that equals `pivot`.
#[gpu]
fn partition_three_ways<T: Ord + Copy>(items: &mut [T], pivot: T) -> (usize, usize) {
    let (mut less, mut next, mut greater) = (0, 0, items.len());
    while next < greater {
        match items[next].cmp(&pivot) {
            Ordering::Less => {
                items.swap(less, next);
                less += 1;
                next += 1;
            }
            Ordering::Equal => next += 1,
            Ordering::Greater => {
                greater -= 1;
                items.swap(next, greater);
            }
        }
    }
    (less, greater)
}

#[gpu_kernel]
fn quickselect(mut values: [i16; 24], mut rank: usize) -> Option<i16> {
    let mut window = &mut values[..];
    while rank < window.len() {
        let pivot = window[window.len() / 2];
        let (start, end) = partition_three_ways(window, pivot);
        if rank < start {
            window = &mut window[..start];
        } else if rank >= end {
            window = &mut window[end..];
            rank -= end;
        } else {
            return Some(pivot);
        }
    }
    None
}

#[test]
fn quickselect_matches() {
    let inputs = random(120, |rng| {
        (std::array::from_fn(|_| rng.random_range(-30..30)), rng.random_range(0..26))
    });
    check(Quickselect::new, quickselect, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Team {
    id: u8,
    points: u8,
    scored: u8,
    conceded: u8,
}

#[gpu]
fn insertion_sort_by<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    for i in 1..items.len() {
        let place = items[..i].partition_point(|item| compare(item, &items[i]).is_le());
        items[place..=i].rotate_right(1);
    }
}

#[gpu_kernel]
fn league_table(mut teams: [Team; 10]) -> [u8; 10] {
    let difference = |team: &Team| i16::from(team.scored) - i16::from(team.conceded);
    insertion_sort_by(&mut teams, |a, b| {
        b.points
            .cmp(&a.points)
            .then_with(|| difference(b).cmp(&difference(a)))
            .then(b.scored.cmp(&a.scored))
    });
    teams.map(|team| team.id)
}

#[test]
fn league_table_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|id| Team {
            id: id as u8,
            points: rng.random_range(10..15),
            scored: rng.random_range(5..10),
            conceded: rng.random_range(5..10),
        })
    });
    check(LeagueTable::new, league_table, &inputs);
}
