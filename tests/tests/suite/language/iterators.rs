use super::arrays;
use std::iter;
use twinkernel_tests::prelude::*;

/// Depends on each item and on their order.
#[gpu]
fn digest(items: impl Iterator<Item = u32>) -> u32 {
    items.fold(1, |digest: u32, item| digest.wrapping_mul(31).wrapping_add(item))
}

/// The same through `next`, where `digest` lets the iterator run its own loop.
#[gpu]
fn both_ways(items: impl Iterator<Item = u32> + Clone) -> [u32; 2] {
    let mut stepped = items.clone();
    [digest(items), digest(iter::from_fn(|| stepped.next()))]
}

#[gpu]
fn from_both_ends(items: impl DoubleEndedIterator<Item = u32> + Clone) -> [u32; 2] {
    let mut rest = items.clone();
    let ends = rest.next_back().into_iter().chain(rest.next());
    [digest(items.rev()), digest(ends.chain(rest))]
}

#[gpu_kernel]
fn positions(items: [u32; 9]) -> [[u32; 2]; 10] {
    let (a, b) = (items[0] as usize, items[1] as usize % 4 + 1);
    let each = items.iter().copied();
    [
        both_ways(each.clone().skip(b).take(a)),
        both_ways(each.clone().step_by(b).skip(1)),
        both_ways(each.clone().enumerate().rev().map(|(i, x)| i as u32 * x)),
        both_ways((items[2]..=items[3]).skip(1).step_by(b)),
        both_ways((items[2]..).step_by(b).zip(&items[a.min(9)..]).map(|(x, y)| x * y)),
        both_ways(each.clone().take(b).cycle().take(a)),
        from_both_ends(each.clone().skip(b).take(a)),
        from_both_ends((items[2]..items[3] * 2).step_by(b)),
        from_both_ends(each.zip(0..items[4]).enumerate().map(|(i, (x, y))| i as u32 + x * y)),
        from_both_ends(items.into_iter().chain(items[2]..=items[3])),
    ]
}

#[test]
fn adapters_by_position() {
    check(Positions::new, positions, &arrays());
}

#[gpu_kernel]
fn selections(items: [u32; 9]) -> [[u32; 2]; 8] {
    let each = items.iter().cloned();
    let running = |total: &mut u32, x| {
        *total += x;
        (*total < 30).then_some(*total)
    };
    [
        both_ways(
            each.clone().filter(|x| x % 2 == 0).enumerate().map(|(i, x)| i as u32 + x).take(3),
        ),
        both_ways(each.clone().skip_while(|x| *x < 5).take_while(|x| *x > 1)),
        both_ways(each.clone().map_while(|x| x.checked_sub(2))),
        both_ways(each.clone().scan(0, running)),
        both_ways(each.clone().take(4).flat_map(|x| 0..x % 3)),
        both_ways(
            iter::successors(Some(items[0] * 9), |x| (*x > 1).then(|| x / 2))
                .chain(iter::repeat_n(7, 2)),
        ),
        from_both_ends(each.clone().filter_map(|x| x.checked_sub(4))),
        from_both_ends(each.map(|x| x.checked_sub(4)).flatten().filter(|x| *x != 2)),
    ]
}

#[test]
fn adapters_by_test() {
    check(Selections::new, selections, &arrays());
}

#[gpu_kernel]
fn pieces(mut items: [u32; 9]) -> ([[u32; 2]; 3], [u32; 9]) {
    let size = items[0] as usize + 1;
    let total = |piece: &[u32]| piece.iter().sum::<u32>() + piece[0];
    let seen = [
        both_ways(items.windows(size).map(total)),
        from_both_ends(items.chunks(size).map(total)),
        both_ways(
            items
                .chunks_exact(size)
                .map(total)
                .chain(items.chunks_exact(size).remainder().iter().copied()),
        ),
    ];
    for pair in items.chunks_exact_mut(2) {
        pair.swap(0, 1);
    }
    items.chunks_mut(size).for_each(|piece| piece[0] += piece.len() as u32);
    for (i, item) in items.iter_mut().enumerate().filter(|(_, item)| **item > 3) {
        *item *= i as u32;
    }
    for item in &mut items[6..] {
        *item += 1;
    }
    (seen, items)
}

