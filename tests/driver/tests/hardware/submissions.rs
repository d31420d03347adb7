//! No submission is long, and cheap work is not cut up.

use crate::kernels::{Locate, Mix, Share, increment, mix};
use crate::on_driver;
use std::{thread, time::Duration};
use twinkernel::{Arguments, ContextOptions, DeviceManager, prelude::*, wgpu_31};
use twinkernel_test_driver::{Control, Orders, Submission};

/// The runtime aims far lower, but a busy machine upsets its measurements.
const LONGEST: Duration = Duration::from_millis(400);

fn group_time(micros: u64) -> Orders {
    Orders { group_time: Duration::from_micros(micros), ..Orders::default() }
}

/// The submissions of `work`, which must end with a wait.
fn log_of(driver: &Control, orders: Orders, work: impl FnOnce()) -> Vec<Submission> {
    let before = driver.log().len();
    driver.order(orders);
    work();
    driver.order(Orders::default());
    driver.log().split_off(before)
}

/// Asserts that `work` was too long for one submission, and that none of its submissions was.
#[track_caller]
fn assert_spread(driver: &Control, orders: Orders, work: impl FnOnce()) {
    let log = log_of(driver, orders, work);
    let time = |work: &Submission| {
        orders.group_time * work.groups() + orders.mebibyte_time * (work.bytes >> 20) as u32
    };
    let times: Vec<_> = log.iter().map(time).collect();
    assert!(times.iter().sum::<Duration>() > 2 * LONGEST, "too little work: {times:?}");
    assert!(times.iter().all(|&time| time <= LONGEST), "{times:?}");
}

#[test]
fn a_map_is_sliced_at_its_first_call_and_when_an_argument_makes_it_dear() {
    on_driver("discrete", |driver| {
        let context = ComputeContext::gpu().unwrap();
        let inputs: Vec<u32> = (0..1 << 18).collect();
        let run = |rounds| {
            let results = Mix::new(&context, rounds).execute_batch(&inputs).wait().unwrap();
            assert!(results.into_iter().eq(inputs.iter().map(|&input| mix(input, rounds))));
        };
        assert_spread(driver, group_time(1000), || run(0));
        (0..3).for_each(|_| run(1));
        assert_spread(driver, group_time(1000), || run(128));
        run(1);
        assert_spread(driver, group_time(1000), || run(128));
    });
}

#[test]
fn grids_of_any_shape_are_sliced_and_each_thread_runs_once() {
    on_driver("discrete", |driver| {
        let shapes = [
            ([250_001, 1, 1], [256, 1, 1]),
            ([3, 64_001, 1], [1, 64, 1]),
            ([1, 1, 32_001], [1, 1, 32]),
            ([171, 85, 43], [8, 4, 4]),
        ];
        for (size, local) in shapes {
            // What was measured belongs to the device.
            let manager = DeviceManager::isolated().wait().unwrap();
            let context = manager.create_context(&manager.devices()[0], ContextOptions::new());
            let context = context.wait().unwrap();
            let [width, height, depth]: [u32; 3] = size;
            let groups: u32 = (0..3).map(|axis| size[axis].div_ceil(local[axis])).product();
            let mut cells = context.zeros::<u32>((width * height * depth) as usize).unwrap();
            assert_spread(driver, group_time((900_000 / groups).into()), || {
                let launch = KernelLaunchParameters::new(size).with_local_size(local);
                Locate::new(&context).launch(launch, &mut cells).unwrap();
                context.synchronize().wait().unwrap();
            });
            let expected = (0..cells.len() as u32)
                .map(|i| 1 + i % width + 3 * (i / width % height) + 7 * (i / width / height));
            assert!(cells.read().wait().unwrap().into_iter().eq(expected), "{size:?}");
        }
    });
}

#[test]
fn many_short_launches_do_not_add_up_to_a_long_submission() {
    on_driver("discrete", |driver| {
        let context = ComputeContext::gpu().unwrap();
        let mut values = context.zeros::<u32>(8).unwrap();
        let shader = context.compile(&increment()).wait().unwrap();
        assert_spread(driver, group_time(5000), || {
            for _ in 0..100 {
                Locate::new(&context).launch(8, &mut values).unwrap();
                shader.launch(1, Arguments::new().buffer_mut("values", &mut values)).unwrap();
            }
            assert_eq!(values.read().wait().unwrap()[..2], [200, 200]);
        });
    });
}

