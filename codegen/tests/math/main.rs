//! Has rustc build the text of the math library, and compares it with `std` on hardware that no
//! tested back end is: with and without fusing, and with the worst division that Vulkan allows.

use std::{env, fs, path::Path, process::Command};

/// The library as ordinary Rust in which `T` is one float type, whose constants and series are
/// members of `Format`.
fn library_for(float: &str) -> String {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("library");
    let other = if float == "f32" { "f64" } else { "f32" };
    let math = fs::read_dir(library.join("math")).unwrap().map(|entry| entry.unwrap().path());
    let mut text = String::new();
    for file in math.chain([library.join("float/constants.rs")]) {
        text += &fs::read_to_string(file).unwrap();
    }
    let rewrites = [
        ("//!", "//"),
        ("#[approximate", "// "),
        (&format!("impl {other} "), "#[cfg(false)] impl Format "),
        (&format!("impl {float} "), "impl Format "),
        ("impl<T: Float> T ", "impl Format "),
        ("<T: Float>", ""),
        ("T::Bits", "Bits"),
        ("T::", "Format::"),
        (&format!("{float}::"), "Format::"),
        ("1.0 / x", "intrinsic::rough(1.0 / x)"),
    ];
    rewrites.iter().fold(text, |text, (from, to)| text.replace(from, to))
}

#[test]
fn float_functions_are_accurate_on_any_conforming_hardware() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("math");
    fs::create_dir_all(&folder).unwrap();
    for float in ["f32", "f64"] {
        fs::write(folder.join(format!("{float}.rs")), library_for(float)).unwrap();
    }
    let program = folder.join("sweep");
    let built = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "-Copt-level=1", "-Coverflow-checks=off", "-Awarnings", "-o"])
        .arg(&program)
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/math/program.rs"))
        .env("LIBRARY", &folder)
        .status()
        .unwrap();
    assert!(built.success());
    let samples = env::var("TWINKERNEL_SAMPLES").unwrap_or("30000".into());
    let run = Command::new(program).arg(samples).output().unwrap();
    println!("{}{}", String::from_utf8_lossy(&run.stdout), String::from_utf8_lossy(&run.stderr));
    assert!(run.status.success());
}
