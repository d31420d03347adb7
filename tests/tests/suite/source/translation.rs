use super::{assert_adds, file, folder};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{fs, process::Command};
use twinkernel::{KernelLanguage::*, KernelSource};
use twinkernel_tests::{assert_refused, prelude::*};

#[gpu_kernel]
fn wave(x: f32, steps: &[u8], #[uniform] gain: f32) -> f32 {
    steps.iter().map(|&step| (x * f32::from(step)).sin()).sum::<f32>() * gain
}

#[gpu_kernel]
fn count(t: Thread, total: &[AtomicU32], #[shared] local: &[AtomicU32; 1]) {
    local[0].fetch_add(u32::from(t.in_grid()), Relaxed);
    t.barrier();
    if t.local_index() == 0 {
        total[0].fetch_add(local[0].load(Relaxed), Relaxed);
    }
}

fn sources() -> Vec<KernelSource> {
    let files = ["add.wgsl", "add.comp", "add.rs", "matmul.wgsl", "matmul.comp", "matmul.rs"];
    files.map(file).into_iter().chain([Wave::source(), Count::source()]).collect()
}

#[test]
fn each_language_names_its_entry_point() {
    for source in sources() {
        for (language, mark) in [
            (Wgsl, "@compute"),
            (Msl, "kernel void"),
            (Hlsl, "[numthreads("),
            (Glsl, "local_size_x"),
        ] {
            let translated = source.translate(language).unwrap_or_else(|error| panic!("{error}"));
            let (code, entry) = (translated.source_code(), translated.effective_entry_point());
            assert_eq!((translated.name(), translated.language()), (source.name(), language));
            assert!(code.contains(mark) && code.contains(&format!(" {entry}(")), "{code}");
        }
    }
    for (language, mark) in [(Cuda, "__global__ void"), (OpenCl, "__kernel void")] {
        let translated = Wave::source().translate(language).unwrap();
        let (code, entry) = (translated.source_code(), translated.effective_entry_point());
        assert!(code.contains(mark) && code.contains(&format!(" {entry}(")), "{code}");
        assert_refused(
            file("add.wgsl").translate(language),
            &["nothing translates to", "from WGSL"],
        );
        assert_refused(translated.translate(Wgsl), &["nothing translates from"]);
    }
    assert_refused(Wave::source().translate(Ptx), &["nothing translates to PTX"]);
}

#[test]
fn a_translation_computes_the_same() {
    on_backends(&[Backend::Gpu], |context| {
        let module = file("add.wgsl").translate(SpirV).unwrap();
        let path = folder("saved", &[]).join("add.spv");
        fs::write(&path, module.as_bytes()).unwrap();
        assert_adds(context, &KernelSource::from_file(path).unwrap());
        assert_adds(context, &module.translate(Wgsl).unwrap());
        assert_adds(context, &file("add.comp").translate(Wgsl).unwrap());
    });
}

#[test]
#[ignore = "it needs spirv-val, which `scripts/test` installs"]
fn exported_spirv_is_valid() {
    let path = folder("exported", &[]).join("module.spv");
    for source in sources() {
        fs::write(&path, source.translate(SpirV).unwrap().as_bytes()).unwrap();
        let run = Command::new("spirv-val").args(["--target-env", "vulkan1.1"]).arg(&path).output();
        let run = run.unwrap();
        assert!(
            run.status.success(),
            "{}: {}",
            source.name(),
            String::from_utf8_lossy(&run.stderr)
        );
    }
}
