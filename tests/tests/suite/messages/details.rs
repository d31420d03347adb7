//! A fault's details are what Rust's panic says, and its message has no values.

use arrayvec::ArrayVec;
use std::{fmt, ops::Bound, panic};
use twinkernel::Fault;
use twinkernel_tests::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(dead_code, reason = "one variant is only there to be unlike the others")]
enum Problem {
    TooLarge { by: u64 },
    Odd(f32),
    Other,
}

fn even(n: u32) -> Result<u32, Problem> {
    match n {
        100.. => Err(Problem::TooLarge { by: u64::from(n) << 33 }),
        _ if n % 2 == 1 => Err(Problem::Odd(n as f32 / 2.0)),
        _ => Ok(n),
    }
}

#[gpu_kernel]
fn fail(case: u32, n: u32, table: &[u32]) -> u32 {
    let (i, x, words) = (n as usize, n as f32, [n, 2, 3, 4, 5, 6]);
    let mut scratch = [0; 4];
    match case {
        0 => table[i],
        1 => words[i << 32 | 7],
        2 => table[i.wrapping_sub(200)],
        3 => table[2..i].len() as u32,
        4 => table[i..].len() as u32,
        5 => table[i..=2].len() as u32 + table[..=i].len() as u32,
        6 => table[(Bound::Excluded(i), Bound::Included(2))].len() as u32,
        7 => even(n).unwrap(),
        8 => even(n).expect(if n > 5 { "large" } else { "small" }),
        9 => n.checked_sub(500).expect("no values"),
        10 => panic!("{x:+08.2} is not {{{}}} but {n:#x}", table[0] + 1),
        11 => unreachable!("{:?}", &table[..i % 4]),
        12 => {
            assert!(table.len() > 3 && !words.contains(&n));
            0
        }
        13 => {
            assert_eq!(n * 2, table[1], "for {x}");
            0
        }
        14 => {
            assert_ne!((words, Some(x)), ([n, 2, 3, 4, 5, 6], Some(x)));
            0
        }
        15 => n.clamp(9, n % 5) + x.clamp(x + 1.0, 0.5) as u32,
        16 => x.clamp(x + 1.0, 0.5) as u32,
        17 => {
            scratch.copy_from_slice(&words[..i % 4]);
            scratch[0]
        }
        18 => "añbé"[i % 9..3].len() as u32 + "añbé"[..i].len() as u32,
        19 => ArrayVec::<u32, 2>::new().remove(i),
        20 => u8::try_from(n + 256).unwrap().into(),
        21 => todo!("{}", "later"),
        _ => 1 / (n >> 31),
    }
}

fn panic_of(plain: impl FnOnce() -> u32 + panic::UnwindSafe) -> Result<u32, String> {
    panic::catch_unwind(plain).map_err(|payload| match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(other) => other.downcast_ref::<&str>().unwrap().to_string(),
    })
}

fn fault_of(error: twinkernel::Error) -> Fault {
    error.as_fault().unwrap_or_else(|| panic!("{error}")).clone()
}

#[test]
fn details_are_those_of_rust_s_panic() {
    let (table, items) = ([10, 20, 30], pairs(&Vec::from_iter(0..23), &[1, 2, 3, 8, 101]));
    let expected: Vec<_> =
        items.iter().map(|&(case, n)| panic_of(|| fail(case, n, &table))).collect();
    on_backends(Backend::WITH_OPTIMISED, |context| {
        let results = Fail::new(context, &table).execute_each(&items).wait().unwrap();
        for ((item, expected), actual) in items.iter().zip(&expected).zip(results) {
            assert_eq!(
                &actual.map_err(|error| fault_of(error).details().to_owned()),
                expected,
                "{item:?}"
            );
        }
    });
}

#[test]
fn a_message_has_no_values_and_display_has_the_details() {
    on_every_backend(|context| {
        let fault = |case| {
            fault_of(Fail::new(context, &[10, 20, 30]).execute((case, 7)).wait().unwrap_err())
        };
        let messages = [0, 7, 8, 10, 13].map(|case| fault(case).message().to_owned());
        let expected = [
            "index out of bounds",
            "called `Result::unwrap()` on an `Err` value",
            "large",
            "{x:+08.2} is not {{}} but {n:#x}",
            "assertion `left == right` failed: for {x}",
        ];
        assert_eq!(messages, expected);
        assert!(
            fault(0)
                .to_string()
                .ends_with("0): index out of bounds: the len is 3 but the index is 7")
        );
    });
}

#[gpu_kernel(workgroup_size(64))]
fn all_fail(t: Thread, first: usize, has_barrier: bool, values: &[u32]) {
    if has_barrier {
        t.barrier();
    }
    let i = t.index();
    if i >= first && i % 2 == 0 {
        even(values[i] + 1).unwrap();
    }
    assert!(i < first, "{} at {i}", values[i]);
}

#[test]
fn of_many_faults_the_values_are_the_lowest_thread_s() {
    let values: Vec<u32> = (0..20_000).map(|n| 3 * n).collect();
    on_every_backend(|context| {
        let values = context.upload(&values).unwrap();
        for (first, expected) in [
            (4321, "12963 at 4321"),
            (10, "called `Result::unwrap()` on an `Err` value: Odd(15.5)"),
        ] {
            for has_barrier in [false, true] {
                AllFail::new(context).launch(values.len(), first, has_barrier, &values).unwrap();
                let fault = fault_of(context.synchronize().wait().unwrap_err());
                assert_eq!((fault.index(), fault.details()), (first, expected));
            }
        }
    });
}

struct OnHeap(u32);

impl fmt::Debug for OnHeap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_string())
    }
}

fn describe(n: u32) -> String {
    format!("{n}")
}

#[gpu_kernel]
fn beyond_kernels(n: u32, table: &[u32]) -> u32 {
    assert!(n != 0, "{} {n} {} {:?}", describe(n), vec![n].len(), OnHeap(n));
    assert!(n != 1, "{table:?}");
    (n > 9).then_some(n).ok_or(OnHeap(n)).unwrap_or(n)
}

#[test]
fn what_a_kernel_cannot_show_is_left_out_and_a_long_message_is_cut() {
    on_every_backend(|context| {
        let kernel = BeyondKernels::new(context, vec![7; 5000]);
        assert_eq!(kernel.execute(2).wait().unwrap(), 2);
        let [short, long] = [0, 1].map(|n| fault_of(kernel.execute(n).wait().unwrap_err()));
        assert_eq!(short.details(), ".. 0 .. ..");
        assert!(
            long.details().starts_with("[7, 7, ") && long.details().ends_with("7, 7…"),
            "{long}"
        );
    });
}
