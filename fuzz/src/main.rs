//! Builds and runs generated programs, and prints each one that fails.

mod toolchain;

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::process::ExitCode;
use toolchain::Toolchain;
use twinkernel_fuzz::Batch;

const USAGE: &str = "\
usage: cargo run -p twinkernel-fuzz -- FIRST..END [--batch N] [--per-kernel N] [--print]

  FIRST..END      the seeds to run, END excluded
  --batch N       programs in one build (default 40)
  --per-kernel N  programs in one kernel (default 5)
  --print         print the source, which can be pasted into a test, and run nothing";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Options {
    seeds: Range<u32>,
    batch: usize,
    per_kernel: usize,
    print: bool,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let seeds = arguments.next()?;
        let (first, end) = seeds.split_once("..")?;
        let seeds = first.parse().ok()?..end.parse().ok()?;
        let mut options = Self { seeds, batch: 40, per_kernel: 5, print: false };
        while let Some(option) = arguments.next() {
            let mut count = || arguments.next()?.parse().ok().filter(|count| *count > 0);
            match option.as_str() {
                "--batch" => options.batch = count()?,
                "--per-kernel" => options.per_kernel = count()?,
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
    let seeds: Vec<u32> = options.seeds.collect();
    if options.print {
        print!("{}", Batch::new(&seeds, options.per_kernel).source());
        return Ok(ExitCode::SUCCESS);
    }
    let toolchain = Toolchain::prepare()?;
    let mut failed = Vec::new();
    for seeds in seeds.chunks(options.batch) {
        // rustc's build shows wrapped results with the checks off, and overflows with them on.
        let overflow_checks = (seeds[0] as usize / options.batch).is_multiple_of(2);
        let run = Run { toolchain: &toolchain, per_kernel: options.per_kernel, overflow_checks };
        for (seed, reason) in run.failures(seeds)? {
            println!("{}FAILED {seed}: {reason}\n", twinkernel_fuzz::program(seed));
            failed.push(seed);
        }
        eprintln!("through seed {}: {} failed", seeds[seeds.len() - 1], failed.len());
    }
    println!("{} programs agreed, {} failed {failed:?}", seeds.len() - failed.len(), failed.len());
    Ok(if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Run<'a> {
    toolchain: &'a Toolchain,
    per_kernel: usize,
    overflow_checks: bool,
}

impl Run<'_> {
    /// Why each program that failed did. One that breaks the build or the process hides no other.
    fn failures(&self, seeds: &[u32]) -> Result<BTreeMap<u32, String>> {
        let mut failures = BTreeMap::new();
        if seeds.is_empty() {
            return Ok(failures);
        }
        let batch = Batch::new(seeds, self.per_kernel);
        let checks = self.overflow_checks;
        let main =
            format!("fn main() {{ twinkernel_tests::differential::print(&cases(), {checks}) }}");
        let mut unsettled = seeds.to_vec();
        let output = match self.toolchain.build(&format!("{}{main}\n", batch.source()), checks)? {
            Ok(()) => {
                let output = self.toolchain.run()?;
                for (seed, verdict) in output.lines().filter_map(verdict) {
                    unsettled.retain(|other| *other != seed);
                    failures.extend((verdict != "ok").then(|| (seed, verdict.to_owned())));
                }
                output
            }
            Err(errors) => {
                for (line, error) in errors.lines().filter_map(toolchain::located_error) {
                    if let Some(seed) = batch.seed_at(line) {
                        failures.entry(seed).or_insert_with(|| error.to_owned());
                    }
                }
                unsettled.retain(|seed| !failures.contains_key(seed));
                errors
            }
        };
        if unsettled.len() < seeds.len() {
            failures.extend(self.failures(&unsettled)?);
        } else if let [seed] = seeds {
            failures.insert(*seed, output);
        } else {
            for half in seeds.chunks(seeds.len().div_ceil(2)) {
                failures.extend(self.failures(half)?);
            }
        }
        Ok(failures)
    }
}

/// Reads a line that `differential::print` wrote.
fn verdict(line: &str) -> Option<(u32, &str)> {
    let (seed, verdict) = line.strip_prefix("program ")?.split_once(": ")?;
    Some((seed.parse().ok()?, verdict))
}
