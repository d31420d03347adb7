//! Several programs as one source file.

use crate::generator::{OUTPUTS, TILE, Widest, Workgroup, parameters};
use crate::program::Program;
use std::ops::Range;

/// Programs, kernels that run them, and the functions `cases` and `grid_cases`, which list them for
/// the comparison.
pub struct Batch {
    source: String,
    /// Each program's lines, counted from 1.
    lines: Vec<Range<usize>>,
    order: Vec<usize>,
}

impl Batch {
    pub fn new(seeds: &[u32], per_kernel: usize) -> Self {
        let programs: Vec<_> = seeds.iter().map(|&seed| Program::new(seed)).collect();
        Self::of(&Vec::from_iter(&programs), per_kernel)
    }

    /// Much of a kernel's build time is the same whatever it holds, so `per_kernel` map programs
    /// share one, and a uniform chooses among them.
    pub fn of(programs: &[&Program], per_kernel: usize) -> Self {
        let (mut texts, mut grid_cases) = (Vec::new(), String::new());
        for program in programs {
            let mut text = program.source();
            if let Some(workgroup) = program.workgroup {
                grid_cases += &grid_case(program, workgroup, text.lines().count());
                text += &(program.plain_source() + &grid_kernel(program.number, workgroup));
            }
            texts.push(text);
        }
        let Self { mut source, lines, .. } = Self::join(texts);
        let (mut maps, grids): (Vec<_>, Vec<_>) =
            (0..programs.len()).partition(|&index| programs[index].workgroup.is_none());
        let mut cases = String::new();
        // Programs that share a kernel need the same signature.
        let widest = |&index: &usize| programs[index].widest;
        maps.sort_by_key(widest);
        let alike = maps.chunk_by(|a, b| widest(a) == widest(b));
        for group in alike.flat_map(|alike| alike.chunks(per_kernel)) {
            let numbers: Vec<_> = group.iter().map(|&index| programs[index].number).collect();
            source += &map_kernel(&numbers, widest(&group[0]));
            cases.extend(group.iter().map(|&index| map_case(programs[index], numbers[0])));
        }
        for (name, ty, cases) in [("cases", CASE, cases), ("grid_cases", GRID_CASE, grid_cases)] {
            source += &format!("fn {name}() -> Vec<{ty}> {{\n    vec![\n{cases}    ]\n}}\n");
        }
        Self { source, lines, order: [maps, grids].concat() }
    }

    /// Only the plain Rust, which is quick to check and has nothing to run.
    pub fn without_kernels(programs: &[&Program]) -> Self {
        Self::join(programs.iter().map(|program| program.plain_source()).collect())
    }

    fn join(texts: Vec<String>) -> Self {
        let mut end = 1;
        let lines = texts.iter().map(|text| {
            let start = end;
            end += text.lines().count();
            start..end
        });
        Self { lines: lines.collect(), source: texts.concat(), order: Vec::new() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The position of the program that has this line.
    pub fn program_at(&self, line: usize) -> Option<usize> {
        self.lines.iter().position(|lines| lines.contains(&line))
    }

    /// The positions of the programs in `cases`, and then of those in `grid_cases`.
    pub fn order(&self) -> &[usize] {
        &self.order
    }
}

const CASE: &str = "twinkernel_tests::differential::Case";
const GRID_CASE: &str = "twinkernel_tests::differential::grid::GridCase";

fn map_kernel(numbers: &[u32], widest: Widest) -> String {
    let [a, b, shift, words, halves] = parameters(widest).map(|(name, ty)| format!("{name}: {ty}"));
    let arguments = parameters(widest).map(|(name, _)| name).join(", ");
    let arm = |number| format!("        {number} => program_{number}::run({arguments}),\n");
    format!(
        "#[twinkernel::gpu_kernel(math = \"strict\")]
fn kernel_{first}({a}, {b}, #[uniform] seed: u32, #[uniform] {shift}, {words}, {halves}) -> [{word}; {OUTPUTS}] {{
    match seed {{
{arms}        _ => [0; {OUTPUTS}],
    }}
}}
",
        first = numbers[0],
        word = widest.unsigned(),
        arms = numbers.iter().map(arm).collect::<String>(),
    )
}

fn map_case(&Program { seed, number, widest, .. }: &Program, kernel: u32) -> String {
    let new = format!("Kernel{kernel}::new(context, {number}, it.shift, &it.words, &it.halves)");
    format!(
        "        {CASE}::new::<{word}>({seed}, program_{number}::run, \
         |context, it| Box::new({new})),\n",
        word = widest.unsigned(),
    )
}

fn grid_kernel(number: u32, Workgroup { size: [x, y], is_fixed }: Workgroup) -> String {
    let options = if is_fixed { format!("(workgroup_size({x}, {y}))") } else { String::new() };
    format!(
        "#[twinkernel::gpu_kernel{options}]
fn grid_{number}(t: twinkernel::Thread, shift: u32, words: &[u32], out: &mut [u32], #[shared] tile: &mut [u32; {TILE}]) {{
    let result = program_{number}::run(t, shift, words, tile);
    if t.in_grid() {{
        out[t.index()] = result;
    }}
}}
"
    )
}

fn grid_case(
    &Program { seed, number, .. }: &Program,
    workgroup: Workgroup,
    lines: usize,
) -> String {
    let launch = format!("Grid{number}::new(context).launch(grid, shift, words, out)");
    format!(
        "        {GRID_CASE} {{ seed: {seed}, workgroup: {:?}, plain: plain_{number}::run, \
         lines_to_plain: {lines}, launch: |context, grid, shift, words, out| {launch} }},\n",
        workgroup.size,
    )
}
