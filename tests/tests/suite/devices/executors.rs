//! Tasks under tokio and pollster.

use super::kernels::{Add, Churn, Reverse, churning, scramble};
use std::time::Duration;
use tokio::runtime::Builder;
use twinkernel::{ContextOptions, DeviceManager, Result};
use twinkernel_tests::prelude::*;

async fn whole_program() -> Result<()> {
    let manager = DeviceManager::isolated().await?;
    for device in manager.devices() {
        let context = manager.create_context(device, ContextOptions::new()).await?;
        assert_eq!(Add::new(&context).execute_batch(&[(1, 2), (3, 4)]).await?, [3, 7]);
        let (from, mut to) = (context.upload(&[1, 2, 3])?, context.zeros(3)?);
        Reverse::new(&context).launch(3, &from, &mut to)?;
        context.synchronize().await?;
        assert_eq!(to.read().await?, [3, 2, 1]);
        assert_eq!(manager.device_metrics(device).await?.kernels_run(), 2);
        manager.reset_device(device).await?;
    }
    Ok(())
}

#[test]
fn tasks_run_on_any_executor() {
    pollster::block_on(whole_program()).unwrap();
    for mut builder in [Builder::new_current_thread(), Builder::new_multi_thread()] {
        let runtime = builder.build().unwrap();
        runtime.block_on(runtime.spawn(whole_program())).unwrap().unwrap();
    }
}

/// Needs more turns than a task that blocked would leave it, and uses the device meanwhile.
async fn neighbour(context: &ComputeContext) {
    for _ in 0..20 {
        drop(context.upload(&[1u8; 16]).unwrap().read());
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

#[test]
fn a_long_kernel_does_not_stall_its_executor_s_thread() {
    let runtime = Builder::new_current_thread().enable_time().build().unwrap();
    on_backends(Backend::DEVICES_AND_CPU, |context| {
        let kernel = Churn::new(context);
        kernel.initialize().wait().unwrap();
        // What is long depends on the device, so the kernel grows until the neighbour ends first.
        let is_overtaken = |threads: usize| async move {
            let kernel = Churn::new(context);
            let mut task = kernel.execute(churning(threads));
            tokio::select! {
                biased;
                output = &mut task => return output.map(|_| false).unwrap(),
                () = neighbour(context) => {}
            }
            assert_eq!(task.await.unwrap().last[0], scramble(0));
            true
        };
        let started = std::time::Instant::now();
        let sizes = (8..31).map(|log| 1 << log);
        let mut sizes = sizes.take_while(|_| started.elapsed() < Duration::from_secs(20));
        assert!(sizes.any(|threads| runtime.block_on(is_overtaken(threads))));
    });
}
