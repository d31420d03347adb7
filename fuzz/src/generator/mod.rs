//! Writes a random program that rustc accepts and that always ends.
//!
//! A program is a `#[gpu] mod` with a function `run`. It hashes what it computes, in order, into a
//! trace, and gives the trace as it was after each of its top-level statements. So the first
//! output that differs points at a statement.

mod adapter;
mod array_vec;
mod borrow;
mod branch_chain;
mod capture;
mod clash;
mod control;
mod core_traits;
mod expression;
mod grammar;
mod grid;
mod indirect;
mod integers;
mod item;
mod iterator;
mod pattern;
mod recursion;
mod scope;
mod statement;
mod template;
mod text;
mod types;
mod wide;

pub use grid::{TILE, Workgroup, grid_program};
pub use integers::ALL_INTEGERS;
pub use types::Widest;

use rand::{Rng, SeedableRng, rngs::SmallRng};
use scope::{Access, Kind, Scope};
use std::mem::{replace, take};
use types::{Type, U32, list, signed, unsigned};

/// How many values a program gives.
pub const OUTPUTS: usize = 4;

/// How deep expressions nest.
const DEPTH: u32 = 3;
/// How deep statements and functions nest.
const NESTING: u32 = 4;
/// How many inner expressions a top-level statement has, at most.
const BUDGET: u32 = 16;

