//! Resets, and devices that are lost.

use super::Own;
use super::kernels::{Add, Churn, Reverse, churning};
use std::fmt::Debug;
use std::future::{Future, poll_fn};
use std::pin::Pin;
use twinkernel::{DeviceStatus, Error, Result, prelude::*};
use twinkernel_tests::needs_gpu;

#[track_caller]
pub fn assert_lost<T: Debug>(result: Result<T>) {
    assert!(matches!(result, Err(Error::DeviceLost)), "{result:?}");
}

fn assert_works(context: &ComputeContext) {
    assert_eq!(Add::new(context).execute((2, 3)).wait().unwrap(), 5);
}

#[test]
fn after_a_reset_all_that_is_old_is_lost_and_a_new_context_works() {
    for own in Own::all() {
        let (context, sibling) = (own.context(), own.context());
        let (from, mut to) = (context.upload(&[1, 2]).unwrap(), context.zeros(2).unwrap());
        let (add, reverse) = (Add::new(&context), Reverse::new(&context));
        assert_works(&context);
        reverse.launch(2, &from, &mut to).unwrap();
        let pending = to.read();
        own.reset();

        assert_lost(pending.wait());
        assert_lost(to.read().wait());
        assert_lost(to.read_into(&mut [0; 2]).wait());
        assert_lost(to.write(&[1, 2]));
        assert_lost(to.fill(1));
        assert_lost(to.copy_from(&from));
        assert_lost(reverse.launch(2, &from, &mut to));
        assert_lost(add.map((&from, InPlace), &mut to));
        assert_lost(add.execute((1, 2)).wait());
        assert_lost(pollster::block_on(add.execute_each(&[(1, 2)])));
        assert_lost(context.synchronize().wait());
        assert_lost(sibling.zeros::<u32>(1));

        assert_works(&own.context());
        assert_eq!(context.device().status(), DeviceStatus::Lost);
        assert_eq!(own.device.status(), DeviceStatus::Available);
    }
}

#[test]
fn a_reset_leaves_other_devices_and_other_managers_alone() {
    needs_gpu!();
    let (own, other) = (Own::gpu(), Own::gpu());
    let cpu = own.manager.devices().last().unwrap();
    let on_cpu = own.manager.create_context(cpu, Default::default()).wait().unwrap();
    let spared = [on_cpu, other.context(), ComputeContext::gpu().unwrap()];
    own.reset();
    spared.iter().for_each(assert_works);
}

#[test]
fn a_reset_wakes_a_task_whose_kernel_is_running() {
    for own in Own::all() {
        let kernel = Churn::new(&own.context());
        kernel.initialize().wait().unwrap();
        let mut task = kernel.execute(churning(1 << 12));
        let mut is_reset = false;
        assert_lost(pollster::block_on(poll_fn(|context| {
            let poll = Pin::new(&mut task).poll(context);
            if !std::mem::replace(&mut is_reset, true) {
                own.reset();
            }
            poll
        })));
    }
}
