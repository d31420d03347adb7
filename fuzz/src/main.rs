//! Builds and runs generated programs, and prints each one that fails.

mod run;
mod toolchain;

use run::{Failure, Run};
use std::error::Error;
use std::ops::Range;
use std::process::ExitCode;
use toolchain::Toolchain;
use twinkernel_fuzz::{Batch, Program, shrink};

const USAGE: &str = "\
usage: cargo run -p twinkernel-fuzz -- FIRST..END [OPTIONS]

  FIRST..END      the seeds to run, END excluded. Those from 1000000 up give a wider language,
                  and those from 2000000 up have no 64-bit type
  --step N        run only every Nth seed. From 1000000 on, every 10th is a grid kernel
  --batch N       programs in one build (default 40)
  --per-kernel N  programs in one kernel (default 5)
  --optimised     first build the attribute and the runtime with optimisations, which takes some
                  minutes and pays from about 1000 programs
  --shrink        take lines from each failing program for as long as it fails alike
  --print         print the source, which can be pasted into a test, and run nothing";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Options {
    seeds: Range<u32>,
    step: usize,
    batch: usize,
    per_kernel: usize,
    optimised: bool,
    shrink: bool,
    print: bool,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let seeds = arguments.next()?;
        let (first, end) = seeds.split_once("..")?;
        let seeds = first.parse().ok()?..end.parse().ok()?;
        let (optimised, shrink, print) = Default::default();
        let mut options =
            Self { seeds, step: 1, batch: 40, per_kernel: 5, optimised, shrink, print };
        while let Some(option) = arguments.next() {
            let mut count = || arguments.next()?.parse().ok().filter(|count| *count > 0);
            match option.as_str() {
                "--step" => options.step = count()?,
                "--batch" => options.batch = count()?,
                "--per-kernel" => options.per_kernel = count()?,
                "--optimised" => options.optimised = true,
                "--shrink" => options.shrink = true,
                "--print" => options.print = true,
                _ => return None,
            }
        }
        Some(options)
    }
}

fn main() -> Result<ExitCode> {
    let Some(options) = Options::parse(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return Ok(ExitCode::from(2));
    };
    let seeds: Vec<u32> = options.seeds.step_by(options.step).collect();
    if options.print {
        print!("{}", Batch::new(&seeds, options.per_kernel).source());
        return Ok(ExitCode::SUCCESS);
    }
    let toolchain = Toolchain::prepare(options.optimised, seeds.first().copied().unwrap_or(0))?;
    let mut failed = Vec::new();
    for seeds in seeds.chunks(options.batch) {
        // rustc's build shows wrapped results with the checks off, and overflows with them on.
        let overflow_checks = (seeds[0] as usize / options.batch).is_multiple_of(2);
        let run = Run { toolchain: &toolchain, per_kernel: options.per_kernel, overflow_checks };
        let programs: Vec<_> = seeds.iter().map(|&seed| Program::new(seed)).collect();
        for (failure, program) in run.failures(&programs)?.into_iter().zip(programs) {
            let Some(failure) = failure else { continue };
            failed.push(program.seed);
            let (program, failure) =
                if options.shrink { shrunk(&run, program, failure)? } else { (program, failure) };
            println!("{}FAILED {}: {failure}\n", program.source(), program.seed);
        }
        eprintln!("through seed {}: {} failed", seeds[seeds.len() - 1], failed.len());
    }
    println!("{} programs agreed, {} failed {failed:?}", seeds.len() - failed.len(), failed.len());
    Ok(if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn shrunk(run: &Run<'_>, program: Program, failure: Failure) -> Result<(Program, Failure)> {
    eprintln!("shrinking {}", program.seed);
    let is_alike = |other: Option<Failure>| other.is_some_and(|other| failure.is_like(&other));
    let still_fail = |programs: &[Program]| {
        run.failures_of_edits(programs).map(|failures| failures.into_iter().map(is_alike).collect())
    };
    let program = shrink(program, still_fail)?;
    // The values and lines that the first failure named have changed.
    let last = run.failures(std::slice::from_ref(&program))?.remove(0);
    Ok((program, last.unwrap_or(failure)))
}
