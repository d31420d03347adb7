//! The results, as a table that grows while the benchmarks run, or as JSON at the end.

use crate::options::Options;
use serde_json::{Value, json};
use std::time::Duration;
use twinkernel::{ComputeDevice, DeviceKind};

/// One line of the table.
pub struct Row<'a> {
    pub size: String,
    pub device: &'a ComputeDevice,
    pub ours: Duration,
    pub baseline: Option<Baseline>,
}

impl Row<'_> {
    fn speed(&self) -> Option<f64> {
        self.baseline.as_ref().map(|baseline| baseline.time.div_duration_f64(self.ours))
    }
}

pub struct Baseline {
    pub name: &'static str,
    pub time: Duration,
    pub target: Target,
}

/// What the speed should be, which is the baseline's time over ours.
#[derive(Clone, Copy)]
pub enum Target {
    None,
    AtLeast(f64),
    /// Off from 1 by no more than this factor.
    Within(f64),
}

impl Target {
    /// The target in words, and whether a speed meets it.
    fn judge(self, speed: f64) -> Option<(String, bool)> {
        match self {
            Self::None => None,
            Self::AtLeast(lowest) => Some((format!("≥ {lowest:.2}"), speed >= lowest)),
            Self::Within(factor) => {
                Some((format!("{:.1} to {factor}", 1.0 / factor), speed.max(1.0 / speed) <= factor))
            }
        }
    }
}

pub struct Report {
    is_json: bool,
    scale: f64,
    benchmark: &'static str,
    devices: Vec<String>,
    rows: Vec<Value>,
}

impl Report {
    pub fn new<'a>(devices: impl Iterator<Item = &'a ComputeDevice>, options: &Options) -> Self {
        let devices: Vec<_> = devices.map(describe).collect();
        if !options.json {
            println!("{}\n", devices.join("\n"));
            print_line([
                "Benchmark",
                "Size",
                "Device",
                "Ours",
                "Baseline",
                "Its time",
                "Speed",
                "Target",
            ]);
            println!("|---|---|---|--:|---|--:|--:|---|");
        }
        Self {
            is_json: options.json,
            scale: options.scale,
            benchmark: "",
            devices,
            rows: Vec::new(),
        }
    }

    /// Later rows belong to this benchmark.
    pub fn start(&mut self, benchmark: &'static str) {
        self.benchmark = benchmark;
    }

    pub fn benchmark(&self) -> &str {
        self.benchmark
    }

    pub fn add(&mut self, row: Row<'_>) {
        let verdict = row.baseline.as_ref().and_then(|it| it.target.judge(row.speed()?));
        self.add_judged(row, verdict);
    }

    /// `verdict` has the target in words, and whether it is met.
    pub fn add_judged(&mut self, row: Row<'_>, verdict: Option<(String, bool)>) {
        let speed = row.speed();
        let Row { size, device, ours, ref baseline } = row;
        let baseline = baseline.as_ref();
        let is_judged = device.kind() != DeviceKind::Software && !cfg!(debug_assertions);
        self.rows.push(json!({
            "benchmark": self.benchmark,
            "size": size,
            "device": label(device),
            "seconds": ours.as_secs_f64(),
            "baseline": baseline.map(|baseline| baseline.name),
            "baseline_seconds": baseline.map(|baseline| baseline.time.as_secs_f64()),
            "speed": speed,
            "target": verdict.as_ref().map(|(target, _)| target),
            "met": verdict.as_ref().filter(|_| is_judged).map(|(_, is_met)| is_met),
        }));
        if self.is_json {
            return;
        }
        let verdict = verdict.filter(|_| is_judged);
        let verdict = verdict.map(|(target, is_met)| target + if is_met { "" } else { ", missed" });
        print_line([
            self.benchmark,
            &size,
            label(device),
            &format!("{ours:.2?}"),
            baseline.map_or("", |baseline| baseline.name),
            &baseline.map(|baseline| format!("{:.2?}", baseline.time)).unwrap_or_default(),
            &speed.map(|speed| format!("{speed:.2}×")).unwrap_or_default(),
            &verdict.unwrap_or_default(),
        ]);
    }

    pub fn finish(self) {
        if self.is_json {
            println!(
                "{:#}",
                json!({ "devices": self.devices, "scale": self.scale, "rows": self.rows })
            );
        }
    }
}

/// A line of a Markdown table.
fn print_line([name, size, device, ours, baseline, theirs, speed, target]: [&str; 8]) {
    println!(
        "| {name:13} | {size:17} | {device:8} | {ours:>9} | {baseline:13} | {theirs:>9} \
         | {speed:>7} | {target:16} |"
    );
}

fn label(device: &ComputeDevice) -> &str {
    match device.kind() {
        DeviceKind::Cpu => "CPU",
        DeviceKind::Software => "software",
        _ if matches!(device.backend(), "CUDA" | "OpenCL") => device.backend(),
        _ => "GPU",
    }
}

fn describe(device: &ComputeDevice) -> String {
    let driver = device.driver();
    match device.kind() {
        DeviceKind::Cpu => format!("CPU: {} threads, {driver}", rayon::current_num_threads()),
        DeviceKind::Software => format!("software: {device}, {driver}; these are not GPU figures"),
        _ => format!("{}: {device}, {driver}", label(device)),
    }
}
