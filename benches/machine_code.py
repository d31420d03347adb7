#!/usr/bin/env python3
"""Counts each benchmark's instructions in NVIDIA's machine code, beside the hand-written CUDA's.

It needs no GPU. `scripts/cross cuda` installs NVRTC and nvdisasm, and runs this.

Compilers unroll as they like, so a count is for one step of the work: the shortest path through the
hot loop that has the most steps, over the number of those. Without a loop, it is the path through
the whole kernel.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, Optional

from cuda_baseline import nvrtc

HERE = Path(__file__).resolve().parent
ARCHITECTURE = "sm_90"
TARGET = 1.15

# The instruction that each step of a benchmark's work has, the same number of times.
STEPS = {
    "saxpy": "STG",
    "black-scholes": "STG",
    "gelu": "STG",
    "mandelbrot": "FSETP",
    "hash": "STG",
    "everyday": "FMNMX",
    "n-body": "MUFU.RSQ",
    "naive-matmul": "FFMA",
    "tiled-matmul": "FFMA",
    "blur": "STG",
    "histogram": "ATOMS",
    "transpose": "STG",
    "scan": "LDS",
    "bitonic-step": "STG",
}


class Instruction(NamedTuple):
    text: str
    operation: str
    is_conditional: bool
    target: Optional[int]


class Count(NamedTuple):
    per_step: float
    is_loop: bool
    spills: int
    path: list


def disassemble(cubin):
    """The instructions of each kernel."""
    with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
        file.write(cubin)
        file.flush()
        listing = subprocess.run(["nvdisasm", "-c", file.name], check=True, capture_output=True, text=True).stdout
    kernels = {}
    for name, code in re.findall(r"^\.text\.(\w+):\n(.*?)(?=^//-|\Z)", listing, re.M | re.S):
        texts, labels = [], {}
        for label, text in re.findall(r"^(\.L_\w+):|/\*[0-9a-f]{4,}\*/\s+(.*?)\s*;", code, re.M):
            texts.append(text) if text else labels.update({label: len(texts)})
        kernels[name] = [parse(text, labels) for text in texts]
    return kernels


def parse(text, labels):
    predicate, operation = re.match(r"(@\S+\s+)?(\S+)", text).groups()
    target = operation.startswith("BRA") and re.search(r"`\((\.L_\w+)\)", text)
    is_conditional = bool(predicate or target and "," in text)
    return Instruction(text, operation, is_conditional, labels[target[1]] if target else None)


def best_path(code, first, last, step):
    """From `first` to `last`, or to an exit if that is `None`. It takes no jump back."""
    paths, ended = {first: (0, [])}, []
    for at in range(first, len(code) if last is None else last + 1):
        if at not in paths:
            continue
        instruction, (steps, path) = code[at], paths.pop(at)
        reached = (steps + instruction.operation.startswith(step), [*path, instruction.text])
        exits = instruction.operation.startswith("EXIT")
        if at == last or last is None and exits:
            ended.append(reached)
        goes_on = instruction.is_conditional or not (exits or instruction.target is not None)
        for successor in [at + 1] * goes_on + [instruction.target] * ((instruction.target or 0) > at):
            paths[successor] = max(reached, paths.get(successor, reached), key=rank)
    return max(ended, key=rank, default=(0, []))


def rank(found):
    steps, path = found
    return steps, -len(path)


def count(code, step):
    loops = [best_path(code, it.target, at, step) for at, it in enumerate(code) if it.target is not None and it.target < at]
    loops = [(steps, path) for steps, path in loops if steps]
    steps, path = best_path(code, 0, None, step)
    # A loop with fewer steps than the straight code only finishes the last items.
    if step == "STG" and steps > max((steps for steps, _ in loops), default=0):
        loops = []
    steps, path = min(loops, key=lambda found: len(found[1]) / found[0], default=(steps, path))
    spills = sum(it.operation.startswith(("STL", "LDL")) for it in code)
    return Count(len(path) / steps, bool(loops), spills, path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", type=Path, help="the folder that `twinkernel-benches --export` wrote")
    parser.add_argument("--show", choices=STEPS, action="append", default=[], help="print these paths side by side")
    options = parser.parse_args()
    by_hand = disassemble(nvrtc.compile_to("CUBIN", (HERE / "cuda_baseline/kernels.cu").read_bytes(), ARCHITECTURE))
    print("| Benchmark | Counted | Ours | By hand | Ratio | Spills |\n|---|---|--:|--:|--:|--:|")
    shown, spills = [], 0
    for name, step in STEPS.items():
        (code,) = disassemble(nvrtc.compile_to("CUBIN", (options.jobs / name / "kernel.cu").read_bytes(), ARCHITECTURE, "-w")).values()
        ours, theirs = count(code, step), count(by_hand[name.replace("-", "_")], step)
        ratio, spills = ours.per_step / theirs.per_step, spills + ours.spills
        verdict = f"{ratio:.2f}" + (", missed" if ours.is_loop and ratio > TARGET else "")
        counted = "hot loop" if ours.is_loop else "whole"
        print(f"| {name} | {counted} | {ours.per_step:.1f} | {theirs.per_step:.1f} | {verdict} | {ours.spills} |")
        shown += [(name, ours.path, theirs.path)] * (name in options.show)
    for name, ours, theirs in shown:
        print(f"\n{name:60} by hand")
        for row in range(max(len(ours), len(theirs))):
            print(f"{''.join(ours[row:row + 1]):60} {''.join(theirs[row:row + 1])}")
    sys.exit("a kernel keeps values in local memory" if spills else 0)


if __name__ == "__main__":
    main()
