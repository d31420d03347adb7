//! Work that did not run is never `Ok`.

use crate::kernels::{Locate, LocateInput, Share, increment};
use crate::on_driver;
use std::fmt::Debug;
use twinkernel::{Arguments, DeviceStatus, Error, GpuPipeline, Result, algorithms, prelude::*};
use twinkernel_test_driver::{Control, Failure, Orders};

#[track_caller]
fn assert_lost<T: Debug>(result: Result<T>, case: impl Debug) {
    assert!(matches!(result, Err(Error::DeviceLost)), "{case:?}: {result:?}");
}

type Call = fn(&ComputeContext, &mut Buffer<u32>) -> Result<()>;

/// Each ends with a wait for its result. Those that come first run a kernel.
const CALLS: [(&str, Call); 12] = [
    ("batch", |context, _| Share::new(context).execute_batch(&[1, 2]).wait().map(drop)),
    ("task", |context, _| pollster::block_on(Share::new(context).execute(1)).map(drop)),
    ("each", |context, _| Share::new(context).execute_each(&[1, 2]).wait().map(drop)),
    ("grid", |context, _| {
        let input = LocateInput { launch: 2.into(), cells: vec![0; 2] };
        Locate::new(context).execute(input).wait().map(drop)
    }),
    ("map", |context, values| {
        Share::new(context).map(1..5, values)?;
        context.synchronize().wait()
    }),
    ("sum", |context, values| {
        Share::new(context).map_sum(1..5, &mut values.slice_mut(..1))?;
        values.read_into(&mut [0; 4]).wait()
    }),
    ("pipeline", |context, _| {
        let pipeline = GpuPipeline::new().add_kernel(Share::new(context));
        pipeline.add_kernel(Share::new(context)).build().process_many([1, 2]).wait().map(drop)
    }),
    ("algorithm", |_, values| algorithms::sort(values).and_then(|()| read(values))),
    ("shader", |context, values| {
        let shader = context.compile(&increment()).wait()?;
        shader.launch(4, Arguments::new().buffer_mut("values", values))?;
        read(values)
    }),
    ("fill", |_, values| values.fill(7).and_then(|()| read(values))),
    ("write", |context, values| values.write(&[1; 4]).and_then(|()| context.synchronize().wait())),
    ("read", |_, values| read(values)),
];
const KERNEL_CALLS: usize = 10;

fn read(values: &Buffer<u32>) -> Result<()> {
    values.read().wait().map(drop)
}

/// Makes the call twice, so that the right results are still lying about, and then on a failing
/// driver. All that follows must fail too, though the driver works again.
fn assert_fails(driver: &Control, failure: Failure, (name, call): (&str, Call)) {
    let context = ComputeContext::gpu().unwrap();
    let (mut values, case) = (context.upload(&[4, 3, 2, 1]).unwrap(), (name, failure));
    (0..2).for_each(|_| call(&context, &mut values).unwrap());
    driver.fail(failure);
    assert_lost(call(&context, &mut values), case);
    driver.order(Orders::default());
    assert_lost(read(&values), case);
    assert_lost(Share::new(&context).map(InPlace, &mut values), case);
    assert_lost(context.synchronize().wait(), case);
    assert_eq!(context.device().status(), DeviceStatus::Lost);
}

#[test]
fn every_call_fails_if_its_submission_is_dropped() {
    on_driver("discrete", |driver| {
        CALLS.into_iter().for_each(|call| assert_fails(driver, Failure::DropAll, call));
    });
}

#[test]
fn every_call_fails_if_its_pass_is_killed_and_the_copies_after_it_run() {
    on_driver("discrete", |driver| {
        let calls = CALLS.into_iter().take(KERNEL_CALLS);
        calls.for_each(|call| assert_fails(driver, Failure::KillPasses, call));
    });
}

/// With WebGPU's limits there are four: the arguments, the upload, the pass and the download.
#[test]
fn any_one_command_buffer_is_missed() {
    on_driver("discrete,webgpu-limits", |driver| {
        (0..4).for_each(|n| assert_fails(driver, Failure::DropBuffer(n), CALLS[0]));
    });
}

#[test]
fn work_that_follows_a_dropped_submission_fails_though_it_ran() {
    on_driver("discrete", |driver| {
        let context = ComputeContext::gpu().unwrap();
        let mut values = context.upload(&[4, 3, 2, 1]).unwrap();
        read(&values).unwrap();
        driver.fail(Failure::DropAll);
        let before = driver.log().len();
        Share::new(&context).map(InPlace, &mut values).unwrap();
        while driver.log().len() == before {
            std::thread::yield_now();
        }
        driver.order(Orders::default());
        let later = Share::new(&context).map(InPlace, &mut values);
        assert_lost(later.and_then(|()| read(&values)), "later");
    });
}

#[test]
fn a_lost_device_gives_errors_without_a_panic_and_opens_again() {
    on_driver("discrete", |driver| {
        for failure in [Failure::LoseAtSubmit, Failure::LoseAtWait] {
            CALLS[..2].iter().for_each(|&call| assert_fails(driver, failure, call));
        }
        assert_eq!(
            Share::new(&ComputeContext::gpu().unwrap()).execute(10).wait().unwrap(),
            100_000
        );
    });
}
