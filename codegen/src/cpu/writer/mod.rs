//! Writes the statements of one function as Rust.
//!
//! One writer serves both targets: scalar code is lane code in which everything is uniform.
//! This file has its state, and each of the others adds the methods for one kind of code.
//!
//! What it writes takes these variables to be in scope:
//!
//! | Variable | Is | Where |
//! |---|---|---|
//! | `args` | the uniforms and the memories | everywhere |
//! | `simd` | the proof that the instruction set is there | on lanes |
//! | `mask` | the running lanes | on lanes |
//! | `lane` | one of them | inside `each_lane` |
//! | `thread` | the first lane's thread | in a phase, and where `Kernel::takes_thread` |
//! | `result` | what the function will return | in a function |
//! | `items`, `index` | the work, and the first lane's item | in the loop over items |
//! | `group`, `gang`, `entered`, `is_pending` | as `grid.rs` describes | in a phase |

mod atomics;
mod branches;
mod call;
mod checks;
mod constructs;
mod elements;
mod function;
mod locals;
mod loops;
mod memory;
mod messages;
mod operation;
mod places;
mod statements;
mod thread;

use super::cost::{Cost, bytes_of, time};
use super::functions::Functions;
use super::kernel::{Kernel, Target};
use super::out::{Emit, Out};
use super::syntax::{LANES, Shape, Value, vector_name, zero};
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use twinkernel_ir::{Function, FunctionId, Label, LocalId, Operand, Scalar, SiteId, Type, ValueId};
use twinkernel_middle::analysis::{Divergence, Phases, Uniformity};

/// What the code is part of, which decides where faults and jumps out of it go.
#[derive(Clone, Copy)]
pub enum Enclosure<'a> {
    Function,
    /// The loop over a map's items.
    ItemLoop,
    /// The block `'run` in that loop, which gives way to the general code at any failed check.
    Run,
    /// One of these phases of a grid kernel.
    Phase(&'a Phases<'a>),
}

/// A piece of structured control flow, at whose end lanes that went different ways reconverge.
struct Construct {
    kind: ConstructKind,
    label: String,
    /// Some `break` names the label.
    is_targeted: bool,
    /// Some lanes may be waiting at the end.
    has_waiting: bool,
    /// Some lanes may never reach the end, though others do.
    has_lost: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ConstructKind {
    /// The whole function or phase.
    Root,
    /// One side of an `if` whose condition varies.
    Branch,
    Block(Label),
    Loop(Label),
    /// The body of a loop, whose end is where `continue` goes.
    Iteration(Label),
}

/// How a local is held.
#[derive(Clone)]
struct Variable {
    value: Value,
    /// How many constructs were open where it was declared. Lanes that wait in those never read it.
    depth: usize,
    /// It outlives the phase.
    is_saved: bool,
}

/// A scalar test which, if it holds, shows that a comparison gives `outcome` in all lanes.
#[derive(Clone)]
struct ScalarTest {
    test: String,
    outcome: bool,
}

pub struct Writer<'a> {
    kernel: &'a Kernel<'a>,
    functions: &'a mut Functions,
    id: FunctionId,
    function: &'a Function,
    target: Target,
    enclosure: Enclosure<'a>,
    out: Out,
    /// The shape that each value got where it was defined.
    shapes: Vec<Shape>,
    variables: Vec<Option<Variable>>,
    /// The locals that have a scalar copy, as `locals.rs` explains.
    scalar_copies: HashSet<LocalId>,
    scalar_tests: HashMap<ValueId, ScalarTest>,
    /// For consecutive loads from a table, and their casts: the load of `lane` alone.
    lane_loads: HashMap<ValueId, Value>,
    /// The open constructs, from the outermost in.
    constructs: Vec<Construct>,
    /// Some lanes of a gang may be pending for a later phase, and will need their saved locals.
    has_lanes_ahead: bool,
    /// Some lanes may have left this phase before others, other than by a fault.
    has_split_gang: bool,
    /// How many numbers have been given out for names.
    serial: usize,
    cost: Cost,
    /// How often this point is taken to run.
    frequency: f32,
}

impl Emit for Writer<'_> {
    fn out(&mut self) -> &mut Out {
        &mut self.out
    }
}

