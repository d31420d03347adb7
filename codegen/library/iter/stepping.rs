//! What the iterators share for going through their items and for counting them.

fn drive_by_next<I: Iterator, F: FnMut(I::Item)>(mut iterator: I, each: F) {
    while let Some(item) = <I as Iterator>::next(&mut iterator) {
        each(item);
    }
}

fn drop_items<T, F: FnMut() -> Option<T>>(count: usize, take: F) -> usize {
    for done in 0..count {
        if take().is_none() {
            return intrinsic::wrapping_sub(count, done);
        }
    }
    0
}

/// The `len` of an iterator that may have more items than a `usize` counts.
const ENDLESS: usize = 0xffff_ffff_ffff_ffff;

fn len_of_both(first: usize, second: usize) -> usize {
    intrinsic::wrapping_add(first, intrinsic::min(second, intrinsic::wrapping_sub(ENDLESS, first)))
}

fn len_of_all(count: usize, each: usize) -> usize {
    let fits = each == 0 || count <= intrinsic::unchecked_div(ENDLESS, each);
    intrinsic::select(fits, intrinsic::wrapping_mul(count, each), ENDLESS)
}

/// `start + count * step`, as a position in `items`. One that is too large for a `usize` is past the
/// end of any iterator whose items a `usize` can count.
fn far_position<I: Iterator>(items: &I, start: usize, count: usize, step: usize) -> usize {
    let fits = count <= intrinsic::unchecked_div(intrinsic::wrapping_sub(ENDLESS, start), step);
    if I::HAS_TRUSTED_LEN && !I::IS_INDEXED {
        assert!(fits || I::len(items) != ENDLESS, "the position does not fit a `usize`");
    }
    intrinsic::select(
        fits,
        intrinsic::wrapping_add(start, intrinsic::wrapping_mul(count, step)),
        ENDLESS,
    )
}

/// The index that is as far from the end as this one is from the start.
fn mirrored(index: usize, len: usize) -> usize {
    intrinsic::wrapping_sub(intrinsic::wrapping_sub(len, 1), index)
}
