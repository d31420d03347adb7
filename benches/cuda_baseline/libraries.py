"""What PyTorch takes for the jobs of `twinkernel::algorithms`.

python3 -m cuda_baseline.libraries device | BENCHMARK COUNT
"""

import json
import sys

import torch

from .timing import median_seconds


def job(name, count, device):
    """`count` is the number of items, or a matrix's side."""
    if name == "matmul":
        # The baseline is cuBLAS in `f32`, not the tensor cores.
        torch.set_float32_matmul_precision("highest")
        a, b, product = (torch.rand(count, count, device=device) * 2 - 1 for _ in range(3))
        return lambda: torch.matmul(a, b, out=product)
    keys = torch.randint(-(2**31), 2**31 - 1, (count,), dtype=torch.int32, device=device)
    # Without `dtype`, sums are widened to 64 bits.
    return {
        "sum": lambda: torch.sum(keys, dtype=torch.int32),
        "inclusive-scan": lambda: torch.cumsum(keys, 0, dtype=torch.int32),
        "sort-by-key": lambda: torch.sort(keys, stable=True),
    }[name]


def main(name, count=None):
    if not torch.cuda.is_available():
        sys.exit(f"PyTorch {torch.__version__} finds no CUDA device")
    if name == "device":
        print(f"{torch.__version__} on {torch.cuda.get_device_name()}")
    else:
        print(json.dumps(median_seconds(job(name, int(count), "cuda"), torch.cuda.synchronize)))


if __name__ == "__main__":
    main(*sys.argv[1:])
