//! Lowers the routines of a region, and the calls between them.

use super::callee::Callee;
use super::machine::{Machine, Registers, top_of};
use super::marker::Marker;
use super::state::{Attempt, Parameter, Region, Routine};
use crate::limits::{CONSTANT_BYTES, STACK_BYTES};
use crate::lower::value::{Location, Split, Value};
use crate::lower::{Flow, Lowering, Stop, reached};
use crate::typeck::ty::{Kind, Ty};
use std::collections::BTreeMap;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, LocalId, Operand, Operation, Scalar, Statement, ValueId,
};

const MOST_ATTEMPTS: usize = 64;
/// A call counts as this many expressions, which keeps a loop around it from being written out.
const CALL_SIZE: usize = 200;

impl Lowering<'_> {
    pub(super) fn innermost_region(&mut self) -> Flow<&mut Region> {
        self.regions.last_mut().ok_or(Stop::Bug("a routine is in no region"))
    }

    /// Lowers a call from outside the callee's cycle.
    pub(super) fn region(&mut self, callee: Callee, arguments: Vec<Value>) -> Flow<Value> {
        let (inputs, output) = self.callee_signature(&callee);
        let arguments = self.without_chains(arguments, &inputs)?;
        let first_value = ValueId::new(self.code.function.values.len());
        let first_local = LocalId::new(self.code.function.locals.len());
        let [position, depth] = [(); 2].map(|()| self.code.variable(0u32.into()));
        let (frame, label) = (self.code.value(Scalar::U32.into()), self.code.label());
        self.regions.push(Region {
            first_call: self.open_calls.len(),
            first_value,
            first_local,
            registers: Registers { position, depth, frame: Operand::Value(frame), label },
            routines: Vec::new(),
            results: Vec::new(),
            lent: Default::default(),
            stacked: Default::default(),
            owners: Default::default(),
            frame_bytes: 0,
            shared_locals: Vec::new(),
            attempt: Attempt::default(),
        });
        let mut attempts = (0..MOST_ATTEMPTS).map(|_| self.attempt(&callee, &arguments, frame));
        let Some(block) = attempts.find_map(Result::transpose).transpose()? else {
            return self.refuse(
                "this recursion passes references to ever more places, which a kernel cannot \
                 follow; use indices",
            );
        };
        let result = self.result_variable(&output)?;
        let mut region = self.regions.pop().ok_or(Stop::Bug("a region ends twice"))?;
        self.check_stack_size(region.frame_bytes)?;
        // None of it outlives this call, so a region around this one need not keep it.
        region.shared_locals.push(region.attempt.first_local..self.code.function.locals.len());
        region.shared_locals.into_iter().for_each(|locals| self.declare_locals(locals));
        self.code.extend(block);
        self.take_result(&result, &output)
    }

    /// The whole region, unless it has to be lowered again.
    fn attempt(
        &mut self,
        callee: &Callee,
        arguments: &[Value],
        frame: ValueId,
    ) -> Flow<Option<Block>> {
        self.innermost_region()?.attempt = Attempt::default();
        let outside = self.code.open(Block::new());
        self.pass_to_routine(callee.clone(), arguments)?;
        let (first_local, site) = (self.code.function.locals.len(), self.site(""));
        let region = self.innermost_region()?;
        (region.attempt.first_local, region.attempt.is_stale) = (first_local, false);
        let registers = region.registers.clone();

        let before_loop = self.code.open_loop();
        self.code.push(Statement::Let(frame, Operation::Load(registers.depth.clone())));
        let mut bodies = BTreeMap::new();
        while let Some(&index) = self.innermost_region()?.attempt.called.get(bodies.len()) {
            let outer = self.code.open(Block::new());
            reached(self.routine_body(index))?;
            bodies.insert(index, self.code.close(outer));
        }
        let Self { code, regions, stack, .. } = self;
        let region = regions.last_mut().filter(|region| !region.attempt.is_stale);
        let bytes = region.map(|Region { attempt, .. }| {
            let first_local = LocalId::new(first_local);
            Machine::new(code, &attempt.markers, &registers, first_local, *stack).write(bodies)
        });
        let finished = self.code.close_loop(before_loop).zip(bytes);
        let mut block = self.code.close(outside);
        let Some((body, bytes)) = finished else { return Ok(None) };
        self.innermost_region()?.frame_bytes += bytes;
        block.push(Statement::Loop { label: registers.label, body, site });
        Ok(Some(block))
    }

    fn routine_body(&mut self, index: usize) -> Flow<()> {
        let region = self.innermost_region()?;
        region.attempt.routine = Some(index);
        let Routine { callee, parameters, output } = &region.routines[index];
        let (callee, parameters, output) = (callee.clone(), parameters.clone(), output.clone());
        let arguments = parameters.into_iter().map(|(ty, parameter)| match parameter {
            Parameter::Invariant(value) => Ok(value),
            Parameter::Varying(variable) => self.read(&variable, &ty),
        });
        let arguments = arguments.collect::<Flow<_>>()?;
        let value = self.run_callee(&callee, arguments, true)?;
        let result = self.result_variable(&output)?;
        self.write(&result, &value, &output)
    }

    /// Lowers a call from inside the callee's cycle.
    pub(super) fn call_routine(&mut self, callee: Callee, arguments: Vec<Value>) -> Flow<Value> {
        self.size += CALL_SIZE;
        let (inputs, output) = self.callee_signature(&callee);
        let arguments = self.without_chains(arguments, &inputs)?;
        let index = self.pass_to_routine(callee, &arguments)?;
        let Registers { position, frame, label, .. } = self.innermost_region()?.registers.clone();
        if self.frame.is_at_tail_call && !self.lends_own_frame(&arguments)? {
            self.code.store(&position, top_of(index).into());
            self.code.push(Statement::Continue(label));
            return Err(Stop::Diverged);
        }
        let (deeper, stack) = (self.code.binary(BinaryOp::Add, frame, 1u32.into()), self.stack);
        let has_room = self.code.compare(Comparison::Less, deeper, stack.into());
        let message = match self.is_constant() {
            true => format!("it recurses deeper than {stack} calls"),
            false => format!(
                "stack overflow: the recursion is deeper than `stack = {stack}`; raise that option \
                 of `#[gpu_kernel]`"
            ),
        };
        self.check(has_room, &message)?;
        self.mark(Marker::Call(index));
        self.code.forget_stores();
        let result = self.result_variable(&output)?;
        self.take_result(&result, &output)
    }

    fn take_result(&mut self, result: &Location, ty: &Ty) -> Flow<Value> {
        if ty.kind() == Kind::Never { self.unreachable() } else { self.read(result, ty) }
    }

    /// Leaves the arguments where the callee's routine finds them, and gives that routine.
    fn pass_to_routine(&mut self, callee: Callee, arguments: &[Value]) -> Flow<usize> {
        let routines = &self.innermost_region()?.routines;
        let index = match routines.iter().position(|routine| routine.callee.is_same(&callee)) {
            Some(index) => index,
            None => self.add_routine(callee, arguments)?,
        };
        let region = self.innermost_region()?;
        if !region.attempt.called.contains(&index) {
            region.attempt.called.push(index);
        }
        let parameters = region.routines[index].parameters.clone();
        for (position, (argument, (ty, parameter))) in arguments.iter().zip(parameters).enumerate()
        {
            let variable = match parameter {
                Parameter::Invariant(value) if value == *argument => continue,
                Parameter::Invariant(_) => self.shared_variable(&ty, false)?,
                Parameter::Varying(variable) => variable,
            };
            self.write(&variable, argument, &ty)?;
            let parameters = &mut self.innermost_region()?.routines[index].parameters;
            parameters[position].1 = Parameter::Varying(variable);
        }
        Ok(index)
    }

    fn add_routine(&mut self, callee: Callee, arguments: &[Value]) -> Flow<usize> {
        let (inputs, output) = self.callee_signature(&callee);
        if inputs.len() != arguments.len() {
            return Err(Stop::Bug("a call has the wrong number of arguments"));
        }
        self.result_variable(&output)?;
        let Region { first_value, first_local, .. } = *self.innermost_region()?;
        let is_inner = |it: &Operand| matches!(it, Operand::Value(value) if *value >= first_value);
        let mut parameters = Vec::new();
        for (ty, argument) in inputs.into_iter().zip(arguments) {
            let Split { operands, newest_local, .. } = Split::new(argument);
            let parameter = match operands.iter().any(is_inner) || newest_local >= Some(first_local)
            {
                true => Parameter::Varying(self.shared_variable(&ty, false)?),
                false => Parameter::Invariant(argument.clone()),
            };
            parameters.push((ty, parameter));
        }
        let routines = &mut self.innermost_region()?.routines;
        routines.push(Routine { callee, parameters, output });
        Ok(routines.len() - 1)
    }

    fn result_variable(&mut self, ty: &Ty) -> Flow<Location> {
        if let Some((_, known)) = self.innermost_region()?.results.iter().find(|it| it.0 == *ty) {
            return Ok(known.clone());
        }
        let variable = self.shared_variable(ty, false)?;
        self.innermost_region()?.results.push((ty.clone(), variable.clone()));
        Ok(variable)
    }

    fn check_stack_size(&self, frame_bytes: u64) -> Flow<()> {
        let (stack, limit) =
            (self.stack, if self.is_constant() { CONSTANT_BYTES } else { STACK_BYTES });
        if frame_bytes * u64::from(stack) <= limit {
            return Ok(());
        }
        self.refuse(format!(
            "this recursion keeps {frame_bytes} bytes for each of {stack} calls, which is more than \
             the {} KiB that a stack may have; lower the option `stack`, or pass large values by \
             reference",
            limit / 1024
        ))
    }
}
