"""The baselines that are programs of their own, and our targets against them."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from . import process

CUDA_KERNEL, CUDA_MEAN = 1 / 1.35, 1 / 1.05
LOOP_HEAVY = {"mandelbrot", "n-body", "naive-matmul", "tiled-matmul", "launch"}
PYTORCH_TARGETS = {"sum": None, "inclusive-scan": None, "sort-by-key": 1 / 2, "matmul": 1 / 1.6}


@dataclass
class Baseline:
    """One run of a program that prints JSON: seconds, or seconds by benchmark."""

    name: str
    command: list
    # The lowest speed that meets the target.
    lowest: Optional[float]


def python(module, *arguments):
    return [sys.executable, "-m", f"cuda_baseline.{module}", *map(str, arguments)]


def run(command, deadline, patience):
    return process.run(command, deadline, patience, cwd=Path(__file__).resolve().parent.parent)


class Baselines:
    """Those that this machine has."""

    def __init__(self, cubecl, deadline, patience):
        self.cubecl = cubecl.resolve() if cubecl.is_file() else None
        self.notes = [f"CubeCL: {'found' if self.cubecl else 'not measured, since it was not built'}"]

        def finds(name, module):
            outcome = run(python(module, "device"), deadline, patience)
            lines = outcome.explain().splitlines()
            self.notes.append(f"{name}: " + (f"not measured ({lines[-1]})" if outcome.problem else outcome.output.strip()))
            return not outcome.problem

        self.has_cupy, self.has_pytorch = finds("CUDA through CuPy", "baseline"), finds("PyTorch", "libraries")

    def need_jobs(self):
        return self.cubecl or self.has_cupy

    def of(self, name, size, jobs):
        """`jobs` has what this benchmark alone exported."""
        job = jobs / name
        if self.has_cupy and job.is_dir():
            yield Baseline("CUDA", python("baseline", "kernel", job), None if name == "launch" else CUDA_KERNEL)
            if name == "saxpy":
                moved = 3 * (job / "expected").stat().st_size
                yield Baseline("a CUDA copy", python("baseline", "copy", moved), 0.9)
        if self.has_pytorch and name in PYTORCH_TARGETS:
            count = size.split()[0].rstrip("²")
            yield Baseline("PyTorch", python("libraries", name, count), PYTORCH_TARGETS[name])
        if self.cubecl and job.is_dir():
            yield Baseline("CubeCL", [self.cubecl, jobs], 2 if name in LOOP_HEAVY else 1)


def seconds(output, name):
    """There are none if the baseline lacks this kernel."""
    printed = json.loads(output.splitlines()[-1])
    return printed.get(name) if isinstance(printed, dict) else printed
