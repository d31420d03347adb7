#!/usr/bin/env python3
"""Counts each benchmark's instructions in a GPU's machine code, beside those of the hand-written kernel.

It needs no GPU. `scripts/cross cuda` and `scripts/cross amd` install the compilers, and run this.
"""

import argparse
import importlib
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from instructions.paths import count

TARGET = 1.15
NAMES = """saxpy black-scholes gelu mandelbrot hash everyday n-body naive-matmul tiled-matmul blur histogram
transpose scan bitonic-step""".split()


def kernels(vendor, built, name):
    """Ours, and the one by hand."""

    def run(*arguments, **variables):
        command = [built / "twinkernel-benches", "--scale", "0.0001", "--samples", "1", *arguments, name]
        done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)

    with tempfile.TemporaryDirectory() as scratch:
        return importlib.import_module(f"instructions.{vendor}").kernels(name, run, Path(scratch), built)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("vendor", choices=["nvidia", "amd"])
    parser.add_argument("built", type=Path, help="the folder with `twinkernel-benches`, and for AMD the test driver")
    parser.add_argument("--show", choices=NAMES, action="append", default=[], help="print these paths side by side")
    options = parser.parse_args()
    print("| Benchmark | Counted | Ours | By hand | Ratio | Spills |\n|---|---|--:|--:|--:|--:|")
    shown, spills = [], 0
    for name in options.show or NAMES:
        kernel, by_hand = kernels(options.vendor, options.built.resolve(), name)
        ours, theirs = count(kernel), count(by_hand)
        ratio, spills = ours.per_step / theirs.per_step, spills + kernel.spills
        verdict = f"{ratio:.2f}" + (", missed" if ours.is_loop and ratio > TARGET else "")
        counted = "hot loop" if ours.is_loop else "whole"
        print(f"| {name} | {counted} | {ours.per_step:.1f} | {theirs.per_step:.1f} | {verdict} | {kernel.spills} |")
        shown += [(name, ours.path, theirs.path)] * bool(options.show)
    for name, ours, theirs in shown:
        print(f"\n{name:64} by hand")
        for left, right in itertools.zip_longest(ours, theirs, fillvalue=""):
            print(f"{left:64} {right}")
    sys.exit("a kernel keeps values in local memory" if spills else 0)


if __name__ == "__main__":
    main()
