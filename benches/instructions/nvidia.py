"""Our CUDA and the hand-written one, through NVRTC and nvdisasm."""

import functools
import re
import subprocess
import tempfile
from pathlib import Path

from cuda_baseline import nvrtc

from .paths import Instruction, Kernel

ARCHITECTURE = "sm_90"
BY_HAND = Path(nvrtc.__file__).with_name("kernels.cu")

# The instruction that each step of a benchmark's work has, the same number of times.
STORE = "STG"
STEPS = {
    "mandelbrot": "FSETP",
    "everyday": "FMNMX",
    "n-body": "MUFU.RSQ",
    "naive-matmul": "FFMA",
    "tiled-matmul": "FFMA",
    "histogram": "ATOMS",
    "scan": "LDS",
}


def kernels(name, run, scratch, _):
    run("--cpu", "--export", scratch)
    (ours,) = listings(scratch / name / "kernel.cu").values()
    step = STEPS.get(name, STORE)
    return parse(ours, step), parse(listings(BY_HAND)[name.replace("-", "_")], step)


@functools.lru_cache
def listings(source):
    with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
        file.write(nvrtc.compile_to("CUBIN", source.read_bytes(), ARCHITECTURE, "-w"))
        file.flush()
        listing = subprocess.run(["nvdisasm", "-c", file.name], check=True, capture_output=True, text=True).stdout
    return dict(re.findall(r"^\.text\.(\w+):\n(.*?)(?=^//-|\Z)", listing, re.M | re.S))


def parse(listing, step):
    texts, labels = [], {}
    for label, text in re.findall(r"^(\.L_\w+):|/\*[0-9a-f]{4,}\*/\s+(.*?)\s*;", listing, re.M):
        texts.append(text) if text else labels.update({label: len(texts)})

    def instruction(text):
        predicate, operation = re.match(r"(@\S+\s+)?(\S+)", text).groups()
        target = operation.startswith("BRA") and re.search(r"`\((\.L_\w+)\)", text)
        width = re.search(r"\.(64|128)\b", operation)
        steps = operation.startswith(step) * (int(width[1]) // 32 if width else 1)
        is_conditional = bool(predicate or target and "," in text)
        return Instruction(text, steps, is_conditional, operation.startswith("EXIT"), labels[target[1]] if target else None)

    return Kernel([instruction(text) for text in texts], len(re.findall(r"\b(STL|LDL)\b", listing)))
