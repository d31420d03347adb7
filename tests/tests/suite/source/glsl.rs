//! GLSL and SPIR-V that naga alone refuses or gets wrong, and the options of a source.

use super::{compile, folder};
use twinkernel::{Arguments, Error, KernelLanguage::*, KernelSource};
use twinkernel_tests::prelude::*;

/// Four threads, of which thread `i` has the element `o[i]`.
fn shader(items: &str, body: &str) -> KernelSource {
    let code = format!(
        "#version 450
        {items}
        layout(local_size_x = 4) in; layout(binding = 0) buffer O {{ int o[]; }};
        void main() {{ uint i = gl_LocalInvocationID.x; {body} }}"
    );
    KernelSource::new("k", code, Glsl)
}

#[track_caller]
fn assert_gives(source: &KernelSource, inputs: [i32; 4], expected: [i32; 4]) {
    on_backends(&[Backend::Gpu], |context| {
        let mut numbers = context.upload(&inputs).unwrap();
        compile(context, source).launch(4, Arguments::new().buffer_mut("o", &mut numbers)).unwrap();
        assert_eq!(numbers.read().wait().unwrap(), expected, "{}", source.source_code());
    });
}

fn refusal(source: &KernelSource) -> (Option<u32>, String) {
    let Err(Error::Source(error)) = source.translate(Wgsl) else {
        panic!("{source:?} is accepted")
    };
    (error.line(), error.to_string())
}

#[test]
fn control_flow_and_arguments() {
    let cases = [
        ("", "if (i < 2u && (o[i] = 9) > 0) {}", [9, 9, 0, 0]),
        ("", "int n = 0; if (i < 2u || ++n > 0) o[i] = n;", [0, 0, 1, 1]),
        (
            "void raise(inout int v) { v++; }",
            "ivec2 p = ivec2(i, 0); raise(p.x); o[i] = p.x;",
            [1, 2, 3, 4],
        ),
        (
            "",
            "switch (i) { case 0u: case 1u: o[i] += 1; case 2u: o[i] += 10; break; default: o[i] = 100; }",
            [11, 11, 10, 100],
        ),
        (
            "",
            "switch (i) { default: o[i] += 1; if (i == 3u) break; case 1u: o[i] += 10; case 2u: o[i] += 100; }",
            [111, 110, 100, 1],
        ),
        (
            "",
            "switch (i) { case 1u: o[i] += 1; default: o[i] += 10; break; case 0u: o[i] += 100; }",
            [100, 11, 10, 10],
        ),
        (
            "",
            "for (int k = 0; k < 2; k++) switch (i) { case 1u: default: o[i] += 1; continue; case 2u: o[i] += 10; }",
            [2, 2, 20, 2],
        ),
        ("", "int e; o[i] = int(frexp(float(i + 1u), e) * 8.0) * 10 + e;", [41, 42, 62, 43]),
        (
            "#extension GL_EXT_control_flow_attributes : enable",
            "[[unroll]] for (int k = 0; k < 3; k++) o[i] += k;",
            [3; 4],
        ),
        ("", "atomicAdd(o[0], 1);", [4, 0, 0, 0]),
    ];
    for (items, body, expected) in cases {
        assert_gives(&shader(items, body), [0; 4], expected);
    }
    let only_written = shader("", "o[i] = 7;").source_code().replace("buffer", "writeonly buffer");
    assert_gives(&KernelSource::new("k", only_written, Glsl), [0; 4], [7; 4]);
}

