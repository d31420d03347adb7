//! Maps over consecutive integers, for which lanes have a version of their own.

use super::CPU;
use twinkernel_tests::prelude::*;

#[gpu]
fn wrapped(at: usize, step: i32, width: usize) -> usize {
    (at as i32 + step).rem_euclid(width as i32) as usize
}

#[gpu_kernel]
fn stencil(i: usize, #[uniform] width: usize, pixels: &[[u8; 3]]) -> ([u8; 3], u32) {
    let (x, y) = (i % width, i / width);
    if y == 0 || x + 1 == width {
        return (pixels[i], 0);
    }
    let mut sum = 0;
    for at in x.saturating_sub(1)..=x + 1 {
        sum = sum * 256 + u32::from(pixels[(y - 1) * width + at][1]);
    }
    (pixels[y * width + wrapped(x, -2, width)], sum)
}

#[test]
fn rows_of_any_width() {
    for width in [1, 15, 16, 17, 50, 203] {
        let pixels: Vec<[u8; 3]> = random(4 * width, |r| r.random());
        let mut items: Vec<_> = (0..pixels.len()).collect();
        // A vector whose ends look like a run's.
        items.swap(width + 1, width + 2);
        let plain = |i| stencil(i, width, &pixels);
        Check::exact().on(CPU).run(|c| Stencil::new(c, width, pixels.clone()), plain, &items);
    }
}

#[test]
fn a_fault_in_a_run_is_the_lowest_items() {
    let (pixels, items) = (vec![[1, 2, 3]; 340], Vec::from_iter(202..400));
    let expected = fault("index out of bounds", "wrapped(x, -2, width)", 342 - 202);
    check_fault(|c| Stencil::new(c, 200, pixels.clone()), &items, expected);
}
