use super::{assert_adds, compile, file, folder, path};
use crate::devices::Own;
use std::fs;
use twinkernel::{Arguments, Error, KernelLanguage::*, KernelSource};
use twinkernel_tests::prelude::*;

fn in_each_language(name: &str) -> [KernelSource; 4] {
    let [wgsl, glsl, rust] = ["wgsl", "comp", "rs"].map(|kind| file(&format!("{name}.{kind}")));
    [glsl.translate(SpirV).unwrap(), wgsl, glsl, rust]
}

#[test]
fn vectors_are_added_in_each_language() {
    on_backends(&[Backend::Gpu], |context| {
        in_each_language("add").iter().for_each(|source| assert_adds(context, source));
    });
    on_every_backend(|context| assert_adds(context, &file("add.rs")));
}

#[test]
fn matrices_are_multiplied_in_each_language() {
    let (rows, inner, columns) = (11, 7, 13);
    let [a, b] = [rows * inner, inner * columns].map(|n| random(n, |r| r.random::<i8>() as f32));
    let cell = |at: usize| {
        (0..inner).map(|k| a[at / columns * inner + k] * b[k * columns + at % columns]).sum()
    };
    let expected: Vec<f32> = (0..rows * columns).map(cell).collect();
    on_backends(&[Backend::Gpu], |context| {
        let [a, b] = [&a, &b].map(|values| context.upload(values).unwrap());
        for source in in_each_language("matmul") {
            let mut product = context.zeros::<f32>(rows * columns).unwrap();
            let sizes = Arguments::new().value("rows", rows).value("inner", inner);
            let arguments = sizes.value("columns", columns).buffer("a", &a).buffer("b", &b);
            let arguments = arguments.buffer_mut("product", &mut product);
            compile(context, &source).launch([columns, rows], arguments).unwrap();
            assert_eq!(product.read().wait().unwrap(), expected, "{}", source.language());
        }
    });
}

#[test]
fn files_as_windows_saves_them_give_the_same() {
    on_backends(&[Backend::Gpu], |context| {
        for (name, saved_as) in [("wgsl", "WGSL"), ("comp", "Comp"), ("rs", "RS")] {
            let text = fs::read_to_string(path(&format!("add.{name}"))).unwrap();
            let (name, text) = (format!("add.{saved_as}"), text.replace('\n', "\r\n"));
            let folder = folder("windows", &[(&name, &format!("\u{feff}{text}"))]);
            assert_adds(context, &KernelSource::from_file(folder.join(name)).unwrap());
        }
    });
}

#[test]
fn files_that_cannot_be_read_say_why() {
    let folder = folder("unreadable", &[("add.txt", "")]);
    fs::write(folder.join("wide.wgsl"), [0xff, 0xfe, b'f', 0]).unwrap();
    for (name, cause) in [("add.txt", "wgsl, comp"), ("wide.wgsl", "UTF-8"), ("no.spv", "no.spv")] {
        let error = KernelSource::from_file(folder.join(name)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn what_cannot_be_compiled_says_why() {
    let context = ComputeContext::cpu();
    let refusal = |source: KernelSource| context.compile(&source).wait().unwrap_err().to_string();
    for language in [Msl, Hlsl] {
        let error = refusal(KernelSource::new("k", "", language));
        assert!(error.starts_with(&format!("no provider compiles {language} yet")), "{error}");
    }
    let texture = "@group(0) @binding(0) var picture: texture_2d<f32>;
        @compute @workgroup_size(1) fn k() { _ = textureDimensions(picture); }";
    let unset = "override size: u32; @compute @workgroup_size(size) fn k() {}";
    let two = "@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}";
    let module = file("add.wgsl").translate(SpirV).unwrap();
    for (source, cause) in [
        (file("add.wgsl"), "use `ComputeContext::gpu()`"),
        (file("add.wgsl").with_entry_point("sum"), "give `main` to"),
        (KernelSource::new("k", "", Wgsl), "no compute entry point"),
        (KernelSource::new("k", two, Wgsl), "give `a` or `b` to"),
        (KernelSource::new("k", texture, Wgsl), "`picture` is a texture_2d<f32>"),
        (KernelSource::new("k", unset, Wgsl), "`size` needs a default"),
        (KernelSource::new("k", "OpCapability Shader", SpirV), "from_spirv"),
        (KernelSource::from_spirv("k", "some text"), "not valid SPIR-V"),
        (KernelSource::from_spirv("k", &module.as_bytes()[..200]), "k: "),
        (KernelSource::new("k", "(".repeat(100_000), Wgsl), "k:1: "),
        (KernelSource::new("k", "(".repeat(50_000) + &")".repeat(50_000), Rust), "nests deeper"),
    ] {
        let error = refusal(source);
        assert!(error.contains(cause), "no {cause:?} in: {error}");
    }
}

#[test]
fn the_same_text_is_compiled_once_and_not_after_a_reset() {
    needs_gpu!();
    let own = Own::gpu();
    let context = own.context();
    for name in ["add.wgsl", "add.rs", "add.wgsl", "add.rs"] {
        assert_adds(&context, &file(name));
    }
    assert_eq!((own.metrics().kernels_compiled(), own.metrics().kernels_run()), (2, 4));
    own.reset();
    let lost = pollster::block_on(context.compile(&file("add.wgsl")));
    assert!(matches!(lost, Err(Error::DeviceLost)), "{lost:?}");
}

#[test]
fn a_shader_keeps_wgpus_guards() {
    let wild = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size(64) fn wild(@builtin(global_invocation_id) id: vec3u) {
            out[id.x * 3] = 7;
        }";
    on_backends(&[Backend::Gpu], |context| {
        let mut all = context.zeros::<u32>(4096).unwrap();
        let kernel = compile(context, &KernelSource::new("wild", wild, Wgsl));
        kernel
            .launch(1 << 16, Arguments::new().buffer_mut("out", &mut all.slice_mut(..4)))
            .unwrap();
        let all = all.read().wait().unwrap();
        assert!(all[0] == 7 && all[4..].iter().all(|&word| word == 0));
    });
}
