//! Medians of wall-clock time.

use crate::error::Result;
use std::time::{Duration, Instant};

/// A sample repeats its job for about this long, so that one wait for the device counts little.
const SAMPLE: Duration = Duration::from_millis(if cfg!(debug_assertions) { 0 } else { 20 });

/// Does a job the given number of times, and returns when the last is done.
pub type Job<'a> = &'a mut dyn FnMut(u32) -> Result<()>;

#[derive(Clone, Copy)]
pub struct Timer {
    pub samples: usize,
}

impl Timer {
    /// The time of one run of each job. They take turns, so that a busy moment slows them alike.
    pub fn medians<const N: usize>(self, mut jobs: [Job<'_>; N]) -> Result<[Duration; N]> {
        let mut repeats = [1; N];
        for (job, repeats) in jobs.iter_mut().zip(&mut repeats) {
            while time(*job, *repeats)? < SAMPLE / 2 {
                *repeats *= 2;
            }
        }
        let mut samples = [const { Vec::new() }; N];
        for _ in 0..self.samples {
            for ((job, repeats), samples) in jobs.iter_mut().zip(repeats).zip(&mut samples) {
                samples.push(time(*job, repeats)? / repeats);
            }
        }
        Ok(samples.map(median))
    }

    /// The least time of a few runs, to choose among baselines.
    pub fn glance(self, work: &mut dyn FnMut()) -> Duration {
        let once = |_| {
            let started = Instant::now();
            work();
            started.elapsed()
        };
        (0..2 * self.samples).map(once).min().unwrap_or_default()
    }
}

fn time(job: Job<'_>, repeats: u32) -> Result<Duration> {
    let started = Instant::now();
    job(repeats)?;
    Ok(started.elapsed())
}

fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort_unstable();
    samples[samples.len() / 2]
}

/// A [`Job`] from work that is done when it returns.
pub fn repeated(mut work: impl FnMut() -> Result<()>) -> impl FnMut(u32) -> Result<()> {
    move |repeats| (0..repeats).try_for_each(|_| work())
}
