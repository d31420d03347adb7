"""Compiles CUDA with NVRTC 12, which must be in a folder where libraries are looked for."""

import ctypes
import sys


def compile_to(output, source, architecture, *options):
    """`output` is `PTX` or `CUBIN`. Any warning is an error."""
    nvrtc, program = ctypes.CDLL("libnvrtc.so.12"), ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, None, 0, None, None)

    def fetch(what):
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        contents = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, contents)
        return contents.raw

    words = [word.encode() for word in [f"-arch={architecture}", *options]]
    status = nvrtc.nvrtcCompileProgram(program, len(words), (ctypes.c_char_p * len(words))(*words))
    if (log := fetch("ProgramLog").rstrip(b"\0").decode()) or status:
        sys.exit(f"NVRTC gave status {status} for {architecture}\n{log}")
    return fetch(output)
