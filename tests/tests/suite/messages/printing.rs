//! Each macro, the order of lines, and what happens at a fault or when there are too many.

use super::{assert_prints_alike, printed};
use arrayvec::ArrayVec;
use glam::{Mat2, Quat, Vec3};
use std::{fmt, panic};
use twinkernel_tests::{is_child, prelude::*};

const LIMIT: u32 = 9;

struct Complex(f32, f32);

impl fmt::Display for Complex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        if f.alternate() {
            writeln!(f, " and")
        } else {
            write!(f, "{:+.*}i", f.precision().unwrap_or(1), self.1)
        }
    }
}

impl fmt::Debug for Complex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("C")
            .field("re", &self.0)
            .field("all", &[self.0, self.1])
            .finish_non_exhaustive()
    }
}

fn show<T: fmt::Debug>(label: &str, value: T) {
    println!("{label:>8}: {value:?}");
}

macro_rules! trace {
    ($($arguments:tt)*) => {
        eprintln!("[trace] {}", format_args!($($arguments)*))
    };
}

#[gpu_kernel]
fn every_macro(n: u32, text: &[u8]) -> u32 {
    print!("{n} of {LIMIT}, {{}} ");
    println!();
    eprint!("{1}{0}{name:>0$}", 4, n, name = 'x');
    eprintln!(concat!("|", "{}"), n % 2 == 0);
    trace!("{n:#x} and {}", -1.5);
    let (half, rest) = dbg!(n / 2, [n, 1].len() > 1 && !text.is_empty());
    dbg!();
    let z = Complex(n as f32, -0.5);
    println!("{z} {z:7.2} {z:#} {z:?} {:#?}", Some(&z));
    show("text", std::str::from_utf8(&text[..n as usize]));
    show("vector", (Vec3::splat(z.0), Quat::IDENTITY, Mat2::IDENTITY));
    println!("{:.1} {:#?}", Vec3::X * z.0, Vec3::Y);
    show("others", (0..=n, n.cmp(&2), "12x".parse::<u8>(), (0..n).collect::<ArrayVec<_, 9>>()));
    let erased: [&dyn fmt::Debug; 2] = [&n, &"two"];
    show("dyn", erased[half as usize % 2]);
    dbg!(half) + u32::from(rest)
}

#[test]
fn each_macro_prints_what_rust_does() {
    let (text, items) = ("añb\t\"".as_bytes(), [0, 1, 2, 3, 6]);
    assert_prints_alike(
        || items.into_iter().for_each(|n| _ = every_macro(n, text)),
        |context| _ = EveryMacro::new(context, text).execute_batch(&items).wait().unwrap(),
    );
}

#[gpu_kernel]
fn divide(n: u32) -> u32 {
    println!("before {n}");
    let quotient = 1000 / (n % 700);
    println!("after {n}");
    quotient
}

fn quietly(work: impl FnOnce() + panic::UnwindSafe) {
    panic::set_hook(Box::new(|_| {}));
    _ = panic::catch_unwind(work);
    drop(panic::take_hook());
}

#[test]
fn a_map_prints_in_order_up_to_its_fault() {
    assert_prints_alike(
        || (0..3).for_each(|_| quietly(|| (1..5000).for_each(|n| _ = divide(n)))),
        |context| {
            let (kernel, items) = (Divide::new(context), Vec::from_iter(1..5000));
            kernel.execute_batch(&items).wait().unwrap_err();
            pollster::block_on(kernel.execute_batch(&items).into_future()).unwrap_err();
            let mut out = context.zeros(items.len()).unwrap();
            kernel.map(1..5000, &mut out).unwrap();
            // It would run on what the fault left.
            kernel.map(InPlace, &mut out).unwrap();
            out.read().wait().unwrap_err();
        },
    );
}

#[test]
fn each_item_prints_once_whichever_others_fault() {
    let items = [3, 700, 5, 6, 1400, 0, 8];
    assert_prints_alike(
        || items.into_iter().for_each(|n| quietly(|| _ = divide(n))),
        |context| _ = Divide::new(context).execute_each(&items).wait().unwrap(),
    );
}

#[gpu_kernel(workgroup_size(4, 2))]
fn rotate(t: Thread, data: &mut [u32], #[shared] tile: &mut [u32; 8]) {
    tile[t.local_index()] = t.local_index() as u32;
    print!("{} {}:", t.index(), t.local_index());
    t.barrier();
    println!(" {:?}", &tile[..t.local_index() % 3]);
    if t.in_grid() {
        data[t.index()] = 1;
    }
}

#[test]
fn a_grid_prints_thread_by_thread_also_when_one_faults() {
    // Three by one threads of the workgroup are in the grid, and the others share some indices.
    let lines = [(0, 0), (1, 1), (2, 2), (3, 3), (3, 4), (4, 5), (5, 6), (6, 7)];
    let plain = || {
        lines
            .iter()
            .for_each(|(index, local)| println!("{index} {local}: {:?}", &[0, 1][..local % 3]))
    };
    assert_prints_alike(
        || (0..2).for_each(|_| plain()),
        |context| {
            for len in [3, 1] {
                Rotate::new(context).launch([3, 1], &mut context.zeros(len).unwrap()).unwrap();
                assert_eq!(context.synchronize().wait().is_ok(), len == 3);
            }
        },
    );
}

#[gpu_kernel]
fn long_search(goal: u32) -> u32 {
    let (mut state, mut rounds) = (1u32, 0);
    while rounds < goal && state != 0 {
        if rounds % 400 == 0 {
            println!("{goal}: round {rounds}");
        }
        (state, rounds) = (state.wrapping_mul(3), rounds + 1 + state % 2);
    }
    assert!(state != 2);
    rounds
}

#[test]
fn an_item_that_a_gpu_starts_again_prints_each_line_once() {
    let goals = [3, 4000, 1500];
    assert_prints_alike(
        || goals.into_iter().for_each(|goal| _ = long_search(goal)),
        |context| _ = LongSearch::new(context).execute_batch(&goals).wait().unwrap(),
    );
}

#[gpu_kernel]
fn greet(t: Thread) {
    println!("{}", t.index() as u32);
}

#[test]
fn what_does_not_fit_is_counted_in_a_last_line() {
    const THREADS: usize = 1_000_000;
    let launch = |context: &ComputeContext| {
        Greet::new(context).launch(THREADS).unwrap();
        context.synchronize().wait().unwrap();
    };
    let Some((_, all)) = printed(Backend::ALL, || {}, launch) else { return };
    for (backend, [out, _]) in all {
        let (lines, last) = out.trim_end().rsplit_once('\n').unwrap();
        let shown: Vec<usize> = lines.lines().map(|line| line.parse().unwrap()).collect();
        assert!(
            shown.is_sorted_by(|a, b| a < b) && (50_000..100_000).contains(&shown.len()),
            "{backend:?}"
        );
        assert_eq!(
            last,
            format!("[{} more lines from `greet` did not fit]", THREADS - shown.len())
        );
    }
}

#[test]
fn the_test_harness_captures_the_lines() {
    if is_child() {
        return on_every_backend(|context| _ = Divide::new(context).execute(123).wait().unwrap());
    }
    let shown = |option| {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let name = std::thread::current().name().unwrap().to_owned();
        let output =
            child.args(["--exact", &name, option]).env("TWINKERNEL_TEST_CHILD", "1").output();
        String::from_utf8(output.unwrap().stdout).unwrap().matches("before 123").count()
    };
    assert_eq!((shown("--quiet"), shown("--show-output")), (0, Backend::selected().count()));
}
