"""What PyTorch takes for the jobs of `twinkernel::algorithms`."""

import torch

from .baseline import median_seconds

# The baseline is cuBLAS in `f32`, not the tensor cores.
torch.backends.cuda.matmul.allow_tf32 = False


def seconds(name, size):
    """`size` is the benchmark's own, such as `4194304 items` or `1024²`."""
    count = int(size.split()[0].rstrip("²"))
    if name == "matmul":
        a, b, product = (torch.rand(count, count, device="cuda") for _ in range(3))
        return median_seconds(lambda: torch.matmul(a, b, out=product))
    keys = torch.randint(-(2**31), 2**31 - 1, (count,), dtype=torch.int32, device="cuda")
    job = {
        "sum": lambda: torch.sum(keys, dtype=torch.int32),
        "inclusive-scan": lambda: torch.cumsum(keys, 0, dtype=torch.int32),
        "sort-by-key": lambda: torch.sort(keys, stable=True),
    }
    return median_seconds(job[name])
