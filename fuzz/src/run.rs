//! Finds the programs that fail, so that one which breaks the build or the process hides no other.

use crate::Result;
use crate::toolchain::{self, Goal, Toolchain};
use std::fmt;
use twinkernel_fuzz::{Batch, Program};

#[derive(Clone)]
pub enum Failure {
    /// rustc or the attribute refused it.
    Build(String),
    /// A backend did not do what rustc's build did.
    Difference(String),
    /// The process died or hung.
    Crash(String),
}

impl Failure {
    /// Whether a shorter program still shows this fault, and not one that the edit has brought in.
    pub fn is_like(&self, other: &Self) -> bool {
        let without_numbers = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        // The backend, and whether it or the plain function gave an error.
        let symptom = |text: &str| {
            let backend = text.split([',', ':']).next().map(str::to_owned);
            (backend, text.contains(": Err("), text.contains("not Err("))
        };
        match (self, other) {
            (Self::Build(a), Self::Build(b)) => without_numbers(a) == without_numbers(b),
            (Self::Difference(a), Self::Difference(b)) => symptom(a) == symptom(b),
            (Self::Crash(a), Self::Crash(b)) => a.lines().last() == b.lines().last(),
            _ => false,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Build(text) | Self::Difference(text) | Self::Crash(text)) = self;
        f.write_str(text)
    }
}

pub struct Run<'a> {
    pub toolchain: &'a Toolchain,
    pub per_kernel: usize,
    pub overflow_checks: bool,
}

impl Run<'_> {
    /// How each program failed, if it did.
    pub fn failures(&self, programs: &[Program]) -> Result<Vec<Option<Failure>>> {
        self.sift(programs, vec![None; programs.len()], Goal::Build)
    }

    /// The same for programs of which many are not Rust. Those are found first, without the
    /// attribute, since each kind of error would otherwise cost a whole build.
    pub fn failures_of_edits(&self, programs: &[Program]) -> Result<Vec<Option<Failure>>> {
        let invalid = self.sift(programs, vec![None; programs.len()], Goal::Check)?;
        self.sift(programs, invalid, Goal::Build)
    }

    /// Tries the programs that have no failure yet.
    fn sift(
        &self,
        programs: &[Program],
        mut failures: Vec<Option<Failure>>,
        goal: Goal,
    ) -> Result<Vec<Option<Failure>>> {
        let open: Vec<_> = (0..programs.len()).filter(|&at| failures[at].is_none()).collect();
        // Each entry is the positions of the programs for one build.
        let mut builds = Vec::from_iter((!open.is_empty()).then_some(open));
        while let Some(mut positions) = builds.pop() {
            let members: Vec<_> = positions.iter().map(|&position| &programs[position]).collect();
            let batch = match goal {
                Goal::Check => Batch::without_kernels(&members),
                Goal::Build => Batch::of(&members, self.per_kernel),
            };
            let Err(errors) = self.build(&batch, goal)? else {
                for (member, failure) in
                    batch.order().iter().zip(self.verdicts(batch.order().len())?)
                {
                    failures[positions[*member]] = failure;
                }
                continue;
            };
            for (line, error) in errors.lines().filter_map(toolchain::located_error) {
                if let Some(member) = batch.program_at(line) {
                    failures[positions[member]].get_or_insert(Failure::Build(error.to_owned()));
                }
            }
            positions.retain(|&position| failures[position].is_none());
            match positions[..] {
                [] => {}
                _ if positions.len() < members.len() => builds.push(positions),
                [only] => failures[only] = Some(Failure::Build(errors)),
                // No error names a program, so halve the batch.
                _ => builds.extend(positions.chunks(positions.len().div_ceil(2)).map(Vec::from)),
            }
        }
        Ok(failures)
    }

    fn build(&self, batch: &Batch, goal: Goal) -> Result<std::result::Result<(), String>> {
        let checks = self.overflow_checks;
        let main = match goal {
            Goal::Check => String::new(),
            Goal::Build => {
                format!("twinkernel_tests::differential::main(&cases(), &grid_cases(), {checks})")
            }
        };
        self.toolchain.build(&format!("{}fn main() {{ {main} }}\n", batch.source()), goal, checks)
    }

    /// Runs the cases of the last build. After a crash, it starts again with the next one.
    fn verdicts(&self, count: usize) -> Result<Vec<Option<Failure>>> {
        let mut verdicts = Vec::new();
        while verdicts.len() < count {
            let output = self.toolchain.run(verdicts.len())?;
            let (printed, rest): (Vec<_>, Vec<_>) =
                output.lines().partition(|line| verdict(line).is_some());
            verdicts.extend(
                printed.into_iter().filter_map(verdict).map(|verdict| {
                    (verdict != "ok").then(|| Failure::Difference(verdict.to_owned()))
                }),
            );
            if verdicts.len() < count {
                verdicts.push(Some(Failure::Crash(rest.join("\n"))));
            }
        }
        Ok(verdicts)
    }
}

/// Reads a line that `differential::main` wrote.
fn verdict(line: &str) -> Option<&str> {
    Some(line.strip_prefix("program ")?.split_once(": ")?.1)
}
