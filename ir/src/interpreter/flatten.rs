//! From structured code to instructions.

use super::instruction::{Code, Collective, Frame, Instruction, Mark, Register, Span};
use crate::{
    AtomicOp, BinaryOp, Comparison, ConstantId, Function, FunctionId, Initial, KernelForm, Label,
    Literal, Operand, Operation, Private, Program, Scalar, Statement, SubgroupOp, Type, ValueId,
};
use std::collections::BTreeMap;

/// Flattens `entry` and what it calls. Other functions are not looked at.
pub(super) fn flatten(program: &Program, entry: FunctionId, uniforms: Vec<Literal>) -> Code {
    let mut flattener = Flattener {
        program,
        code: Code { fixed: uniforms, ..Code::default() },
        constants: BTreeMap::new(),
        frames: BTreeMap::new(),
        pending: Vec::new(),
        function: &program.functions[entry.index()],
        result: Span::default(),
        values: Vec::new(),
        locals: Vec::new(),
        privates: Vec::new(),
        exits: Vec::new(),
    };
    flattener.code.entry = flattener.frame(entry);
    program.privates.iter().for_each(|private| flattener.private(private));
    flattener.pass_items_in_privates();
    while let Some(id) = flattener.pending.pop() {
        flattener.function(id);
    }
    flattener.code
}

pub(super) struct Flattener<'a> {
    pub program: &'a Program,
    pub code: Code,
    /// Where each constant that is used starts among the fixed scalars.
    pub constants: BTreeMap<ConstantId, usize>,
    frames: BTreeMap<FunctionId, Frame>,
    pending: Vec<FunctionId>,
    pub function: &'a Function,
    result: Span,
    values: Vec<Span>,
    pub locals: Vec<Register>,
    pub privates: Vec<Span>,
    exits: Vec<Exits>,
}

/// Where `Break` and `Continue` go for one enclosing label.
#[derive(Clone, Copy)]
struct Exits {
    label: Label,
    end: Mark,
    next: Mark,
}

