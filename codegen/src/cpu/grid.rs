//! The loops over workgroups, their phases and their gangs.
//!
//! A gang is the threads that run at once: up to 16 neighbours on lanes, and one in scalar code.
//! Each phase is a loop over the gangs of the workgroup, so a barrier is only the end of a loop.
//! `gang.pending[n]` has the lanes that are to run phase `n`, and `is_pending[n]` says whether any
//! gang has some.

use super::cost::{Cost, time};
use super::functions::Functions;
use super::kernel::{Kernel, Target};
use super::out::{Emit, Out};
use super::syntax::{Value, tuple, zero};
use super::writer::{Enclosure, Writer};
use std::ops::Range;
use twinkernel_ir::{Scalar, Statement, SubgroupOp};
use twinkernel_middle::analysis::{
    Liveness, Phase, Phases, Scopes, add_only_memories, is_rematerialised, observes_workgroup,
};

/// A saved local of up to this many scalars is copied for a phase, so that it can be in registers.
const MOST_COPIED_SCALARS: u32 = 16;

/// The statements of a routine that works through `workgroups`.
pub fn routine(kernel: &Kernel<'_>, functions: &mut Functions, target: Target) -> (Out, Cost) {
    let scopes = &kernel.scopes[kernel.program.entry_id().index()];
    let phases = &Phases::of(kernel.program, scopes);
    let liveness = &Liveness::of(phases, scopes);
    let count = phases.list.len();
    let mut schedule = Schedule { kernel, target, scopes, phases, liveness, saved: Vec::new() };
    let mut writer =
        Writer::new(kernel, functions, kernel.program.entry_id(), target, Enclosure::Phase(phases));

    // The shapes of what a gang saves are known only once the phases are written.
    let (body, ()) = writer.capture(|writer| schedule.sequence(writer, 0..count));
    let saved = tuple(schedule.saved.iter().map(|value| zero(&value.ty, value.shape)));
    writer.comment("A gang is the threads that run at once. Between phases it saves this tuple.");
    writeln!(writer, "let mut gangs = workgroups.gangs::<_, {count}>(&{saved});");
    writer.block("'groups: while let Some(group) = workgroups.start(&mut gangs)", |writer| {
        writeln!(writer, "let mut is_pending = [false; {count}];");
        writeln!(writer, "is_pending[0] = true;");
        writer.append(body);
    });
    writer.finish()
}

/// Defines `properties`, which the runtime needs to lay out the workgroups.
pub fn write_properties(out: &mut Out, kernel: &Kernel<'_>) {
    let add_only: Vec<_> = add_only_memories(kernel.program).map(|memory| memory.0).collect();
    let reliant: Vec<_> = kernel.program.reliant_sites.iter().map(|site| site.0).collect();
    let properties = out.block_expression("GridProperties", |out| {
        writeln!(out, "is_padded: {},", kernel.program.is_padded);
        writeln!(out, "observes_workgroup: {},", observes_workgroup(kernel.program));
        writeln!(out, "add_only_memories: &{add_only:?},");
        writeln!(out, "reliant_sites: &{reliant:?},");
    });
    writeln!(out, "let properties = {properties};");
}

struct Schedule<'a> {
    kernel: &'a Kernel<'a>,
    target: Target,
    scopes: &'a Scopes,
    phases: &'a Phases<'a>,
    liveness: &'a Liveness<'a>,
    /// The variable that each field of `gang.saved` holds between phases.
    saved: Vec<Value>,
}

