//! One function: its statements, places and operations.

use super::atomics::Update;
use super::fusion::{Fused, Fusion};
use super::meeting::{Meeting, synchronises};
use super::module::{Field, Module};
use super::out::{Emit, Out};
use super::{scalar, types::part};
use crate::passes::is_large;
use std::collections::{BTreeSet, HashMap, HashSet};
use twinkernel_ir::{
    AtomicOp, Block, Function, FunctionId, Label, LocalId, MemorySpace, Operand, Operation, Place,
    Root, Scalar, SiteId, Statement, Step, SubgroupOp, Type, ValueId,
};

struct Printer<'m, 'p> {
    module: &'m mut Module<'p>,
    function: &'p Function,
    fusion: Fusion,
    locals: BTreeSet<LocalId>,
    /// The large values, each of which is only stored: where it is, or `None` for zeros.
    large: HashMap<ValueId, Option<String>>,
    /// The loops around this point, and whether C's `continue` would do for each.
    loops: Vec<(Label, bool)>,
    /// The labels that a `goto` names.
    targets: HashSet<String>,
    /// Present if this function has the dialect's one barrier.
    meeting: Option<Meeting>,
}

/// Gives the signature and the statements.
pub fn print(module: &mut Module, id: FunctionId) -> (String, String) {
    let function = &module.program.functions[id.index()];
    let (locals, large, loops, targets) = Default::default();
    let fusion = Fusion::of(function);
    let is_entry = id == module.program.entry_id();
    let meeting = (module.dialect.has_one_barrier && is_entry && synchronises(&function.body))
        .then(Meeting::default);
    let mut printer = Printer { module, function, fusion, locals, large, loops, targets, meeting };
    printer.statements(&function.body);
    let Printer { locals, meeting, .. } = printer;
    let mut statements = std::mem::take(&mut module.out).finish();
    if let Some(meeting) = meeting {
        statements = meeting.around(&statements);
    }

    let mut body = Out::default();
    for local in locals {
        let ty = &function.locals[local.index()];
        let zero = if ty.as_scalar().is_some() { "0" } else { "{0}" };
        body.line(format!("{} l{} = {zero};", module.types.value(ty), local.0));
    }
    let has_bytes = |ty: &&Type| ty.size() > 0;
    let context = module.takes_context[id.index()].then(|| "Context* c".to_owned());
    let parameters = function.parameters.iter().filter_map(|parameter| {
        let ty = Some(&function.values[parameter.index()]).filter(has_bytes)?;
        Some(format!("{} v{}", module.types.value(ty), parameter.0))
    });
    let parameters = Vec::from_iter(context.into_iter().chain(parameters)).join(", ");
    let result = function.result.as_ref().filter(has_bytes).map(|ty| module.types.value(ty));
    let signature = format!(
        "{} {}({})",
        result.as_deref().unwrap_or("void"),
        module.function_name(id),
        if parameters.is_empty() { "void" } else { &parameters }
    );
    (signature, body.finish() + &statements)
}

impl Emit for Printer<'_, '_> {
    fn out(&mut self) -> &mut Out {
        &mut self.module.out
    }
}