#[test]
fn windows_and_chunks() {
    check(Pieces::new, pieces, &arrays());
}

#[gpu_kernel]
fn consumers(items: [u32; 6]) -> ([Option<u32>; 11], [Option<usize>; 4], [bool; 3], f32) {
    let some = &items[..items[0] as usize % 7];
    let indexed = some.iter().zip(0u32..);
    let values = [
        some.iter().min().copied(),
        some.iter().copied().max(),
        indexed.clone().min_by_key(|(x, _)| *x / 3).map(|(_, i)| i),
        indexed.max_by(|a, b| (a.0 / 3).cmp(&(b.0 / 3))).map(|(_, i)| i),
        some.iter().find(|&&x| x > 6).copied(),
        some.iter().find_map(|x| x.checked_sub(7)),
        some.iter().copied().reduce(|a, b| a * 2 + b),
        some.iter().map(|x| x + 1).last(),
        some.iter().try_fold(20u32, |left, x| left.checked_sub(*x)),
        some.iter().map(|x| x.checked_sub(1)).sum(),
        Some(some.iter().product()),
    ];
    let mut resumed = some.iter();
    let positions = [
        resumed.position(|x| x % 3 == 0),
        resumed.nth(1).map(|_| resumed.len()),
        some.iter().rposition(|x| *x < 3),
        Some(some.iter().filter(|x| **x > 4).count()),
    ];
    let tests = [
        some.iter().any(|x| *x == 0),
        some.iter().all(|x| *x > 1),
        some.iter().eq(some.iter().rev()),
    ];
    (values, positions, tests, some.iter().map(|x| *x as f32 * 0.25).sum())
}

#[test]
fn consuming_methods() {
    check(Consumers::new, consumers, &arrays());
}

#[gpu_kernel]
fn effects(items: [u32; 7]) -> (u32, u32, u32) {
    let mut seen = 0;
    let kept = digest(
        items.into_iter().inspect(|x| seen = seen * 3 + x).skip(2).take(items[0] as usize % 4 + 1),
    );
    let mut runs = 0;
    let mut rest = items.iter().map(|x| x / 4).peekable();
    while let Some(class) = rest.next() {
        while rest.next_if_eq(&class).is_some() {}
        runs = runs * 4 + class + u32::from(rest.peek().is_none());
    }
    (seen, kept, runs)
}

#[test]
fn closures_run_for_the_items_that_rust_visits() {
    check(Effects::new, effects, &arrays());
}

#[gpu_kernel]
fn after_a_none(text: [u32; 6]) -> [u32; 7] {
    let digits = || text.iter().map_while(|c| (*c < 7).then_some(*c));
    let mut state = text[0];
    let gappy = iter::from_fn(|| {
        state += 1;
        (state % 4 != 0).then_some(state)
    });
    let sums = text.iter().scan(0, |sum, x| {
        *sum += x;
        (*sum % 3 != 0).then_some(*sum)
    });
    let mut groups = digits().flat_map(|x| 0..x);
    let mut resumed = digits();
    [
        digest(digits().skip(2).take(2)),
        digits().nth(2).unwrap_or(99),
        digest(digits().step_by(2)),
        digest(gappy.step_by(3).take(5)),
        digest(sums.skip(1)),
        digest(groups.by_ref()) + groups.next().unwrap_or(99),
        resumed.nth(3).unwrap_or(99) * 100 + resumed.next().unwrap_or(99),
    ]
}

#[test]
fn skipping_stops_at_the_first_none() {
    check(AfterANone::new, after_a_none, &arrays());
}

