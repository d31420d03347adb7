//! Grid kernels with barriers and faults, which have no race and one right outcome.
//!
//! A thread has two numbers. `trace` takes in what other threads store. `own` never does, and only
//! it decides faults, so no fault can cause or hide another.

use super::{Generator, Widest};

/// The shared memory has an element for each thread, and then one for each loop that waits.
const MOST_THREADS: usize = 64;
pub const TILE: usize = MOST_THREADS + 4;

const WORKGROUPS: &[[usize; 2]] =
    &[[4, 1], [8, 3], [16, 1], [17, 1], [5, 5], [32, 2], [40, 1], [64, 1]];

const PARAMETERS: &str = "t: Thread, shift: u32, words: &[u32]";
const STIR: &str =
    "fn stir(a: u32, b: u32) -> u32 { (a ^ b).wrapping_mul(2654435761).rotate_left(13) ^ 1 }";

/// Checks that a few threads of the grid fail. `$` is the condition for that.
const FAULTS: &[&str] = &[
    "assert!(!($), \"{own:#x} after {:?}\", (trace, words));",
    "own /= u32::from(!($));",
    "if $ { own ^= words[words.len() + own as usize % 2]; }",
    "trace ^= kept[usize::from($) * 99];",
];

#[derive(Clone, Copy)]
pub struct Workgroup {
    pub size: [usize; 2],
    /// The attribute gives the size, and not only the launch.
    pub is_fixed: bool,
}

/// What may be written at some point.
#[derive(Clone)]
struct Context {
    /// The whole workgroup gets here together, so it can have a barrier.
    is_uniform: bool,
    /// Getting here does not depend on other threads, so `own` can change, and faults can happen.
    is_independent: bool,
    /// The loops that a jump can leave, and whether each is uniform.
    loops: Vec<(String, bool)>,
    /// The variables that the workgroup agrees on.
    uniforms: Vec<String>,
}

struct GridWriter {
    g: Generator,
    threads: usize,
    /// Each with the context that it was written for.
    helpers: Vec<(String, Context)>,
    next_slot: usize,
}

/// The items of a module with a function `run`, which gives one thread's result.
pub fn grid_program(seed: u32) -> (Workgroup, Vec<String>) {
    let mut g = Generator::new(seed, Widest::Bits32);
    g.style.faults = g.chance(50);
    g.budget = 24;
    g.require_item(STIR);
    let workgroup = Workgroup { size: g.pick(WORKGROUPS), is_fixed: g.chance(50) };
    let threads = workgroup.size.iter().product();
    let mut writer = GridWriter { g, threads, helpers: Vec::new(), next_slot: MOST_THREADS };
    let context = Context::of_function(true, true);
    let heading = format!("pub fn run({PARAMETERS}, tile: &mut [u32; {TILE}]) -> u32");
    writer.function(
        &heading,
        |writer| {
            writer.line("let mut own = stir(t.index() as u32, shift);");
            writer.line("let mut trace = t.local_index() as u32;");
            (0..writer.g.between(4, 8)).for_each(|_| writer.statement(&context));
        },
        "stir(own, trace)",
    );
    (workgroup, writer.g.items)
}

impl Context {
    fn of_function(is_uniform: bool, is_independent: bool) -> Self {
        let uniforms = ["shift", "(t.group_index() as u32)"].map(str::to_owned).into();
        Self { is_uniform, is_independent, loops: Vec::new(), uniforms }
    }

    /// For code that only some threads reach, as `variable` decides.
    fn steered_by(&self, variable: &str) -> Self {
        let is_independent = self.is_independent && variable == "own";
        let mut loops = self.loops.clone();
        // A jump would take what the rest of the loop may do from it.
        loops.retain(|(_, is_uniform)| !is_uniform && is_independent == self.is_independent);
        Self { is_uniform: false, is_independent, loops, uniforms: self.uniforms.clone() }
    }
}

impl GridWriter {
    fn line(&mut self, line: impl Into<String>) {
        self.g.line(line.into());
    }

    /// Writes `heading { .. }`.
    fn block(&mut self, heading: &str, body: impl FnOnce(&mut Self)) {
        let start = self.g.lines.len();
        self.g.nesting += 1;
        body(self);
        self.g.nesting -= 1;
        let body = self.g.lines.split_off(start);
        self.g.indented(heading, |g| g.lines.extend(body));
    }

    fn statements(&mut self, context: &Context) {
        (0..self.g.between(1, 3)).for_each(|_| self.statement(context));
    }

    /// `kept` is a private array, which has to outlive barriers.
    fn function(&mut self, heading: &str, body: impl FnOnce(&mut Self), result: &str) {
        let (start, len) = (self.g.lines.len(), self.g.pick(&[3, 20]));
        self.block(heading, |writer| {
            writer.line(format!("let mut kept = [0u32; {len}];"));
            body(writer);
            writer.line("trace ^= kept[own as usize % kept.len()];");
            writer.line(result);
        });
        let lines = self.g.lines.split_off(start);
        self.g.add_item(lines);
    }

