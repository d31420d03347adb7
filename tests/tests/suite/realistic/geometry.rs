//! Points, segments, polygons and boxes.

use twinkernel_tests::prelude::*;

#[gpu]
mod plane {
    use std::ops::{Add, Mul, Sub};

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Point {
        pub x: f64,
        pub y: f64,
    }

    impl Point {
        pub const fn new(x: f64, y: f64) -> Self {
            Self { x, y }
        }

        pub fn dot(self, other: Self) -> f64 {
            self.x * other.x + self.y * other.y
        }

        pub fn cross(self, other: Self) -> f64 {
            self.x * other.y - self.y * other.x
        }

        pub fn length(self) -> f64 {
            self.x.hypot(self.y)
        }
    }

    impl Add for Point {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self::new(self.x + other.x, self.y + other.y)
        }
    }

    impl Sub for Point {
        type Output = Self;
        fn sub(self, other: Self) -> Self {
            Self::new(self.x - other.x, self.y - other.y)
        }
    }

    impl Mul<f64> for Point {
        type Output = Self;
        fn mul(self, factor: f64) -> Self {
            Self::new(self.x * factor, self.y * factor)
        }
    }
}

use plane::Point;

fn point_sets<const N: usize>(count: usize) -> Vec<[Point; N]> {
    random(count, |rng| {
        std::array::from_fn(|_| {
            Point::new(rng.random_range(-10.0..10.0), rng.random_range(-10.0..10.0))
        })
    })
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Crossing {
    Parallel,
    Apart,
    At(Point),
}

#[gpu_kernel]
fn intersect_segments(ends: [Point; 4]) -> Crossing {
    let [a, b, c, d] = ends;
    let (first, second) = (b - a, d - c);
    let denominator = first.cross(second);
    if denominator.abs() < 1e-12 {
        return Crossing::Parallel;
    }
    let t = (c - a).cross(second) / denominator;
    let u = (c - a).cross(first) / denominator;
    let unit = 0.0..=1.0;
    if unit.contains(&t) && unit.contains(&u) {
        Crossing::At(a + first * t)
    } else {
        Crossing::Apart
    }
}

#[test]
fn intersect_segments_matches() {
    let mut inputs = point_sets(150);
    inputs.push([(0.0, 0.0), (2.0, 1.0), (0.0, 1.0), (2.0, 2.0)].map(|(x, y)| Point::new(x, y)));
    Check::ulps(256).or_within(1e-9).run(IntersectSegments::new, intersect_segments, &inputs);
}

/// The area and centre of mass, unless the polygon is degenerate.
#[gpu_kernel]
fn polygon_centroid(corners: [Point; 6]) -> Option<(f64, Point)> {
    let mut twice_area = 0.0;
    let mut moment = Point::default();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let weight = from.cross(to);
        twice_area += weight;
        moment = moment + (from + to) * weight;
    }
    if twice_area.abs() < f64::EPSILON {
        return None;
    }
    Some((twice_area.abs() / 2.0, moment * (3.0 * twice_area).recip()))
}

#[test]
fn polygon_centroid_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|i| {
            let (sin, cos) = (i as f64).sin_cos();
            Point::new(3.0, -2.0) + Point::new(cos, sin) * rng.random_range(1.0..5.0)
        })
    });
    Check::ulps(256).or_within(1e-9).run(PolygonCentroid::new, polygon_centroid, &inputs);
}

#[gpu]
fn project_onto_segment(point: Point, start: Point, end: Point) -> Point {
    let along = end - start;
    let length_squared = along.dot(along);
    if length_squared == 0.0 {
        return start;
    }
    start + along * ((point - start).dot(along) / length_squared).clamp(0.0, 1.0)
}

#[gpu_kernel]
fn snap_to_path(point: Point, path: &[Point]) -> Option<(Point, f64)> {
    path.windows(2)
        .map(|ends| project_onto_segment(point, ends[0], ends[1]))
        .map(|nearest| (nearest, (nearest - point).length()))
        .min_by(|a, b| a.1.total_cmp(&b.1))
}

#[test]
fn snap_to_path_matches() {
    let path = point_sets::<9>(1)[0];
    let inputs = point_sets::<1>(100).concat();
    Check::ulps(256).or_within(1e-9).run(
        |context| SnapToPath::new(context, &path),
        |point| snap_to_path(point, &path),
        &inputs,
    );
}

#[gpu]
type Pixel = (i32, i32);

#[gpu]
fn turn((ax, ay): Pixel, (bx, by): Pixel, (cx, cy): Pixel) -> i64 {
    i64::from(bx - ax) * i64::from(cy - ay) - i64::from(by - ay) * i64::from(cx - ax)
}

/// Monotone chain. Gives the corners anticlockwise, and how many there are.
#[gpu_kernel]
fn convex_hull(mut points: [Pixel; 8]) -> ([Pixel; 16], usize) {
    points.sort_unstable();
    let mut hull = [(0, 0); 16];
    let mut len = 0;
    for _ in 0..2 {
        let floor = len + 2;
        for &point in &points {
            while len >= floor && turn(hull[len - 2], hull[len - 1], point) <= 0 {
                len -= 1;
            }
            hull[len] = point;
            len += 1;
        }
        len -= 1;
        points.reverse();
    }
    hull[len..].fill((0, 0));
    (hull, len)
}

#[test]
fn convex_hull_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|_| (rng.random_range(-50..50), rng.random_range(-50..50)))
    });
    check(ConvexHull::new, convex_hull, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[gpu_kernel]
fn ray_hits_box(origin: [f32; 3], direction: [f32; 3], bounds: Bounds) -> Option<f32> {
    let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
    for axis in 0..3 {
        let inverse = 1.0 / direction[axis];
        let mut near = (bounds.min[axis] - origin[axis]) * inverse;
        let mut far = (bounds.max[axis] - origin[axis]) * inverse;
        if inverse.is_sign_negative() {
            std::mem::swap(&mut near, &mut far);
        }
        enter = enter.max(near);
        leave = leave.min(far);
        if enter > leave {
            return None;
        }
    }
    Some(enter)
}

#[test]
fn ray_hits_box_matches() {
    let inputs = random(150, |rng| {
        let origin: [f32; 3] = std::array::from_fn(|_| rng.random_range(-6.0..6.0));
        let direction = origin.map(|x| rng.random_range(-3.0f32..3.0) - x);
        (origin, direction, Bounds { min: [-1.0, -2.0, -1.5], max: [2.0, 1.0, 1.5] })
    });
    Check::ulps(256).or_within(1e-4).run(RayHitsBox::new, ray_hits_box, &inputs);
}
