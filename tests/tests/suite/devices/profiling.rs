//! Kernel times, counters of work, spans and validation.

use super::Own;
use super::kernels::{Add, Churn, churning};
use std::sync::{Arc, Mutex};
use std::{fmt::Debug, time::Instant};
use tracing::{Event, Metadata, field::Field, span};
use twinkernel::{ContextOptions, Error, prelude::*};
use twinkernel_tests::needs_gpu;

#[test]
fn a_profile_has_each_kernel_s_runs_and_time() {
    for own in Own::all() {
        let (context, started) =
            (own.context_with(ContextOptions::new().with_profiling(true)), Instant::now());
        let (add, mut sums) = (Add::new(&context), context.filled(3, 1).unwrap());
        for _ in 0..600 {
            add.map((0..3, InPlace), &mut sums).unwrap();
        }
        Churn::new(&context).execute(churning(256)).wait().unwrap();
        assert_eq!(sums.read().wait().unwrap(), [1, 601, 1201]);

        let mut profile = context.profile().wait().unwrap();
        assert!(profile[0].total_time() >= profile[1].total_time());
        profile.sort_by_key(|kernel| kernel.runs());
        let runs: Vec<_> = profile.iter().map(|kernel| (kernel.name(), kernel.runs())).collect();
        assert_eq!(runs, [("churn", 1), ("add", 600)]);

        let (metrics, churned) = (own.metrics(), profile[0].total_time());
        assert_eq!((metrics.kernels_run(), metrics.kernels_compiled()), (601, 2));
        assert!(!churned.is_zero() && churned <= metrics.busy_time(), "{profile:?} {metrics:?}");
        assert!(metrics.busy_time() <= started.elapsed());
        assert_eq!(own.metrics().busy_time(), metrics.busy_time(), "the device is idle");
    }
}

#[test]
fn a_profile_must_be_asked_for_in_the_options() {
    let profile = ComputeContext::cpu().profile().wait();
    assert!(
        matches!(profile, Err(Error::InvalidArgument(text)) if text.contains("with_profiling"))
    );
}

#[test]
fn validation_keeps_right_results_and_finds_overflow_on_the_cpu() {
    needs_gpu!();
    let options = ContextOptions::new().with_debug_validation(true);
    let [cpu, gpu] =
        [Own::cpu(), Own::gpu()].map(|own| Add::new(&own.context_with(options.clone())));
    assert_eq!(cpu.execute((1, 2)).wait().unwrap(), 3);
    assert_eq!(gpu.execute((1, 2)).wait().unwrap(), 3);
    assert!(cpu.execute((u32::MAX, 2)).wait().unwrap_err().to_string().contains("overflow"));
}

/// Writes down each span as a line.
struct Spans(Arc<Mutex<Vec<String>>>);

impl tracing::Subscriber for Spans {
    fn new_span(&self, span: &span::Attributes<'_>) -> span::Id {
        let mut line = span.metadata().name().to_owned();
        span.record(&mut |field: &Field, value: &dyn Debug| line += &format!(" {field}={value:?}"));
        if line.contains("traced") {
            self.0.lock().unwrap().push(line);
        }
        span::Id::from_u64(1)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn compiling_moving_and_launching_have_spans() {
    needs_gpu!();
    // A subscriber of one thread misses spans that another thread was the first to reach.
    let lines = Arc::default();
    tracing::subscriber::set_global_default(Spans(Arc::clone(&lines))).unwrap();
    let context = Own::gpu().context_with(ContextOptions::new().with_label("traced"));
    let mut sums = context.upload(&[1, 2]).unwrap();
    Add::new(&context).map((0..2, InPlace), &mut sums).unwrap();
    sums.read().wait().unwrap();
    let expected = [
        r#"transfer context="traced" direction="upload" bytes=8"#,
        r#"compile context="traced" kernel="add""#,
        r#"launch context="traced" kernel="add" threads=2"#,
        r#"transfer context="traced" direction="download" bytes=8"#,
    ];
    assert_eq!(*lines.lock().unwrap(), expected);
}
