//! Descriptive statistics and tests on small samples.

use twinkernel_tests::prelude::*;

#[gpu]
mod moments {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Running {
        count: u32,
        mean: f64,
        squares: f64,
    }

    impl Running {
        pub fn from_samples(samples: impl IntoIterator<Item = f64>) -> Self {
            let mut running = Self::default();
            for sample in samples {
                running.count += 1;
                let delta = sample - running.mean;
                running.mean += delta / f64::from(running.count);
                running.squares += delta * (sample - running.mean);
            }
            running
        }

        pub fn mean(&self) -> f64 {
            self.mean
        }

        pub fn variance_of_mean(&self) -> Option<f64> {
            (self.count > 1).then(|| self.squares / f64::from(self.count * (self.count - 1)))
        }
    }
}

/// Welch's t statistic. Missing readings are skipped.
#[gpu_kernel]
fn welch_statistic(control: [Option<f64>; 8], treated: [Option<f64>; 8]) -> Option<f64> {
    let control = moments::Running::from_samples(control.into_iter().flatten());
    let treated = moments::Running::from_samples(treated.into_iter().flatten());
    let error = (control.variance_of_mean()? + treated.variance_of_mean()?).sqrt();
    Some((treated.mean() - control.mean()) / error)
}

#[test]
fn welch_statistic_matches() {
    let inputs = random(100, |rng| {
        let mut group =
            || std::array::from_fn(|_| rng.random_bool(0.6).then(|| rng.random_range(0.0..10.0)));
        (group(), group())
    });
    Check::ulps(256).or_within(1e-9).run(WelchStatistic::new, welch_statistic, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Summary {
    quartiles: [f32; 3],
    whiskers: (f32, f32),
    outliers: usize,
}

#[gpu]
fn quantile(sorted: &[f32], fraction: f32) -> f32 {
    let position = fraction * (sorted.len() - 1) as f32;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

#[gpu_kernel]
fn box_plot(mut samples: [f32; 14]) -> Summary {
    samples.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap());
    let quartiles = [0.25, 0.5, 0.75].map(|fraction| quantile(&samples, fraction));
    let [lower, _, upper] = quartiles;
    let reach = 1.5 * (upper - lower);
    let inside = |x: &f32| (lower - reach..=upper + reach).contains(x);
    let first = samples.iter().position(inside).unwrap_or(0);
    let last = samples.iter().rposition(inside).unwrap_or(first);
    Summary {
        quartiles,
        whiskers: (samples[first], samples[last]),
        outliers: samples.len() - (last - first + 1),
    }
}

#[test]
fn box_plot_matches() {
    let inputs = random(100, |rng| std::array::from_fn(|_| rng.random_range(-3.0f32..3.0).powi(3)));
    Check::ulps(256).or_within(1e-4).run(BoxPlot::new, box_plot, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fit {
    slope: f64,
    intercept: f64,
    r_squared: f64,
}

#[gpu]
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

#[gpu_kernel]
fn linear_regression(points: [(f64, f64); 10]) -> Option<Fit> {
    let mean_x = mean(points.iter().map(|p| p.0));
    let mean_y = mean(points.iter().map(|p| p.1));
    let (mut sxx, mut sxy, mut syy) = (0.0, 0.0, 0.0);
    for (dx, dy) in points.iter().map(|(x, y)| (x - mean_x, y - mean_y)) {
        sxx += dx * dx;
        sxy += dx * dy;
        syy += dy * dy;
    }
    if sxx < 1e-12 {
        return None;
    }
    let slope = sxy / sxx;
    Some(Fit { slope, intercept: mean_y - slope * mean_x, r_squared: slope * sxy / syy })
}

#[test]
fn linear_regression_matches() {
    let mut inputs = random(100, |rng| {
        let slope = rng.random_range(-3.0f64..3.0);
        std::array::from_fn(|i| (i as f64, slope * i as f64 + rng.random_range(0.0..4.0)))
    });
    inputs.push([(2.0, 1.0); 10]);
    Check::ulps(256).or_within(1e-9).run(LinearRegression::new, linear_regression, &inputs);
}

/// The chi-squared statistic and Cramér's V of a contingency table.
#[gpu_kernel]
fn chi_squared(table: [[u32; 4]; 3]) -> Option<(f64, f64)> {
    let row_totals = table.map(|row| row.iter().sum::<u32>());
    let column_totals: [u32; 4] = std::array::from_fn(|c| table.iter().map(|row| row[c]).sum());
    if row_totals.iter().chain(column_totals.iter()).any(|&total| total == 0) {
        return None;
    }
    let grand = table.iter().flatten().sum::<u32>() as f64;
    let statistic: f64 = table
        .iter()
        .zip(row_totals)
        .flat_map(|(row, row_total)| {
            row.iter().zip(column_totals).map(move |(&observed, column_total)| {
                let expected = row_total as f64 * column_total as f64 / grand;
                (observed as f64 - expected).powi(2) / expected
            })
        })
        .sum();
    let smaller_side = row_totals.len().min(column_totals.len());
    Some((statistic, (statistic / grand / (smaller_side - 1) as f64).sqrt()))
}

#[test]
fn chi_squared_matches() {
    let mut inputs = random(100, |rng| rng.random::<[[u8; 4]; 3]>().map(|row| row.map(u32::from)));
    inputs.push([[3, 0, 5, 1]; 3]);
    Check::ulps(256).or_within(1e-9).run(ChiSquared::new, chi_squared, &inputs);
}

/// The fullest bin, and the entropy of the bins in bits.
#[gpu_kernel]
fn latency_histogram(micros: [u32; 32], edges: &[u32]) -> (usize, f32) {
    let mut bins = [0u16; 8];
    for sample in &micros {
        let bin = match edges.binary_search(sample) {
            Ok(edge) => edge + 1,
            Err(bin) => bin,
        };
        bins[bin.min(bins.len() - 1)] += 1;
    }
    let (mode, _) = bins.iter().enumerate().max_by_key(|(_, count)| **count).unwrap();
    let entropy = bins
        .iter()
        .filter(|&&count| count > 0)
        .map(|&count| f32::from(count) / micros.len() as f32)
        .map(|p| -p * p.log2())
        .sum();
    (mode, entropy)
}

#[test]
fn latency_histogram_matches() {
    const EDGES: [u32; 7] = [4, 25, 100, 250, 500, 1000, 2500];
    let inputs = random(100, |rng| std::array::from_fn(|_| rng.random_range(0..60u32).pow(2)));
    Check::ulps(256).or_within(1e-4).run(
        |context| LatencyHistogram::new(context, &EDGES),
        |micros| latency_histogram(micros, &EDGES),
        &inputs,
    );
}
