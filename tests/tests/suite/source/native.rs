//! What CUDA and OpenCL from source text have in common.

use super::{compile, file, folder};
use twinkernel::{Arguments, CompiledKernel, Error, KernelLanguage, KernelSource, Result};
use twinkernel_tests::{assert_refused, prelude::*};

/// It lets one text serve as both languages.
const PORTABLE: &str = "
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel void
#define GLOBAL __global
#define THREAD get_global_id(0)
#else
#define KERNEL __global__ void
#define GLOBAL
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#endif
";

#[allow(unsafe_code)]
pub fn launch(
    kernel: &CompiledKernel,
    grid: impl Into<KernelLaunchParameters>,
    arguments: Arguments,
) -> Result<()> {
    // SAFETY: these tests' kernels stay within the buffers that they are given, unless one says otherwise.
    unsafe { kernel.launch_unchecked(grid, arguments) }
}

#[gpu_kernel]
pub fn negate(x: f32) -> f32 {
    -x
}

fn on_both(test: impl Fn(&ComputeContext, KernelLanguage)) {
    on_backends(&[Backend::Cuda], |context| test(context, KernelLanguage::Cuda));
    on_backends(&[Backend::OpenCl], |context| test(context, KernelLanguage::OpenCl));
}

fn portable(code: &str, language: KernelLanguage) -> KernelSource {
    KernelSource::new("test", format!("{PORTABLE}{code}"), language)
}

