//! Filters, synthesis and metering on short blocks of samples.

use twinkernel_tests::prelude::*;

#[gpu]
mod filter {
    use std::f32::consts::TAU;

    #[derive(Default)]
    pub struct Biquad {
        feedforward: [f32; 3],
        feedback: [f32; 2],
        state: [f32; 2],
    }

    impl Biquad {
        const SAMPLE_RATE: f32 = 48_000.0;

        pub fn low_pass(cutoff: f32, q: f32) -> Self {
            let (sin, cos) = (TAU * cutoff / Self::SAMPLE_RATE).sin_cos();
            let alpha = sin / (2.0 * q);
            let a0 = 1.0 + alpha;
            Self {
                feedforward: [0.5, 1.0, 0.5].map(|k| k * (1.0 - cos) / a0),
                feedback: [-2.0 * cos / a0, (1.0 - alpha) / a0],
                ..Default::default()
            }
        }

        pub fn tick(&mut self, x: f32) -> f32 {
            let [b0, b1, b2] = self.feedforward;
            let [a1, a2] = self.feedback;
            let y = b0.mul_add(x, self.state[0]);
            self.state = [b1 * x - a1 * y + self.state[1], b2 * x - a2 * y];
            y
        }
    }
}
use filter::Biquad;

/// A fourth-order Butterworth low-pass filter.
#[gpu_kernel]
fn butterworth(mut block: [f32; 32], cutoff: f32) -> [f32; 32] {
    let mut stages = [0.5412, 1.3066].map(|q| Biquad::low_pass(cutoff, q));
    for sample in block.iter_mut() {
        *sample = stages.iter_mut().fold(*sample, |x, stage| stage.tick(x));
    }
    block
}

#[test]
fn butterworth_matches() {
    let inputs = random(80, |rng| {
        (std::array::from_fn(|_| rng.random_range(-1.0..1.0)), rng.random_range(3000.0..15000.0))
    });
    Check::ulps(256).or_within(1e-4).run(Butterworth::new, butterworth, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Waveform {
    Sine,
    Triangle,
    Saw,
    Pulse { width: f32 },
}

/// Smooths the step that a waveform makes at phase zero.
#[gpu]
fn poly_blep(phase: f32, step: f32) -> f32 {
    match phase {
        t if t < step => -(t / step - 1.0).powi(2),
        t if t > 1.0 - step => ((t - 1.0) / step + 1.0).powi(2),
        _ => 0.0,
    }
}

#[gpu_kernel]
fn oscillator(waveform: Waveform, note: u8) -> [f32; 24] {
    let step = 440.0 * ((f32::from(note) - 69.0) / 12.0).exp2() / 22_050.0;
    let mut phase = 0.0f32;
    std::array::from_fn(|_| {
        phase = (phase + step).fract();
        match waveform {
            Waveform::Sine => (phase * std::f32::consts::TAU).sin(),
            Waveform::Triangle => 1.0 - 4.0 * (phase - 0.5).abs(),
            Waveform::Saw => 2.0 * phase - 1.0 - poly_blep(phase, step),
            Waveform::Pulse { width } => {
                let level = if phase < width { 1.0 } else { -1.0 };
                level + poly_blep(phase, step) - poly_blep((phase - width).rem_euclid(1.0), step)
            }
        }
    })
}

#[test]
fn oscillator_matches() {
    let shapes =
        [Waveform::Sine, Waveform::Triangle, Waveform::Saw, Waveform::Pulse { width: 0.3 }];
    let inputs = pairs(&shapes, &(60..90).collect::<Vec<u8>>());
    Check::ulps(256).or_within(1e-4).run(Oscillator::new, oscillator, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, Default)]
struct Level {
    peak_db: f32,
    rms_db: f32,
    clipped: bool,
}

#[gpu]
fn decibels(amplitude: f32) -> f32 {
    20.0 * amplitude.max(1e-6).log10()
}

/// The levels of the two channels of interleaved PCM.
#[gpu_kernel]
fn stereo_meter(pcm: [i16; 32]) -> [Level; 2] {
    let mut levels = [Level::default(); 2];
    for (channel, level) in levels.iter_mut().enumerate() {
        let samples = pcm.iter().skip(channel).step_by(2);
        let peak = samples.clone().map(|s| s.unsigned_abs()).max().unwrap_or(0);
        let energy: f32 = samples.map(|&s| (f32::from(s) / 32768.0).powi(2)).sum();
        level.peak_db = decibels(f32::from(peak) / 32768.0);
        level.rms_db = decibels((energy / (pcm.len() / 2) as f32).sqrt());
        level.clipped = peak >= 32_000;
    }
    levels
}

#[test]
fn stereo_meter_matches() {
    let inputs = random(100, |rng| rng.random::<[i16; 32]>());
    Check::ulps(256).or_within(1e-4).run(StereoMeter::new, stereo_meter, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum MidiEvent {
    NoteOff { channel: u8, key: u8 },
    NoteOn { channel: u8, key: u8, velocity: u8 },
    Sustain(bool),
    Control(u8, u8),
    PitchBend(i16),
    Clock,
}

#[gpu_kernel]
fn parse_midi(message: [u8; 3]) -> Option<MidiEvent> {
    let [status, data @ ..] = message;
    if status == 0xF8 {
        return Some(MidiEvent::Clock);
    }
    if data.iter().any(|byte| byte & 0x80 != 0) {
        return None;
    }
    let channel = status & 0x0F;
    Some(match (status >> 4, data) {
        (0x8, [key, _]) | (0x9, [key, 0]) => MidiEvent::NoteOff { channel, key },
        (0x9, [key, velocity]) => MidiEvent::NoteOn { channel, key, velocity },
        (0xB, [64, value]) => MidiEvent::Sustain(value >= 64),
        (0xB, [number @ 0..=119, value]) => MidiEvent::Control(number, value),
        (0xE, [low, high]) => MidiEvent::PitchBend((i16::from(high) << 7 | i16::from(low)) - 8192),
        _ => return None,
    })
}

#[test]
fn parse_midi_matches() {
    let mut inputs = random(190, |rng| {
        [rng.random_range(0x80..=0xFF), rng.random_range(0..135), rng.random_range(0..128)]
    });
    inputs.extend([[0x92, 60, 0], [0xB0, 64, 127], [0xF8, 0, 0]]);
    check(ParseMidi::new, parse_midi, &inputs);
}

/// The period in samples, from the strongest peak of the autocorrelation.
#[gpu_kernel]
fn detect_period(samples: [f64; 64]) -> Option<f64> {
    let correlation =
        |lag: usize| samples.iter().zip(&samples[lag..]).map(|(a, b)| a * b).sum::<f64>();
    let energy = correlation(0);
    let (lag, peak) = (4..32)
        .map(|lag| (lag, correlation(lag)))
        .skip_while(|&(_, value)| value > 0.0)
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    if peak < 0.6 * energy {
        return None;
    }
    let (before, after) = (correlation(lag - 1), correlation(lag + 1));
    Some(lag as f64 + 0.5 * (before - after) / (before - 2.0 * peak + after))
}

#[test]
fn detect_period_matches() {
    let inputs = random(60, |rng| {
        let step = std::f64::consts::TAU / rng.random_range(9.0..28.0);
        std::array::from_fn(|i| (i as f64 * step).sin() + rng.random_range(-0.2..0.2))
    });
    Check::ulps(256).or_within(1e-9).run(DetectPeriod::new, detect_period, &inputs);
}