#[test]
fn arithmetic_is_exact() {
    let inputs = [2_000_000_011, 16_777_217, -7, i32::MAX];
    let wide = |x: i32| u64::from(x as u32);
    let cases: [(&str, &dyn Fn(i32) -> i32); 7] = [
        ("o[i] %= 10;", &|x| x.rem_euclid(10)),
        ("o[i] = (ivec2(o[i]) % ivec2(3, 1000)).y;", &|x| x.rem_euclid(1000)),
        ("uint c; uaddCarry(uint(o[i]), 0x88000000u, c); o[i] = int(c);", &|x| {
            ((wide(x) + 0x8800_0000) >> 32) as i32
        }),
        ("uint c; usubBorrow(uint(o[i]), 0x78000000u, c); o[i] = int(c);", &|x| {
            (wide(x) < 0x7800_0000).into()
        }),
        ("uint h, l; umulExtended(uint(o[i]), 0xfedcba98u, h, l); o[i] = int(h);", &|x| {
            ((wide(x) * 0xfedc_ba98) >> 32) as i32
        }),
        ("int h, l; imulExtended(o[i], -123456789, h, l); o[i] = h;", &|x| {
            ((i64::from(x) * -123_456_789) >> 32) as i32
        }),
        (
            "float w; float f = modf(float(o[i] >> 20) / 4.0, w); o[i] = int(w) * 10 + int(f * 4.0);",
            &|x| (x >> 20) / 4 * 10 + (x >> 20) % 4,
        ),
    ];
    for (body, plain) in cases {
        assert_gives(&shader("", body), inputs, inputs.map(plain));
    }
}

#[test]
fn subgroups() {
    let body = "int m = subgroupMax(5 + int(i)); o[i] = subgroupElect() ? -m : m;";
    let source = shader("#extension GL_KHR_shader_subgroup_arithmetic : enable", body);
    assert_gives(&source, [0; 4], [-8, 8, 8, 8]);
}

#[test]
fn matrices_keep_their_layout() {
    let uniform = |layout: &str, ty: &str, body: &str| {
        shader(&format!("layout(binding = 1, {layout}) uniform U {{ {ty} m; }};"), body)
    };
    on_backends(&[Backend::Gpu], |context| {
        let run = |source: KernelSource, arguments: Arguments| {
            let mut numbers = context.zeros::<i32>(4).unwrap();
            compile(context, &source).launch(4, arguments.buffer_mut("o", &mut numbers)).unwrap();
            numbers.read().wait().unwrap()
        };
        let eight = || Arguments::new().value("m", std::array::from_fn::<_, 8, _>(|i| i as f32));
        let sixteen = Arguments::new().value("m", std::array::from_fn::<_, 16, _>(|i| i as f32));
        assert_eq!(
            run(uniform("std140", "mat2", "o[i] = int(m[i / 2][i % 2]);"), eight()),
            [0, 1, 4, 5]
        );
        assert_eq!(
            run(uniform("row_major", "mat4", "o[i] = int(m[0][i]);"), sixteen),
            [0, 4, 8, 12]
        );
        let product = "o[i] = int((m * vec4(1, 10, 100, 0))[i % 2]);";
        assert_eq!(run(uniform("row_major", "mat4x2", product), eight()), [210, 654, 210, 654]);

        let items = "layout(binding = 1, row_major) buffer M { mat2 all[]; };";
        let mut all = context.zeros::<f32>(8).unwrap();
        let body = "o[i] = 0; if (i == 0u) { all[0] = mat2(1, 2, 3, 4); all[1][1] = vec2(5, 6); }";
        run(shader(items, body), Arguments::new().buffer_mut("all", &mut all));
        assert_eq!(all.read().wait().unwrap(), [1.0, 3.0, 2.0, 4.0, 0.0, 5.0, 0.0, 6.0]);
    });
}

