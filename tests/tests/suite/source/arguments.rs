use super::{compile, file};
use twinkernel::{Arguments, KernelLanguage::Wgsl, KernelSource};
use twinkernel_tests::{assert_refused, prelude::*};

#[test]
fn a_missing_extra_or_mistyped_argument_is_named_and_nothing_runs() {
    on_backends(&[Backend::Gpu], |context| {
        let (floats, words) = (context.filled(4, 1f32).unwrap(), context.filled(4, 1u32).unwrap());
        let foreign = ComputeContext::cpu().filled(4, 1f32).unwrap();
        for name in ["add.wgsl", "add.comp", "add.rs"] {
            let (kernel, mut sum) =
                (compile(context, &file(name)), context.filled(4, 9f32).unwrap());
            let a = || Arguments::new().buffer("a", &floats);
            let all = || a().buffer("b", &floats).value("n", 4u32);
            for (arguments, parts) in [
                (a(), &["no argument for", "`n` (u32)", "`b`"][..]),
                (all().value("m", 1u32), &["no parameter `m`", "`sum`"]),
                (all().value("n", 1u32), &["`n` twice"]),
                (a().buffer("b", &words).value("n", 4u32), &["`b`", "f32", "given `u32`"]),
                (a().buffer("b", &floats).value("n", 4), &["`n` as u32", "given `i32`"]),
                (a().buffer("b", &floats).value("n", [4u32; 2]), &["`n`", "[u32; 2]"]),
                (a().buffer("b", &floats).value("n", usize::MAX), &["`n`", "32"]),
                (a().buffer("b", &floats).buffer("n", &words), &["`n`", "with `value`"]),
                (a().value("b", 1f32).value("n", 4u32), &["`b`", "with `buffer`"]),
                (a().buffer("b", &foreign).value("n", 4u32), &["`b`", "another context"]),
            ] {
                assert_refused(kernel.launch(4, arguments.buffer_mut("sum", &mut sum)), parts);
            }
            assert_refused(kernel.launch(4, all().buffer("sum", &sum)), &["`sum`", "`buffer_mut`"]);
            assert_refused(kernel.launch(-1, all().buffer_mut("sum", &mut sum)), &["negative"]);
            kernel.launch(0, all().buffer_mut("sum", &mut sum)).unwrap();
            assert_eq!(sum.read().wait().unwrap(), [9.0; 4]);
            kernel.launch(4, all().buffer_mut("sum", &mut sum)).unwrap();
            assert_eq!(sum.read().wait().unwrap(), [2.0; 4]);
        }
    });
}

#[test]
fn what_a_shader_cannot_be_given_is_refused() {
    on_backends(&[Backend::Gpu], |context| {
        let (kernel, input) =
            (compile(context, &file("add.wgsl")), context.filled(8, 1f32).unwrap());
        let mut sum = context.zeros::<f32>(8).unwrap();
        let mut launch = |grid: KernelLaunchParameters, range| {
            let a = input.slice(range);
            let arguments = Arguments::new().value("n", 1u32).buffer("a", &a).buffer("b", &input);
            kernel.launch(grid, arguments.buffer_mut("sum", &mut sum))
        };
        assert_refused(launch(1.into(), 0..0), &["at least 4 bytes for `a`"]);
        assert_refused(launch(1.into(), 0..9), &["0..9"]);
        assert_refused(launch(KernelLaunchParameters::new(1).with_local_size(8), 0..8), &["64"]);
        assert_refused(launch([1, 1 << 20].into(), 0..8), &["workgroups", "at most"]);
        launch(1.into(), 0..8).unwrap();
        assert_eq!(sum.read().wait().unwrap()[..2], [2.0, 0.0]);
    });
}

const BODIES: &str = "
    struct Step { wind: vec3f, dt: f32 }
    struct Body { at: vec3f, id: u32 }
    struct List { len: atomic<u32>, ids: array<u32> }

    override WIDTH = 32u;
    @group(0) @binding(0) var<uniform> stride: Step;
    @group(0) @binding(1) var<storage> speeds: array<vec3f>;
    @group(0) @binding(2) var<storage, read_write> bodies: array<Body>;
    @group(0) @binding(3) var<storage, read_write> moved: List;
    @group(0) @binding(4) var<storage, read_write> pixels: array<u32>;

    @compute @workgroup_size(WIDTH)
    fn advance(@builtin(global_invocation_id) id: vec3u) {
        if id.x < arrayLength(&bodies) {
            bodies[id.x].at += (speeds[id.x] + stride.wind) * stride.dt;
            moved.ids[atomicAdd(&moved.len, 1u)] = bodies[id.x].id;
        }
    }

    @compute @workgroup_size(1)
    fn paint() { pixels[0] = pack4x8unorm(vec4(1.0, 0.0, 0.0, 1.0)); }";

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Body {
    at: glam::Vec3,
    id: u32,
}

