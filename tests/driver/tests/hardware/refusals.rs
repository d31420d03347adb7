//! A kernel that the driver does not compile.

use crate::kernels::{Locate, LocateInput, Mix, Share, mix};
use crate::on_driver;
use twinkernel::{GpuPipeline, prelude::*};
use twinkernel_test_driver::{Control, Failure, Orders};
use twinkernel_tests::assert_refused;

fn refusing(driver: &Control, open: fn() -> twinkernel::Result<ComputeContext>) -> ComputeContext {
    driver.order(Orders::default());
    let context = open().unwrap();
    assert!(context.device().is_gpu_accelerated());
    driver.fail(Failure::RefuseShaders);
    context
}

#[test]
fn it_executes_on_the_cpu_where_the_context_falls_back() {
    on_driver("discrete", |driver| {
        let context = refusing(driver, ComputeContext::new);
        let kernel = Share::new(&context);
        assert_eq!(kernel.execute_batch(&[10, 1000]).wait().unwrap(), [100_000, 1000]);
        assert!(kernel.fallback_reason().unwrap().contains("`share` does not compile"));
        assert!(!kernel.is_gpu_accelerated());
        // wgpu gave the device up over it.
        assert_eq!(Mix::new(&context, 3).execute(1).wait().unwrap(), mix(1, 3));

        let kernel = Locate::new(&refusing(driver, ComputeContext::new));
        let input = LocateInput { launch: 3.into(), cells: vec![0; 3] };
        assert_eq!(pollster::block_on(kernel.execute(input)).unwrap().cells, [1, 2, 3]);

        let context = refusing(driver, ComputeContext::new);
        let pipeline = GpuPipeline::new().add_kernel(Share::new(&context));
        let pipeline = pipeline.add_kernel(Mix::new(&context, 2)).build();
        assert_eq!(pipeline.process_many([10]).wait().unwrap(), [mix(100_000, 2)]);
    });
}

#[test]
fn it_is_unsupported_where_nothing_falls_back() {
    on_driver("discrete", |driver| {
        let context = refusing(driver, ComputeContext::gpu);
        assert_refused(Share::new(&context).execute(1).wait(), &["`share` does not compile"]);

        let context = refusing(driver, ComputeContext::new);
        let mut output = context.zeros(1).unwrap();
        assert_refused(Share::new(&context).map(1..2, &mut output), &["`share` does not compile"]);
    });
}