impl<'p> Printer<'_, 'p> {
    fn statements(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(value, operation) => self.define(*value, operation),
            Statement::Run(operation) => self.run(operation),
            Statement::Store(place, value) => self.store(place, *value),
            Statement::If { condition, then, otherwise, .. } => {
                let condition = self.operand(*condition);
                let (sign, first, second) =
                    if then.is_empty() { ("!", otherwise, then) } else { ("", then, otherwise) };
                self.block(format_args!("if ({sign}{condition})"), |this| this.statements(first));
                if !second.is_empty() {
                    self.block("else", |this| this.statements(second));
                }
            }
            Statement::Block { label, body } => {
                self.block("", |this| this.statements(body));
                self.target("end", *label);
            }
            Statement::Loop { label, body, .. } => {
                self.looped("for (;;)".into(), *label, body, None)
            }
            Statement::For { label, counter, start, end, inclusive, body, .. } => {
                let [start, end] = [start, end].map(|bound| self.operand(*bound));
                let declared = self.declare(*counter);
                let (counter, test) =
                    (format!("v{}", counter.0), if *inclusive { "<=" } else { "<" });
                let header =
                    format!("for ({declared} = {start}; {counter} {test} {end}; {counter}++)");
                // After the type's highest value, the counter would overflow.
                let exit = inclusive.then(|| format!("if ({counter} == {end}) break;"));
                self.looped(header, *label, body, exit);
            }
            Statement::Break(label) if self.loops.last().is_some_and(|open| open.0 == *label) => {
                self.line("break;");
            }
            Statement::Break(label) => self.jump("end", *label),
            Statement::Continue(label) if self.loops.last() == Some(&(*label, true)) => {
                self.line("continue;");
            }
            Statement::Continue(label) => self.jump("next", *label),
            Statement::Return(_) if self.meeting.is_some() => self.line(Meeting::RETURN),
            Statement::Return(value) => match value.filter(|value| self.has_bytes(*value)) {
                Some(value) => {
                    let value = self.operand(value);
                    self.line(format_args!("return {value};"));
                }
                None => self.line("return;"),
            },
            Statement::Barrier(site) => self.barrier(Some(*site)),
            Statement::Show { record, values } => self.module.show(*record, self.operands(values)),
            Statement::Check { .. } | Statement::Abandon { .. } | Statement::Computed { .. } => {
                unreachable!("the passes leave none")
            }
        }
    }

    fn looped(&mut self, header: String, label: Label, body: &Block, exit: Option<String>) {
        self.loops.push((label, exit.is_none()));
        // C++ lets no jump pass a declaration, so the body has a scope that ends before its label.
        self.block(header, |this| {
            // A round that passed no barrier would make this a loop with two ways in.
            if this.meeting.is_some() && synchronises(body) {
                this.barrier(None);
            }
            this.block("", |this| this.statements(body));
            this.target("next", label);
            exit.into_iter().for_each(|exit| this.line(exit));
        });
        self.loops.pop();
        self.target("end", label);
    }

    fn jump(&mut self, place: &str, label: Label) {
        self.line(format_args!("goto {place}{};", label.0));
        self.targets.insert(format!("{place}{}", label.0));
    }

    fn target(&mut self, place: &str, label: Label) {
        if let Some(name) = self.targets.take(&format!("{place}{}", label.0)) {
            self.line(format_args!("{name}:;"));
        }
    }

    fn barrier(&mut self, site: Option<SiteId>) {
        let orders_buffers = site.is_some_and(|site| self.module.fences.contains(&site));
        let line = self.meeting.as_mut().map(Meeting::barrier);
        self.line(line.unwrap_or(format!("BARRIER({orders_buffers});")));
    }

    /// What stands before the `=` that defines a value.
    fn declare(&mut self, value: ValueId) -> String {
        let declared = format!(
            "{} v{}",
            self.module.types.value(&self.function.values[value.index()]),
            value.0
        );
        let Some(meeting) = &mut self.meeting else { return declared };
        meeting.declarations.insert(declared);
        format!("v{}", value.0)
    }

    /// Declares a value that later statements set.
    fn declare_blank(&mut self, value: ValueId) {
        let declared = self.declare(value);
        if self.meeting.is_none() {
            self.line(format_args!("{declared};"));
        }
    }

    fn define(&mut self, value: ValueId, operation: &Operation) {
        let (ty, name) = (&self.function.values[value.index()], format!("v{}", value.0));
        if ty.size() == 0 {
            return self.run(operation);
        }
        let is_pinned = self.module.lowered.has_pinned_values && is_large(ty);
        match operation {
            _ if self.fusion.absorbed.contains(&value) => {}
            Operation::Zero if is_pinned => _ = self.large.insert(value, None),
            Operation::Load(place) if is_pinned => {
                let source = self.place(place);
                self.large.insert(value, Some(source));
            }
            Operation::Zero => {
                self.declare_blank(value);
                self.module.copy(&name, None, ty);
            }
            Operation::Compose(parts) => {
                self.define(value, &Operation::Zero);
                for (index, operand) in
                    parts.iter().enumerate().filter(|(at, _)| ty.part(*at as u32).size() > 0)
                {
                    let operand = self.operand(*operand);
                    self.line(format_args!("{name}{} = {operand};", part(ty, index)));
                }
            }
            Operation::Atomic(op, place) => {
                self.declare_blank(value);
                self.atomic(*op, place, Some(&name));
            }
            Operation::UniformLoad(place, site) => {
                self.barrier(Some(*site));
                let is_atomic = matches!(place.root, Root::Element { memory, .. }
                    if self.module.program.memories[memory.index()].atomic);
                let read = if is_atomic {
                    Operation::Atomic(AtomicOp::Load, place.clone())
                } else {
                    Operation::Load(place.clone())
                };
                self.define(value, &read);
                self.barrier(None);
            }
            _ => {
                let text = match self.fusion.results.get(&value) {
                    Some(fused) => self.fused(*fused),
                    None => self.expression(operation),
                };
                let declared = self.declare(value);
                self.line(format_args!("{declared} = {text};"));
            }
        }
    }

    /// An operation whose result, if any, is dropped.
    fn run(&mut self, operation: &Operation) {
        match operation {
            Operation::Call(callee, arguments) => {
                let call = self.module.call(*callee, self.operands(arguments));
                self.line(format_args!("{call};"));
            }
            Operation::Atomic(op, place) => self.atomic(*op, place, None),
            Operation::UniformLoad(_, site) => self.barrier(Some(*site)),
            _ => {}
        }
    }

    fn expression(&mut self, operation: &Operation) -> String {
        let mut operands = Vec::new();
        operation.operands(&mut |operand| operands.push(*operand));
        let texts = self.operands(&operands);
        let first_type = || self.type_of(operands[0]);
        let first = || first_type().as_scalar().expect("the operation is on scalars");
        match *operation {
            Operation::Unary(op, _) => scalar::unary(op, first(), &texts[0]),
            Operation::Binary { op, .. } => scalar::binary(op, first(), &texts[0], &texts[1]),
            Operation::Compare(comparison, ..) => scalar::compare(comparison, &texts[0], &texts[1]),
            Operation::Cast(_, to) => scalar::cast(&texts[0], first(), to),
            Operation::Bitcast(_, to) => scalar::bitcast(&texts[0], first(), to),
            Operation::Select { .. } => format!("{} ? {} : {}", texts[0], texts[1], texts[2]),
            Operation::Intrinsic(intrinsic, _) => {
                scalar::intrinsic(self.module.dialect.language, intrinsic, first(), &texts)
            }
            Operation::Extract(_, index) => format!("{}{}", texts[0], part(&first_type(), index)),
            Operation::Load(ref place) => self.place(place),
            Operation::Len(memory) => match self.module.program.memories[memory.index()].space {
                MemorySpace::Shared { len: Some(len) } => format!("{len}u"),
                _ => self.module.reach(Field::Len(memory)),
            },
            Operation::Call(callee, _) => self.module.call(callee, texts),
            Operation::Thread(query) => self.module.thread(query),
            Operation::Subgroup(op @ (SubgroupOp::Any | SubgroupOp::All), ..) => {
                self.module.subgroup(op, Scalar::Bool, &texts) + " != 0"
            }
            Operation::Subgroup(op, ..) => {
                let scalar = first();
                self.module.subgroup(op, scalar, &texts)
            }
            Operation::Zero
            | Operation::Compose(_)
            | Operation::Atomic(..)
            | Operation::UniformLoad(..) => {
                unreachable!("these take statements")
            }
            Operation::GroupFaulted(_) => unreachable!("`record_faults` makes it a load"),
        }
    }

    fn fused(&self, fused: Fused) -> String {
        let signed = |operand, negates| {
            format!("{}{}", if negates { "-" } else { "" }, self.operand(operand))
        };
        match fused {
            Fused::InverseRoot(square) => format!("rsqrt({})", self.operand(square)),
            Fused::MulAdd { factors: [a, b], term, negates_product, negates_term } => {
                let operands =
                    [signed(a, negates_product), self.operand(b), signed(term, negates_term)];
                format!("{}_mul_add({})", self.type_of(term), operands.join(", "))
            }
        }
    }

    fn atomic(&mut self, op: AtomicOp, place: &Place, result: Option<&str>) {
        let Root::Element { memory, .. } = place.root else {
            unreachable!("an atomic is an element")
        };
        let memory = &self.module.program.memories[memory.index()];
        let expected = match op {
            AtomicOp::CompareExchange { expected, .. } => Some(expected),
            _ => None,
        };
        let update = Update {
            op,
            scalar: memory.element.as_scalar().expect("an atomic is a scalar"),
            element: &self.place(place),
            is_shared: matches!(memory.space, MemorySpace::Shared { .. }),
            operands: &self.operands(&Vec::from_iter(expected.into_iter().chain(op.operand()))),
        };
        self.module.atomic(&update, result);
    }

    fn store(&mut self, place: &Place, value: Operand) {
        if !self.has_bytes(value) {
            return;
        }
        let source = match value {
            Operand::Value(id) if self.large.contains_key(&id) => self.large[&id].clone(),
            _ => Some(self.operand(value)),
        };
        let (target, ty) = (self.place(place), self.type_of(value));
        self.module.copy(&target, source.as_deref(), &ty);
    }

    fn place(&mut self, place: &Place) -> String {
        let mut ty = self.module.program.root_type(self.function, place.root);
        let mut text = match place.root {
            Root::Local(local) => {
                self.locals.insert(local);
                format!("l{}", local.0)
            }
            Root::Private(id) => self.module.private(id),
            Root::Constant(id) => {
                self.module.constants.insert(id);
                format!("constant{}.value", id.0)
            }
            Root::Uniform(id) if self.module.has_uniforms_in_buffer => {
                format!("{}->f{}", self.module.reach(Field::Uniforms), id.0)
            }
            Root::Uniform(id) => self.module.reach(Field::Uniform(id)),
            Root::Element { memory, index, .. } => {
                let (_, value) = self.module.types.slot(&self.module.element_of(memory));
                format!(
                    "{}[{}]{value}",
                    self.module.reach(Field::Memory(memory)),
                    self.operand(index)
                )
            }
        };
        for step in &place.steps {
            text += &match *step {
                Step::Field(field) => part(ty, field),
                Step::Index(index) => part(ty, self.operand(index)),
            };
            ty = ty.at(*step);
        }
        text
    }

    fn type_of(&self, operand: Operand) -> Type {
        self.module.program.operand_type(self.function, operand)
    }

    fn has_bytes(&self, operand: Operand) -> bool {
        self.type_of(operand).size() > 0
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Literal(literal) => scalar::literal(literal, self.module.dialect.has_doubles),
            Operand::Value(value) => format!("v{}", value.0),
        }
    }

    /// Those that have some bytes.
    fn operands(&self, operands: &[Operand]) -> Vec<String> {
        operands.iter().filter(|it| self.has_bytes(**it)).map(|it| self.operand(*it)).collect()
    }
}
