#!/usr/bin/env python3
"""Runs a prebuilt benchmark binary, then each baseline that is at hand, and prints ratios and targets.

It needs no cargo. Other arguments, such as names and `--scale 8`, go to the binary.
"""

import argparse
import math
import sys
from pathlib import Path

from runner.baselines import Baselines
from runner.benchmarks import Benchmarks
from runner.report import Report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).parent.parent / "target/release/twinkernel-benches"
    parser.add_argument("--binary", type=Path, default=default, help="default: %(default)s")
    cubecl = Path(__file__).parent / "cubecl_baseline/target/release/cubecl-baseline"
    parser.add_argument("--cubecl", type=Path, default=cubecl, help="default: %(default)s")
    parser.add_argument("--patience", type=float, default=math.inf, help="seconds until a benchmark is stopped")
    options, passed_on = parser.parse_known_args()
    if not options.binary.is_file():
        sys.exit(f"{options.binary} is missing: run `cargo build --release -p twinkernel-benches`")

    report = Report(sys.stdout)
    benchmarks = Benchmarks(options.binary, report, math.inf, options.patience)
    listing = benchmarks.call("--list", *passed_on)
    if listing.problem:
        sys.exit(listing.errors or listing.problem)
    names = listing.output.split()
    flags = [word for word in passed_on if word.lower() not in names]
    report.write(*(f"- {device}" for device in benchmarks.devices(*flags)))
    benchmarks.run_all([(name, flags) for name in names], Baselines(options.cubecl, math.inf, options.patience))
    sys.exit(report.finish())


if __name__ == "__main__":
    main()
