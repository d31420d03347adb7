//! Several programs as one source file.

use crate::generator::{OUTPUTS, parameters, program};
use std::ops::Range;

/// Programs, kernels that run them, and a function `cases` that lists them for the comparison.
pub struct Batch {
    source: String,
    /// Each program's seed and its lines, counted from 1.
    programs: Vec<(u32, Range<usize>)>,
}

impl Batch {
    /// Much of a kernel's build time is the same whatever it holds, so `per_kernel` programs share
    /// one, and a uniform chooses among them.
    pub fn new(seeds: &[u32], per_kernel: usize) -> Self {
        let mut batch = Self { source: String::new(), programs: Vec::new() };
        let mut line = 1;
        for &seed in seeds {
            let program = program(seed);
            let end = line + program.lines().count();
            batch.source += &program;
            batch.programs.push((seed, line..end));
            line = end;
        }
        let mut cases = String::new();
        for group in seeds.chunks(per_kernel) {
            batch.source += &kernel(group);
            cases.extend(group.iter().map(|seed| case(*seed, group[0])));
        }
        batch.source += &format!("fn cases() -> Vec<{CASE}> {{\n    vec![\n{cases}    ]\n}}\n");
        batch
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The program that has this line.
    pub fn seed_at(&self, line: usize) -> Option<u32> {
        self.programs.iter().find(|(_, lines)| lines.contains(&line)).map(|(seed, _)| *seed)
    }
}

const CASE: &str = "twinkernel_tests::differential::Case";

fn kernel(seeds: &[u32]) -> String {
    let [a, b, shift, words, halves] = parameters().map(|(name, ty)| format!("{name}: {ty}"));
    let arguments = parameters().map(|(name, _)| name).join(", ");
    let arms =
        seeds.iter().map(|seed| format!("        {seed} => program_{seed}::run({arguments}),\n"));
    format!(
        "#[twinkernel::gpu_kernel(math = \"strict\")]
fn kernel_{first}({a}, {b}, #[uniform] seed: u32, #[uniform] {shift}, {words}, {halves}) -> [u64; {OUTPUTS}] {{
    match seed {{
{arms}        _ => [0; {OUTPUTS}],
    }}
}}
",
        first = seeds[0],
        arms = arms.collect::<String>(),
    )
}

fn case(seed: u32, kernel: u32) -> String {
    let new = format!("Kernel{kernel}::new(context, {seed}, it.shift, &it.words, &it.halves)");
    format!(
        "        {CASE} {{ seed: {seed}, plain: program_{seed}::run, \
         kernel: |context, it| Box::new({new}) }},\n"
    )
}
