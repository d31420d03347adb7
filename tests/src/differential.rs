//! Compares every backend with rustc's build of a generated program.

pub mod grid;
mod signature;

use crate::{Backend, is_refused};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use signature::{Item, Kernel, Output, Plain, Widest};
use std::cell::RefCell;
use std::panic::{self, PanicHookInfo};
use std::sync::Once;
use twinkernel::{ComputeContext, Error, Fault};

/// Several vectors of lanes, and part of one more.
const ITEMS: usize = 37;

/// One program of `twinkernel-fuzz`.
pub struct Case {
    pub seed: u32,
    /// A [`Comparison`] of either width.
    compare: Box<dyn Fn(bool) -> Option<String>>,
}

struct Comparison<W: Widest> {
    seed: u32,
    plain: Plain<W>,
    kernel: NewKernel<W>,
}

type NewKernel<W> = fn(&ComputeContext, &Inputs) -> Kernel<W>;

pub struct Inputs {
    items: Vec<Item<u64>>,
    pub shift: i32,
    pub words: Vec<u32>,
    pub halves: Vec<i16>,
}

/// Prints one line for each case, from the one whose position is the program's argument.
/// `overflow_checks` says how the cases were built.
pub fn main(cases: &[Case], grid_cases: &[grid::GridCase], overflow_checks: bool) {
    let first = std::env::args().nth(1).map_or(0, |first| first.parse().expect("a position"));
    for position in first..cases.len() + grid_cases.len() {
        let (seed, difference) = match position.checked_sub(cases.len()) {
            None => (cases[position].seed, cases[position].difference(overflow_checks)),
            Some(position) => (grid_cases[position].seed, grid_cases[position].difference()),
        };
        println!("program {seed}: {}", difference.as_deref().unwrap_or("ok"));
    }
}

impl Case {
    pub fn new<W: Widest>(seed: u32, plain: Plain<W>, kernel: NewKernel<W>) -> Self {
        let comparison = Comparison::<W> { seed, plain, kernel };
        Self { seed, compare: Box::new(move |checks| comparison.difference(checks)) }
    }

    /// The first item on which a backend is wrong, in words.
    pub fn difference(&self, overflow_checks: bool) -> Option<String> {
        (self.compare)(overflow_checks)
    }
}

impl<W: Widest> Comparison<W> {
    fn difference(&self, overflow_checks: bool) -> Option<String> {
        let inputs = Inputs::new(self.seed);
        let items: Vec<_> = inputs.items.iter().copied().map(W::item).collect();
        let plain = |&(a, b): &Item<W>| {
            catch(|| (self.plain)(a, b, inputs.shift, &inputs.words, &inputs.halves))
        };
        let mut expected: Vec<_> = items.iter().map(plain).collect();
        let mut wrapped = vec![None; ITEMS];
        for backend in Backend::selected_with_optimised() {
            let (name, context) = (format!("{backend:?}"), backend.context());
            let results = (self.kernel)(&context, &inputs).execute_each(&items).wait();
            let results = match results {
                _ if is_refused(&context, &results) => continue,
                Ok(results) => results,
                Err(error) => return Some(format!("{name}: {error}").replace('\n', " ")),
            };
            let is_reference = backend == Backend::Reference;
            for (index, result) in results.into_iter().enumerate() {
                let actual = match result {
                    Ok(output) => Ok(output),
                    Err(Error::Fault(fault)) => Err(fault),
                    Err(error) => return Some(format!("{name}: {error}")),
                };
                let mut expected = &mut expected[index];
                if is_reference && !overflow_checks && is_overflow(&actual) {
                    continue;
                }
                if !is_reference && is_overflow(expected) {
                    // rustc's build gave no wrapped result, but the others must have the same one.
                    expected = wrapped[index].get_or_insert_with(|| actual.clone());
                }
                if !agree(expected, &actual) {
                    let item = items[index];
                    return Some(format!(
                        "{name}, item {index} {item:?}: {actual:?}, not {expected:?}"
                    ));
                }
            }
        }
        None
    }
}

type Outcome<W> = Result<Output<W>, Fault>;

