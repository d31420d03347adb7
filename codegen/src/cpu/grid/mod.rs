//! The loops over workgroups, their phases and their strands.

mod flatten;
mod liveness;
mod phases;
mod traits;

pub use flatten::flatten;
pub use traits::traits;

use super::cost::{Cost, time};
use super::syntax::{Value, tuple, zero};
use super::unit::{Functions, Mode, Unit};
use super::writer::{Role, Writer};
use liveness::{Liveness, is_repeated};
use phases::Phases;
use std::collections::HashMap;
use twinkernel_ir::{Scalar, Statement, SubgroupOp};

/// A kept local of up to this many scalars is copied for a phase, so that it can be in registers.
const MOST_COPIED_SCALARS: u32 = 16;

/// The statements of a routine that works through the workgroups `_w`.
pub fn routine(unit: &Unit<'_>, functions: &mut Functions, mode: Mode) -> (String, Cost) {
    let scopes = &unit.scopes[unit.entry().index()];
    let phases = Phases::of(&unit.program.entry().body, scopes);
    let target = |jump: &Statement| phases.target(jump);
    let mut schedule = Schedule {
        unit,
        mode,
        phases: &phases,
        liveness: &Liveness::of(&phases, scopes),
        writer: Writer::new(unit, functions, unit.entry(), mode, Role::Phase(&target)),
        kept: Vec::new(),
        slots: HashMap::new(),
    };
    (0..phases.list.len()).for_each(|index| schedule.step(index));
    let kept = tuple(schedule.kept.iter().map(|value| zero(&value.ty, value.shape)));
    let (body, cost) = schedule.writer.finish();
    let count = phases.list.len();
    let text = format!(
        "let mut _strands=_w.strands::<_,{count}>(&{kept});\n\
         while let Some(_g)=_w.start(&mut _strands){{\n\
         let mut _due=[false;{count}];_due[0]=true;\n{body}}}"
    );
    (text, cost)
}

struct Schedule<'a> {
    unit: &'a Unit<'a>,
    mode: Mode,
    phases: &'a Phases<'a>,
    liveness: &'a Liveness<'a>,
    writer: Writer<'a>,
    /// The fields of a strand's `kept`, and the one for each name.
    kept: Vec<Value>,
    slots: HashMap<String, usize>,
}

impl Schedule<'_> {
    /// Where a strand keeps a variable.
    fn slot(&mut self, variable: &Value) -> Value {
        let index = *self.slots.entry(variable.text.clone()).or_insert(self.kept.len());
        if index == self.kept.len() {
            self.kept.push(variable.clone());
            self.writer.reserve(&variable.ty, variable.shape);
        }
        Value { text: format!("_s.kept.{index}"), ..variable.clone() }
    }

    fn step(&mut self, index: usize) {
        let phase = &self.phases.list[index];
        if phase.starts_loop {
            self.writer.line(format_args!("loop{{"));
            self.writer.scale(time::ROUNDS);
        }
        if !self.phases.is_idle(index) {
            self.writer.line(format_args!("if _due[{index}]{{_due[{index}]=false;"));
            if let Some((op, scalar)) = phase.exchange {
                self.exchange(op, scalar);
            }
            self.writer.line(format_args!(
                "for _s in &mut _strands{{let _set=_s.due[{index}].clear();\
                 if _set.is_empty(){{continue;}}let _t=_s.thread(&_g);"
            ));
            if self.mode == Mode::Lanes {
                self.writer.line(format_args!("let mut _m=Mask::from_set(_l,_set);"));
            }
            self.writer.charge(time::PHASE);
            self.strand(index);
            self.writer.line(format_args!("}}}}"));
        }
        if let Some(head) = phase.ends_loop {
            self.writer.line(format_args!("if !_due[{head}]||!_g.may_repeat(){{break;}}}}"));
            self.writer.scale(1.0 / time::ROUNDS);
        }
    }

    fn exchange(&mut self, op: SubgroupOp, scalar: Scalar) {
        let number = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
        let (memory, name) = (self.unit.program.memories.len() - 1, number.name());
        let (method, argument) = match op {
            SubgroupOp::Sum if number.is_float() => ("reduce", "|_a,_b|_a+_b".to_owned()),
            SubgroupOp::Sum => ("reduce", format!("{name}::wrapping_add")),
            SubgroupOp::Min | SubgroupOp::All => ("reduce", format!("{name}::min")),
            SubgroupOp::Max | SubgroupOp::Any => ("reduce", format!("{name}::max")),
            SubgroupOp::InclusiveSum => ("scan", true.to_string()),
            SubgroupOp::ExclusiveSum => ("scan", false.to_string()),
            SubgroupOp::Shuffle(_) => unreachable!("a shuffle is a load between barriers"),
        };
        self.writer.line(format_args!("_g.{method}(_e.m{memory}.across::<{name}>(0),{argument});"));
    }

    /// One strand's part of a phase.
    fn strand(&mut self, index: usize) {
        let (phases, liveness) = (self.phases, self.liveness);
        let (phase, needs) = (&phases.list[index], &liveness.needs[index]);
        if index == 0 {
            self.clear_stale_locals();
        }
        let copies = self.take_locals(index);
        for (&id, definition) in &needs.values {
            if is_repeated(definition) {
                self.writer.statement(definition);
            } else {
                let value = self.writer.value(id);
                let slot = self.slot(&value);
                self.writer.reserve(&value.ty, value.shape);
                self.writer.line(format_args!("let {value}={slot};"));
            }
        }
        self.writer.open_root();
        for &statement in &phase.statements {
            self.writer.statement(statement);
            if let Statement::Let(id, _) = statement
                && liveness.kept_values.contains(id)
            {
                let value = self.writer.value(*id);
                let slot = self.slot(&value);
                self.writer.line(format_args!("{slot}={value};"));
            }
        }
        if let Some((condition, otherwise)) = phase.condition {
            let condition = self.writer.operand(condition).in_lane("_m.first()");
            self.writer.line(format_args!("if !{condition}{{"));
            self.writer.hand_over(phases.resolve(Some(otherwise)));
            self.writer.line(format_args!("}}"));
        }
        self.writer.hand_over(phases.resolve(phase.next));
        self.writer.close_root();
        for (copy, slot) in copies {
            self.writer.line(format_args!("{slot}={copy};"));
        }
    }

    /// A strand still holds what the workgroup before this one left.
    fn clear_stale_locals(&mut self) {
        let scopes = &self.unit.scopes[self.unit.entry().index()];
        for &local in self.liveness.kept_locals.iter().filter(|&&local| scopes.may_be_stale(local))
        {
            let slot = self.slot(&self.writer.local(local));
            self.writer.line(format_args!("{slot}={};", zero(&slot.ty, slot.shape)));
        }
    }

    /// Declares the locals of cut blocks that a phase uses, and gives the copies to put back.
    fn take_locals(&mut self, index: usize) -> Vec<(Value, Value)> {
        let mut copies = Vec::new();
        for (&local, &is_stored) in &self.liveness.needs[index].locals {
            if !self.liveness.kept_locals.contains(&local) {
                self.writer.declare(local);
                continue;
            }
            let copy = self.writer.local(local);
            let slot = self.slot(&copy);
            if copy.ty.scalar_count() > MOST_COPIED_SCALARS {
                self.writer.adopt(local, slot);
                continue;
            }
            self.writer.line(format_args!("let mut {copy}={slot};"));
            self.writer.adopt(local, copy.clone());
            copies.extend(is_stored.then_some((copy, slot)));
        }
        copies
    }
}
