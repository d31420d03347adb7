//! How a fault of queued work passes from buffer to buffer.

use super::kernels::{Increment, LookUp, Share, Shift};
use twinkernel_tests::{ExpectedFault, prelude::*};

fn division() -> ExpectedFault<'static> {
    fault("divide by zero", "120 / parts", 1)
}

/// Four elements, from a map that faults.
fn faulty(context: &ComputeContext) -> Buffer<u32> {
    let mut buffer = context.upload(&[1, 0, 0, 2]).unwrap();
    Share::new(context).map(InPlace, &mut buffer).unwrap();
    buffer
}

#[test]
fn it_is_read_from_all_that_was_computed_from_it() {
    on_every_backend(|context| {
        let bad = faulty(context);
        let [mut mapped, mut copied, mut launched, mut indexed, mut clean] =
            [(); 5].map(|()| context.zeros::<u32>(4).unwrap());
        Increment::new(context).map(&bad.slice(..0), &mut mapped.slice_mut(..0)).unwrap();
        copied.slice_mut(..1).copy_from(&bad.slice(3..)).unwrap();
        // This faults too, but the first cause is what counts.
        Shift::new(context).launch(4, 1, &copied, &mut launched).unwrap();
        LookUp::new(context, &launched).map(0..4, &mut indexed).unwrap();
        Increment::new(context).map(0..4, &mut clean).unwrap();

        for buffer in [&indexed, &launched, &copied, &mapped, &bad, &bad] {
            division().assert(buffer.read().wait());
            division().assert(buffer.slice(3..).read_into(&mut [0]).wait());
        }
        division().assert(LookUp::new(context, &bad).execute_each(&[0, 1]).wait());
        assert_eq!(clean.read().wait().unwrap(), [1, 2, 3, 4]);
    });
}

#[test]
fn synchronize_gives_it_once() {
    on_every_backend(|context| {
        let mut bad = faulty(context);
        division().assert(context.synchronize().wait());
        context.synchronize().wait().unwrap();
        Share::new(context).map(InPlace, &mut bad).unwrap();
        context.synchronize().wait().unwrap();
        division().assert(bad.read().wait());
        drop(faulty(context));
        division().assert(pollster::block_on(context.synchronize()));
    });
}

#[test]
fn only_overwriting_the_whole_buffer_clears_it() {
    on_every_backend(|context| {
        let ones = context.filled(4, 1).unwrap();
        let overwrite = |way, buffer: &mut Buffer<u32>, len: usize| {
            let mut view = buffer.slice_mut(..len);
            match way {
                0 => view.write(&vec![1; len]),
                1 => view.fill(1),
                2 => view.copy_from(&ones.slice(..len)),
                _ => LookUp::new(context, &ones).map(0..len, &mut view),
            }
        };
        for way in 0..4 {
            let mut buffer = faulty(context);
            overwrite(way, &mut buffer, 3).unwrap();
            Shift::new(context).launch(4, 0, &ones, &mut buffer).unwrap();
            let before = buffer.read();
            overwrite(way, &mut buffer, 4).unwrap();
            assert_eq!(buffer.read().wait().unwrap(), [1; 4]);
            division().assert(before.wait());
        }
    });
}

#[test]
fn an_overrun_marks_what_the_launch_wrote_and_not_what_it_read() {
    on_every_backend(|context| {
        let (from, mut to) = (context.upload(&[5; 300]).unwrap(), context.zeros(300).unwrap());
        Shift::new(context).launch(300, 2, &from, &mut to).unwrap();
        fault("out of bounds", "from[t.index() + by]", 298).assert(to.read().wait());
        assert_eq!(from.read().wait().unwrap(), [5; 300]);
    });
}

#[test]
fn it_survives_a_long_chain_of_launches() {
    on_every_backend(|context| {
        let (mut a, mut b) = (faulty(context), context.zeros(4).unwrap());
        let kernel = Shift::new(context);
        for _ in 0..1500 {
            kernel.launch(4, 0, &a, &mut b).unwrap();
            std::mem::swap(&mut a, &mut b);
        }
        division().assert(a.read().wait());
    });
}

#[gpu_kernel]
fn halvings(mut n: u32) -> u32 {
    let mut steps = 0u32;
    while n != 1 {
        n /= 2;
        steps = steps.wrapping_add(1);
    }
    steps
}

#[gpu_kernel]
fn halve_down(t: Thread, values: &mut [u32]) {
    values[t.index()] = halvings(values[t.index()]);
}

#[test]
fn the_host_runs_nothing_on_what_it_left() {
    on_backends(&[Backend::Reference, Backend::Scalar, Backend::Lanes], |context| {
        // Neither kernel ends on the zero that the fault leaves.
        let (mut bad, mut steps) = (faulty(context), context.zeros(4).unwrap());
        Halvings::new(context).map(&bad, &mut steps).unwrap();
        HalveDown::new(context).launch(4, &mut bad).unwrap();
        division().assert(steps.read().wait());
        division().assert(bad.read().wait());
    });
}
