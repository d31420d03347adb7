"""Runs kernels.cu through CuPy, on the jobs that `twinkernel-benches --export` wrote."""

import json
import statistics
import time
from pathlib import Path

import cupy
import numpy

SAMPLES = 7
SAMPLE_SECONDS = 0.01


def device_name():
    return cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()


def median_seconds(launch):
    """The time of one launch among many that are queued, as the Rust benchmarks take it."""

    def sample(repeats):
        started = time.perf_counter()
        for _ in range(repeats):
            launch()
        cupy.cuda.runtime.deviceSynchronize()
        return time.perf_counter() - started

    repeats = 1
    while sample(repeats) < SAMPLE_SECONDS:
        repeats *= 2
    return statistics.median(sample(repeats) for _ in range(SAMPLES)) / repeats


def copy_seconds(byte_count):
    """The time to read half of so many bytes and write the other half."""
    source = cupy.zeros(byte_count // 2, numpy.uint8)
    target = cupy.empty_like(source)
    return median_seconds(lambda: target.data.copy_from_device_async(source.data, source.nbytes))


def kernel_seconds(folder):
    """Checks the results of the job in `folder`, and then times it."""
    job = json.loads((folder / "job.json").read_text())
    module = cupy.RawModule(code=Path(__file__).with_name("kernels.cu").read_text())
    kernel = module.get_function(folder.name.replace("-", "_"))
    inputs = [cupy.asarray(numpy.fromfile(folder / name, numpy.uint8)) for name in job["inputs"]]
    expected = numpy.fromfile(folder / "expected", job["number"])
    output = cupy.zeros(expected.shape, expected.dtype)
    arguments = (*map(numpy.uint32, job["size"]), *inputs, output)
    grid, block = tuple(job["workgroups"]), tuple(job["workgroup_size"])

    kernel(grid, block, arguments)
    expected = expected.astype(numpy.float64)
    allowed = job["tolerance"] * numpy.maximum(abs(expected), 1)
    wrong = numpy.count_nonzero(~(abs(output.get() - expected) <= allowed))
    if wrong > job["strays"] * expected.size:
        raise SystemExit(f"{folder.name}: CUDA got {wrong} of {expected.size} wrong")
    return median_seconds(lambda: kernel(grid, block, arguments))
