//! Interpolation of curves, tables and images.

use twinkernel_tests::prelude::*;

#[gpu]
const KNOTS: usize = 8;

/// A natural cubic spline through `ys` at 0, 1, 2 and so on.
#[gpu_kernel]
fn natural_spline(ys: [f64; KNOTS], x: f64) -> f64 {
    let mut upper = [0.0; KNOTS];
    let mut curvature = [0.0; KNOTS];
    for (i, window) in ys.windows(3).enumerate() {
        let &[before, here, after] = window else { unreachable!() };
        let pivot = 4.0 - upper[i];
        upper[i + 1] = 1.0 / pivot;
        curvature[i + 1] = (6.0 * (before - 2.0 * here + after) - curvature[i]) / pivot;
    }
    for i in (1..KNOTS - 1).rev() {
        curvature[i] -= upper[i] * curvature[i + 1];
    }
    let i = (x as usize).min(KNOTS - 2);
    let t = x - i as f64;
    let term = |knot: usize, w: f64| w * ys[knot] + (w.powi(3) - w) * curvature[knot] / 6.0;
    term(i, 1.0 - t) + term(i + 1, t)
}

#[test]
fn natural_spline_matches() {
    let inputs = random(100, |rng| (rng.random(), rng.random_range(0.0..7.0)));
    Check::ulps(256).or_within(1e-9).run(NaturalSpline::new, natural_spline, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum OutOfRange {
    Below,
    Above,
}

/// Interpolates a sorted table without overshoot.
#[gpu_kernel]
fn monotone_cubic(x: f64, table: &[(f64, f64)]) -> Result<f64, OutOfRange> {
    let i = match table.binary_search_by(|(knot, _)| knot.total_cmp(&x)) {
        Ok(exact) => return Ok(table[exact].1),
        Err(0) => return Err(OutOfRange::Below),
        Err(after) if after == table.len() => return Err(OutOfRange::Above),
        Err(after) => after - 1,
    };
    let secant = |k: usize| {
        let (&(x0, y0), &(x1, y1)) = (table.get(k)?, table.get(k + 1)?);
        Some((y1 - y0) / (x1 - x0))
    };
    let tangent = |k: usize| match (k.checked_sub(1).and_then(secant), secant(k)) {
        (Some(a), Some(b)) if a * b > 0.0 => 2.0 * a * b / (a + b),
        (Some(only), None) | (None, Some(only)) => only,
        _ => 0.0,
    };
    let ((x0, y0), (x1, y1)) = (table[i], table[i + 1]);
    let h = x1 - x0;
    let t = (x - x0) / h;
    let bend = (1.0 - t) * tangent(i) - t * tangent(i + 1);
    Ok(y0 + (y1 - y0) * t * t * (3.0 - 2.0 * t) + h * t * (1.0 - t) * bend)
}

#[test]
fn monotone_cubic_matches() {
    let table = [(0.0, 0.0), (1.0, 0.4), (2.5, 3.0), (3.0, 3.1), (5.0, 2.0), (8.0, 6.0)];
    Check::ulps(256).or_within(1e-9).run(
        |context| MonotoneCubic::new(context, &table),
        |x| monotone_cubic(x, &table),
        &(-4..70).map(|i| f64::from(i) / 8.0).collect::<Vec<_>>(),
    );
}

#[gpu]
mod blend {
    pub trait Lerp: Copy {
        fn mix(self, other: Self, t: f32) -> Self;
    }

    impl Lerp for f32 {
        fn mix(self, other: Self, t: f32) -> Self {
            self + (other - self) * t
        }
    }

    impl<T: Lerp, const N: usize> Lerp for [T; N] {
        fn mix(self, other: Self, t: f32) -> Self {
            std::array::from_fn(|i| self[i].mix(other[i], t))
        }
    }

    pub fn de_casteljau<T: Lerp, const N: usize>(mut points: [T; N], t: f32) -> T {
        for remaining in (1..N).rev() {
            for i in 0..remaining {
                points[i] = points[i].mix(points[i + 1], t);
            }
        }
        points[0]
    }
}

#[gpu_kernel]
fn bezier_patch(control: [[[f32; 3]; 4]; 4], u: f32, v: f32) -> [f32; 3] {
    let (u, v) = (u.clamp(0.0, 1.0), v.clamp(0.0, 1.0));
    let column = control.map(|row| blend::de_casteljau(row, u));
    blend::de_casteljau(column, v)
}

#[test]
fn bezier_patch_matches() {
    let inputs = random(80, |rng| (rng.random(), rng.random(), rng.random_range(-0.1..1.1)));
    Check::ulps(256).or_within(1e-4).run(BezierPatch::new, bezier_patch, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Border {
    Clamp,
    Wrap,
    Constant(u8),
}

#[gpu]
fn catmull_rom(distance: f32) -> f32 {
    let d = distance.abs();
    match d {
        0.0..1.0 => (1.5 * d - 2.5) * d * d + 1.0,
        1.0..2.0 => ((2.5 - 0.5 * d) * d - 4.0) * d + 2.0,
        _ => 0.0,
    }
}

#[gpu_kernel]
fn bicubic_sample(x: f32, y: f32, border: Border, pixels: &[u8], #[uniform] width: usize) -> f32 {
    let (w, h) = (width as isize, (pixels.len() / width) as isize);
    let fetch = |column: isize, row: isize| {
        let (column, row) = match border {
            _ if (0..w).contains(&column) && (0..h).contains(&row) => (column, row),
            Border::Clamp => (column.clamp(0, w - 1), row.clamp(0, h - 1)),
            Border::Wrap => (column.rem_euclid(w), row.rem_euclid(h)),
            Border::Constant(value) => return value,
        };
        pixels[(row * w + column) as usize]
    };
    let (left, top) = (x.floor() as isize, y.floor() as isize);
    let mut sum = 0.0;
    for row in top - 1..=top + 2 {
        for column in left - 1..=left + 2 {
            let weight = catmull_rom(x - column as f32) * catmull_rom(y - row as f32);
            sum += weight * fetch(column, row) as f32;
        }
    }
    sum / f32::from(u8::MAX)
}

#[test]
fn bicubic_sample_matches() {
    let pixels = random(48, |rng| rng.random::<u8>());
    let borders = [Border::Clamp, Border::Wrap, Border::Constant(128)];
    let inputs = random(150, |rng| {
        (rng.random_range(-2.0..10.0), rng.random_range(-2.0..8.0), borders[rng.random_range(0..3)])
    });
    Check::ulps(256).or_within(1e-4).run(
        |context| BicubicSample::new(context, &pixels, 8),
        |x, y, border| bicubic_sample(x, y, border, &pixels, 8),
        &inputs,
    );
}

/// Fills gaps in a series with straight lines, and holds the nearest reading at each end.
#[gpu_kernel]
fn fill_gaps(readings: [Option<f32>; 16]) -> Option<[f32; 16]> {
    let mut known = readings.iter().enumerate().filter_map(|(i, reading)| Some((i, (*reading)?)));
    let (mut start, mut from) = known.next()?;
    let mut filled = [from; 16];
    for (end, to) in known {
        let slope = (to - from) / (end - start) as f32;
        for (step, value) in filled[start..end].iter_mut().enumerate() {
            *value = from + slope * step as f32;
        }
        (start, from) = (end, to);
    }
    filled[start..].fill(from);
    Some(filled)
}

#[test]
fn fill_gaps_matches() {
    let inputs =
        random(120, |rng| std::array::from_fn(|_| rng.random_bool(0.2).then(|| rng.random())));
    Check::ulps(256).or_within(1e-4).run(FillGaps::new, fill_gaps, &inputs);
}