#[test]
fn constants_are_folded_with_all_that_depends_on_them() {
    let items = "layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const int STEP = 2;
        layout(constant_id = 2) const bool FLIP = false;
        layout(constant_id = 3) const float SCALE = 1.0;
        const ivec2 BOTH = ivec2(STEP, -STEP) * 3;
        const int SIGN = FLIP ? BOTH.y : BOTH.x;
        shared int tile[gl_WorkGroupSize.x * 2 + STEP];";
    let source =
        shader(items, "tile[i] = SIGN; o[i] = int(tile.length()) * 100 + int(SCALE * tile[i]);");
    assert_gives(&source, [0; 4], [1006; 4]);
    let set = source.clone().with_constant(0, 2u32).with_constant("STEP", 5).with_constant(2, true);
    assert_gives(&set.with_constant("SCALE", 2.5), [0; 4], [863, 863, 0, 0]);

    for (wrong, cause) in [
        (source.clone().with_constant("STRIDE", 1), "`STEP`"),
        (source.clone().with_constant("STEP", 2.5), "cannot hold 2.5"),
        (source.clone().with_constant(0, -1), "cannot hold -1"),
    ] {
        assert!(refusal(&wrong).1.contains(cause), "{}", refusal(&wrong).1);
    }
}

#[test]
fn overrides_take_values_by_name_or_id() {
    let code = "@id(7) override step: i32 = 1; override size: u32; override flip = false;
        @group(0) @binding(0) var<storage, read_write> o: array<i32>;
        @compute @workgroup_size(size) fn k(@builtin(local_invocation_index) i: u32) {
            o[i] = select(step, -step, flip);
        }";
    let source = KernelSource::new("k", code, Wgsl).with_constant("size", 2);
    assert_gives(&source.clone().with_constant(7, 3), [0; 4], [3, 3, 0, 0]);
    assert_gives(
        &source.clone().with_constant("step", 4).with_constant("flip", true),
        [0; 4],
        [-4, -4, 0, 0],
    );
    assert!(refusal(&source.clone().with_constant("size", 0.5)).1.contains("cannot hold 0.5"));
    assert!(refusal(&source.with_define("A", 1)).1.contains("no preprocessor"));
}

#[test]
fn defines_are_values_and_never_code() {
    let source = shader("#ifndef TWICE\n#define TWICE 0\n#endif", "o[i] = BASE + TWICE;");
    assert_gives(&source.clone().with_define("BASE", 5), [0; 4], [5; 4]);
    assert_gives(
        &source.clone().with_define("BASE", "int(i)").with_define("TWICE", 2),
        [0; 4],
        [2, 3, 4, 5],
    );
    assert_eq!(refusal(&source).0, Some(6));
    assert!(refusal(&source.clone().with_define("BASE", "1\n#undef TWICE")).1.contains("its line"));
    assert!(refusal(&source.with_define("BASE 1 //", 1)).1.contains("no name"));
}

#[test]
fn includes_are_read_anew_and_have_their_own_lines() {
    let guarded =
        "\u{feff}#ifndef OUTER\r\n#define OUTER\r\n#include \"parts/inner.glsl\"\r\n#endif\r\n";
    let folder = folder(
        "includes",
        &[
            ("outer.glsl", guarded),
            ("endless.glsl", "#include <endless.glsl>\n#include <endless.glsl>\n"),
        ],
    );
    let write =
        |name: &str, text: &str| std::fs::write(folder.join("parts").join(name), text).unwrap();
    std::fs::create_dir(folder.join("parts")).unwrap();
    write("inner.glsl", "#include \"../outer.glsl\"\n#include \"value.glsl\"\n");
    let including = |items: &str, body: &str| shader(items, body).with_include_paths([&folder]);
    let items = "#include \"outer.glsl\"\n#if 0\n#include \"absent.glsl\"\n#endif";
    for value in [3, 4] {
        write("value.glsl", &format!("int value() {{ return {value}; }}"));
        assert_gives(&including(items, "o[i] = value();"), [0; 4], [value; 4]);
    }
    assert!(refusal(&including(items, "o[i] = other();")).1.starts_with("k:7: "));
    write("value.glsl", "\n\nint value() { return nothing; }");
    assert!(refusal(&including(items, "")).1.contains("value.glsl:3: "));
    assert!(refusal(&including("#include \"absent.glsl\"", "")).1.contains("absent.glsl"));
    assert!(refusal(&including("#include <endless.glsl>", "")).1.contains("endless.glsl"));
}
