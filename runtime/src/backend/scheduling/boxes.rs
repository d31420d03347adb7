//! Cuts a grid into the boxes of workgroups that one dispatch can be.

use std::ops::Range;

/// The smallest slice, which any GPU runs all at once. A binding can start at every so many items.
pub const LEAST_THREADS: usize = 1024;

/// The corner and the size of the largest box that `groups` begins with. Dispatches run one after
/// another, so a slice of several boxes would leave the device half empty several times.
pub fn first_box([width, height, depth]: [u32; 3], groups: Range<usize>) -> ([u32; 3], [u32; 3]) {
    let (start, len, plane) = (groups.start as u32, groups.len() as u32, width * height);
    let first @ [x, y, z] = [start % width, start % plane / width, start / plane];
    let size = if x > 0 || len < width {
        [len.min(width - x), 1, 1]
    } else if y > 0 || len < plane {
        [width, (len / width).min(height - y), 1]
    } else {
        [width, height, (len / plane).min(depth - z)]
    };
    (first, size)
}

/// As much of a box as has at most `most` workgroups along an axis, and `room` in all.
pub fn dispatch_size(size: [u32; 3], most: [u32; 3], mut room: usize) -> [u32; 3] {
    std::array::from_fn(|axis| {
        let step = room.min(size[axis].min(most[axis]) as usize).max(1);
        room /= step;
        step as u32
    })
}

/// The corners and sizes of the boxes of at most `step` that make up the box at `first`.
pub fn pieces(
    first: [u32; 3],
    size: [u32; 3],
    step: [u32; 3],
) -> impl Iterator<Item = [[u32; 3]; 2]> {
    let starts = move |axis: usize| (0..size[axis]).step_by(step[axis] as usize);
    let corners =
        starts(2).flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
    corners.map(move |corner| {
        let own = std::array::from_fn(|axis| (size[axis] - corner[axis]).min(step[axis]));
        [std::array::from_fn(|axis| first[axis] + corner[axis]), own]
    })
}