#[test]
fn types_are_compared_number_by_number() {
    on_backends(&[Backend::Gpu], |context| {
        let source = KernelSource::new("advance", BODIES, Wgsl);
        let kernel = compile(context, &source);
        let mut bodies = context.upload(&[Body { at: glam::Vec3::ONE, id: 7 }]).unwrap();
        let mut moved = context.zeros::<u32>(2).unwrap();
        let speeds = context.upload(&[[1f32, 2.0, 3.0, 0.0]]).unwrap();
        let mut launch = |arguments: Arguments<'_>| {
            kernel.launch(
                1,
                arguments.buffer_mut("bodies", &mut bodies).buffer_mut("moved", &mut moved),
            )
        };
        let whole = || Arguments::new().value("stride", ([0f32; 3], 2f32));
        launch(whole().buffer("speeds", &speeds)).unwrap();
        let members = Arguments::new().value("wind", glam::Vec3::X).value("stride.dt", 1f32);
        launch(members.buffer("0.1", &speeds)).unwrap();

        // A `vec3f` in an array takes 16 bytes.
        let packed = context.zeros::<[f32; 3]>(4).unwrap();
        assert_refused(launch(whole().buffer("speeds", &packed)), &["`speeds`", "16 bytes"]);
        let flat = context.zeros::<f32>(12).unwrap();
        assert_refused(launch(whole().buffer("speeds", &flat)), &["`speeds`", "`f32`"]);
        assert_refused(launch(whole().value("dt", 1f32).buffer("speeds", &speeds)), &["both `dt`"]);
        let swapped = Arguments::new().value("stride", (1u32, [0f32; 3]));
        assert_refused(launch(swapped.buffer("speeds", &speeds)), &["`stride`"]);
        let at = glam::Vec3::new(5.0, 7.0, 10.0);
        assert_eq!(bodies.read().wait().unwrap(), [Body { at, id: 7 }]);
        assert_eq!(moved.read().wait().unwrap(), [2, 7]);

        // What only another entry point uses may be given or left out.
        let mut pixels = context.zeros::<[u8; 4]>(1).unwrap();
        let arguments = whole().buffer("speeds", &speeds).buffer_mut("pixels", &mut pixels);
        compile(context, &source.with_entry_point("paint")).launch(1, arguments).unwrap();
        assert_eq!(pixels.read().wait().unwrap(), [[255, 0, 0, 255]]);
    });
}

#[gpu_kernel]
fn inverse(x: u32) -> f32 {
    (12 / x) as f32
}

#[test]
fn many_launches_keep_their_own_values_and_pass_faults_on() {
    on_backends(&[Backend::Gpu], |context| {
        let (kernel, mut input) =
            (compile(context, &file("add.wgsl")), context.filled(64, 1f32).unwrap());
        let [mut old, mut new] = [0, 1].map(|_| context.zeros::<f32>(64).unwrap());
        let mut expected = [[0.0; 64]; 2];
        for n in (0..3000).map(|round| round % 61) {
            let arguments = Arguments::new().value("n", n).buffer("a", &input).buffer("b", &old);
            kernel.launch(64, arguments.buffer_mut("sum", &mut new)).unwrap();
            (0..n).for_each(|i: usize| expected[1][i] = expected[0][i] + 1.0);
            std::mem::swap(&mut old, &mut new);
            expected.reverse();
        }
        assert_eq!(old.read().wait().unwrap(), expected[0]);

        Inverse::new(context).map(0..64, &mut input).unwrap();
        let arguments = Arguments::new().value("n", 64u32).buffer("a", &input).buffer("b", &input);
        kernel.launch(64, arguments.buffer_mut("sum", &mut new)).unwrap();
        fault("divide by zero", "12 / x", 0).assert(new.read().wait());
    });
}