#[test]
fn large_copies_and_fills_are_sliced() {
    on_driver("discrete", |driver| {
        const LEN: usize = 32 << 20;
        let context = ComputeContext::gpu().unwrap();
        let (mut from, mut to) = (context.zeros(LEN).unwrap(), context.zeros(LEN).unwrap());
        let ends = |buffer: &Buffer<u32>| {
            [0, LEN / 2, LEN - 1].map(|i| buffer.slice(i..=i).read().wait().unwrap()[0])
        };
        let slow = Orders { mebibyte_time: Duration::from_millis(7), ..Orders::default() };
        // A shader fills with anything but zeros.
        assert_spread(driver, group_time(7), || {
            from.fill(5).unwrap();
            assert_eq!(ends(&from), [5; 3]);
        });
        assert_spread(driver, slow, || {
            to.copy_from(&from).unwrap();
            assert_eq!(ends(&to), [5; 3]);
        });
        assert_spread(driver, slow, || {
            to.fill(0).unwrap();
            assert_eq!(ends(&to), [0; 3]);
        });
    });
}

#[test]
fn cheap_work_goes_whole_and_together_once_it_is_known() {
    on_driver("discrete", |driver| {
        let context = ComputeContext::gpu().unwrap();
        let (kernel, mut output) = (Share::new(&context), context.zeros(1 << 16).unwrap());
        let mut run = |launches| {
            log_of(driver, Orders::default(), || {
                (0..launches).for_each(|_| kernel.map(1..=1 << 16, &mut output).unwrap());
                context.synchronize().wait().unwrap();
            })
        };
        assert!(run(1).len() > 1);
        // A busy machine makes any work look dear now and then. Each pass ends with a dispatch.
        assert!((0..50).any(|_| matches!(&run(1)[..], [one] if one.dispatches.len() == 2)));
        assert!((0..50).any(|_| run(50).len() <= 25));
    });
}

fn assert_runs_with_no_further_call(driver: &Control) {
    let context = ComputeContext::gpu().unwrap();
    let mut cells = context.zeros::<u32>(1 << 16).unwrap();
    let groups = || {
        let dispatches = driver.log().into_iter().flat_map(|work| work.dispatches);
        dispatches.map(|[x, ..]| x).filter(|&x| x > 1).sum::<u32>()
    };
    // The first is sliced, and the rest are left in a batch.
    for launches in 1..=3 {
        Locate::new(&context).launch(1 << 16, &mut cells).unwrap();
        let has_run = |_| {
            thread::sleep(Duration::from_millis(10));
            groups() == launches * 256
        };
        assert!((0..6000).any(has_run), "{:?}", driver.log());
    }
}

#[test]
fn queued_work_runs_with_no_further_call() {
    on_driver("discrete", assert_runs_with_no_further_call);
}

#[test]
fn queued_work_runs_with_no_further_call_on_a_software_driver() {
    on_driver("", assert_runs_with_no_further_call);
}

#[test]
fn the_application_submits_after_all_slices() {
    on_driver("discrete", |driver| {
        let context = ComputeContext::gpu().unwrap();
        let mut cells = context.zeros::<u32>(1 << 16).unwrap();
        let log = log_of(driver, group_time(100), || {
            Locate::new(&context).launch(1 << 16, &mut cells).unwrap();
            Locate::new(&context).launch(1 << 9, &mut cells).unwrap();
            wgpu_31::submit(&context).unwrap();
        });
        assert_eq!(log.iter().map(|work| work.groups() - 1).sum::<u32>(), 256 + 2);
    });
}

#[test]
fn a_sliced_map_stops_at_its_first_fault_and_is_profiled_as_one_run() {
    on_driver("discrete", |driver| {
        let manager = DeviceManager::new().wait().unwrap();
        let options = ContextOptions::new().with_profiling(true);
        let context = manager.create_context(&manager.devices()[0], options).wait().unwrap();
        let mut parts = vec![1; 1 << 20];
        (parts[5000], parts[900_000]) = (0, 0);
        let log = log_of(driver, Orders::default(), || {
            let error = Share::new(&context).execute_batch(&parts).wait().unwrap_err();
            assert_eq!(error.as_fault().map(|fault| fault.index()), Some(5000));
        });
        assert!(log.iter().map(Submission::groups).sum::<u32>() < 400, "{log:?}");
        assert_eq!(context.profile().wait().unwrap()[0].runs(), 1);
    });
}