impl Flattener<'_> {
    fn frame(&mut self, id: FunctionId) -> Frame {
        if let Some(frame) = self.frames.get(&id) {
            return frame.clone();
        }
        let function = &self.program.functions[id.index()];
        let parameters = function.parameters.iter().map(|value| &function.values[value.index()]);
        let frame = Frame {
            start: self.mark(),
            parameters: parameters.map(|ty| self.allocate(ty)).collect(),
            result: function.result.as_ref().map(|ty| self.allocate(ty)).unwrap_or_default(),
        };
        self.frames.insert(id, frame.clone());
        self.pending.push(id);
        frame
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id.index()];
        let frame = self.frame(id);
        self.function = function;
        self.result = frame.result;
        self.values = vec![Span::default(); function.values.len()];
        for (parameter, span) in function.parameters.iter().zip(frame.parameters) {
            self.values[parameter.index()] = span;
        }
        self.place_mark(frame.start);
        let start = self.code.registers.len();
        self.locals = function.locals.iter().map(|ty| self.allocate(ty).start).collect();
        self.zero(Span { start, len: self.code.registers.len() - start }, &function.locals);
        self.block(&function.body);
        self.emit(Instruction::Return);
    }

    fn private(&mut self, private: &Private) {
        let span = self.allocate(&private.ty);
        self.privates.push(span);
        if private.initial == Initial::Zeros {
            self.zero(span, std::slice::from_ref(&private.ty));
        }
    }

    /// Makes the entry look to its caller as if it took every item, and returned the output.
    fn pass_items_in_privates(&mut self) {
        let KernelForm::Map { items, .. } = &self.program.form else { return };
        for item in 0..items.len() {
            if let Some(id) = self.program.item_variable(item as u32) {
                self.code.entry.parameters.insert(item, self.privates[id.index()]);
            }
        }
        if let Some(id) = self.program.output_variable() {
            self.code.entry.result = self.privates[id.index()];
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(value, Operation::Extract(whole, index)) => {
                let ty = self.program.operand_type(self.function, *whole);
                let start = self.register(*whole) + scalars_before(&ty, *index);
                let len = ty.part(*index).scalar_count() as usize;
                self.values[value.index()] = Span { start, len };
            }
            Statement::Let(value, operation) => {
                let (to, ty) = (self.define(*value), &self.function.values[value.index()]);
                self.operation(to, ty, operation);
            }
            Statement::Run(operation) => {
                let unused = Type::from(Scalar::Bool);
                let start = self.allocate(&unused).start;
                self.operation(Span { start, len: 0 }, &unused, operation);
            }
            Statement::Store(place, value) => {
                let from = self.span(*value);
                self.store(place, from);
            }
            Statement::If { condition, then, otherwise, .. } => {
                let (condition, skip, end) = (self.register(*condition), self.mark(), self.mark());
                self.emit(Instruction::JumpUnless(condition, skip));
                self.block(then);
                if !otherwise.is_empty() {
                    self.emit(Instruction::Jump(end));
                }
                self.place_mark(skip);
                self.block(otherwise);
                self.place_mark(end);
            }
            Statement::Block { label, body } => {
                let end = self.mark();
                self.labelled(Exits { label: *label, end, next: end }, body);
                self.place_mark(end);
            }
            Statement::Loop { label, body, .. } => {
                let (next, end) = (self.mark(), self.mark());
                self.place_mark(next);
                self.labelled(Exits { label: *label, end, next }, body);
                self.emit(Instruction::Jump(next));
                self.place_mark(end);
            }
            Statement::For { label, counter, start, end, inclusive, body, .. } => {
                self.counted_loop(*label, *counter, [*start, *end], *inclusive, body);
            }
            Statement::Break(label) => self.emit(Instruction::Jump(self.exits(*label).end)),
            Statement::Continue(label) => self.emit(Instruction::Jump(self.exits(*label).next)),
            Statement::Return(value) => {
                if let Some(value) = value {
                    self.assign(self.result.start, *value);
                }
                self.emit(Instruction::Return);
            }
            Statement::Check { condition, site, values } => {
                let values = values.iter().map(|value| self.register(*value)).collect();
                let condition = self.register(*condition);
                self.emit(Instruction::Check(condition, *site, values));
            }
            Statement::Show { record, values } => {
                let values = values.iter().map(|value| self.register(*value)).collect();
                let is_printed = self.program.is_printed(*record);
                let instruction = if is_printed { Instruction::Print } else { Instruction::Note };
                self.emit(instruction(*record, values));
            }
            Statement::Computed { .. } => {}
            Statement::Abandon { condition, .. } => {
                let condition = self.register(*condition);
                self.emit(Instruction::Abandon(condition));
            }
            Statement::Barrier(site) => self.emit(Instruction::Barrier(*site)),
        }
    }

    fn counted_loop(
        &mut self,
        label: Label,
        counter: ValueId,
        [first, last]: [Operand; 2],
        inclusive: bool,
        body: &[Statement],
    ) {
        let scalar = self.function.values[counter.index()].as_scalar().expect("a valid counter");
        let one = self.register(Literal::from_bits(scalar, 1).into());
        let (counter, last) = (self.define(counter).start, self.register(last));
        let goes_on = self.allocate(&Scalar::Bool.into()).start;
        let (top, next, end) = (self.mark(), self.mark(), self.mark());
        let leave_unless = |this: &mut Self, comparison| {
            this.emit(Instruction::Compare(goes_on, comparison, counter, last));
            this.emit(Instruction::JumpUnless(goes_on, end));
        };
        self.assign(counter, first);
        self.place_mark(top);
        leave_unless(self, if inclusive { Comparison::LessOrEqual } else { Comparison::Less });
        self.labelled(Exits { label, end, next }, body);
        self.place_mark(next);
        if inclusive {
            // The last round may be at the type's maximum, where the counter would wrap.
            leave_unless(self, Comparison::Less);
        }
        self.emit(Instruction::Binary(counter, BinaryOp::Add, counter, one, None));
        self.emit(Instruction::Jump(top));
        self.place_mark(end);
    }

    fn labelled(&mut self, exits: Exits, body: &[Statement]) {
        self.exits.push(exits);
        self.block(body);
        self.exits.pop();
    }

    fn exits(&self, label: Label) -> Exits {
        *self.exits.iter().rfind(|exits| exits.label == label).expect("a valid label encloses")
    }

    fn operation(&mut self, result: Span, ty: &Type, operation: &Operation) {
        let to = result.start;
        let instruction = match *operation {
            Operation::Unary(op, operand) => Instruction::Unary(to, op, self.register(operand)),
            Operation::Binary { op, left, right, overflow } => {
                Instruction::Binary(to, op, self.register(left), self.register(right), overflow)
            }
            Operation::Compare(comparison, left, right) => {
                Instruction::Compare(to, comparison, self.register(left), self.register(right))
            }
            Operation::Cast(from, scalar) => Instruction::Cast(to, self.register(from), scalar),
            Operation::Bitcast(from, scalar) => {
                Instruction::Bitcast(to, self.register(from), scalar)
            }
            Operation::Select { condition, then, otherwise } => Instruction::Select {
                to,
                condition: self.register(condition),
                then: self.register(then),
                otherwise: self.register(otherwise),
            },
            Operation::Intrinsic(intrinsic, ref operands) => {
                let registers =
                    [0, 1, 2].map(|i| operands.get(i).map_or(to, |it| self.register(*it)));
                Instruction::Intrinsic(to, intrinsic, registers)
            }
            Operation::Compose(ref parts) => {
                parts.iter().fold(to, |next, part| next + self.assign(next, *part));
                return;
            }
            Operation::Zero => return self.zero(result, std::slice::from_ref(ty)),
            // An extracted value shares the registers of the whole.
            Operation::Extract(..) => return,
            Operation::Load(ref place) => return self.load(result, place),
            Operation::Len(memory) => Instruction::Len(to, memory),
            Operation::Call(callee, ref arguments) => {
                let frame = self.frame(callee);
                for (parameter, argument) in frame.parameters.iter().zip(arguments) {
                    self.assign(parameter.start, *argument);
                }
                self.emit(Instruction::Call(frame.start));
                return self.copy(to.into(), frame.result.start.into(), result.len);
            }
            Operation::Thread(query) => Instruction::Thread(to, query),
            Operation::GroupFaulted(_) => Instruction::GroupFaulted(to),
            Operation::Atomic(op, ref place) => {
                let value = op.operand().map_or(to, |value| self.register(value));
                let expected = match op {
                    AtomicOp::CompareExchange { expected, .. } => self.register(expected),
                    _ => value,
                };
                Instruction::Atomic { to, op, element: self.element(place), value, expected }
            }
            Operation::UniformLoad(ref place, site) => {
                self.emit(Instruction::Barrier(site));
                self.load(result, place);
                Instruction::Barrier(site)
            }
            Operation::Subgroup(op, value, site) => {
                let value = self.register(value);
                let lane =
                    if let SubgroupOp::Shuffle(lane) = op { self.register(lane) } else { to };
                Instruction::Subgroup(Collective { to, op, value, lane, site })
            }
        };
        self.emit(instruction);
    }

    fn zero(&mut self, to: Span, types: &[Type]) {
        let start = self.code.fixed.len();
        let leaves = types.iter().flat_map(Type::leaves);
        self.code.fixed.extend(leaves.map(|leaf| Literal::zero(leaf.scalar)));
        self.emit(Instruction::CopyFixed(to, start.into()));
    }

    /// Copies an operand, and tells how many registers it takes.
    fn assign(&mut self, to: Register, operand: Operand) -> usize {
        let from = self.span(operand);
        self.copy(to.into(), from.start.into(), from.len);
        from.len
    }

    fn span(&mut self, operand: Operand) -> Span {
        match operand {
            Operand::Value(value) => self.values[value.index()],
            Operand::Literal(literal) => {
                self.code.registers.push(literal);
                Span { start: self.code.registers.len() - 1, len: 1 }
            }
        }
    }

    pub fn register(&mut self, operand: Operand) -> Register {
        self.span(operand).start
    }

    fn define(&mut self, value: ValueId) -> Span {
        self.values[value.index()] = self.allocate(&self.function.values[value.index()]);
        self.values[value.index()]
    }

    fn allocate(&mut self, ty: &Type) -> Span {
        let span = Span { start: self.code.registers.len(), len: ty.scalar_count() as usize };
        self.code.registers.resize(span.start + span.len, false.into());
        span
    }

    fn mark(&mut self) -> Mark {
        self.code.marks.push(0);
        self.code.marks.len() - 1
    }

    fn place_mark(&mut self, mark: Mark) {
        self.code.marks[mark] = self.code.instructions.len();
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }
}

/// How many scalars of a `ty` come before one of its parts.
pub(super) fn scalars_before(ty: &Type, part: u32) -> usize {
    let count = match ty {
        Type::Struct(fields) => fields[..part as usize].iter().map(Type::scalar_count).sum(),
        _ => ty.part(0).scalar_count() * part,
    };
    count as usize
}
