//! Compares every backend with rustc's build of a generated grid kernel.
//!
//! The plain function cannot pause at a barrier, so it is replayed. Each thread runs from the start
//! with a copy of the shared memory, and stops at the first barrier whose outcome is not yet known.
//! The changes that all threads made to their copies are then that outcome.

use super::catch;
use crate::{Backend, is_refused};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use twinkernel::{Buffer, ComputeContext, Error, KernelLaunchParameters};

pub type Tile = [u32; 68];

type Launch = fn(
    &ComputeContext,
    KernelLaunchParameters,
    u32,
    &Buffer<u32>,
    &mut Buffer<u32>,
) -> twinkernel::Result<()>;

/// One grid program of `twinkernel-fuzz`.
pub struct GridCase {
    pub seed: u32,
    pub workgroup: [usize; 2],
    pub plain: fn(Thread<'_>, u32, &[u32], &mut Tile) -> u32,
    /// How far below each line of the kernel its copy in the plain function is.
    pub lines_to_plain: u32,
    pub launch: Launch,
}

struct Inputs {
    /// It is seldom whole workgroups.
    grid: [usize; 2],
    shift: u32,
    words: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FailedCheck {
    thread: usize,
    line: u32,
    details: String,
}

/// Each thread's result, or the faults that may be reported, lowest first.
type Outcome = Result<Vec<u32>, Vec<FailedCheck>>;

/// Each with whether its workgroup had a fault before the last barrier.
type Faults = Vec<(FailedCheck, bool)>;

impl GridCase {
    /// The first backend that is wrong, in words.
    pub fn difference(&self) -> Option<String> {
        let random = &mut SmallRng::seed_from_u64(self.seed.into());
        let inputs = Inputs {
            grid: self.workgroup.map(|size| random.random_range(size..=2 * size + 1)),
            shift: random.random(),
            words: (0..random.random_range(0..7)).map(|_| random.random()).collect(),
        };
        let mut allowed = self.expected(&inputs);
        Backend::selected_with_optimised().find_map(|backend| {
            let context = backend.context();
            let actual = match self.run(&context, &inputs) {
                refusal if is_refused(&context, &refusal) => return None,
                Ok(results) => Ok(results),
                Err(Error::Fault(fault)) => Err(FailedCheck {
                    thread: fault.index(),
                    line: fault.line(),
                    details: fault.details().into(),
                }),
                Err(error) => return Some(format!("{backend:?}: {error}").replace('\n', " ")),
            };
            // The first backend settles which fault it is, for all.
            if let (Err(check), Err(checks)) = (&actual, &mut allowed)
                && checks.contains(check)
            {
                *checks = vec![check.clone()];
            }
            let expected = allowed.clone().map_err(|checks| checks[0].clone());
            let thread = match (&actual, &expected) {
                _ if actual == expected => return None,
                (Ok(actual), Ok(expected)) => {
                    actual.iter().zip(expected).position(|(a, b)| a != b)?
                }
                (Err(check), _) | (_, Err(check)) => check.thread,
            };
            let [actual, expected] =
                [&actual, &expected].map(|it| it.as_ref().map(|all| all.get(thread)));
            Some(format!("{backend:?}, thread {thread}: {actual:?}, not {expected:?}"))
        })
    }

    fn run(&self, context: &ComputeContext, inputs: &Inputs) -> twinkernel::Result<Vec<u32>> {
        let grid = KernelLaunchParameters::new(inputs.grid).with_local_size(self.workgroup);
        let mut out = context.zeros(inputs.grid.iter().product())?;
        (self.launch)(context, grid, inputs.shift, &context.upload(&inputs.words)?, &mut out)?;
        out.read().wait()
    }

