//! A kernel's entry function and interface.

use super::frame::InlineFrame;
use super::instance::NumericRules;
use super::value::{Location, Value};
use super::{Flow, Lowering, Session, Stop, reached, until_fresh};
use crate::link::KernelParts;
use crate::problem::{self, Problem};
use crate::signature::{Parameter, Role, Signature};
use crate::typeck::definitions::Definitions;
use crate::typeck::ty::{DefId, Ty};
use crate::typeck::typed::{self, ExprKind};
use std::rc::Rc;
use twinkernel_ir::{
    Item, KernelForm, Memory, MemoryId, MemorySpace, Operand, Operation, Program, Root, Statement,
    Type, Uniform, UniformId,
};
use twinkernel_middle::analysis::{Effects, divergent_barriers, reliant_sites};
use twinkernel_middle::passes::label_printing_threads;

/// No GPU runs more threads than this in a workgroup.
const MOST_THREADS: i128 = 1024;

impl Session {
    /// One program for each instance of a kernel. `None` once a problem is reported.
    pub(crate) fn lower_kernel(
        &self,
        definitions: &Definitions,
        signature: &Signature,
        parts: &KernelParts,
    ) -> Option<Vec<Program>> {
        let kernel = definitions.linked(parts.0)?;
        let instance_arguments = |index| {
            let body = self.body(definitions, definitions.linked(parts.instance(index))?, &[])?;
            let ExprKind::Block { statements, .. } = &body.code.value.kind else { return None };
            let [typed::Statement::Expr(function)] = &statements[..] else { return None };
            body.problems.is_empty().then(|| body.solved(&function.ty).parts().to_vec())
        };
        let instances = match signature.options.instances.len() {
            0 => vec![Vec::new()],
            count => (0..count).map(instance_arguments).collect::<Option<_>>()?,
        };
        let workgroup_size = self.workgroup_size(definitions, signature, parts).ok()?;
        instances
            .into_iter()
            .map(|arguments| {
                until_fresh(definitions, signature.name.span(), || {
                    let arguments = arguments.clone();
                    self.lower_instance(definitions, signature, kernel, arguments, workgroup_size)
                })
                .ok()
            })
            .collect()
    }

