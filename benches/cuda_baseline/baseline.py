"""Runs kernels.cu through CuPy, on a job that `twinkernel-benches --export` wrote.

python3 -m cuda_baseline.baseline device | kernel FOLDER | copy BYTES
"""

import json
import sys
from pathlib import Path

import cupy
import numpy

from .timing import median_seconds


def device_name():
    return cupy.cuda.runtime.getDeviceProperties(cupy.cuda.runtime.getDevice())["name"].decode()


def copy_seconds(byte_count):
    """The time to read half of so many bytes and write the other half."""
    source = cupy.zeros(byte_count // 2, numpy.uint8)
    target = cupy.empty_like(source)
    return median_seconds(
        lambda: target.data.copy_from_device_async(source.data, source.nbytes), cupy.cuda.runtime.deviceSynchronize
    )


def kernel_seconds(folder):
    """Checks the results of the job in `folder`, and then times it."""
    job = json.loads((folder / "job.json").read_bytes())
    module = cupy.RawModule(code=Path(__file__).with_name("kernels.cu").read_text(encoding="utf-8"))
    kernel = module.get_function(folder.name.replace("-", "_"))
    inputs = [cupy.asarray(numpy.fromfile(folder / name, numpy.uint8)) for name in job["inputs"]]
    expected = numpy.fromfile(folder / "expected", job["number"])
    output = cupy.zeros(expected.shape, expected.dtype)
    # CuPy passes a NumPy scalar by value, in its own width. A Python `int` would take 64 bits.
    arguments = (*map(numpy.uint32, job["size"]), *inputs, output)
    grid, block = tuple(job["workgroups"]), tuple(job["workgroup_size"])

    kernel(grid, block, arguments)
    expected = expected.astype(numpy.float64)
    allowed = job["tolerance"] * numpy.maximum(abs(expected), 1)
    wrong = numpy.count_nonzero(~(abs(output.get() - expected) <= allowed))
    if wrong > job["strays"] * expected.size:
        sys.exit(f"{folder.name}: CUDA got {wrong} of {expected.size} wrong")
    return median_seconds(lambda: kernel(grid, block, arguments), cupy.cuda.runtime.deviceSynchronize)


def main(action, argument=None):
    if action == "device":
        print(f"CuPy {cupy.__version__} on {device_name()}")
    elif action == "copy":
        print(json.dumps(copy_seconds(int(argument))))
    else:
        print(json.dumps(kernel_seconds(Path(argument))))


if __name__ == "__main__":
    main(*sys.argv[1:])