    fn statement(&mut self, context: &Context) {
        self.g.budget = self.g.budget.saturating_sub(1);
        match self.g.below(20) {
            0..=3 if context.is_uniform => self.exchange(),
            4 if context.is_uniform => self.line("t.barrier();"),
            5..=7 if context.is_independent && self.g.style.faults => {
                let rare = format!("own % {} == 7 && t.in_grid()", self.g.between(60, 400));
                let check = self.g.pick(FAULTS).replace('$', &rare);
                self.line(check);
            }
            8 | 9 if !context.loops.is_empty() => self.jump(context),
            _ if self.g.is_crowded() => self.update(context),
            10..=12 => self.conditional(context),
            13..=15 => self.counted_loop(context),
            16 if context.is_uniform && self.next_slot < TILE => self.waiting_loop(context),
            17 | 18 => self.call(context),
            _ => self.update(context),
        }
    }

    fn update(&mut self, context: &Context) {
        let uniform = self.g.pick(&context.uniforms);
        let line = match self.g.below(5) {
            0 | 1 if context.is_independent => format!("own = stir(own, {uniform});"),
            2 => "kept[trace as usize % kept.len()] ^= own;".to_owned(),
            3 => "trace ^= words.get(trace as usize % 8).copied().unwrap_or(5);".to_owned(),
            _ => format!("trace = stir(trace, {uniform});"),
        };
        self.line(line);
    }

    /// It is one line, so that the shrinker cannot make a race of it.
    fn exchange(&mut self) {
        let threads = self.threads;
        let store = self.g.pick(&[
            "tile[t.local_index()] = trace;",
            "tile[t.local_index()] ^= own;",
            "if trace % 3 != 0 { tile[t.local_index()] = own; }",
        ]);
        let index = self.g.pick(&["t.local_index() + 1", "trace as usize", "shift as usize"]);
        let load = format!("trace = stir(trace, tile[({index}) % {threads}]);");
        self.line(format!("{store} t.barrier(); {load} t.barrier();"));
    }

    /// What a branch or a loop depends on, and the context inside it.
    fn steering(&mut self, context: &Context) -> (String, Context) {
        if context.is_uniform && self.g.chance(60) {
            return (self.g.pick(&context.uniforms), context.clone());
        }
        let variable = self.g.pick(&["own", "trace"]);
        (variable.to_owned(), context.steered_by(variable))
    }

    fn conditional(&mut self, context: &Context) {
        let ((variable, inside), divisor) = (self.steering(context), self.g.between(2, 4));
        self.block(&format!("if {variable} % {divisor} != 1"), |writer| writer.statements(&inside));
        if self.g.chance(40) {
            self.block("else", |writer| writer.statements(&inside));
        }
    }

    fn counted_loop(&mut self, context: &Context) {
        let (variable, mut inside) = self.steering(context);
        let (label, counter) = (self.g.fresh("'l"), self.g.fresh("round"));
        inside.loops.push((label.clone(), inside.is_uniform));
        if inside.is_uniform {
            inside.uniforms.push(counter.clone());
        }
        let (heading, countdown) = match self.g.below(3) {
            0 => (format!("{label}: for {counter} in 0..{variable} % 4"), String::new()),
            1 => (format!("{label}: for {counter} in 1..={variable} % 3"), String::new()),
            _ => (
                format!("let mut {counter} = {variable} % 8; {label}: while {counter} > 0"),
                format!("{counter} /= 2;"),
            ),
        };
        self.block(&heading, |writer| {
            writer.line(countdown);
            writer.statements(&inside);
        });
    }

    /// A loop that ends when one thread has counted down, so it never would if that one faulted.
    fn waiting_loop(&mut self, context: &Context) {
        let (slot, thread) = (self.next_slot, self.g.below(self.threads));
        self.next_slot += 1;
        let inside = Context { is_independent: false, loops: Vec::new(), ..context.clone() };
        let start = format!("if t.local_index() == 0 {{ tile[{slot}] = 2; }}");
        self.block(&format!("{start} while t.uniform_load(&tile[{slot}]) > 0"), |writer| {
            writer.line(format!("if t.local_index() == {thread} {{ tile[{slot}] -= 1; }}"));
            writer.statements(&inside);
        });
    }

    fn jump(&mut self, context: &Context) {
        let (label, _) = self.g.pick(&context.loops);
        let variable = match (context.is_uniform, context.is_independent) {
            (true, _) => self.g.pick(&context.uniforms),
            (false, true) => "own".to_owned(),
            (false, false) => "trace".to_owned(),
        };
        let keyword = self.g.pick(&["break", "continue"]);
        self.line(format!("if {variable} % 3 == 1 {{ {keyword} {label}; }}"));
    }

    fn call(&mut self, context: &Context) {
        let fits = |(_, needs): &&(String, Context)| {
            needs.is_uniform <= context.is_uniform && needs.is_independent <= context.is_independent
        };
        let known = self.helpers.iter().rfind(fits).map(|(name, _)| name.clone());
        let name = known.filter(|_| self.g.chance(60)).unwrap_or_else(|| self.helper(context));
        self.line(format!("(own, trace) = {name}(t, shift, words, tile, own, trace);"));
    }

    fn helper(&mut self, caller: &Context) -> String {
        let name = self.g.fresh("helper");
        let context = Context::of_function(caller.is_uniform, caller.is_independent);
        let parameters =
            format!("{PARAMETERS}, tile: &mut [u32; {TILE}], mut own: u32, mut trace: u32");
        let body = |writer: &mut Self| {
            writer.statements(&context);
            if writer.g.chance(40) {
                writer.line("if shift % 2 == 0 { return (own, trace); }");
            }
            writer.statements(&context);
        };
        self.function(&format!("fn {name}({parameters}) -> (u32, u32)"), body, "(own, trace)");
        self.helpers.push((name.clone(), context));
        name
    }
}
