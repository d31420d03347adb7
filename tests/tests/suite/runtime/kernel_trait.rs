//! `GpuKernel`, generated and written by hand.

use super::kernels::{LookUp, Saxpy, Shift};
use std::{sync::Arc, time::Duration};
use twinkernel::{DeviceKind, Error, IGpuKernel, KernelId, KernelLanguage, Task};
use twinkernel_tests::prelude::*;

#[test]
fn a_kernel_describes_itself() {
    on_every_backend(|context| {
        let kernel: Arc<dyn IGpuKernel<(f32, f32), f32>> = Arc::new(Saxpy::new(context, 2.0));
        assert_eq!(
            kernel.kernel_id().as_str(),
            module_path!().replace("kernel_trait", "kernels::saxpy")
        );
        assert_eq!(kernel.display_name(), "saxpy");
        assert_eq!(kernel.backend_provider(), context.device().backend());
        let is_hardware =
            !matches!(context.device().kind(), DeviceKind::Cpu | DeviceKind::Software);
        assert_eq!(kernel.is_gpu_accelerated(), is_hardware);
        assert!(kernel.validate_input(&(1.0, f32::NAN)).is_valid());
    });
    let renamed = Saxpy::new(&ComputeContext::cpu(), 1.0).with_kernel_id("blas/saxpy");
    assert_eq!(renamed.kernel_id(), &KernelId::new("blas/saxpy"));
}

#[test]
fn it_initializes_on_request_or_on_first_use() {
    on_every_backend(|context| {
        let kernels = [(); 3].map(|()| LookUp::new(context, &[1]));
        let (unstarted, grid) = (kernels[0].initialize(), Shift::new(context));
        assert!(!kernels.iter().any(GpuKernel::is_initialized) && !grid.is_initialized());
        pollster::block_on(unstarted).unwrap();
        kernels[1].warmup().wait().unwrap();
        kernels[2].execute(0).wait().unwrap();
        grid.warmup().wait().unwrap();
        assert!(kernels.iter().all(GpuKernel::is_initialized) && grid.is_initialized());
    });
}

#[test]
fn memory_is_counted_in_device_layout() {
    let context = ComputeContext::cpu();
    let needs = LookUp::new(&context, &[1, 2, 3]).memory_requirements(100);
    assert_eq!([needs.input_bytes(), needs.output_bytes(), needs.working_bytes()], [400, 400, 12]);
    assert_eq!(Saxpy::new(&context, 1.0).memory_requirements(10).total_bytes(), 80 + 40 + 4);
    assert_eq!(Saxpy::new(&context, 1.0).memory_requirements(usize::MAX).total_bytes(), usize::MAX);
    assert_eq!(Shift::new(&context).memory_requirements(10).output_bytes(), 40);
}

#[test]
fn estimates_come_from_the_context_s_runs() {
    let context = ComputeContext::cpu();
    let estimate = |items| Saxpy::new(&context, 1.0).estimated_execution_time(items);
    let guess = estimate(1000);
    Saxpy::new(&context, 2.0).execute_batch(&[(1.0, 1.0); 1000]).wait().unwrap();
    assert_ne!(estimate(1000), guess);
    assert!(Duration::ZERO < estimate(1000) && estimate(1000) < estimate(1_000_000));
}

#[test]
fn the_source_is_wgsl_with_its_entry_point() {
    let source = Saxpy::source();
    assert_eq!((source.name(), source.language()), ("saxpy", KernelLanguage::Wgsl));
    let entry = format!("fn {}(", source.effective_entry_point());
    assert!(source.source_code().contains("@compute") && source.source_code().contains(&entry));
    assert_ne!(LookUp::source(), source);
}

struct Parse(KernelId);

impl GpuKernel<String, u8> for Parse {
    fn kernel_id(&self) -> &KernelId {
        &self.0
    }

    fn execute(&self, text: String) -> Task<'_, u8> {
        Task::new(async move { text.parse().map_err(Error::other) })
    }
}

#[test]
fn two_methods_make_a_kernel_by_hand() {
    let kernel: Box<dyn GpuKernel<String, u8>> = Box::new(Arc::new(Parse("parse".into())));
    let texts = ["1", "x", "3"].map(String::from);
    assert_eq!(kernel.execute_batch(&texts[..1]).wait().unwrap(), [1]);
    let error = kernel.execute_batch(&texts).wait().unwrap_err();
    assert_eq!(error.clone().to_string(), "invalid digit found in string");
    assert!(matches!(kernel.execute_each(&texts).wait().unwrap()[..], [Ok(1), Err(_), Ok(3)]));
    assert_eq!((kernel.display_name(), kernel.is_gpu_accelerated()), ("parse", false));
    kernel.warmup().wait().unwrap();
}
