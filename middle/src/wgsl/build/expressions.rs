//! Appends expressions to a function.
//!
//! naga evaluates an expression of constants when it parses the shader, and refuses much that Rust
//! allows, such as an overflow or an infinity. So no such expression is ever built here.

use super::declarations::Builtin;
use super::types::widened;
use super::{Array, NOWHERE, Shader, Value};
use naga::{BinaryOperator, Expression, MathFunction, UnaryOperator};
use std::collections::HashMap;
use twinkernel_ir::shader::{LaunchWord, Setting};
use twinkernel_ir::{ConstantId, Literal, Scalar, ThreadQuery, Type};

/// A deeper expression gets a name, because the parser limits nesting.
const DEEPEST: u8 = 6;

pub struct Builder<'s, 'p> {
    pub shader: &'s mut Shader<'p>,
    pub function: naga::Function,
    /// What steers a barrier here must be uniform by WGSL's rules.
    pub has_barriers: bool,
    pub(super) is_entry_point: bool,
    /// Those that it has been given so far.
    pub(super) builtins: Vec<(Builtin, Value)>,
    /// The block that statements are added to.
    pub(super) block: naga::Block,
    /// How many loops are around it.
    pub(super) loops: u32,
    /// The expressions from here on have no `Emit` statement yet.
    unemitted: usize,
    notes: Vec<Note>,
    /// The start of the function, unless that is being added to.
    prologue: Option<naga::Block>,
    invariants: HashMap<Invariant, Value>,
}

/// What a function computes once, at its start.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Invariant {
    Launch(LaunchWord),
    Offset(Array),
    HiddenZero(Setting),
    MagnitudeMask,
    NanMask,
    Table(ConstantId),
    ScratchColumn,
    ScratchStride,
    Thread { query: ThreadQuery, is_padded: bool },
}

#[derive(Clone, Copy)]
struct Note {
    is_constant: bool,
    /// 0 if it is written as a name.
    depth: u8,
    loops: u32,
}

impl<'s, 'p> Builder<'s, 'p> {
    pub fn new(shader: &'s mut Shader<'p>, name: &str) -> Self {
        let function = naga::Function { name: Some(name.to_lowercase()), ..Default::default() };
        Self {
            shader,
            function,
            has_barriers: false,
            is_entry_point: false,
            builtins: Vec::new(),
            block: naga::Block::new(),
            loops: 0,
            unemitted: 0,
            notes: Vec::new(),
            prologue: Some(naga::Block::new()),
            invariants: HashMap::new(),
        }
    }

    pub fn entry_point(shader: &'s mut Shader<'p>) -> Self {
        Self { is_entry_point: true, ..Self::new(shader, "main") }
    }

    pub fn take_function(&mut self) -> naga::Function {
        let mut body = self.prologue.take().expect("the start is not being added to");
        body.extend_block(self.open());
        naga::Function { body, ..std::mem::take(&mut self.function) }
    }

