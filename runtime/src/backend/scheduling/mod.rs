//! What the backends of all GPUs share: how work is cut into submissions, and followed to its end.

mod boxes;
mod clock;
mod cost;
pub(super) mod exit;
mod failure;
mod job;
mod messages;
mod progress;
mod schedule;
mod slicer;
mod tally;
mod wake;

pub(super) use boxes::{LEAST_THREADS, dispatch_size, first_box, pieces};
pub(super) use clock::{Clock, Timer};
pub(super) use cost::{Cost, CostModel, KernelCosts, Magnitudes};
pub(super) use failure::{Dependent, Failure};
pub(super) use job::Job;
pub(super) use progress::{Launch, Ledger, Progress, Receipt, Submission};
pub(super) use schedule::{Backlog, LINGER_TICKS, Record, Schedule, TICK};
pub(super) use tally::Reporter;