impl<'a> Writer<'a> {
    pub fn new(
        kernel: &'a Kernel<'a>,
        functions: &'a mut Functions,
        id: FunctionId,
        target: Target,
        enclosure: Enclosure<'a>,
    ) -> Self {
        let function = &kernel.program.functions[id.index()];
        Self {
            kernel,
            out: functions.scalar.fork(),
            functions,
            id,
            function,
            target,
            enclosure,
            shapes: vec![Shape::Uniform; function.values.len()],
            variables: vec![None; function.locals.len()],
            scalar_copies: Self::locals_with_scalar_copies(kernel, id, target),
            scalar_tests: HashMap::new(),
            lane_loads: HashMap::new(),
            constructs: Vec::new(),
            has_lanes_ahead: false,
            has_split_gang: false,
            serial: 0,
            cost: Cost::default(),
            frequency: 1.0,
        }
    }

    pub fn finish(self) -> (Out, Cost) {
        let lines = self.cost.lines + self.out.lines();
        (self.out, Cost { lines, ..self.cost })
    }

    /// Counts a variable towards the stack.
    pub fn reserve(&mut self, ty: &Type, shape: Shape) {
        self.cost.bytes += bytes_of(ty, shape);
    }

    /// Counts an operation towards the time.
    pub fn charge(&mut self, time: f32) {
        self.cost.time += time * self.frequency;
    }

    /// Takes what `body` writes to run `factor` times as often as the code around it.
    pub fn weighted<T>(&mut self, factor: f32, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frequency;
        self.frequency *= factor;
        let result = body(self);
        self.frequency = outer;
        result
    }

    /// Names the user's line in a comment.
    pub fn comment_on(&mut self, site: SiteId, what: impl Display) {
        let site = &self.kernel.program.sites[site.index()];
        self.comment(format_args!("{}:{}: {what}", site.file, site.line));
    }

    /// A value has the number that it has in the printed IR, unless it is a map's item.
    pub fn value(&self, id: ValueId) -> Value {
        let item = match self.id == self.kernel.program.entry_id() {
            true => self.function.parameters.iter().position(|&parameter| parameter == id),
            false => None,
        };
        let name = match item {
            Some(position) => format!("item_{}", self.kernel.names.items[position]),
            None => format!("v{}", id.0),
        };
        Value::new(name, self.shapes[id.index()], self.function.values[id.index()].clone())
    }

    pub fn operand(&self, operand: Operand) -> Value {
        match operand {
            Operand::Value(id) => self.value(id),
            Operand::Literal(literal) => Value::literal(literal),
        }
    }

    fn shape(&self, divergence: impl FnOnce(&Uniformity) -> Divergence) -> Shape {
        self.kernel.shape(self.target, divergence)
    }

    fn parameter_shape(&self, function: FunctionId, parameter: ValueId) -> Shape {
        match self.kernel.lane == Some((function, parameter)) {
            true => Shape::Consecutive,
            false => self.shape(|uniformity| uniformity.value(function, parameter)),
        }
    }

    /// A name that nothing else in this function has.
    fn fresh(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }

    /// Gives an expression this name.
    pub fn bind(&mut self, name: String, expression: Value) -> Value {
        writeln!(self, "let {name} = {expression};");
        self.reserve(&expression.ty, expression.shape);
        Value { text: name, ..expression }
    }

    /// Gives an expression a new name.
    fn temporary(&mut self, stem: &str, expression: Value) -> Value {
        let name = self.fresh(stem);
        self.bind(name, expression)
    }

    /// Puts an expression in a new variable that can be assigned.
    fn variable(&mut self, stem: &str, initial: Value) -> Value {
        let name = self.fresh(stem);
        self.bind_mutable(name, initial)
    }

    fn bind_mutable(&mut self, name: String, initial: Value) -> Value {
        let bound = self.bind(format!("mut {name}"), initial);
        Value { text: name, ..bound }
    }

    /// Runs the scalar code that `body` writes for each running `lane`.
    fn each_lane(&mut self, body: impl FnOnce(&mut Self)) {
        self.block("for lane in mask.to_set()", |writer| {
            writer.weighted(LANES as f32, |writer| {
                writer.charge(time::LANE_VISIT);
                body(writer);
            });
        });
    }

    /// A vector of what a scalar expression gives for each running `lane`.
    fn by_lane(&mut self, scalar: Scalar, expression: impl FnOnce(&mut Self) -> String) -> Value {
        let array = Type::Array(Type::from(scalar).into(), LANES);
        let array = self.variable("by_lane", zeros(&array, Shape::Uniform));
        self.each_lane(|writer| {
            let expression = expression(writer);
            writeln!(writer, "{array}[lane] = {expression};");
        });
        let vector = format!("{}::from_array(simd, {array})", vector_name(scalar));
        Value::new(vector, Shape::Varying, scalar)
    }
}

fn zeros(ty: &Type, shape: Shape) -> Value {
    Value::new(zero(ty, shape), shape, ty.clone())
}