#[gpu_kernel]
#[allow(clippy::filter_next)]
fn taken_after_a_none(text: [u32; 6]) -> [u32; 7] {
    let digits = || text.iter().map_while(|c| (*c < 7).then_some(*c)).take(3);
    let rest =
        |digits: &mut dyn Iterator<Item = u32>| (0..6).filter_map(|_| digits.next()).sum::<u32>();
    let mut all = [(); 7].map(|()| digits());
    let [looped, searched, mapped, summed, filtered, zipped, skipped] = &mut all;
    let mut seen = 0;
    for digit in looped.by_ref().map(|digit| digit + 1) {
        seen += digit;
    }
    seen += searched.any(|digit| digit > 9) as u32;
    seen += mapped.by_ref().enumerate().take_while(|_| true).count() as u32;
    seen += summed.sum::<u32>();
    seen += filtered.filter(|digit| *digit > 9).next().unwrap_or(0);
    seen += zipped.zip(0..9).count() as u32;
    seen += skipped.map(|digit| digit + 1).nth(5).unwrap_or(0);
    all.map(|mut digits| seen * 100 + rest(&mut digits))
}

#[test]
fn take_counts_a_none_only_where_rust_does() {
    check(TakenAfterANone::new, taken_after_a_none, &[[9, 1, 2, 3, 4, 5], [1, 9, 2, 3, 4, 5]]);
}

#[gpu_kernel]
fn asked_after_the_end(items: [u32; 6]) -> [u32; 4] {
    let (mut fused, mut flat) = (items.iter(), items.iter());
    let mut pairs = fused.by_ref().zip(0..1).fuse();
    let mut groups = flat.by_ref().zip(0..1).flat_map(|(item, _)| 0..item % 2);
    let counts = [pairs.by_ref().count(), pairs.count(), groups.by_ref().count(), groups.count()];
    let mut few = iter::repeat_n(1, 2);
    let past_the_end = few.nth_back(items[0] as usize % 4).unwrap_or(7) + few.sum::<u32>();
    [fused.len() as u32, flat.len() as u32, counts.iter().sum::<usize>() as u32, past_the_end]
}

#[test]
fn fuse_asks_a_fused_iterator_again() {
    check(AskedAfterTheEnd::new, asked_after_the_end, &arrays());
}

#[gpu]
fn counting(calls: &mut u32) -> impl FnMut(u32) -> u32 {
    |item| {
        *calls += 1;
        item
    }
}

#[gpu_kernel]
fn calls_of_closures(a: u32, b: u32) -> [u32; 12] {
    let (mut calls, skipped) = ([0; 12], b as usize);
    let [c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, folded, stepped] = &mut calls;
    for _ in (0..a).map(counting(c0)).zip(0..b) {}
    for _ in (0..a).map(counting(c1)).zip((0..b).rev()) {}
    (0..=a).map(counting(c2)).zip(0..b).for_each(drop);
    (0..a).map(counting(c3)).skip(skipped).take(2).for_each(drop);
    for _ in (0..a).map(counting(c4)).skip(skipped).take(2) {}
    (0..a).map(counting(c5)).step_by(3).nth(skipped);
    (0..a).map(counting(c6)).zip(0..b).next_back();
    (0..a).map(counting(c7)).take(5).nth_back(skipped);
    let _ = (0..a).map(counting(c8)).eq(0..b);
    (0..a).map(counting(c9)).chain(0..b).peekable().nth(skipped);

    let (mut first, mut second) = (0..a, 0..a);
    first.by_ref().zip(0..b).for_each(drop);
    first.by_ref().flat_map(|x| [x, x]).zip(0..2).for_each(drop);
    for _ in second.by_ref().zip(0..b) {}
    (*folded, *stepped) = (first.start, second.start);
    calls
}

#[test]
fn adapters_take_as_many_items_as_those_of_core() {
    check(CallsOfClosures::new, calls_of_closures, &super::small_pairs());
}
