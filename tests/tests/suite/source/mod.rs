//! Kernels from source text, translation, and sharing a device with wgpu.

mod arguments;
mod cuda;
mod dependencies;
mod glsl;
mod interop;
mod languages;
mod limits;
mod native;
mod opencl;
mod rust_text;
mod translation;

use std::fs;
use std::path::PathBuf;
use twinkernel::{Arguments, CompiledKernel, ComputeContext, KernelSource};
use twinkernel_tests::paths;

fn path(name: &str) -> PathBuf {
    paths::in_repository("tests/tests/suite/source/files").join(name)
}

fn file(name: &str) -> KernelSource {
    KernelSource::from_file(path(name)).unwrap()
}

/// A folder of a test's own, with these files in it.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = paths::scratch(env!("CARGO_TARGET_TMPDIR")).join("source").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

#[track_caller]
fn compile(context: &ComputeContext, source: &KernelSource) -> CompiledKernel {
    context.compile(source).wait().unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_adds(context: &ComputeContext, source: &KernelSource) {
    let numbers = |step: f32| Vec::from_iter((0..101).map(|i| i as f32 * step));
    let [a, b] = [1.0, 0.5].map(|step| context.upload(&numbers(step)).unwrap());
    let mut sum = context.zeros::<f32>(101).unwrap();
    let arguments = Arguments::new().value("n", 101u32).buffer("a", &a).buffer("b", &b);
    compile(context, source).launch(101, arguments.buffer_mut("sum", &mut sum)).unwrap();
    assert_eq!(sum.read().wait().unwrap(), numbers(1.5), "{source:?}");
}
