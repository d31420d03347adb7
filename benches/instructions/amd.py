"""Our shaders and the hand-written ones, as wgpu gives them to a discrete GPU, through Mesa's RADV."""

import json
import os
import re
import subprocess
from pathlib import Path

from .paths import Instruction, Kernel

FAMILY = "navi21"

# The instruction that each step of a benchmark's work has, the same number of times.
STORE = "buffer_store"
STEPS = {
    "mandelbrot": r"v_cmpx?_\w+_f32",
    "everyday": "v_sqrt",
    "n-body": "v_rsq",
    "naive-matmul": "v_fma",
    "tiled-matmul": "v_fma",
    "histogram": "ds_(add|inc)",
    "scan": "ds_read",
}


def kernels(name, run, scratch, built):
    manifest = scratch / "driver.json"
    driver = {"library_path": str(built / "libtwinkernel_test_driver.so"), "api_version": "1.3.0"}
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    run("--gpu", VK_ICD_FILENAMES=manifest, TWINKERNEL_DRIVER_POSE="discrete,renamed", TWINKERNEL_DRIVER_SHADERS=scratch)
    # The runtime's and wgpu's own shaders come first.
    *_, ours, by_hand = sorted(scratch.glob("*.spv"), key=lambda file: int(file.stem))
    step = STEPS.get(name, STORE)
    return parse(listing(built, ours), step), parse(listing(built, by_hand, "0"), step)


def listing(built, *arguments):
    radv = next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"))
    variables = {"VK_ICD_FILENAMES": radv, "RADV_FORCE_FAMILY": FAMILY, "RADV_DEBUG": "shaderstats,shaders,nocache"}
    command = [built / "compile-shader", *arguments]
    return subprocess.run(command, env={**os.environ, **variables}, check=True, capture_output=True, text=True).stderr


def parse(listing, step):
    texts, labels = [], {}
    for label, text in re.findall(r"^(BB\d+):|^\t(.*?)\s*;", listing.partition("\ndisasm:\n")[2], re.M):
        texts.append(text) if text else labels.update({label: len(texts)})

    def instruction(text):
        operation, target = text.split()[0], re.search(r"\bBB\d+", text)
        width = re.search(r"store_dwordx(\d)", operation)
        steps = bool(re.match(step, operation)) * (int(width[1]) if width else 1)
        return Instruction(text, steps, operation.startswith("s_cbranch"), operation == "s_endpgm", target and labels[target[0]])

    spills = sum(map(int, re.findall(r"^(?:Spilled VGPRs|Scratch size): (\d+)", listing, re.M)))
    return Kernel([instruction(text) for text in texts], spills)
