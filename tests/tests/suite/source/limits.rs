//! Text past a limit is an error that names it, and long text within the limits compiles.

use super::compile;
use twinkernel::{Arguments, Error, KernelLanguage::*, KernelSource};
use twinkernel_tests::prelude::*;

/// `items` are on line 1, and `body` is on line 3.
fn wgsl(items: &str, body: &str) -> KernelSource {
    let code = format!(
        "{items}\n@group(0) @binding(0) var<storage, read_write> o: array<u32>;
         @compute @workgroup_size(1) fn k() {{ let a = o[1]; {body} }}"
    );
    KernelSource::new("k", code, Wgsl)
}

fn glsl(body: &str) -> KernelSource {
    let code = format!(
        "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer B {{ uint o[]; }};
         void main() {{ uint a = o[1]; {body} }}"
    );
    KernelSource::new("k", code, Glsl)
}

#[track_caller]
fn assert_past(result: twinkernel::Result<impl Sized>, line: Option<u32>, limit: &str) {
    let Err(Error::Source(error)) = result else { panic!("no error in the source") };
    assert!(error.line() == line && error.message().contains(limit), "{error}");
}

#[test]
fn a_shader_that_nests_too_deep_is_refused() {
    let refused =
        |source: KernelSource, limit| assert_past(source.translate(SpirV), Some(3), limit);
    refused(wgsl("", &format!("o[0] = a{};", "+a".repeat(66_000))), "65536 operators");
    refused(wgsl("", &format!("o[0] = {}a;", "~".repeat(66_000))), "65536 operators");
    refused(wgsl("", &format!("o[0] = (a{0}){0};", "+a".repeat(33_000))), "65536 operators");
    refused(wgsl("", &"if a {} else ".repeat(4100)), "4096 blocks");
    for part in ["(", "~", "a=", "f(a,"] {
        refused(glsl(&part.repeat(33_000)), "32768 operators");
    }
    for part in ["{", "a?a,", "do ", "if(a)a,a;else "] {
        refused(glsl(&part.repeat(4100)), "4096 blocks");
    }
    on_backends(&[Backend::Gpu], |context| {
        assert_past(context.compile(&glsl(&"{".repeat(4100))).wait(), Some(3), "4096 blocks");
    });
}

#[test]
fn a_deep_shader_gets_the_stack_that_it_needs() {
    let (open, close) = ("(".repeat(5000), ")".repeat(5000));
    glsl(&format!("o[0] = {open}a{close};")).translate(SpirV).unwrap();
}

#[test]
fn length_and_comments_are_not_depth() {
    let brackets = "(".repeat(33_000);
    let comments = format!("/* /* */ {brackets} */ // {brackets}");
    wgsl(&comments, "o[0] = a;").translate(SpirV).unwrap();
    glsl(&format!("/* /* {brackets} */ {}", "{;}".repeat(33_000))).translate(SpirV).unwrap();
}

#[test]
fn a_huge_struct_is_refused_only_if_it_is_used() {
    let structs: String =
        (0..18).map(|n| format!("struct A{} {{ a: A{n}, b: A{n} }}", n + 1)).collect();
    let items = format!(
        "struct A0 {{ a: u32, b: u32 }} {structs} @group(0) @binding(1) var<storage> huge: A18;"
    );
    on_backends(&[Backend::Gpu], |context| {
        let mut numbers = context.upload(&[0u32, 7]).unwrap();
        let kernel = compile(context, &wgsl(&items, "o[0] = a;"));
        kernel.launch(1, Arguments::new().buffer_mut("o", &mut numbers)).unwrap();
        assert_eq!(numbers.read().wait().unwrap(), [7, 7]);
        let used = wgsl(&items, &format!("o[0] = huge{};", ".a".repeat(19)));
        assert_past(context.compile(&used).wait(), Some(1), "65536 members");
    });
}

#[test]
fn text_that_is_too_long_is_refused() {
    let source = KernelSource::new("k", " ".repeat((64 << 20) + 1), Rust);
    on_every_backend(|context| assert_past(context.compile(&source).wait(), None, "64 MiB"));
}