    /// Adds code to the start of the function.
    pub fn at_start<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let Some(prologue) = self.prologue.take() else { return build(self) };
        let (current, loops) = (self.close(prologue), std::mem::take(&mut self.loops));
        let result = build(self);
        (self.prologue, self.loops) = (Some(self.close(current)), loops);
        result
    }

    pub(super) fn invariant(
        &mut self,
        key: Invariant,
        build: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if let Some(known) = self.invariants.get(&key) {
            return *known;
        }
        let value = self.at_start(build);
        self.invariants.insert(key, value);
        value
    }

    pub(super) fn emit_pending(&mut self) {
        if self.unemitted < self.notes.len() {
            let pending = self.function.expressions.range_from(self.unemitted);
            self.block.push(naga::Statement::Emit(pending), NOWHERE);
            self.unemitted = self.notes.len();
        }
    }

    /// An expression that is not emitted: a constant, a variable or the result of a statement.
    pub fn leaf(&mut self, expression: Expression) -> Value {
        self.emit_pending();
        self.unemitted += 1;
        let is_constant = matches!(
            expression,
            Expression::Literal(_) | Expression::ZeroValue(_) | Expression::Override(_)
        );
        self.notes.push(Note { is_constant, depth: 0, loops: self.loops });
        self.function.expressions.append(expression, NOWHERE)
    }

    fn node(&mut self, expression: Expression, operands: &[Value]) -> Value {
        let mut note = Note { is_constant: !operands.is_empty(), depth: 0, loops: self.loops };
        for &operand in operands {
            self.pin(operand);
            note.is_constant &= self.notes[operand.index()].is_constant;
            note.depth = note.depth.max(self.notes[operand.index()].depth + 1);
        }
        self.notes.push(note);
        self.function.expressions.append(expression, NOWHERE)
    }

    /// The writer moves an expression that is used once to that use. This stops it from making a
    /// very deep one, and from moving work into a loop.
    pub fn pin(&mut self, value: Value) {
        let note = &mut self.notes[value.index()];
        if note.depth >= DEEPEST || (note.depth > 0 && note.loops < self.loops) {
            note.depth = 0;
            self.function.named_expressions.insert(value, "v".into());
        }
    }

    /// The same value, in a form that naga does not evaluate. A driver still does.
    pub fn hidden(&mut self, value: Value) -> Value {
        if !self.notes[value.index()].is_constant {
            return value;
        }
        let ty = match self.function.expressions[value] {
            Expression::Override(handle) => self.shader.module.overrides[handle].ty,
            Expression::ZeroValue(ty) | Expression::Compose { ty, .. } => ty,
            Expression::Literal(literal) => self.shader.module.types.insert(
                naga::Type { name: None, inner: naga::TypeInner::Scalar(literal.scalar()) },
                NOWHERE,
            ),
            _ => return value,
        };
        let variable = self.local_of("known", ty);
        self.store(variable, value);
        self.load(variable)
    }

    fn at_run_time<const N: usize>(&mut self, mut operands: [Value; N]) -> [Value; N] {
        if operands.iter().all(|operand| self.notes[operand.index()].is_constant) {
            operands[0] = self.hidden(operands[0]);
        }
        operands
    }

    pub fn word(&mut self, word: u32) -> Value {
        self.leaf(Expression::Literal(naga::Literal::U32(word)))
    }

    pub(super) fn as_word(&self, value: Value) -> Option<u32> {
        match self.function.expressions[value] {
            Expression::Literal(naga::Literal::U32(word)) => Some(word),
            _ => None,
        }
    }

    pub(super) fn as_literal(&self, value: Value) -> Option<naga::Literal> {
        match self.function.expressions[value] {
            Expression::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// The low bits of a number, as the type that holds an integer.
    pub fn integer(&mut self, scalar: Scalar, number: i128) -> Value {
        self.literal(Literal::from_bits(widened(scalar), number as u64))
    }

    pub fn literal(&mut self, literal: Literal) -> Value {
        let (scalar, bits) = (self.shader.stand_in(literal.scalar()), literal.bits());
        if self.shader.is_pair(scalar) {
            let halves = [bits, bits >> 32].map(|half| self.word(half as u32));
            return self.join_halves(halves, scalar);
        }
        if scalar.is_float() && !literal.float().is_finite() {
            return self.non_finite(literal);
        }
        // naga writes it with the fewest digits, which round to it but are too large for Tint.
        if scalar == Scalar::F32 && literal.float().abs() == f32::MAX.into() {
            let bits = self.word(bits as u32);
            return self.bitcast(bits, scalar);
        }
        self.shader.scalar(scalar);
        self.leaf(Expression::Literal(match widened(scalar) {
            Scalar::Bool => naga::Literal::Bool(bits != 0),
            Scalar::I32 => naga::Literal::I32(literal.integer() as i32),
            Scalar::F32 => naga::Literal::F32(f32::from_bits(bits as u32)),
            Scalar::U64 => naga::Literal::U64(bits),
            Scalar::I64 => naga::Literal::I64(bits as i64),
            Scalar::F64 => naga::Literal::F64(f64::from_bits(bits)),
            _ => naga::Literal::U32(bits as u32),
        }))
    }

    pub fn zero(&mut self, ty: &Type) -> Value {
        if let Some(scalar) = ty.as_scalar() {
            return self.literal(Literal::zero(scalar));
        }
        let ty = self.shader.ty(ty);
        self.leaf(Expression::ZeroValue(ty))
    }

    pub fn compose(&mut self, ty: &Type, parts: Vec<Value>) -> Value {
        if ty.size() == 0 {
            return self.zero(ty);
        }
        let ty = self.shader.ty(ty);
        self.node(Expression::Compose { ty, components: parts.clone() }, &parts)
    }

    /// A part of a value, or a pointer to a part.
    pub fn part(&mut self, whole: Value, index: u32) -> Value {
        let base = self.hidden(whole);
        self.node(Expression::AccessIndex { base, index }, &[base])
    }

    /// Like `part`. A literal index must be in range.
    pub fn element(&mut self, array: Value, index: Value) -> Value {
        if let Some(index) = self.as_word(index) {
            return self.part(array, index);
        }
        let index = if self.is_private(array) { self.copy_of_index(index) } else { index };
        let (base, index) = (self.hidden(array), self.hidden(index));
        self.node(Expression::Access { base, index }, &[base, index])
    }

    fn is_private(&self, pointer: Value) -> bool {
        match self.function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                self.is_private(base)
            }
            Expression::GlobalVariable(global) => {
                self.shader.module.global_variables[global].space == naga::AddressSpace::Private
            }
            Expression::LocalVariable(_) => true,
            _ => false,
        }
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.node(Expression::Load { pointer }, &[])
    }

    pub(super) fn unary(&mut self, op: UnaryOperator, operand: Value) -> Value {
        let expr = self.hidden(operand);
        self.node(Expression::Unary { op, expr }, &[expr])
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.unary(UnaryOperator::LogicalNot, condition)
    }

    /// naga's own operator, which is not always Rust's.
    pub fn apply(&mut self, op: BinaryOperator, left: Value, right: Value) -> Value {
        let [left, right] = self.at_run_time([left, right]);
        self.node(Expression::Binary { op, left, right }, &[left, right])
    }

    /// `apply` with a `u32` on the right.
    pub fn apply_word(&mut self, op: BinaryOperator, left: Value, right: u32) -> Value {
        use BinaryOperator::{Add, Divide, Multiply, ShiftLeft, ShiftRight};
        match (op, self.as_word(left), right) {
            (Add | ShiftLeft | ShiftRight, _, 0) | (Multiply | Divide, _, 1) => left,
            (Add, Some(left), _) => self.word(left.wrapping_add(right)),
            (Multiply, Some(left), _) => self.word(left.wrapping_mul(right)),
            _ => {
                let right = self.word(right);
                self.apply(op, left, right)
            }
        }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let operands @ [condition, accept, reject] = self.at_run_time([condition, then, otherwise]);
        self.node(Expression::Select { condition, accept, reject }, &operands)
    }

    pub fn math<const N: usize>(&mut self, fun: MathFunction, operands: [Value; N]) -> Value {
        let operands = self.at_run_time(operands);
        let [arg1, arg2] = [1, 2].map(|index| operands.get(index).copied());
        self.node(Expression::Math { fun, arg: operands[0], arg1, arg2, arg3: None }, &operands)
    }

    /// naga's own conversion.
    pub(super) fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let (expr, target) = (self.hidden(value), self.shader.scalar(to));
        self.node(Expression::As { expr, target }, &[expr])
    }

    /// Between the types that hold two scalars of one size.
    pub(super) fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        let (expr, ty) = (self.hidden(value), self.shader.ty(&to.into()));
        self.node(Expression::Bitcast { expr, ty }, &[expr])
    }
}