/// Whether this is a panic that only a debug build has.
fn is_overflow<W>(outcome: &Outcome<W>) -> bool {
    let operations = ["add", "subtract", "multiply", "negate", "shift left", "shift right"];
    let says = |fault: &Fault, verb| fault.message().contains(&format!("to {verb} with overflow"));
    outcome.as_ref().is_err_and(|fault| operations.iter().any(|verb| says(fault, verb)))
}

fn is_in_library(panic: &Fault) -> bool {
    ["library", "arrayvec"].iter().any(|folder| panic.file().contains(folder))
}

/// An overflow is only the reference backend's, which words it in its own way. A kernel keeps the
/// condition of an `assert!` on one line, where rustc lays a long one out over several.
fn is_explained(panic: &Fault, fault: &Fault) -> bool {
    let is_laid_out =
        panic.details().starts_with("assertion failed: ") && panic.details().contains('\n');
    let without_layout = |it: &Fault| it.details().replace([' ', '\n', ','], "");
    panic.details() == fault.details()
        || (is_laid_out && without_layout(panic) == without_layout(fault))
        || is_overflow::<u64>(&Err(panic.clone()))
}

fn agree<W: Widest>(expected: &Outcome<W>, actual: &Outcome<W>) -> bool {
    match (expected, actual) {
        (Err(expected), Err(actual)) if !is_explained(expected, actual) => false,
        // Some panics name a line of `core` or arrayvec where a kernel names the caller's.
        (Err(expected), Err(actual)) if is_in_library(expected) => actual.line() > 0,
        (Err(expected), Err(actual)) => expected.line() == actual.line(),
        _ => expected == actual,
    }
}

thread_local! {
    /// While a plain function runs, the place for its panic.
    static CAUGHT: RefCell<Option<Option<Fault>>> = const { RefCell::new(None) };
}

/// Turns a panic into a fault, and prints nothing.
fn catch<T>(plain: impl FnOnce() -> T + panic::UnwindSafe) -> Result<T, Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(caught) => *caught = as_fault(info),
                None => usual(info),
            });
        }));
    });
    CAUGHT.set(Some(None));
    let result = panic::catch_unwind(plain);
    let caught = CAUGHT.take().flatten();
    result.map_err(|_| caught.expect("a panic has a location"))
}

fn as_fault(info: &PanicHookInfo) -> Option<Fault> {
    let (payload, location) = (info.payload(), info.location()?);
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let message = text.or(payload.downcast_ref().copied()).unwrap_or_default();
    Some(Fault::new(message, location.file(), location.line(), 0))
}

impl Inputs {
    fn new(seed: u32) -> Self {
        let random = &mut SmallRng::seed_from_u64(seed.into());
        macro_rules! integer {
            () => {
                integer(random) as _
            };
        }
        let mut item = || {
            let a = (
                integer!(),
                integer!(),
                integer!(),
                float(random) as f32,
                random.random(),
                integer!(),
            );
            let bytes = [integer!(), integer!(), integer!()];
            (a, (integer!(), float(random), integer!(), integer!(), integer!(), bytes))
        };
        Self {
            items: (0..ITEMS).map(|_| item()).collect(),
            shift: integer!(),
            words: (0..random.random_range(0..7)).map(|_| integer!()).collect(),
            halves: (0..random.random_range(3..6)).map(|_| integer!()).collect(),
        }
    }
}

/// Bits that are often small, or at the edge of some integer type.
fn integer(random: &mut SmallRng) -> i64 {
    match random.random_range(0..10) {
        0..=4 => random.random_range(-1..8),
        5 | 6 => {
            (1i64 << ((8 << random.random_range(0..4)) - 1)).wrapping_sub(random.random_range(0..2))
        }
        _ => random.random(),
    }
}

fn float(random: &mut SmallRng) -> f64 {
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, 1.0, 3e9, -1e19, 256.0];
    match random.random_range(0..10) {
        0 | 1 => special.choose(random).copied().unwrap_or_default(),
        2..=5 => f64::from(random.random_range(-12..12)) / 2.0,
        _ => random.random_range(-300.0..300.0),
    }
}
