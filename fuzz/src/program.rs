//! One generated program, as lines that can be taken away.

use crate::generator::{self, ALL_INTEGERS, Widest, Workgroup};

/// Seeds from this one up also have the constructs of `generator/wide.rs`. The lower ones keep
/// their programs, since some of them are regression tests.
const FIRST_WIDE_SEED: u32 = 1_000_000;

/// Seeds from this one up name no 64-bit type, which some compilers lack.
const FIRST_32_BIT_SEED: u32 = 2_000_000;

/// One in so many wide seeds gives a grid kernel.
const SEEDS_PER_GRID: u32 = 10;

#[derive(Clone)]
pub struct Program {
    /// It also chooses the inputs.
    pub seed: u32,
    /// Names its module. It is the seed, unless a batch has several programs of one seed.
    pub(crate) number: u32,
    pub(crate) widest: Widest,
    /// Only a grid kernel has one.
    pub(crate) workgroup: Option<Workgroup>,
    /// The items of the module, with four spaces for each level of nesting.
    pub(crate) lines: Vec<String>,
}

impl Program {
    pub fn new(seed: u32) -> Self {
        let is_wide = seed >= FIRST_WIDE_SEED;
        let has_64_bits = seed < FIRST_32_BIT_SEED || ALL_INTEGERS.contains(&seed);
        let widest = if has_64_bits { Widest::Bits64 } else { Widest::Bits32 };
        let (workgroup, lines) = if is_wide && seed.is_multiple_of(SEEDS_PER_GRID) {
            let (workgroup, lines) = generator::grid_program(seed);
            (Some(workgroup), lines)
        } else {
            // The blocks of a wide program leave little room for arithmetic.
            let has_blocks = is_wide && (!ALL_INTEGERS.contains(&seed) || seed.is_multiple_of(4));
            (None, generator::map_program(seed, has_blocks, widest))
        };
        Self { seed, number: seed, widest, workgroup, lines }
    }

    /// The module `program_<number>`.
    pub fn source(&self) -> String {
        let import = self.workgroup.map(|_| "twinkernel::Thread");
        self.module("program", import, str::to_owned)
    }

    /// The module `plain_<number>`, which has the same lines. A grid kernel's
    /// barriers are given the shared memory, so that they work in rustc's build too.
    pub(crate) fn plain_source(&self) -> String {
        let import = self.workgroup.map(|_| "twinkernel_tests::differential::grid::Thread");
        let with_memory = |line: &str| {
            line.replace("barrier()", "barrier(tile)").replace("load(&tile[", "load(tile, [")
        };
        self.module("plain", import, with_memory)
    }

    fn module(&self, name: &str, import: Option<&str>, edit: impl Fn(&str) -> String) -> String {
        let import = import.map(|path| format!("use {path};"));
        let lines = import.iter().chain(&self.lines).map(|line| format!("    {}\n", edit(line)));
        let lints = "warnings, arithmetic_overflow, unconditional_panic, clippy::all";
        format!(
            "#[allow({lints})]\nmod {name}_{} {{\n{}}}\n",
            self.number,
            String::from_iter(lines)
        )
    }
}
