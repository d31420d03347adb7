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

#[gpu_kernel]
fn halve_entry(index: u32, table: &[u32]) -> u32 {
    halvings(table[index as usize])
}

#[test]
fn no_kernel_loops_on_what_it_left() {
    on_every_backend(|context| {
        type Way<'a> = &'a dyn Fn(&mut Buffer<u32>, &mut Buffer<u32>) -> twinkernel::Result<()>;
        // None of these kernels ends on the zero that the fault leaves.
        let ways: [Way; 5] = [
            &|bad, out| Halvings::new(context).map(&*bad, out),
            &|bad, out| {
                Halvings::new(context).map(InPlace, bad).and_then(|()| out.copy_from(&*bad))
            },
            &|bad, out| HalveEntry::new(context, &*bad).map(0..4, out),
            &|bad, out| out.copy_from(&*bad).and_then(|()| HalveDown::new(context).launch(4, out)),
            &|bad, out| {
                Shift::new(context).launch(4, 0, &*bad, out)?;
                Halvings::new(context).map(InPlace, out)
            },
        ];
        let (ones, mut clean) = (context.filled(4, 1).unwrap(), context.zeros(4).unwrap());
        for way in ways {
            // A GPU queues a kernel more eagerly once it knows its time.
            let mut out = context.zeros(4).unwrap();
            way(&mut context.filled(4, 8).unwrap(), &mut out).unwrap();
            assert_eq!(out.read().wait().unwrap(), [3; 4]);

            way(&mut faulty(context), &mut out).unwrap();
            Increment::new(context).map(&ones, &mut clean).unwrap();
            division().assert(out.read().wait());
            assert_eq!(clean.read().wait().unwrap(), [2; 4]);
        }
    });
}

/// It faults after its loop on 2, and never ends on 0.
#[gpu_kernel]
fn per_halving(n: u32) -> u32 {
    1000 / (halvings(n) ^ 1)
}

#[test]
fn an_item_that_faults_does_not_wait_for_later_ones_that_never_end() {
    on_every_backend(|context| {
        let kernel = PerHalving::new(context);
        for (first, len) in [(0, 10), (5, 16), (21, 100_000)] {
            let items = [vec![4; first], vec![2, 4], vec![0; len]].concat();
            let expected = fault("divide by zero", "1000 / (halvings(n)", first);
            expected.assert(kernel.execute_batch(&items).wait());
            let mut buffer = context.upload(&items).unwrap();
            kernel.map(InPlace, &mut buffer).unwrap();
            expected.assert(buffer.read().wait());
        }
    });
}

/// It changes its item, and four of its results make a word.
#[gpu_kernel]
fn wind_down(mut clock: [u32; 200]) -> u8 {
    while clock[0] != 0 {
        clock[0] = clock[0].wrapping_add(u32::MAX);
        clock[clock[1] as usize] += 7;
    }
    (clock[2] % 251) as u8
}

#[test]
fn an_item_that_starts_again_gives_the_same_result() {
    let clock = |rounds| std::array::from_fn(|at| *[rounds, 2].get(at).unwrap_or(&5));
    let items = [0, 510, 511, 512, 513, 3000, 1, 9000].map(clock);
    check(WindDown::new, wind_down, &items);
}

#[test]
fn cancelling_an_endless_kernel_frees_a_context_on_the_host() {
    on_backends(&[Backend::Reference, Backend::Scalar, Backend::Lanes], |context| {
        let (map, grid) = (Halvings::new(context), HalveDown::new(context));
        let soon = || futures_timer::Delay::new(std::time::Duration::from_millis(50));
        let mapped = map.execute_batch(&[0; 100]).cancel_on(soon()).wait();
        assert!(matches!(mapped, Err(twinkernel::Error::Cancelled)));
        let input = HalveDownInput { launch: 1000.into(), values: vec![0; 1000] };
        let launched = grid.execute(input).cancel_on(soon()).wait();
        assert!(matches!(launched, Err(twinkernel::Error::Cancelled)));
        context.synchronize().wait().unwrap();
        assert_eq!(map.execute(8).wait().unwrap(), 3);
    });
}
