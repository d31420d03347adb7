"""Compiles kernels.cu with NVRTC, which needs no GPU. `scripts/cross cuda` installs it and runs this."""

import re
import sys
from pathlib import Path

from . import nvrtc

HERE = Path(__file__).resolve().parent
ARCHITECTURES = ["sm_75", "sm_90"]


def expected_parameters():
    """The widths for each hand-written shader's twin: four words, and a pointer for each buffer."""
    shaders = {path.stem: path for path in HERE.parent.glob("src/workloads/*.wgsl")}
    shaders["launch"] = HERE.parent / "src/runtime/double.wgsl"
    return {name: ["32"] * 4 + ["64"] * path.read_text().count("var<storage") for name, path in shaders.items()}


def main():
    expected = expected_parameters()
    for architecture in ARCHITECTURES:
        # A real architecture makes NVRTC generate machine code as well. CuPy adds `-ftz`.
        ptx = nvrtc.compile_to("PTX", (HERE / "kernels.cu").read_bytes(), architecture, "-ftz=true").decode()
        entries = re.findall(r"\.entry (\w+)\(([^)]*)\)", ptx)
        found = {name: re.findall(r"\.param \.\w(\d+)", parameters) for name, parameters in entries}
        if wrong := [name for name in {*found, *expected} if found.get(name) != expected.get(name)]:
            sys.exit(f"these kernels are missing, or take other arguments than their WGSL: {', '.join(wrong)}")
        print(f"{len(found)} kernels compile for {architecture}")


if __name__ == "__main__":
    main()