    fn workgroup_size(
        &self,
        definitions: &Definitions,
        signature: &Signature,
        parts: &KernelParts,
    ) -> Flow<Option<[u32; 3]>> {
        let written = &signature.options.workgroup_size;
        if written.is_empty() {
            return Ok(None);
        }
        let constant = definitions.linked(parts.workgroup_size()).ok_or(Stop::Failed)?;
        let sizes = self.evaluate_constant(definitions, constant, &[], signature.name.span())?;
        let threads =
            sizes.iter().fold(1i128, |product, size| product.saturating_mul(size.integer().max(0)));
        if !(1..=MOST_THREADS).contains(&threads) {
            let message = format!(
                "a workgroup has from 1 to {MOST_THREADS} threads, but this makes {threads}"
            );
            definitions.report(Problem::refusal_of(quote::quote!(#(#written)*), message));
            return Err(Stop::Failed);
        }
        Ok(Some([0, 1, 2].map(|axis| sizes.get(axis).map_or(1, |size| size.bits() as u32))))
    }

    fn lower_instance(
        &self,
        definitions: &Definitions,
        signature: &Signature,
        kernel: DefId,
        arguments: Vec<Ty>,
        workgroup_size: Option<[u32; 3]>,
    ) -> Flow<Program> {
        let (span, rules) =
            (signature.name.span(), NumericRules { math: None, reports_overflow: true });
        let instance = self.instance(definitions, (kernel, arguments), rules, None, span)?;
        let mut lowering = Lowering::new(definitions, self, InlineFrame::new(instance), span);
        lowering.program.name = crate::typeck::definitions::name_of(&signature.name);
        lowering.program.form = KernelForm::Grid { workgroup_size };
        lowering.stack = signature.options.stack;
        let end = lowering.entry(signature);
        reached(lowering.reporting(end))?;
        lowering.check_fresh()?;
        lowering.finish_program()
    }
}

impl Lowering<'_> {
    fn entry(&mut self, signature: &Signature) -> Flow<()> {
        let code = self.frame.instance.body.code.clone();
        let output = self.concrete(&code.output);
        if !signature.is_grid() {
            let (output, naming) = (self.device_type(&output)?, self.naming(&output)?);
            self.program.namings.output = naming;
            self.code.function.result = Some(output.clone());
            self.program.form = KernelForm::Map { items: Vec::new(), output };
        }
        let argument = |(parameter, pattern): (&Parameter, &typed::Pattern)| {
            self.at(parameter.span, |this| this.argument(parameter, &this.concrete(&pattern.ty)))
        };
        let arguments =
            signature.parameters.iter().zip(&code.parameters).map(argument).collect::<Flow<_>>()?;
        let value = self.enter(self.frame.instance.clone(), arguments)?;
        if !signature.is_grid() {
            let result = self.pack_result(&value, &output)?;
            self.code.push(Statement::Return(Some(result)));
        }
        Ok(())
    }

    /// Adds a parameter to the interface, and gives the value that the function gets for it.
    fn argument(&mut self, parameter: &Parameter, ty: &Ty) -> Flow<Value> {
        let name = crate::typeck::definitions::name_of(&parameter.name);
        let space = match parameter.role {
            Role::Thread => return Ok(Value::unit()),
            Role::Item => {
                let (ir, naming) = (self.element_type(ty)?, self.naming(ty)?);
                self.program.namings.items.push(naming);
                if let KernelForm::Map { items, .. } = &mut self.program.form {
                    items.push(Item { name, ty: ir.clone() });
                }
                let operand = self.code.parameter(ir);
                return self.unpack(operand, ty);
            }
            Role::Uniform => {
                let uniform = Uniform { name, ty: self.element_type(ty)? };
                let naming = self.naming(ty)?;
                self.program.uniforms.push(uniform);
                self.program.namings.uniforms.push(naming);
                return self.read(
                    &Location::frozen(
                        Root::Uniform(UniformId::new(self.program.uniforms.len() - 1)).into(),
                    ),
                    ty,
                );
            }
            Role::Table => MemorySpace::Table,
            Role::Writable | Role::Atomic => MemorySpace::Writable,
            Role::Shared { dynamic: true, .. } => MemorySpace::Shared { len: None },
            Role::Shared { dynamic: false, .. } => {
                if self.layout(&ty.referent())?.bytes > crate::limits::VALUE_BYTES {
                    let limit = crate::limits::VALUE_BYTES / 1024;
                    return self.refuse(format!("a `#[shared]` array may have at most {limit} KiB; work on a smaller tile at a time"));
                }
                let Some(len) = ty.referent().array_len() else {
                    return self.refuse(problem::SHARED_FORMS);
                };
                MemorySpace::Shared { len: Some(len as u32) }
            }
        };
        let (element, memory) =
            (ty.referent().element(), MemoryId::new(self.program.memories.len()));
        let atomic = matches!(parameter.role, Role::Atomic | Role::Shared { atomic: true, .. });
        let ir = if atomic { self.ir_type(&element)? } else { self.element_type(&element)? };
        let naming = self.naming(&element)?;
        self.program.memories.push(Memory { name, element: ir, space, atomic });
        self.program.namings.memories.push(naming);
        let len: Operand = match space {
            MemorySpace::Shared { len: Some(len) } => len.into(),
            _ => self.code.emit(Operation::Len(memory), twinkernel_ir::Scalar::U32),
        };
        Ok(Location::Slice { base: Rc::new(Location::Memory(memory)), start: 0u32.into(), len }
            .borrow())
    }

    fn element_type(&mut self, ty: &Ty) -> Flow<Type> {
        if self.is_atomic(&ty.innermost_element()) {
            return self.refuse(
                "atomics come as a flat slice or array that is spelled out, as in `&[AtomicU32]`",
            );
        }
        self.device_type(ty)
    }

    fn finish_program(mut self) -> Flow<Program> {
        self.code.function.name.clone_from(&self.program.name);
        self.program.functions.push(std::mem::take(&mut self.code).finish());
        self.program.is_padded = Effects::of_entry(&self.program).synchronises;
        label_printing_threads(&mut self.program);
        if self.texts.is_shown {
            self.program.formats.literals = self.texts.joined();
        }
        if let Err(invalid) = twinkernel_ir::validate(&self.program) {
            return self.doubt(problem::bug(invalid));
        }
        if let KernelForm::Map { .. } = self.program.form {
            return Ok(self.program);
        }
        self.program.reliant_sites = reliant_sites(&self.program);
        let divergent = divergent_barriers(&self.program);
        for found in &divergent {
            let [barrier, condition] =
                [found.barrier, found.condition].map(|site| self.site_spans[site.index()]);
            let message = "not every thread of the workgroup reaches this point, so the others would wait for ever; \
                           move it out of the condition, or steer it by a value from `uniform_load`";
            self.definitions.report(Problem::refusal(barrier, message));
            if found.barrier != found.condition {
                let line = self.program.sites[found.barrier.index()].line;
                let message = format!(
                    "this differs between threads, and decides whether they reach line {line}, where all must meet"
                );
                self.definitions.report(Problem::refusal(condition, message));
            }
        }
        if divergent.is_empty() { Ok(self.program) } else { Err(Stop::Failed) }
    }
}
