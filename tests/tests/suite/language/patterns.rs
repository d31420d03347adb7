use super::{arrays, small_pairs};
use std::cmp::Ordering;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
enum Shape {
    #[default]
    Empty,
    Circle(u32),
    Rectangle {
        width: u32,
        height: u32,
    },
    Path([u8; 5], Option<i16>),
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(i8)]
enum Level {
    High = 9,
    Higher,
    Low = -3,
}

#[gpu]
const SEVEN: u32 = 7;

#[gpu_kernel]
fn measure(mut shape: Shape, other: Shape) -> (u32, Shape, bool, Option<Ordering>) {
    use Shape::*;
    let size = match shape {
        Empty | Circle(0) => 0,
        Circle(SEVEN) => 77,
        Circle(r @ 1..=3) | Rectangle { width: r, height: 0 } => r,
        Circle(r) => 3 * r * r,
        Rectangle { width: side, height: other } | Rectangle { height: side, width: other }
            if side > 2 * other =>
        {
            side
        }
        Rectangle { width, .. } => width + 1000,
        Path([first, .., last], None) => u32::from(first + last),
        Path([_, middle @ .., _], Some(-5..0)) => u32::from(middle[1]),
        Path(_, Some(n)) => n.unsigned_abs().into(),
    };
    match &mut shape {
        Circle(radius) => *radius += 1,
        Rectangle { width, height } => std::mem::swap(width, height),
        Path(points, end @ None) => *end = Some(points[size as usize % 5].into()),
        whole => *whole = Shape::default(),
    }
    (size, shape, shape == other, shape.partial_cmp(&other))
}

#[test]
fn enums_with_data() {
    let mut shapes = vec![Shape::Empty];
    shapes.extend([0, 2, 3, 7, 8].map(Shape::Circle));
    shapes.extend(
        [(2, 0), (9, 2), (2, 9), (3, 3)].map(|(width, height)| Shape::Rectangle { width, height }),
    );
    shapes.extend([None, Some(-2), Some(-9), Some(7)].map(|end| Shape::Path([1, 2, 3, 4, 5], end)));
    check(Measure::new, measure, &pairs(&shapes, &shapes));
}

#[gpu_kernel]
fn levels(a: Level, b: Level) -> (i32, u8, Level, i8) {
    (a as i32, b as u8, a.max(b), a.cmp(&b) as i8)
}

#[test]
fn discriminants_cast_and_order() {
    let all = [Level::High, Level::Higher, Level::Low];
    check(Levels::new, levels, &pairs(&all, &all));
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Pair(u32, u32);

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Marker;

#[gpu_kernel]
fn destructure(a: u32, b: u32) -> (Pair, [u32; 2], Marker, u32) {
    let (mut x, mut y, mut array);
    Pair(x, y) = Pair(a, b);
    [x, y] = [y + 1, x];
    array = [0; 2];
    (array[(a % 2) as usize], _, .., y) = (x, 1, 2, 3, y * 2);
    let &(ref first, mut second) = &(x, y);
    second += first;
    let class = match (a.cmp(&b), (b as u8 + b'a') as char, a > 5) {
        (Ordering::Less, 'a'..='d', _) => 0,
        (Ordering::Equal, _, true) => 1,
        (_, 'e' | 'f', false) => 2,
        _ => 3,
    };
    (Pair(x, second), array, Marker, class)
}

#[test]
fn destructuring() {
    check(Destructure::new, destructure, &small_pairs());
}

#[gpu_kernel]
fn sequences(items: [u32; 8]) -> (u32, u32) {
    let (mut rest, mut folded) = (&items[..items[0] as usize % 9], 0);
    while let [first, middle @ .., last] = rest {
        folded = folded * 3 + first * last;
        rest = middle;
    }
    let bytes = items.map(|item| b'a' + item as u8 % 2);
    let word = match &bytes[..items[1] as usize % 4] {
        b"" => 0,
        b"ab" => 1,
        [b'a', ..] => 2,
        [.., last] if *last == b'b' => 3,
        _ => 4,
    };
    (folded + if let &[only] = rest { only } else { 0 }, word)
}

#[test]
fn slice_patterns() {
    check(Sequences::new, sequences, &arrays());
}
