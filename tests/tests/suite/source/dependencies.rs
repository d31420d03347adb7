use super::{assert_adds, file, folder};
use std::{fs, path::Path};
use twinkernel::{Error, KernelLanguage::*, KernelSource};
use twinkernel_tests::{assert_refused, prelude::*};

/// For each language: its extension, a helper, and a wrong helper whose mistake is on line 3.
const HELPERS: [(&str, &str, &str); 3] = [
    (
        "wgsl",
        "fn plus(x: f32, y: f32) -> f32 { return x + y; }",
        "\nfn plus(x: f32, y: f32) -> f32 {\nreturn z; }",
    ),
    (
        "comp",
        "float plus(float x, float y) { return x + y; }",
        "\nfloat plus(float x, float y) {\nreturn z; }",
    ),
    ("rs", "fn plus(x: f32, y: f32) -> f32 { x + y }", "\nfn plus(x: f32, y: f32) -> f32 {\nz }"),
];

/// The vector addition with `call` for its sum, and the line of that.
fn calling(kind: &str, call: &str) -> (String, u32) {
    let text = file(&format!("add.{kind}")).source_code().to_owned();
    let line = text.lines().position(|line| line.contains("] + b[")).unwrap();
    (
        text.replace("= a[", &format!("= {call}(a["))
            .replace("] + b[", "], b[")
            .replace("x];", "x]);")
            .replace("i];", "i]);"),
        line as u32 + 1,
    )
}

fn place_of_error(source: &KernelSource) -> (String, Option<u32>) {
    match source.translate(Wgsl) {
        Err(Error::Source(error)) => {
            (Path::new(error.file()).file_name().unwrap().display().to_string(), error.line())
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn dependencies_are_found_and_mistakes_name_their_own_file_and_line() {
    for (kind, right, wrong) in HELPERS {
        let (main, helper) = (format!("add.{kind}"), format!("plus.{kind}"));
        let ((good, line), (bad, _)) = (calling(kind, "plus"), calling(kind, "minus"));
        let library = folder("library", &[(&helper, &format!("\u{feff}// Adds.\r\n{right}"))]);
        let source = |text: &str| {
            let source = KernelSource::from_file(folder("own", &[(&main, text)]).join(&main));
            source.unwrap().with_include_paths([&library]).with_dependencies([&helper, &helper])
        };
        assert_eq!(place_of_error(&source(&bad)), (main.clone(), Some(line)));

        let source = source(&good);
        on_backends(&[Backend::Gpu], |context| {
            assert_adds(context, &source);
            fs::write(library.join(&helper), wrong).unwrap();
            assert_refused(context.compile(&source).wait(), &[&format!("{helper}:3: ")]);
        });
        fs::write(library.join(&helper), wrong).unwrap();
        assert_eq!(place_of_error(&source), (helper.clone(), Some(3)));
        fs::remove_file(library.join(&helper)).unwrap();
        assert_refused(source.translate(Wgsl), &[&helper, "include paths", "library"]);
    }
}

#[test]
fn a_mistake_that_only_validation_finds_has_its_line() {
    let text = "@group(0) @binding(0) var<storage> input: array<f32>;
        @compute @workgroup_size(1) fn k() {
            input[0] = 1.0;
        }";
    assert_eq!(place_of_error(&KernelSource::new("k", text, Wgsl)), ("k".into(), Some(3)));
}

#[test]
fn directives_stay_ahead_of_all_code() {
    let glsl = "/* A\n notice */\n#version 450\n#ifdef NEVER\n#define X\n#endif
        layout(local_size_x = 1) in; void main() { one(); }";
    let wgsl =
        "\n    // Halves.\n    enable f16;\n    @compute @workgroup_size(1) fn k() { _ = one(); }";
    for (language, main, first, second) in [
        (Glsl, glsl, "int one() { return 1; }", ""),
        (Wgsl, wgsl, "fn one() -> f16 { return 1; }", "enable f16;"),
        (Rust, "//! Main.\nfn k(x: u32) -> u32 { one() }", "fn one() -> u32 { 1 }", "//! More."),
    ] {
        let folder = folder("directives", &[("first", first), ("second", second)]);
        let source = KernelSource::new("k", main, language).with_include_paths([folder]);
        let translated = source.with_dependencies(["first", "second"]).translate(Wgsl);
        assert!(translated.unwrap().source_code().contains("@compute"));
    }
}
