//! CUDA and PTX from source text.

use super::native::{Negate, launch, mistake};
use super::{compile, file};
use twinkernel::KernelLanguage::{Cuda, Ptx};
use twinkernel::{Arguments, DeviceStatus, Error, KernelSource};
use twinkernel_tests::{assert_refused, is_child, prelude::*, run_child};

fn on_cuda(test: impl FnMut(&ComputeContext)) {
    on_backends(&[Backend::Cuda], test);
}

#[test]
fn a_rust_kernel_reads_what_a_vector_add_has_written() {
    on_cuda(|context| {
        let numbers = |step: f32| Vec::from_iter((0..1001).map(|i| i as f32 * step));
        let [a, b, mut c] = [1.0, 0.5, 0.0].map(|step| context.upload(&numbers(step)).unwrap());
        let arguments = Arguments::new().buffer("a", &a).buffer("b", &b).buffer_mut("c", &mut c);
        launch(&compile(context, &file("vector_add.cu")), 1001, arguments.value("n", 1001))
            .unwrap();
        Negate::new(context).map(InPlace, &mut c).unwrap();
        assert_eq!(c.read().wait().unwrap(), numbers(-1.5));
    });
}

const REVERSE: &str = "
#include <cuda_runtime.h>
#include <cstdint>
namespace tools {
template <class T> __global__ void reverse(T* __restrict__ values, bool negates, const void*) {
    extern __shared__ T tile[];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    T other = tile[blockDim.x - 1 - threadIdx.x];
    values[threadIdx.x] = negates ? -other : other;
}
}";

#[test]
fn a_template_in_a_namespace_gets_dynamic_shared_memory() {
    on_cuda(|context| {
        let source = KernelSource::new("tools", REVERSE, Cuda);
        let reverse =
            compile(context, &source.clone().with_entry_point("tools::reverse<std::int16_t>"));
        let (mut values, unused) =
            (context.upload(&[1i16, 2, 3]).unwrap(), context.zeros::<f64>(1).unwrap());
        let mut run = |bytes| {
            let grid =
                KernelLaunchParameters::new(3).with_local_size(3).with_dynamic_shared_bytes(bytes);
            launch(
                &reverse,
                grid,
                Arguments::new()
                    .buffer_mut("values", &mut values)
                    .value("negates", 1u8)
                    .buffer("2", &unused),
            )
        };
        run(6).unwrap();
        assert_refused(run(1 << 20), &["1048576 bytes of shared memory"]);
        assert_eq!(values.read().wait().unwrap(), [-3, -2, -1]);

        let (file, line, message) =
            mistake(context, &source.clone().with_entry_point("tools::absent"));
        assert!(
            file == "tools" && line.is_none() && message.contains("absent"),
            "{file} {message}"
        );
        assert!(
            mistake(context, &source.with_entry_point("a<1>; int b"))
                .2
                .contains("no name for a kernel")
        );
    });
}

const SCALE: &str = "// An .entry in a comment is none.
.version 7.0
.target sm_75
.address_size 64
.visible .entry scale(.param .u64 values, .param .f32 factor, .param .u64 index, .param .u32 unused) {
    .reg .b64 %rd<3>;
    .reg .f32 %f<2>;
    ld.param.u64 %rd0, [values];
    ld.param.u64 %rd1, [index];
    ld.param.f32 %f0, [factor];
    mad.lo.u64 %rd2, %rd1, 4, %rd0;
    ld.f32 %f1, [%rd2];
    mul.f32 %f1, %f1, %f0;
    st.f32 [%rd2], %f1;
    ret;
}";

#[test]
fn ptx_takes_its_arguments_by_position() {
    on_cuda(|context| {
        let scale = compile(context, &KernelSource::new("scale", SCALE.replace('\n', "\r\n"), Ptx));
        let mut values = context.upload(&[1f32, 2.0]).unwrap();
        let one = KernelLaunchParameters::new(1).with_local_size(1);
        let rest = || Arguments::new().value("2", 1u64).value("3", -1);
        launch(&scale, one, rest().buffer_mut("0", &mut values).value("1", 3f32)).unwrap();
        assert_refused(
            launch(&scale, one, rest().buffer_mut("0", &mut values).value("1", 3u32)),
            &["`1` as .f32"],
        );
        assert_refused(
            launch(&scale, one, rest().value("factor", 3f32)),
            &["no parameter `factor`", "`0`"],
        );
        assert_eq!(values.read().wait().unwrap(), [1.0, 6.0]);

        let broken = KernelSource::new("broken", SCALE.replace("mul.f32", "multiply.f32"), Ptx);
        let (file, line, _) = mistake(context, &broken);
        assert_eq!((&*file, line), ("broken", Some(13)));
    });
}

#[test]
fn an_illegal_access_is_an_error_and_never_old_data() {
    // On hardware it may leave CUDA of no use to the whole process.
    if Backend::Cuda.is_selected() && !is_child() {
        return drop(run_child(|command| command));
    }
    on_cuda(|context| {
        let code = "__global__ void stray(int* out, long long index) { out[index] = 1; }";
        let stray = compile(context, &KernelSource::new("stray", code, Cuda));
        let mut out = context.upload(&[7]).unwrap();
        let launched = launch(
            &stray,
            1,
            Arguments::new().buffer_mut("out", &mut out).value("index", 1i64 << 40),
        );
        for result in [launched.and(out.read().wait().map(drop)), context.synchronize().wait()] {
            assert!(
                matches!(&result, Err(Error::Backend(why)) if why.contains("illegal")),
                "{result:?}"
            );
        }
        assert_eq!(context.device().status(), DeviceStatus::Lost);
    });
}