    fn expected(&self, inputs: &Inputs) -> Outcome {
        let ([width, height], [group_width, group_height]) = (inputs.grid, self.workgroup);
        let columns = width.div_ceil(group_width);
        let (mut results, mut faults) = (vec![0; width * height], Vec::new());
        for group in 0..columns * height.div_ceil(group_height) {
            let position = |local: usize| {
                let x = group % columns * group_width + local % group_width;
                let y = group / columns * group_height + local / group_width;
                let is_in_grid = x < width && y < height;
                let index = (y * width + x).max(if is_in_grid { 0 } else { width * height });
                Position { index, local, group, is_in_grid }
            };
            let threads = (0..group_width * group_height).map(position).collect();
            self.run_workgroup(threads, inputs, &mut results, &mut faults);
        }
        // A fault that follows another may be its effect, which rustc's build cannot tell.
        faults.sort();
        let Some(last) = faults.iter().position(|(_, follows)| !follows) else {
            return Ok(results);
        };
        Err(faults[..=last].iter().map(|(check, _)| check.clone()).collect())
    }

    fn run_workgroup(
        &self,
        mut running: Vec<Position>,
        inputs: &Inputs,
        results: &mut [u32],
        faults: &mut Faults,
    ) {
        // The shared memory at the start, and after each barrier so far.
        let mut history: Vec<Tile> = vec![[0; _]];
        let elsewhere = faults.len();
        while !running.is_empty() {
            let follows = faults.len() > elsewhere;
            let before = history[history.len() - 1];
            let mut after = before;
            running.retain(|&position| {
                let mut tile = history[0];
                let outcome =
                    catch(AssertUnwindSafe(|| self.replay(position, &history, inputs, &mut tile)));
                for slot in (0..tile.len()).filter(|&slot| tile[slot] != before[slot]) {
                    after[slot] = tile[slot];
                }
                match outcome {
                    Ok(Err(Stop::AtBarrier)) => return true,
                    Ok(Ok(result)) if position.is_in_grid => results[position.index] = result,
                    Ok(_) => {}
                    Err(fault) => {
                        let (line, details) =
                            (fault.line() - self.lines_to_plain, fault.details().into());
                        faults
                            .push((FailedCheck { thread: position.index, line, details }, follows));
                    }
                }
                false
            });
            history.push(after);
        }
    }

    fn replay(
        &self,
        position: Position,
        history: &[Tile],
        inputs: &Inputs,
        tile: &mut Tile,
    ) -> Result<u32, Stop> {
        let replay = Replay { history, barriers: Cell::new(0), loaded: RefCell::new([0; _]) };
        let thread = Thread { position, replay: &replay };
        catch_unwind(AssertUnwindSafe(|| (self.plain)(thread, inputs.shift, &inputs.words, tile)))
            .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

/// Why a replay unwinds, other than for a panic.
enum Stop {
    AtBarrier,
    /// It waits for a thread that has faulted.
    Stuck,
}

#[derive(Clone, Copy)]
struct Position {
    index: usize,
    local: usize,
    group: usize,
    is_in_grid: bool,
}

struct Replay<'a> {
    history: &'a [Tile],
    barriers: Cell<usize>,
    /// What the last uniform load of each element gave.
    loaded: RefCell<Tile>,
}

/// Stands in for `twinkernel::Thread` in the plain function.
#[derive(Clone, Copy)]
pub struct Thread<'a> {
    position: Position,
    replay: &'a Replay<'a>,
}

impl Thread<'_> {
    pub fn index(self) -> usize {
        self.position.index
    }

    pub fn local_index(self) -> usize {
        self.position.local
    }

    pub fn group_index(self) -> usize {
        self.position.group
    }

    pub fn in_grid(self) -> bool {
        self.position.is_in_grid
    }

    pub fn barrier(self, tile: &mut Tile) {
        let Replay { history, barriers, .. } = self.replay;
        barriers.set(barriers.get() + 1);
        match history.get(barriers.get()) {
            Some(known) => *tile = *known,
            None => resume_unwind(Box::new(Stop::AtBarrier)),
        }
    }

    /// Programs use it only to wait for a countdown, which has stopped if it gives a number twice.
    pub fn uniform_load(self, tile: &mut Tile, [slot]: [usize; 1]) -> u32 {
        self.barrier(tile);
        let value = tile[slot];
        self.barrier(tile);
        if std::mem::replace(&mut self.replay.loaded.borrow_mut()[slot], value) == value
            && value > 0
        {
            resume_unwind(Box::new(Stop::Stuck));
        }
        value
    }
}
