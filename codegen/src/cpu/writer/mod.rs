//! Writes the body of one function as Rust text.
//!
//! One writer serves both modes: scalar code is lane code in which everything is uniform.

mod branches;
mod call;
mod control;
mod frames;
mod location;
mod memory;
mod operation;
mod thread;

pub use location::Location;

use super::cost::{Cost, bytes_of, time};
use super::syntax::{LANES, Shape, Value, list, type_name, vector_name, zero};
use super::unit::{Functions, Mode, Unit};
use frames::Frame;
use std::collections::{HashMap, HashSet};
use std::fmt::{Arguments, Display, Write};
use twinkernel_ir::{
    Function, FunctionId, LocalId, Operand, Operation, Place, Root, Scalar, Statement, Type,
    ValueId, walk,
};

/// What the code is part of, which decides where faults and jumps out of it go.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Function,
    /// The loop over a map's items, with `_n` as the item.
    ItemLoop,
    /// A phase of a grid kernel. A jump out of it makes the threads due for the phase given here.
    Phase(&'a dyn Fn(&Statement) -> Option<usize>),
}

/// How a local is held.
#[derive(Clone)]
pub struct Variable {
    pub value: Value,
    /// How many frames were open where it was declared. Lanes that wait in those never read it.
    depth: usize,
    /// It outlives the phase.
    is_kept: bool,
}

/// A scalar test which, if it holds, proves that a comparison is `value` in all lanes.
#[derive(Clone)]
struct Proof {
    test: String,
    value: bool,
}

pub struct Writer<'a> {
    unit: &'a Unit<'a>,
    functions: &'a mut Functions,
    id: FunctionId,
    function: &'a Function,
    mode: Mode,
    role: Role<'a>,
    text: String,
    shapes: Vec<Shape>,
    variables: Vec<Option<Variable>>,
    proofs: HashMap<ValueId, Proof>,
    /// For a run that was loaded from a table, and its casts: the lane `_i`, read from there again.
    /// As an index, that is ready sooner than a lane taken out of the vector.
    rereads: HashMap<ValueId, Value>,
    frames: Vec<Frame>,
    /// Some lanes of a strand may be due for a later phase, so kept locals must keep theirs.
    has_parked_lanes: bool,
    /// Some lanes may have left this phase before others, other than by a fault.
    has_parted: bool,
    /// The varying scalar locals that are sometimes loaded where the running lanes agree on them.
    /// Each has a scalar copy `_u3` of the last uniform value stored, which saves picking a lane.
    shadowed: HashSet<LocalId>,
    names: usize,
    cost: Cost,
    /// How often this point is taken to run.
    frequency: f32,
}

impl<'a> Writer<'a> {
    pub fn new(
        unit: &'a Unit<'a>,
        functions: &'a mut Functions,
        id: FunctionId,
        mode: Mode,
        role: Role<'a>,
    ) -> Self {
        let function = &unit.program.functions[id.index()];
        Self {
            unit,
            functions,
            id,
            function,
            mode,
            role,
            text: String::new(),
            shapes: vec![Shape::Uniform; function.values.len()],
            variables: vec![None; function.locals.len()],
            proofs: HashMap::new(),
            rereads: HashMap::new(),
            frames: Vec::new(),
            has_parked_lanes: false,
            has_parted: false,
            shadowed: shadowed_locals(unit, id, mode),
            names: 0,
            cost: Cost::default(),
            frequency: 1.0,
        }
    }

    pub fn finish(self) -> (String, Cost) {
        (self.text, self.cost)
    }

    pub fn line(&mut self, text: Arguments<'_>) {
        let _ = self.text.write_fmt(text);
        self.text.push('\n');
        self.cost.lines += 1;
    }

    /// Counts a variable towards the stack.
    pub fn reserve(&mut self, ty: &Type, shape: Shape) {
        self.cost.bytes += bytes_of(ty, shape);
    }

    pub fn charge(&mut self, time: f32) {
        self.cost.time += time * self.frequency;
    }

    /// Says that the code from here on runs this many times as often.
    pub fn scale(&mut self, factor: f32) {
        self.frequency *= factor;
    }

