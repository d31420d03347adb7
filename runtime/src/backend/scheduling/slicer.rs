//! Chooses the slices of work that may be too long for one submission, each from the last one's time.
//!
//! A desktop resets a GPU whose submission takes too long: Windows after 2 s. But a slice that is
//! too small to fill the device takes as long as one that does, and must not be cut any further.

use super::cost::{Estimate, Latency};
use std::time::Duration;

/// What a submission should take.
pub const AIM: Duration = Duration::from_millis(50);
/// Work that may take longer is sliced.
pub const LIMIT: Duration = Duration::from_millis(100);

/// The first rows of a picture may be far cheaper than the rest. So work that is new, or far from
/// all that has run, goes in at least this many slices.
const FIRST_SLICES: usize = 32;
/// A shorter time may be that of the submission itself.
const LEAST_LATENCY: Duration = Duration::from_millis(2);
/// Times within this ratio count as equal.
const NOISE: f64 = 1.25;
/// While a device shows that it has room, slices grow by this much, if they are short enough.
const LEAP: u32 = 4;
const LONGEST_LEAP: Duration = Duration::from_secs(1);

pub struct Slicer {
    /// The smallest slice. Each is a multiple of it.
    least: usize,
    /// The largest, unless the device has room for more.
    most: usize,
    next: usize,
    pub latency: Latency,
    pub spent: Duration,
}

impl Slicer {
    pub fn new(size: usize, least: usize, Estimate { time, latency }: Estimate) -> Self {
        let next = scaled(size, AIM, time).max(latency.width.saturating_mul(2));
        Self { least, most: next.max(size / FIRST_SLICES), next, latency, spent: Duration::ZERO }
    }

    pub fn next_size(&self) -> usize {
        (self.next / self.least).max(1) * self.least
    }

    /// A slice may be smaller than was asked for, at the end of a row.
    pub fn note(&mut self, size: usize, time: Duration) {
        self.spent += time;
        let has_room = self.note_latency(size, time);
        let latency = Some(self.latency.time).filter(|&time| time >= LEAST_LATENCY);
        let full = latency.map_or(Duration::ZERO, |latency| 2 * latency);
        let aim = AIM.max(full);
        self.next = if time <= aim {
            scaled(size, aim, time).min(self.most).max(scaled(size, full, time)).max(self.next)
        } else if time <= LIMIT.max(aim.mul_f64(NOISE)) {
            size
        } else {
            scaled(size, aim, time)
        };
        if has_room && time * LEAP <= LONGEST_LEAP {
            self.next = self.next.max(size.saturating_mul(LEAP as usize));
        }
    }

    /// Gives whether the slice took as long as the smallest does.
    fn note_latency(&mut self, size: usize, time: Duration) -> bool {
        let Latency { time: latency, width } = &mut self.latency;
        if size <= self.least {
            *latency = time;
        } else if time.mul_f64(NOISE) < *latency {
            // Something else held up the smallest slice, such as a driver that compiles late.
            (*latency, *width) = (time.mul_f64(self.least as f64 / size as f64), 0);
        } else if *latency >= LEAST_LATENCY && time <= latency.mul_f64(NOISE) {
            *width = size.max(*width);
            return true;
        }
        false
    }
}

/// How much takes `wanted`, if `size` takes `time`.
fn scaled(size: usize, wanted: Duration, time: Duration) -> usize {
    // Rounding up keeps "twice as much" from falling just short of it.
    (size as f64 * wanted.div_duration_f64(time)).ceil() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNKNOWN: Estimate = Estimate::UNKNOWN;

    /// A device that runs `width` threads at once, each for the milliseconds of `thread`.
    struct Run {
        slices: Vec<f64>,
        estimate: Estimate,
    }

    impl Run {
        fn of(size: usize, width: usize, thread: impl Fn(usize) -> f64, known: Estimate) -> Self {
            let (mut slicer, mut done, mut slices) = (Slicer::new(size, 1024, known), 0, vec![]);
            while done < size {
                let end = size.min(done + slicer.next_size());
                let millis = 0.1 + (done..end).step_by(width).map(&thread).sum::<f64>();
                slicer.note(end - done, Duration::from_secs_f64(millis / 1e3));
                slices.push(millis);
                done = end;
            }
            Self { slices, estimate: Estimate { time: slicer.spent, latency: slicer.latency } }
        }

        fn longest(&self) -> f64 {
            self.slices.iter().copied().fold(0.0, f64::max)
        }

        fn total(&self) -> f64 {
            self.slices.iter().sum()
        }
    }

    #[test]
    fn long_work_goes_in_short_slices_at_little_cost() {
        for (width, millis) in [(16, 0.05), (2048, 5.0), (1 << 18, 5.0)] {
            let run = Run::of(width << 12, width, |_| millis, UNKNOWN);
            assert!(run.longest() <= 100.0, "{width}: {:?}", run.slices);
            assert!(run.total() <= 1.1 * 4096.0 * millis, "{width}: {}", run.total());
        }
    }

    #[test]
    fn a_cheap_start_does_not_let_a_dear_middle_through_whole() {
        let thread = |item| if (1 << 22..3 << 22).contains(&item) { 2.0 } else { 0.001 };
        let run = Run::of(1 << 24, 2048, thread, UNKNOWN);
        assert!(run.total() > 8000.0 && run.longest() < 600.0, "{:?}", run.slices);
        assert_eq!(run.slices.iter().filter(|&&millis| millis > 100.0).count(), 1);
    }

    #[test]
    fn long_threads_still_fill_a_wide_device() {
        let run = |known| Run::of(1 << 18, 1 << 18, |_| 200.0, known);
        let first = run(UNKNOWN);
        assert!(first.slices.len() <= 6, "{:?}", first.slices);
        assert_eq!(run(first.estimate).slices.len(), 1);
    }

    #[test]
    fn a_first_slice_that_was_held_up_does_not_lengthen_the_rest() {
        let run = Run::of(1 << 18, 256, |item| if item == 0 { 300.0 } else { 5.0 }, UNKNOWN);
        assert!(run.slices[1..].iter().all(|&millis| millis <= 100.0), "{:?}", run.slices);
    }
}
