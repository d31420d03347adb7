use crate::{command, devices, folder, run};
use std::fs;

#[test]
fn the_list_marks_the_default() {
    let run = run(&mut command(env!("CARGO_BIN_EXE_devices"), "cpu"));
    let default = run.out.split("\n\n").find(|device| device.contains(", the default"));
    assert!(run.is_ok && run.err.is_empty(), "{run:?}");
    assert!(default.is_some_and(|device| device.contains("kind            Cpu")), "{run:?}");
}

#[test]
fn a_shader_runs_by_its_arguments_names() {
    if !devices().contains(&"gpu") {
        return;
    }
    let (path, text) = (folder("shader").join("a.wgsl"), include_str!("../../data/smooth.wgsl"));
    let run_text = |text: &str| {
        fs::write(&path, text).unwrap();
        run(command(env!("CARGO_BIN_EXE_shader"), "gpu").arg(&path))
    };
    let good = run_text(text);
    assert!(good.out.contains("output  [0.0, 3.0, 3.0, 3.0, 1.0, 2.0, 3.0, 3.0]"), "{good:?}");
    let renamed = run_text(&text.replace("radius", "reach"));
    assert!(!renamed.is_ok && renamed.err.contains("no parameter `radius`"), "{renamed:?}");
    let broken = run_text(&text.replace("let len =", "let len"));
    assert!(broken.err.contains("a.wgsl:9: "), "{broken:?}");
}

#[test]
fn cuda_and_opencl_files_run_too() {
    let named = std::env::var("TWINKERNEL_TEST_BACKENDS").unwrap_or_default();
    for (backend, file) in [("cuda", "smooth.cu"), ("opencl", "smooth.cl")] {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(file);
        let ran = run(command(env!("CARGO_BIN_EXE_shader"), "cpu").arg(path));
        let is_right = ran.out.contains("output  [0.0, 3.0, 3.0, 3.0, 1.0, 2.0, 3.0, 3.0]");
        let lacks_driver = ["NVIDIA", "NVRTC", "OpenCL"].iter().any(|word| ran.err.contains(word));
        assert!(is_right || lacks_driver && !named.contains(backend), "{ran:?}");
    }
}