    /// Declares the function's parameters, and gives their list.
    pub fn parameters(&mut self) -> String {
        let function = self.function;
        list(function.parameters.iter().map(|&parameter| {
            self.shapes[parameter.index()] = self.shape_of(self.id, parameter);
            let value = self.value(parameter);
            self.reserve(&value.ty, value.shape);
            format!("{value}:{}", type_name(&value.ty, value.shape))
        }))
    }

    pub fn value(&self, id: ValueId) -> Value {
        let ty = self.function.values[id.index()].clone();
        Value::new(format!("_v{}", id.0), self.shapes[id.index()], ty)
    }

    pub fn operand(&self, operand: Operand) -> Value {
        match operand {
            Operand::Value(id) => self.value(id),
            Operand::Literal(literal) => Value::literal(literal),
        }
    }

    /// A local's usual name, with its shape and type.
    pub fn local(&self, local: LocalId) -> Value {
        let shape = self.unit.shape(self.mode, |uniformity| uniformity.local(self.id, local));
        Value::new(format!("_x{}", local.0), shape, self.function.locals[local.index()].clone())
    }

    pub fn declare(&mut self, local: LocalId) {
        let value = self.local(local);
        self.line(format_args!("let mut {value}={};", zero(&value.ty, value.shape)));
        self.reserve(&value.ty, value.shape);
        if self.shadowed.contains(&local) {
            self.line(format_args!("let mut _u{}={};", local.0, zero(&value.ty, Shape::Uniform)));
        }
        let variable = Variable { value, depth: self.frames.len(), is_kept: false };
        self.variables[local.index()] = Some(variable);
    }

    /// Says where a local that outlives its phase is.
    pub fn adopt(&mut self, local: LocalId, value: Value) {
        self.reserve(&value.ty, value.shape);
        self.variables[local.index()] = Some(Variable { value, depth: 0, is_kept: true });
    }

    /// The scalar copy of a place that is a shadowed local.
    fn shadow(&self, place: &Place) -> Option<String> {
        let Root::Local(local) = place.root else { return None };
        let is_kept = self.variables[local.index()].as_ref()?.is_kept;
        (self.shadowed.contains(&local) && !is_kept).then(|| format!("_u{}", local.0))
    }

    fn shape_of(&self, function: FunctionId, value: ValueId) -> Shape {
        self.unit.shape(self.mode, |uniformity| uniformity.value(function, value))
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// Puts any expression in a new variable.
    pub fn temporary(&mut self, expression: impl Display, shape: Shape, ty: Type) -> Value {
        let value = Value::new(format!("_a{}", self.fresh()), shape, ty);
        self.line(format_args!("let mut {value}={expression};"));
        self.reserve(&value.ty, shape);
        value
    }

    /// Runs the scalar code that `body` writes for each running lane `_i`.
    fn each_lane(&mut self, body: impl FnOnce(&mut Self)) {
        self.line(format_args!("for _i in _m.set(){{"));
        self.scale(LANES as f32);
        self.charge(time::LANE_VISIT);
        body(self);
        self.scale(1.0 / LANES as f32);
        self.text.push('}');
    }

    /// A vector of what a scalar expression gives for each running lane `_i`.
    fn by_lane(&mut self, scalar: Scalar, expression: impl FnOnce(&mut Self) -> String) -> Value {
        let array = Type::Array(Type::from(scalar).into(), LANES);
        let array = self.temporary(zero(&array, Shape::Uniform), Shape::Uniform, array);
        self.each_lane(|writer| {
            let expression = expression(writer);
            writer.line(format_args!("{array}[_i]={expression};"));
        });
        let text = format!("{}::from_array(_l,{array})", vector_name(scalar));
        Value::new(text, Shape::Varying, scalar)
    }
}

fn shadowed_locals(unit: &Unit<'_>, id: FunctionId, mode: Mode) -> HashSet<LocalId> {
    let function = &unit.program.functions[id.index()];
    let mut locals = HashSet::new();
    walk(&function.body, &mut |statement| {
        if let Statement::Let(value, Operation::Load(Place { root: Root::Local(local), .. })) =
            *statement
            && function.locals[local.index()].as_scalar().is_some()
            && unit.shape(mode, |uniformity| uniformity.local(id, local)) == Shape::Varying
            && unit.shape(mode, |uniformity| uniformity.value(id, value)) == Shape::Uniform
        {
            locals.insert(local);
        }
    });
    locals
}
