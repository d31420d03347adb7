//! The time that a context's kernels have taken.

use crate::KernelProfile;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::Location;
use std::time::Duration;

/// The call of an algorithm that a dispatch is part of.
#[derive(Clone, Copy)]
pub(crate) struct Algorithm {
    name: &'static str,
    is_first_dispatch: bool,
    /// Where the faults of the algorithm's own checks are reported.
    pub caller: &'static Location<'static>,
}

thread_local!(static CURRENT: Cell<Option<Algorithm>> = const { Cell::new(None) });

impl Algorithm {
    /// All that this thread queues is part of the algorithm, until the result is dropped.
    #[track_caller]
    pub fn enter(name: &'static str) -> Scope {
        let caller = Location::caller();
        Scope(CURRENT.replace(Some(Self { name, is_first_dispatch: true, caller })))
    }

    /// What this thread queues is the user's own, until the result is dropped.
    pub fn pause() -> Scope {
        Scope(CURRENT.take())
    }

    pub fn is_entered() -> bool {
        CURRENT.get().is_some()
    }

    pub(super) fn of_next_dispatch() -> Option<Self> {
        CURRENT.replace(CURRENT.get().map(|own| Self { is_first_dispatch: false, ..own }))
    }
}

pub(crate) struct Scope(Option<Algorithm>);

impl Drop for Scope {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

#[derive(Default)]
pub(super) struct Profile {
    by_kernel: Times,
    /// The same, but the kernels of an algorithm are under its name.
    by_call: Times,
}

impl Profile {
    pub fn record(&mut self, kernel: &str, algorithm: Option<Algorithm>, time: Duration) {
        self.by_kernel.add(kernel, 1, time);
        let (name, runs) =
            algorithm.map_or((kernel, 1), |it| (it.name, it.is_first_dispatch.into()));
        self.by_call.add(name, runs, time);
    }

    pub fn kernels(&self) -> Vec<KernelProfile> {
        self.by_kernel.longest_first()
    }

    /// `None` if nothing has run.
    pub fn table(&self) -> Option<String> {
        let rows = self.by_call.longest_first();
        let width = rows.iter().map(|row| row.name.chars().count()).max()?.max("kernel".len());
        let all: Duration = rows.iter().map(|row| row.total_time).sum();
        let mut table = format!(
            "{:width$} {:>8} {:>11} {:>11} {:>6}\n",
            "kernel", "runs", "total", "each", "share"
        );
        for KernelProfile { name, runs, total_time } in rows {
            let each = total_time.div_f64(runs.max(1) as f64);
            let share = 100.0 * total_time.div_duration_f64(all.max(Duration::from_nanos(1)));
            table += &format!(
                "{name:width$} {runs:>8} {total_time:>11.2?} {each:>11.2?} {share:>5.1}%\n"
            );
        }
        Some(table)
    }
}

#[derive(Default)]
struct Times(BTreeMap<String, KernelProfile>);

impl Times {
    fn add(&mut self, name: &str, runs: u64, time: Duration) {
        let blank = || KernelProfile { name: name.into(), ..KernelProfile::default() };
        let entry = self.0.entry(name.into()).or_insert_with(blank);
        entry.runs += runs;
        entry.total_time += time;
    }

    fn longest_first(&self) -> Vec<KernelProfile> {
        let mut rows: Vec<_> = self.0.values().cloned().collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.total_time));
        rows
    }
}