#[track_caller]
pub fn mistake(context: &ComputeContext, source: &KernelSource) -> (String, Option<u32>, String) {
    match context.compile(source).wait() {
        Err(Error::Source(error)) => (error.file().into(), error.line(), error.message().into()),
        other => panic!("{other:?}"),
    }
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Particle {
    mass: f32,
    kind: u8,
    id: u64,
    position: [f32; 3],
}

#[gpu]
#[derive(Clone, Copy)]
struct Impostor {
    mass: u32,
    kind: u8,
    id: u64,
    position: [f32; 3],
}

const PARTICLES: &str = "
typedef float real;
typedef struct { real mass; unsigned char kind; unsigned long id; real position[3]; } Particle;
KERNEL push(GLOBAL Particle* particles, Particle offset, real scale, GLOBAL const float4* pulls, int n) {
    if (THREAD >= n) return;
    particles[THREAD].position[2] += offset.position[2] * scale + pulls[THREAD].w;
    particles[THREAD].id += offset.id + offset.kind;
}";

#[test]
fn arguments_are_bound_by_name_and_checked_by_type() {
    on_both(|context, language| {
        let push = compile(context, &portable(PARTICLES, language));
        let one = Particle { mass: 1.0, kind: 2, id: 1 << 40, position: [3.0, 4.0, 5.0] };
        let mut particles = context.upload(&[one; 3]).unwrap();
        let pulls = context.upload(&[0f32, 0.0, 0.0, 100.0].repeat(4)).unwrap();
        let values = || Arguments::new().value("n", 2).value("scale", 2f32).value("offset", one);
        launch(&push, 2, values().buffer("pulls", &pulls).buffer_mut("particles", &mut particles))
            .unwrap();
        let pushed = Particle { id: (1 << 41) + 2, position: [3.0, 4.0, 115.0], ..one };
        assert_eq!(particles.read().wait().unwrap(), [pushed, pushed, one]);

        let impostors = context.zeros::<Impostor>(3).unwrap();
        let (words, shifted) = (context.zeros::<u32>(12).unwrap(), pulls.slice(1..13));
        let buffers = || Arguments::new().buffer("pulls", &pulls).buffer("particles", &particles);
        let refused =
            |arguments, words: &[&str]| assert_refused(launch(&push, 2, arguments), words);
        refused(buffers().value("n", 2).value("offset", one), &["no argument for `scale` (real)"]);
        refused(buffers().value("count", 2), &["no parameter `count`", "`n`"]);
        refused(
            buffers().value("n", 2u32).value("scale", 2f32).value("offset", one),
            &["`n` as int", "u32"],
        );
        refused(
            buffers().value("n", 2).value("scale", 2).value("offset", one),
            &["`scale` as real", "i32"],
        );
        refused(
            buffers().value("n", 2).value("scale", 2f64).value("offset", one),
            &["`scale`", "f64"],
        );
        refused(
            values().buffer("pulls", &pulls).buffer("particles", &impostors),
            &["`particles`", "Impostor"],
        );
        refused(
            values().buffer("pulls", &words).buffer("particles", &particles),
            &["float4", "u32"],
        );
        refused(
            values().buffer("pulls", &shifted).buffer("particles", &particles),
            &["`pulls`", "byte 4"],
        );
        refused(
            values().value("pulls", 1u64).buffer("particles", &particles),
            &["takes a buffer for `pulls`"],
        );
        assert_eq!(particles.read().wait().unwrap(), [pushed, pushed, one]);
    });
}

const COUNT: &str = "KERNEL count(GLOBAL unsigned* out, unsigned n) { if (THREAD < n) out[THREAD] = THREAD * STEP; }";

fn counted(context: &ComputeContext, source: &KernelSource) -> Vec<u32> {
    let mut out = context.zeros(3).unwrap();
    launch(
        &compile(context, source),
        3,
        Arguments::new().buffer_mut("out", &mut out).value("n", 3u32),
    )
    .unwrap();
    out.read().wait().unwrap()
}

#[test]
fn launch_points_to_launch_unchecked() {
    on_both(|context, language| {
        let count = compile(context, &portable(COUNT, language).with_define("STEP", 1));
        assert_refused(
            count.launch(1, Arguments::new()),
            &["no bounds checks", "`launch_unchecked`"],
        );
    });
}

#[test]
fn defines_dependencies_and_headers_reach_the_compiler() {
    on_both(|context, language| {
        let files = [
            ("prelude", "\u{feff}#include <inner/step.h>\r\n"),
            ("twice.h", "#define TWICE(x) (2 * (x))\n"),
        ];
        let folder = folder(&format!("{language} headers"), &files);
        std::fs::create_dir(folder.join("inner")).unwrap();
        let source =
            portable(COUNT, language).with_include_paths([&folder]).with_dependencies(["prelude"]);
        // A header that has changed is no longer found in the cache.
        for extra in [0, 1] {
            let header = format!(
                "\u{feff}#include \"../twice.h\"\r\n#define STEP (TWICE(BASE) + {extra})\r\n"
            );
            std::fs::write(folder.join("inner/step.h"), header).unwrap();
            let step = 10 + extra;
            assert_eq!(
                counted(context, &source.clone().with_define("BASE", 5)),
                [0, step, 2 * step]
            );
        }
        let (.., message) = mistake(context, &source.clone().with_constant("STEP", 1));
        assert!(message.contains("`with_define`"), "{message}");
        let (.., message) = mistake(context, &source.with_define("BASE", "1\n#error"));
        assert!(message.contains("must stay on its line"), "{message}");
    });
}

#[test]
fn a_mistake_has_its_file_and_line() {
    on_both(|context, language| {
        let files = [
            ("good", "\n\nint one();\n"),
            ("bad", "\n\nint two() { return missing; }\n"),
            ("bad.h", "\nnonsense here;\n"),
        ];
        let folder = folder(&format!("{language}-mistakes"), &files);
        let source = |code: &str, dependency: &str| {
            let source = KernelSource::new("own", code, language).with_define("A", 1);
            source.with_include_paths([&folder]).with_dependencies([dependency])
        };
        let in_folder = |name: &str| folder.join(name).display().to_string();
        for (source, file, line, word) in [
            (source("\nint three() { return absent; }", "good"), "own".into(), 2, "absent"),
            (source("", "bad"), in_folder("bad"), 3, "missing"),
            (source("#include \"bad.h\"", "good"), in_folder("bad.h"), 2, "nonsense"),
            (source("\n\n#include \"none.h\"", "good"), "own".into(), 3, "none.h"),
        ] {
            let found = mistake(context, &source);
            assert!(
                found.0 == file && found.1 == Some(line) && found.2.contains(word),
                "{found:?}"
            );
        }
        assert!(mistake(context, &source("\0", "good")).2.contains("NUL"));
        assert_eq!(mistake(context, &source("", "good")).2, "there is no kernel");
    });
}

#[test]
fn the_entry_point_is_chosen_by_name() {
    on_both(|context, language| {
        let two = format!("{COUNT}\n{}", COUNT.replace("count", "other").replace("STEP", "7"));
        let source = portable(&two, language).with_define("STEP", 2);
        assert_eq!(counted(context, &source.clone().with_entry_point("other")), [0, 7, 14]);
        assert_eq!(counted(context, &source.clone().with_entry_point("count")), [0, 2, 4]);
        let (.., message) = mistake(context, &source);
        assert!(
            ["no kernel `test`", "`count`", "`other`"].iter().all(|it| message.contains(it)),
            "{message}"
        );
    });
}

#[test]
fn a_part_of_a_buffer_is_a_pointer_to_its_start() {
    on_both(|context, language| {
        let count = compile(context, &portable(COUNT, language).with_define("STEP", 1));
        let mut out = context.filled(2048, 9u32).unwrap();
        launch(
            &count,
            2,
            Arguments::new().buffer_mut("out", &mut out.slice_mut(1024..1026)).value("n", 2u32),
        )
        .unwrap();
        launch(
            &count,
            2,
            Arguments::new().buffer_mut("out", &mut out.slice_mut(5..5)).value("n", 0u32),
        )
        .unwrap();
        assert_eq!(out.slice(1023..1027).read().wait().unwrap(), [9, 0, 1, 9]);
    });
}

#[gpu_kernel]
fn share(parts: u32) -> u32 {
    120 / parts
}

#[test]
fn a_fault_passes_through_to_what_is_given_as_written() {
    on_both(|context, language| {
        let code = "KERNEL first(GLOBAL unsigned* from, GLOBAL unsigned* kept, GLOBAL unsigned* to) { to[0] = from[0] + kept[0]; }";
        let first = compile(context, &portable(code, language));
        let [mut from, kept, mut to] = [(); 3].map(|()| context.zeros::<u32>(1).unwrap());
        Share::new(context).map(0..1, &mut from).unwrap();
        let arguments = Arguments::new().buffer("from", &from).buffer("kept", &kept);
        launch(&first, 1, arguments.buffer_mut("to", &mut to)).unwrap();
        fault("divide by zero", "120 / parts", 0).assert(to.read().wait());
        assert_eq!(kept.read().wait().unwrap(), [0]);
    });
}

#[test]
fn each_language_needs_its_own_kind_of_context() {
    on_every_backend(|context| {
        for (name, backend, method) in
            [("vector_add.cu", "CUDA", "cuda()"), ("matrix_multiply.cl", "OpenCL", "opencl()")]
        {
            if context.device().backend() != backend {
                assert_refused(context.compile(&file(name)).wait(), &[backend, method]);
            }
        }
    });
}

#[test]
fn a_rust_kernel_translates_to_text_that_compiles() {
    on_both(|context, language| {
        let text =
            KernelSource::new("negate", "fn negate(x: f32) -> f32 { -x }", KernelLanguage::Rust);
        for source in [Negate::source(), text] {
            let kernel = compile(context, &source.translate(language).unwrap());
            let (x, mut output) =
                (context.upload(&[1f32, 2.0, 3.0]).unwrap(), context.zeros::<f32>(3).unwrap());
            let mut arguments =
                Arguments::new().buffer("x_i0", &x).buffer_mut("output", &mut output);
            if language == KernelLanguage::OpenCl {
                arguments = arguments.value("x_i0_offset", 0u64).value("output_offset", 0u64);
            }
            launch(&kernel, 3, arguments.value("count", 3u32).value("first_item", 0u32)).unwrap();
            assert_eq!(output.read().wait().unwrap(), [-1.0, -2.0, -3.0]);
        }
    });
}
