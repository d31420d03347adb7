#!/usr/bin/env python3
"""Runs a prebuilt benchmark binary, then each baseline that is at hand, and prints ratios and targets.

It needs no cargo. Other arguments, such as names and `--scale 8`, go to the binary.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

COMPUTE_BOUND = {"black-scholes", "gelu", "mandelbrot", "everyday", "n-body", "naive-matmul", "tiled-matmul"}
LOOP_HEAVY = {"mandelbrot", "n-body", "naive-matmul", "tiled-matmul", "launch"}
LIBRARY_TARGETS = {"sum": None, "inclusive-scan": None, "sort-by-key": 1 / 2, "matmul": 1 / 1.6}


def show(name, baseline, speed, target="", is_met=None):
    verdict = ", missed" if is_met is False else ""
    print(f"| {name:38} | {baseline:13} | {speed:6.2f}× | {target}{verdict} |")


def show_at_least(name, baseline, speed, lowest):
    show(name, baseline, speed, f"≥ {lowest:.2f}", speed >= lowest)


def find_cuda():
    try:
        from cuda_baseline import baseline

        print(f"CUDA: {baseline.device_name()}")
        return baseline
    except (ImportError, RuntimeError) as error:
        print(f"CUDA: not measured ({error})")
        return None


def show_cuda(cuda, rows, jobs):
    speeds = []
    for row in rows:
        name, folder = row["benchmark"], jobs / row["benchmark"]
        if row["device"] != "GPU" or not folder.is_dir():
            continue
        speed = cuda.kernel_seconds(folder) / row["seconds"]
        if name == "launch":
            show("launch, GPU", "CUDA", speed)
            continue
        speeds.append(speed)
        show_at_least(f"{name}, GPU", "CUDA", speed, 1 / 1.35)
        if name == "saxpy":
            copy = cuda.copy_seconds(3 * (folder / "expected").stat().st_size)
            show_at_least("saxpy, GPU", "memory copy", copy / row["seconds"], 0.9)
    if speeds:
        show_at_least("geometric mean, GPU", "CUDA", statistics.geometric_mean(speeds), 1 / 1.05)


def show_libraries(rows):
    try:
        from cuda_baseline import libraries
    except ImportError as error:
        return print(f"PyTorch: not measured ({error})", file=sys.stderr)
    for row in rows:
        name = row["benchmark"]
        if row["device"] == "GPU" and name in LIBRARY_TARGETS:
            speed, lowest = libraries.seconds(name, row["size"]) / row["seconds"], LIBRARY_TARGETS[name]
            if lowest:
                show_at_least(f"{name}, GPU", "PyTorch", speed, lowest)
            else:
                show(f"{name}, GPU", "PyTorch", speed)


def show_cubecl(binary, rows, jobs):
    seconds = json.loads(subprocess.run([binary.resolve(), jobs], stdout=subprocess.PIPE, check=True).stdout)
    for row in rows:
        name = row["benchmark"]
        if row["device"] == "GPU" and name in seconds:
            show_at_least(f"{name}, GPU", "CubeCL", seconds[name] / row["seconds"], 2 if name in LOOP_HEAVY else 1)
        elif row["device"] == "software" and name in seconds:
            show(f"{name}, software", "CubeCL", seconds[name] / row["seconds"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).parent.parent / "target/release/twinkernel-benches"
    parser.add_argument("--binary", type=Path, default=default, help="default: %(default)s")
    cubecl = Path(__file__).parent / "cubecl_baseline/target/release/cubecl-baseline"
    parser.add_argument("--cubecl", type=Path, default=cubecl, help="default: %(default)s")
    options, passed_on = parser.parse_known_args()
    if not options.binary.is_file():
        sys.exit(f"{options.binary} is missing: run `cargo build --release -p twinkernel-benches`")

    cuda, has_cubecl = find_cuda(), options.cubecl.is_file()
    if not has_cubecl:
        print(f"CubeCL: not measured ({options.cubecl} is not built)")
    with tempfile.TemporaryDirectory() as jobs:
        command = [options.binary.resolve(), "--json", *passed_on, *(["--export", jobs] if cuda or has_cubecl else [])]
        run = subprocess.run(command, stdout=subprocess.PIPE)
        if run.returncode != 0:
            sys.exit(run.returncode)
        report = json.loads(run.stdout)
        print(*report["devices"], "", "| Benchmark | Baseline | Speed | Target |", "|---|---|--:|---|", sep="\n")
        rows = [row for row in report["rows"] if row["baseline"]]
        for row in rows:
            name = f"{row['benchmark']}, {row['size']}, {row['device']}"
            show(name, row["baseline"], row["speed"], row["target"] or "", row["met"])
        speeds = [row["speed"] for row in rows if row["device"] == "CPU" and row["benchmark"] in COMPUTE_BOUND]
        if len(speeds) == len(COMPUTE_BOUND):
            show_at_least("geometric mean of compute-bound, CPU", "rayon", statistics.geometric_mean(speeds), 3)
        if cuda:
            show_cuda(cuda, rows, Path(jobs))
            show_libraries(report["rows"])
        if has_cubecl:
            show_cubecl(options.cubecl, rows, jobs)


if __name__ == "__main__":
    main()
