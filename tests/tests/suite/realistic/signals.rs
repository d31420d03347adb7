//! Filters, transforms and detectors on short frames of samples.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use twinkernel_tests::prelude::*;

#[gpu]
mod dsp {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Complex<T> {
        pub re: T,
        pub im: T,
    }

    impl Complex<f32> {
        pub fn from_angle(radians: f32) -> Self {
            let (im, re) = radians.sin_cos();
            Self { re, im }
        }

        pub fn magnitude(self) -> f32 {
            self.re.hypot(self.im)
        }
    }

    impl std::ops::Mul for Complex<f32> {
        type Output = Self;

        fn mul(self, rhs: Self) -> Self {
            Self {
                re: self.re * rhs.re - self.im * rhs.im,
                im: self.re * rhs.im + self.im * rhs.re,
            }
        }
    }

    pub struct Biquad {
        feed_forward: [f32; 3],
        feedback: [f32; 2],
        delay: (f32, f32),
    }

    impl Biquad {
        pub fn new(b: [f32; 3], [a0, a1, a2]: [f32; 3]) -> Self {
            Biquad {
                feed_forward: b.map(|b| b / a0),
                feedback: [a1 / a0, a2 / a0],
                delay: (0.0, 0.0),
            }
        }

        pub fn process(&mut self, x: f32) -> f32 {
            let Self { feed_forward: [b0, b1, b2], feedback: [a1, a2], delay } = self;
            let y = *b0 * x + delay.0;
            *delay = (*b1 * x - *a1 * y + delay.1, *b2 * x - *a2 * y);
            y
        }
    }
}

use dsp::{Biquad, Complex};

#[gpu]
const FRAME: usize = 16;

fn frames(count: usize) -> Vec<[f32; FRAME]> {
    random(count, |rng| std::array::from_fn(|_| rng.random_range(-1.0..1.0)))
}

#[gpu_kernel]
fn magnitude_spectrum(samples: [f32; FRAME]) -> [f32; FRAME / 2 + 1] {
    let mut bins = [Complex::<f32>::default(); FRAME];
    for (i, sample) in samples.into_iter().enumerate() {
        let hann = 0.5 - 0.5 * (TAU * i as f32 / FRAME as f32).cos();
        let reversed = (i as u32).reverse_bits() >> (u32::BITS - FRAME.ilog2());
        bins[reversed as usize].re = sample * hann;
    }
    let mut size = 2;
    while size <= FRAME {
        for block in bins.chunks_exact_mut(size) {
            let (evens, odds) = block.split_at_mut(size / 2);
            for (k, (even, odd)) in evens.iter_mut().zip(odds).enumerate() {
                let turned = *odd * Complex::from_angle(-TAU * k as f32 / size as f32);
                *odd = Complex { re: even.re - turned.re, im: even.im - turned.im };
                even.re += turned.re;
                even.im += turned.im;
            }
        }
        size *= 2;
    }
    std::array::from_fn(|k| bins[k].magnitude())
}

#[test]
fn magnitude_spectrum_matches() {
    Check::ulps(256).or_within(1e-4).run(MagnitudeSpectrum::new, magnitude_spectrum, &frames(60));
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Response {
    LowPass,
    HighPass,
    Notch { q: f32 },
}

#[gpu_kernel]
fn filter_frame(mut samples: [f32; FRAME], response: Response, hertz: f32) -> [f32; FRAME] {
    let (sin, cos) = (TAU * hertz / 48_000.0).sin_cos();
    let (numerator, q) = match response {
        Response::LowPass => ([0.5, 1.0, 0.5].map(|k| k * (1.0 - cos)), FRAC_1_SQRT_2),
        Response::HighPass => ([0.5, -1.0, 0.5].map(|k| k * (1.0 + cos)), FRAC_1_SQRT_2),
        Response::Notch { q } => ([1.0, -2.0 * cos, 1.0], q),
    };
    let alpha = sin / (2.0 * q);
    let mut filter = Biquad::new(numerator, [1.0 + alpha, -2.0 * cos, 1.0 - alpha]);
    for sample in samples.iter_mut() {
        *sample = filter.process(*sample);
    }
    samples
}

#[test]
fn filter_frame_matches() {
    let responses = [Response::LowPass, Response::HighPass, Response::Notch { q: 3.0 }];
    let inputs: Vec<_> = frames(90)
        .into_iter()
        .enumerate()
        .map(|(i, frame)| (frame, responses[i % 3], 2000.0 + 150.0 * i as f32))
        .collect();
    Check::ulps(256).or_within(1e-4).run(FilterFrame::new, filter_frame, &inputs);
}

/// A Q15 FIR filter that keeps every second output.
#[gpu_kernel]
fn decimate(samples: [i16; 24], taps: &[i16]) -> [i16; 12] {
    let mut out = [0; 12];
    for (slot, newest) in out.iter_mut().zip((1..samples.len()).step_by(2)) {
        let history = samples[..=newest].iter().rev();
        let sum: i64 = history.zip(taps).map(|(&x, &tap)| i64::from(x) * i64::from(tap)).sum();
        let rounded = (sum + (1 << 14)) >> 15;
        *slot = i16::try_from(rounded).unwrap_or(if rounded < 0 { i16::MIN } else { i16::MAX });
    }
    out
}

#[test]
fn decimate_matches() {
    const TAPS: [i16; 7] = [-1900, 0, 10_400, 17_800, 10_400, 0, -1900];
    let inputs = random(100, |rng| rng.random::<[i16; 24]>());
    check(|context| Decimate::new(context, &TAPS), |samples| decimate(samples, &TAPS), &inputs);
}

#[gpu_kernel]
fn despike(samples: [i16; 20], tolerance: u16) -> ([i16; 20], u32) {
    let mut cleaned = samples;
    let mut replaced = 0;
    for (i, sample) in cleaned.iter_mut().enumerate() {
        let mut window = [-2, -1, 0, 1, 2]
            .map(|offset: isize| samples[i.saturating_add_signed(offset).min(samples.len() - 1)]);
        window.sort_unstable();
        let median = window[window.len() / 2];
        if sample.abs_diff(median) > tolerance {
            *sample = median;
            replaced += 1;
        }
    }
    (cleaned, replaced)
}

#[test]
fn despike_matches() {
    let inputs = random(100, |rng| (rng.random::<[i16; 20]>(), rng.random_range(0..30_000)));
    check(Despike::new, despike, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pulse {
    start: usize,
    width: usize,
    peak_db: f32,
}

/// The widest complete pulse, found with hysteresis.
#[gpu_kernel]
fn widest_pulse(samples: [f32; FRAME], threshold: f32) -> Option<Pulse> {
    let mut open: Option<(usize, f32)> = None;
    let mut widest: Option<Pulse> = None;
    for (i, level) in samples.iter().map(|sample| sample.abs()).enumerate() {
        if level > threshold {
            open.get_or_insert((i, level));
        }
        if let Some((_, peak)) = open.as_mut() {
            *peak = peak.max(level);
        }
        if level < threshold / 2.0
            && let Some((start, peak)) = open.take()
        {
            let pulse = Pulse { start, width: i - start, peak_db: 20.0 * peak.log10() };
            widest = widest.filter(|best| best.width >= pulse.width).or(Some(pulse));
        }
    }
    widest
}

#[test]
fn widest_pulse_matches() {
    Check::ulps(256).or_within(1e-4).run(
        WidestPulse::new,
        widest_pulse,
        &pairs(&frames(50), &[0.5, 0.9]),
    );
}