/// The parameters of `run`: two that change from item to item, a uniform and two tables.
pub fn parameters(widest: Widest) -> [(&'static str, String); 5] {
    inputs(widest).map(|(name, kind)| match kind {
        Kind::Slice(element) => (name, format!("&[{element}]")),
        Kind::Value(ty) => (name, ty.to_string()),
        _ => unreachable!("inputs are values and slices"),
    })
}

fn inputs(widest: Widest) -> [(&'static str, Kind); 5] {
    let (single, float) = (Type::Float { bits: 32 }, Type::Float { bits: widest.bits() });
    let bytes = Type::Array(unsigned(8).into(), 3);
    let a = vec![unsigned(8), widest.unsigned(), signed(16), single, Type::Bool, U32];
    let b = vec![signed(8), float, unsigned(16), widest.signed(), signed(32), bytes];
    [
        ("a", Kind::Value(Type::Tuple(a))),
        ("b", Kind::Value(Type::Tuple(b))),
        ("shift", Kind::Value(signed(32))),
        ("words", Kind::Slice(U32)),
        ("halves", Kind::Slice(signed(16))),
    ]
}

/// The items of a module with the function `run`. A wide one has the blocks of `wide.rs` too.
pub fn map_program(seed: u32, is_wide: bool, widest: Widest) -> Vec<String> {
    let mut generator = Generator::new(seed, widest);
    let run = generator.collect_lines(|g| g.run_function(is_wide));
    [generator.items, run].concat()
}

/// What a program may do beyond computing values.
#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    faults: bool,
    overflows: bool,
}

/// Where the code that is being written can jump to.
#[derive(Default)]
struct Flow {
    exits: Vec<Exit>,
    returns: Option<Returns>,
}

#[derive(Clone)]
struct Exit {
    label: String,
    is_loop: bool,
    value: Option<Type>,
}

#[derive(Clone)]
enum Returns {
    Value(Type),
    Trace,
}

struct Generator {
    random: SmallRng,
    widest: Widest,
    /// Its seed is one of [`ALL_INTEGERS`].
    has_all_integers: bool,
    style: Style,
    topic: wide::Topic,
    names: usize,
    budget: u32,
    depth: u32,
    nesting: u32,
    scope: Scope,
    flow: Flow,
    definitions: item::Definitions,
    trait_methods: Vec<clash::TraitMethod>,
    items: Vec<String>,
    lines: Vec<String>,
}

impl Generator {
    fn new(seed: u32, widest: Widest) -> Self {
        let mut random = SmallRng::seed_from_u64(seed.into());
        Self {
            style: Style { faults: random.random_bool(0.25), overflows: random.random_bool(0.2) },
            topic: wide::topic_of(seed),
            random,
            widest,
            has_all_integers: ALL_INTEGERS.contains(&seed),
            names: 0,
            budget: 0,
            depth: 0,
            nesting: 0,
            scope: Scope::default(),
            flow: Flow { exits: Vec::new(), returns: Some(Returns::Trace) },
            definitions: item::Definitions::default(),
            trait_methods: Vec::new(),
            items: Vec::new(),
            lines: Vec::new(),
        }
    }

    fn run_function(&mut self, is_wide: bool) {
        for (name, kind) in inputs(self.widest) {
            self.declare(name, kind, Access::Read);
        }
        self.declare("trace", Kind::Trace, Access::Write);
        let parameters = list(parameters(self.widest).map(|(name, ty)| format!("{name}: {ty}")));
        let word = self.widest.unsigned();
        self.indented(&format!("pub fn run({parameters}) -> [{word}; {OUTPUTS}]"), |g| {
            g.line(format!("let mut trace = 0{word};"));
            for output in 0..OUTPUTS {
                g.budget = BUDGET;
                if is_wide && g.chance(80) {
                    g.topic_block()
                } else if output == 0 {
                    g.binding_statement()
                } else {
                    g.statement()
                }
                if output + 1 == OUTPUTS {
                    g.observe_variables(Access::Write, 0);
                }
                g.line(format!("let output_{output} = trace;"));
            }
            g.line(format!("[{}]", list((0..OUTPUTS).map(|output| format!("output_{output}")))));
        });
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.random_range(0..end)
    }

    fn between(&mut self, first: usize, last: usize) -> usize {
        self.random.random_range(first..=last)
    }

    fn bits(&mut self) -> u64 {
        self.random.random()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Whether expressions must be leaves from here on.
    fn is_exhausted(&self) -> bool {
        self.budget == 0 || self.depth >= DEPTH
    }

    /// Whether there is no room for a block or a function.
    fn is_crowded(&self) -> bool {
        self.budget == 0 || self.nesting >= NESTING
    }

    fn nested<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        self.budget = self.budget.saturating_sub(1);
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    /// Writes the inside of a loop or a labelled block.
    fn enclosed<R>(&mut self, exit: Exit, write: impl FnOnce(&mut Self) -> R) -> R {
        self.flow.exits.push(exit);
        let result = write(self);
        self.flow.exits.pop();
        result
    }

    /// Writes code that cannot jump out, except by returning a `result`.
    fn in_closure<R>(&mut self, result: Option<&Type>, write: impl FnOnce(&mut Self) -> R) -> R {
        let flow = Flow { exits: Vec::new(), returns: result.cloned().map(Returns::Value) };
        let outer = replace(&mut self.flow, flow);
        let written = self.scoped(write);
        self.flow = outer;
        written
    }

    fn line(&mut self, line: String) {
        self.lines.extend((!line.is_empty()).then_some(line));
    }

    fn add_item(&mut self, lines: Vec<String>) {
        self.items.extend(lines);
    }

    fn collect_lines(&mut self, write: impl FnOnce(&mut Self)) -> Vec<String> {
        let outer = take(&mut self.lines);
        write(self);
        replace(&mut self.lines, outer)
    }

    /// Statements for the inside of an expression. rustc and a kernel may differ on which line of
    /// a long expression a panic belongs to, so each stays on one.
    fn on_one_line(&mut self, write: impl FnOnce(&mut Self)) -> String {
        self.collect_lines(write).iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
    }

    /// Writes `heading { .. }`.
    fn indented(&mut self, heading: &str, write: impl FnOnce(&mut Self)) {
        self.nesting += 1;
        let body = self.collect_lines(|g| g.scoped(write));
        self.nesting -= 1;
        self.line(format!("{heading} {{").trim_start().to_owned());
        self.lines.extend(body.iter().map(|line| format!("    {line}")));
        self.line("}".to_owned());
    }
}