impl Schedule<'_> {
    fn sequence(&mut self, writer: &mut Writer<'_>, mut phases: Range<usize>) {
        while let Some(index) = phases.next() {
            match self.phases.list[index].loop_end {
                Some(end) => {
                    self.phase_loop(writer, index, end);
                    phases.start = end;
                }
                None => self.phase(writer, index),
            }
        }
    }

    /// A loop around a barrier repeats its phases for the whole workgroup.
    fn phase_loop(&mut self, writer: &mut Writer<'_>, head: usize, end: usize) {
        let watch = self.phases.list[head].watch.as_ref();
        writer.blank_line();
        if let Some(watch) = watch {
            writer.declare(watch.counter);
        }
        writer.block("loop", |writer| {
            writer.weighted(time::ITERATIONS, |writer| {
                let statements = watch.iter().flat_map(|watch| watch.statements);
                statements.for_each(|statement| writer.statement(statement));
                self.phase(writer, head);
                self.sequence(writer, head + 1..end);
            });
            writer.jump_if(format_args!("!is_pending[{head}] || group.is_cancelled()"), "break");
        });
    }

    fn phase(&mut self, writer: &mut Writer<'_>, index: usize) {
        if self.phases.is_empty(index) {
            return;
        }
        let phase = &self.phases.list[index];
        writer.blank_line();
        match phase.barrier {
            Some(site) => {
                writer.comment_on(site, format_args!("phase {index}, after this barrier"))
            }
            None => writer.comment(format_args!("Phase {index}")),
        }
        writer.block(format_args!("if is_pending[{index}]"), |writer| {
            writeln!(writer, "is_pending[{index}] = false;");
            if self.phases.keeps_barriers && phase.barrier.is_some() {
                writeln!(writer, "group.pass_barrier();");
            }
            if let Some((op, scalar)) = phase.subgroup_operation {
                self.combine_subgroups(writer, op, scalar);
            }
            writer.block("for gang in &mut gangs", |writer| {
                writeln!(writer, "let entered = gang.pending[{index}].take_all();");
                writer.jump_if("entered.is_empty()", "continue");
                writeln!(writer, "let thread = gang.thread(&group);");
                if self.target == Target::Lanes {
                    writeln!(writer, "let mut mask = Mask::from_set(simd, entered);");
                }
                writer.charge(time::PHASE);
                self.gang(writer, index);
            });
        });
    }

    /// Combines the values that the threads have stored in the last memory.
    fn combine_subgroups(&self, writer: &mut Writer<'_>, op: SubgroupOp, scalar: Scalar) {
        let number = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
        let memory = self.kernel.names.memories.last().expect("subgroups have a memory");
        let name = number.name();
        let (method, argument) = match op {
            SubgroupOp::Sum if number.is_float() => ("reduce", "|a, b| a + b".to_owned()),
            SubgroupOp::Sum => ("reduce", format!("{name}::wrapping_add")),
            SubgroupOp::Min | SubgroupOp::All => ("reduce", format!("{name}::min")),
            SubgroupOp::Max | SubgroupOp::Any => ("reduce", format!("{name}::max")),
            SubgroupOp::InclusiveSum => ("scan", true.to_string()),
            SubgroupOp::ExclusiveSum => ("scan", false.to_string()),
            SubgroupOp::Shuffle(_) => unreachable!("a shuffle is a load between barriers"),
        };
        writeln!(writer, "group.{method}(args.{memory}.field::<{name}>(0), {argument});");
    }

    /// One gang's part of a phase.
    fn gang(&mut self, writer: &mut Writer<'_>, index: usize) {
        if index == 0 {
            self.clear_stale_locals(writer);
        }
        let copies = self.restore_locals(writer, index);
        self.restore_values(writer, index);
        let phase = &self.phases.list[index];
        writer.root(|writer| {
            phase.statements.iter().for_each(|statement| self.statement(writer, statement));
            self.choose_successor(writer, phase);
        });
        for (copy, slot) in copies {
            writeln!(writer, "{slot} = {copy};");
        }
    }

    fn statement(&mut self, writer: &mut Writer<'_>, statement: &Statement) {
        writer.statement(statement);
        if let Statement::Let(id, _) = statement
            && self.liveness.saved_values.contains(id)
        {
            let value = writer.value(*id);
            let slot = self.slot(writer, &value);
            writeln!(writer, "{slot} = {value};");
        }
    }

    fn choose_successor(&self, writer: &mut Writer<'_>, phase: &Phase<'_>) {
        let next = self.phases.skip_empty(phase.next);
        let Some((condition, otherwise)) = phase.condition else {
            return writer.make_pending(next);
        };
        // The condition steers a barrier, so all lanes agree on it.
        writer.if_else(
            writer.operand(condition).in_lane("mask.first()"),
            |writer| writer.make_pending(next),
            |writer| writer.make_pending(self.phases.skip_empty(Some(otherwise))),
        );
    }

    /// Where a gang saves a variable.
    fn slot(&mut self, writer: &mut Writer<'_>, variable: &Value) -> Value {
        let known = self.saved.iter().position(|saved| saved.text == variable.text);
        let index = known.unwrap_or_else(|| {
            self.saved.push(variable.clone());
            writer.reserve(&variable.ty, variable.shape);
            self.saved.len() - 1
        });
        Value { text: format!("gang.saved.{index}"), ..variable.clone() }
    }

    /// Locals start as zeros, but a gang still holds what the workgroup before this one left.
    fn clear_stale_locals(&mut self, writer: &mut Writer<'_>) {
        for &local in &self.liveness.saved_locals {
            if self.scopes.may_be_stale(local) {
                let variable = writer.local(local);
                let slot = self.slot(writer, &variable);
                writeln!(writer, "{slot} = {};", zero(&slot.ty, slot.shape));
            }
        }
    }

    /// Declares the outer locals that a phase uses, and gives the copies to put back after it.
    fn restore_locals(&mut self, writer: &mut Writer<'_>, index: usize) -> Vec<(Value, Value)> {
        let mut copies = Vec::new();
        for (&local, &is_stored) in &self.liveness.inputs[index].locals {
            if !self.liveness.saved_locals.contains(&local) {
                writer.declare(local);
                continue;
            }
            let copy = writer.local(local);
            let slot = self.slot(writer, &copy);
            if copy.ty.scalar_count() > MOST_COPIED_SCALARS {
                writer.declare_saved(local, slot);
                continue;
            }
            writeln!(writer, "let mut {copy} = {slot};");
            writer.declare_saved(local, copy.clone());
            copies.extend(is_stored.then_some((copy, slot)));
        }
        copies
    }

    fn restore_values(&mut self, writer: &mut Writer<'_>, index: usize) {
        for (&id, definition) in &self.liveness.inputs[index].values {
            if is_rematerialised(definition) {
                writer.statement(definition);
            } else {
                let value = writer.value(id);
                let slot = self.slot(writer, &value);
                writer.bind(value.text, slot);
            }
        }
    }
}
