"""Compiles kernels.cu with NVRTC, which needs no GPU. `scripts/cross cuda` installs it and runs this."""

import ctypes
import re
import sys
from pathlib import Path

import nvidia.cuda_nvrtc

HERE = Path(__file__).resolve().parent
ARCHITECTURES = ["sm_75", "sm_90"]


def load_nvrtc():
    folder = Path(nvidia.cuda_nvrtc.__path__[0]) / "lib"
    # NVRTC opens this one by its name alone.
    ctypes.CDLL(str(next(folder.glob("libnvrtc-builtins.so.*"))))
    return ctypes.CDLL(str(next(folder.glob("libnvrtc.so.*"))))


def compile_to_ptx(nvrtc, architecture):
    """Naming a real architecture makes NVRTC generate machine code as well."""
    program = ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), (HERE / "kernels.cu").read_bytes(), b"kernels.cu", 0, None, None)

    def fetch(what):
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, text)
        return text.value.decode()

    # CuPy adds `-ftz`.
    options = (ctypes.c_char_p * 2)(f"-arch={architecture}".encode(), b"-ftz=true")
    status = nvrtc.nvrtcCompileProgram(program, len(options), options)
    if (log := fetch("ProgramLog")) or status:
        sys.exit(f"NVRTC gave status {status} for {architecture}\n{log}")
    return fetch("PTX")


def expected_parameters():
    """The widths for each hand-written shader's twin: four words, and a pointer for each buffer."""
    shaders = {path.stem: path for path in HERE.parent.glob("src/workloads/*.wgsl")}
    shaders["launch"] = HERE.parent / "src/runtime/double.wgsl"
    return {name: ["32"] * 4 + ["64"] * path.read_text().count("var<storage") for name, path in shaders.items()}


def main():
    nvrtc, expected = load_nvrtc(), expected_parameters()
    for architecture in ARCHITECTURES:
        entries = re.findall(r"\.entry (\w+)\(([^)]*)\)", compile_to_ptx(nvrtc, architecture))
        found = {name: re.findall(r"\.param \.\w(\d+)", parameters) for name, parameters in entries}
        if wrong := [name for name in {*found, *expected} if found.get(name) != expected.get(name)]:
            sys.exit(f"these kernels are missing, or take other arguments than their WGSL: {', '.join(wrong)}")
        print(f"{len(found)} kernels compile for {architecture}")


if __name__ == "__main__":
    main()
