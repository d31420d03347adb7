//! Every atomic operation on every type, alone and under contention.

use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, Ordering::Relaxed};
use twinkernel::{AtomicF32, AtomicF64};
use twinkernel_tests::prelude::*;

/// Compares each operation's result, and what it leaves, with `std`'s.
macro_rules! operations {
    ($($name:ident: $atomic:ident, $number:ident, $values:expr, [$($op:literal $method:ident)*];)+) => {$(
        #[test]
        fn $name() {
            #[gpu]
            fn apply(cell: &$atomic, (operation, a, b): (u8, $number, $number)) -> Result<$number, $number> {
                Ok(match operation {
                    0 => cell.load(Relaxed),
                    1 => {
                        cell.store(a, Relaxed);
                        b
                    }
                    2 => cell.compare_exchange(a, b, Relaxed, Relaxed)?,
                    3 => loop {
                        match cell.compare_exchange_weak(a, b, Relaxed, Relaxed) {
                            Err(seen) if seen == a => {}
                            result => break result?,
                        }
                    },
                    4 => cell.fetch_add(a, Relaxed),
                    5 => cell.fetch_sub(a, Relaxed),
                    6 => cell.fetch_min(a, Relaxed),
                    7 => cell.fetch_max(a, Relaxed),
                    $($op => cell.$method(a, Relaxed),)*
                    _ => cell.swap(a, Relaxed),
                })
            }

            #[gpu_kernel(workgroup_size(8))]
            fn each(
                t: Thread,
                steps: &[(u8, $number, $number)],
                cells: &[$atomic],
                results: &mut [[Result<$number, $number>; 3]],
                #[shared] local: &[$atomic; 8],
            ) {
                let (cell, copy) = (&cells[t.index()], &local[t.local_index()]);
                copy.store(cell.load(Relaxed), Relaxed);
                let step = steps[t.index()];
                results[t.index()] = [apply(cell, step), apply(copy, step), Ok(copy.load(Relaxed))];
            }

            let values: [$number; 4] = $values;
            let cases = pairs(&pairs(&values, &values), &Vec::from_iter(0..12));
            let (cells, steps): (Vec<_>, Vec<_>) =
                cases.iter().map(|&((old, a), operation)| (old, (operation, a, values[1]))).unzip();
            let expected = |(&old, &step)| {
                let cell = $atomic::new(old);
                let (result, new) = (apply(&cell, step), cell.into_inner());
                (new, [result, result, Ok(new)])
            };
            let expected: (Vec<_>, Vec<_>) = cells.iter().zip(&steps).map(expected).unzip();
            let results = vec![[Err(values[0]); 3]; cases.len()];
            let input = EachInput { launch: cases.len().into(), steps, cells, results };
            on_able_backends(Backend::ALL, Each::new, |context| {
                let output = Each::new(context).execute(input.clone()).wait().unwrap();
                assert_eq!((output.cells, output.results), expected);
            });
        }
    )+};
}

operations! {
    unsigned: AtomicU32, u32, [0, 6, 1 << 31, u32::MAX], [8 fetch_and 9 fetch_or 10 fetch_xor];
    signed: AtomicI32, i32, [-1, 6, i32::MIN, i32::MAX], [8 fetch_and 9 fetch_or 10 fetch_xor];
    wide: AtomicU64, u64, [0, 6 << 30, 1 << 63, u64::MAX], [8 fetch_and 9 fetch_or 10 fetch_xor];
    wide_signed: AtomicI64, i64, [-1, 6 << 30, i64::MIN, i64::MAX], [8 fetch_and 9 fetch_or 10 fetch_xor];
    float: AtomicF32, f32, [0.0, 1.5, -2.25, 1e30], [];
    double: AtomicF64, f64, [0.0, 1.5, -2.25, 1e300], [];
}

#[gpu_kernel]
fn contend(t: Thread, words: &[AtomicU32], floats: &[AtomicF32], tickets: &mut [u32]) {
    let own = t.index() as u32;
    tickets[t.index()] = words[0].fetch_add(1, Relaxed);
    words[1].fetch_max(own, Relaxed);
    words[2].fetch_xor(1 << (own % 32), Relaxed);
    let mut seen = words[3].load(Relaxed);
    while let Err(other) = words[3].compare_exchange_weak(seen, seen + 2, Relaxed, Relaxed) {
        seen = other;
    }
    floats[0].fetch_add(0.5, Relaxed);
    floats[1].fetch_min(-(own as f32), Relaxed);
}

#[test]
fn no_update_is_lost() {
    const THREADS: u32 = 4099;
    let (words, floats, tickets) = (vec![0; 4], vec![0.0; 2], vec![0; THREADS as usize]);
    let input = ContendInput { launch: THREADS.into(), words, floats, tickets };
    on_every_backend(|context| {
        let mut output = Contend::new(context).execute(input.clone()).wait().unwrap();
        assert_eq!(output.words, [THREADS, THREADS - 1, 0b111, 2 * THREADS]);
        assert_eq!(output.floats, [2049.5, -4098.0]);
        output.tickets.sort_unstable();
        assert!(output.tickets.into_iter().eq(0..THREADS));
    });
}

#[test]
fn a_view_of_a_buffer_is_a_slice_of_atomics() {
    on_every_backend(|context| {
        let (mut words, mut floats) = (context.zeros(6).unwrap(), context.zeros(3).unwrap());
        let (kernel, mut tickets) = (Contend::new(context), context.zeros(2).unwrap());
        let views = (&mut words.slice_mut(1..5), &mut floats.slice_mut(1..));
        kernel.launch(2, views.0, views.1, &mut tickets).unwrap();
        assert_eq!(words.read().wait().unwrap(), [0, 2, 1, 3, 4, 0]);
        assert_eq!(floats.read().wait().unwrap(), [0.0, 1.0, -1.0]);
        kernel.launch(2, &mut words.slice_mut(..3), &mut floats, &mut tickets).unwrap();
        fault("out of bounds", "words[3].load", 0).assert(words.read().wait());
    });
}
