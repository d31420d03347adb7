"""Runs each benchmark in a process of its own, and reports each ratio beside its target."""

import json
import statistics
import tempfile
from pathlib import Path

from . import baselines, process

# Seconds for one benchmark, or one baseline.
PATIENCE = 90
COMPUTE_BOUND = {"black-scholes", "gelu", "mandelbrot", "everyday", "n-body", "naive-matmul", "tiled-matmul"}


def duration(seconds):
    unit, factor = next((pair for pair in [("s", 1), ("ms", 1e3)] if seconds * pair[1] >= 1), ("µs", 1e6))
    return f"{seconds * factor:.4g} {unit}"


def at_least(speed, lowest):
    return {"speed": speed, "target": lowest and f"≥ {lowest:.2f}", "met": lowest and speed >= lowest}


class Benchmarks:
    def __init__(self, binary, report, deadline, patience=PATIENCE):
        self.binary, self.report = binary.resolve(), report
        self.deadline, self.patience = deadline, patience
        self.rows = []

    def call(self, *arguments):
        return process.run([self.binary, *arguments], self.deadline, self.patience)

    def devices(self, *arguments):
        """Lines that start with `CPU:`, `GPU:`, `CUDA:`, `OpenCL:` or `software:`."""
        outcome = self.call("--json", "--devices", *arguments)
        return [] if outcome.problem else json.loads(outcome.output)["devices"]

    def run_all(self, runs, others):
        """Each run is a benchmark's name and its options."""
        self.report.write(*(f"- {note}" for note in others.notes), "")
        self.report.write("| Benchmark | Size | Device | Ours | Baseline | Its time | Speed | Target |")
        self.report.write("|---|---|---|--:|---|--:|--:|---|")
        for name, options in runs:
            with tempfile.TemporaryDirectory() as jobs:
                export = ["--export", jobs] if others.need_jobs() and "--cpu" not in options else []
                for row in self.run_one(name, [*options, *export]):
                    self.show(row)
                    if row["device"] != "CPU":
                        self.compare(row, others.of(name, row["size"], Path(jobs)))
        self.show_mean("bound by arithmetic", "CPU", "rayon", 3, lambda name: name in COMPUTE_BOUND)
        self.show_mean("all", "CPU", "ISPC", 1, lambda name: True)
        self.show_mean("all", "GPU", "CUDA", baselines.CUDA_MEAN, lambda name: name != "launch")
        self.show_mean("all", "CUDA", "CUDA", 1, lambda name: name != "launch")
        verdicts = [row["met"] for row in self.rows if row["met"] is not None]
        self.report.write("", f"Speed is the baseline's time over ours. Targets met: {sum(verdicts)} of {len(verdicts)}.")

    def run_one(self, name, options):
        outcome = self.call("--json", *options, name)
        if outcome.problem:
            side = "".join(f", {side.upper()}" for side in ["cpu", "gpu", "cuda", "opencl"] if f"--{side}" in options)
            self.fail(name + side, "", outcome)
            return []
        return json.loads(outcome.output)["rows"]

    def compare(self, row, others):
        name = row["benchmark"]
        for baseline in others:
            outcome = baselines.run(baseline.command, self.deadline, self.patience)
            if outcome.problem:
                self.fail(name, baseline.name, outcome)
            elif seconds := baselines.seconds(outcome.output, name):
                verdict = at_least(seconds / row["seconds"], baseline.lowest)
                self.show({**row, "baseline": baseline.name, "baseline_seconds": seconds, **verdict})

    def fail(self, name, baseline, outcome):
        self.report.fail(f"{name} in {baseline}" if baseline else name, outcome.explain())
        self.report.write(f"| {name} | | | | {baseline} | | **{outcome.problem}** | |")

    def show_mean(self, which, device, baseline, lowest, counts):
        rows = [row for row in self.rows if (row["device"], row["baseline"]) == (device, baseline)]
        speeds = [row["speed"] for row in rows if counts(row["benchmark"])]
        if len(speeds) > 1:
            row = {"benchmark": f"geometric mean, {which}", "size": f"{len(speeds)} kernels", "device": device}
            self.show({**row, "baseline": baseline, **at_least(statistics.geometric_mean(speeds), lowest)})

    def show(self, row):
        ours, theirs = (duration(row[key]) if row.get(key) else "" for key in ["seconds", "baseline_seconds"])
        speed = f"{row['speed']:.2f}×" if row["speed"] else ""
        if row["device"] == "software":
            row, ours, theirs, speed = {**row, "met": None}, "", "", "not measured"
        self.rows.append(row)
        target = (row["target"] or "") + (", **missed**" if row["met"] is False else "")
        cells = [row["benchmark"], row["size"], row["device"], ours, row["baseline"] or "", theirs, speed, target]
        self.report.write(f"| {' | '.join(cells)} |")
