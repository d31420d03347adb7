#!/usr/bin/env python3
"""Times the attribute, a rebuild, a kernel's release build, and a first program's clean build."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = 11

# Ten lines of everyday code.
BLOCK = """    let mut nearest = None;
    for (index, &edge) in edges.iter().enumerate().skip({n}) {{
        let distance = (edge - x * {n}.5).abs();
        if distance < limit && nearest.is_none_or(|(_, best)| distance < best) {{
            nearest = Some((index, distance));
        }}
    }}
    let (index, distance) = nearest.unwrap_or((0, limit));
    let weight = if index % 2 == 0 {{ (-distance).exp() }} else {{ distance.sqrt() }};
    x = (x + weight * edges[index]).clamp(-limit, limit);
"""

KERNEL = """use twinkernel::prelude::*;
#[gpu_kernel]
fn settle(mut x: f32, #[uniform] limit: f32, edges: &[f32]) -> f32 {{
{body}    x
}}
fn main() {{
    let kernel = Settle::new(&ComputeContext::cpu(), 2.0, &[1.0]);
    println!("{{:?}}", kernel.execute(0.5).wait());
}}
"""

# It loads the macro and gives it nothing to compile.
NO_KERNEL = "#[twinkernel::gpu] const ONE: u32 = 1; fn main() {}"

# Forty of these, each with a number of its own, make the crate whose rebuild is timed.
ONE_OF_MANY = """{attribute}
pub fn settle_{n}(mut x: f32, {uniform}limit: f32, edges: &[f32]) -> f32 {{
{body}    x
}}
"""

OPTIMISED_MACROS = "\n[profile.dev.build-override]\nopt-level = 3"

BARE_WGPU = """fn main() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    println!("{:?}", pollster::block_on(adapter.request_device(&Default::default())));
}
"""


def package(folder, dependencies, main, name="timed"):
    (folder / "src").mkdir(parents=True)
    header = f'[package]\nname = "{name}"\nversion = "0.0.0"\nedition = "2024"\n[dependencies]\n'
    (folder / "Cargo.toml").write_text(header + dependencies)
    (folder / "src/main.rs").write_text(main)
    shutil.copy(ROOT / "Cargo.lock", folder)
    cargo(folder, "fetch")
    return folder


def cargo(folder, *arguments, **variables):
    """Gives the seconds taken, and standard error."""
    environment = {**os.environ, "CARGO_INCREMENTAL": "0", "CARGO_TARGET_DIR": str(folder / "target"), **variables}
    started = time.perf_counter()
    run = subprocess.run(["cargo", "--quiet", *arguments], cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)
    if run.returncode != 0:
        raise SystemExit(run.stderr)
    return time.perf_counter() - started, run.stderr


def kernel_of(lines):
    return KERNEL.format(body="".join(BLOCK.format(n=n) for n in range(lines // 10)))


def helpers_of(lines):
    """The same code with each ten lines in a function, and `all`, which calls each."""
    signature = "(mut x: f32, limit: f32, edges: &[f32]) -> f32"
    numbers = range(lines // 10)
    helpers = "".join(f"fn step_{n}{signature} {{\n{BLOCK.format(n=n)}x }}\n" for n in numbers)
    calls = "".join(f"x = step_{n}(x, limit, edges);\n" for n in numbers)
    return f"{helpers}pub fn all{signature} {{\n{calls}x }}\n"


def kernel_with_helpers(lines):
    return KERNEL.format(body="x = steps::all(x, limit, edges);") + f"mod steps {{\n{helpers_of(lines)}}}"


def large_library(folder, lines):
    """A library of so many lines, in files of 200 that each do the same."""
    files = range(lines // 200)
    package(folder, "", "", name="large")
    (folder / "src/main.rs").unlink()
    (folder / "src/lib.rs").write_text("".join(f"pub mod part_{n};\n" for n in files))
    for n in files:
        (folder / f"src/part_{n}.rs").write_text(helpers_of(160))
    return folder


def median(folder, source, measure):
    def sample():
        (folder / "src/main.rs").write_text(source)
        for cache in folder.glob("target/*/deps/twinkernel-cache"):
            shutil.rmtree(cache)
        return measure(folder)

    sample()
    return statistics.median(sample() for _ in range(SAMPLES))


def expansion(folder):
    # Only an unstable option of rustc times this step by itself.
    _, passes = cargo(folder, "rustc", "--profile=check", "--", "-Ztime-passes", RUSTC_BOOTSTRAP="timed")
    return float(re.search(r"time:\s*([\d.]+);.*\bmacro_expand_crate", passes)[1])


def show_expansion(folder, macros):
    sources = {"no kernel": NO_KERNEL, "50 lines": kernel_of(50), "500 lines": kernel_of(500)}
    sources |= {f"{lines} lines in helpers": kernel_with_helpers(lines) for lines in (500, 5000)}
    times = (f"{name} {median(folder, source, expansion) * 1000:.0f} ms" for name, source in sources.items())
    print(f"expansion of a crate, {macros} macros:", ", ".join(times), flush=True)


def show_reach(scratch, dependencies):
    """The cost must follow what a kernel reaches, and not the size of the crate around it."""
    for lines in 1000, 100_000:
        library = large_library(Path(scratch, f"large_{lines}"), lines)
        user = package(Path(scratch, f"user_{lines}"), f"{dependencies}\nlarge = {{ path = '{library}' }}", NO_KERNEL)
        (user / "target").symlink_to(Path(scratch, "kernel/target"))
        source = KERNEL.format(body="x = large::part_3::all(x, limit, edges);")
        print(f"expansion of a kernel that reaches 200 of {lines} lines: {median(user, source, expansion) * 1000:.0f} ms", flush=True)


def many_kernels(has_attributes, addition):
    """The addition goes in the first of 41 kernels, and moves all the others."""
    attribute, uniform = ("#[twinkernel::gpu_kernel]", "#[uniform] ") if has_attributes else ("", "")
    bodies = [BLOCK.format(n=n) + addition * (n == 0) for n in range(41)]
    kernels = (ONE_OF_MANY.format(attribute=attribute, uniform=uniform, n=n, body=body) for n, body in enumerate(bodies))
    return "#![allow(dead_code)]\nfn main() {}\n" + "".join(kernels)


def show_rebuilds(folder):
    def rebuild(command, edit, has_attributes):
        def after(edits):
            (folder / "src/main.rs").write_text(many_kernels(has_attributes, edit * edits))
            return cargo(folder, command, CARGO_INCREMENTAL="1")[0]

        after(0)
        return statistics.median(after(edits) for edits in range(1, 8))

    for command in "check", "build":
        for kind, edit in ("within a line", "x += 1.0; "), ("that adds a line", "x += 1.0;\n"):
            ours, theirs = rebuild(command, edit, True), rebuild(command, edit, False)
            print(f"cargo {command} after an edit {kind}: {ours:.2f} s, and {theirs:.2f} s without the attributes ({ours / theirs:.1f}×)", flush=True)


def main():
    runtime = f"twinkernel = {{ path = '{ROOT / 'runtime'}'"
    without_gpu = runtime + ", default-features = false }"
    with tempfile.TemporaryDirectory() as scratch:
        kernel = package(Path(scratch, "kernel"), without_gpu, NO_KERNEL)
        show_expansion(kernel, "unoptimised")
        show_reach(scratch, without_gpu)
        show_rebuilds(package(Path(scratch, "rebuilt"), without_gpu, NO_KERNEL))
        show_expansion(package(Path(scratch, "optimised"), without_gpu + OPTIMISED_MACROS, NO_KERNEL), "optimised")
        release = median(kernel, kernel_of(50), lambda folder: cargo(folder, "build", "--release")[0])
        print(f"release build of a program with 50 lines: {release:.2f} s", flush=True)

        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        first = package(Path(scratch, "first"), runtime + " }", re.search(r"```rust\n(.*?)```", readme, re.DOTALL)[1])
        bare = package(Path(scratch, "bare"), 'wgpu = "31"\npollster = "0.4"', BARE_WGPU)
        for profile in "dev", "release":
            ours, theirs = (cargo(folder, "build", "--profile", profile)[0] for folder in (first, bare))
            print(f"clean {profile} build: {ours:.0f} s, and {theirs:.0f} s with bare wgpu ({ours / theirs:.2f}×)", flush=True)


if __name__ == "__main__":
    main()
