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
