//! What the printing of all functions shares.

use super::out::{Emit, Out, identifier};
use super::types::{Types, part};
use super::{Dialect, Interface};
use crate::passes::{GpuProgram, is_large};
use std::collections::{BTreeSet, HashSet};
use twinkernel_ir::{
    Axis, ConstantId, FunctionId, MemoryId, PrivateId, Program, SiteId, Type, UniformId,
};

/// A field of the `Context`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Memory(MemoryId),
    Len(MemoryId),
    Uniform(UniformId),
    /// A pointer to all of them.
    Uniforms,
    /// An array or a struct is behind a pointer, since indexing it would keep all fields in memory.
    Private(PrivateId),
    GlobalSize(Axis),
    GroupCount(Axis),
    FirstGroup(Axis),
    Faults,
    /// Of the item or the thread, for its messages.
    Index,
    Ticket,
    WordsNoted,
    /// The records that this attempt at an item has come to, and that all of them have printed.
    RecordsMet,
    RecordsLogged,
}

pub struct Module<'p> {
    pub lowered: &'p GpuProgram,
    pub program: &'p Program,
    pub dialect: Dialect,
    pub interface: Interface,
    pub types: Types,
    /// The function that is being written.
    pub out: Out,
    /// Those of the context, in the order of their first use.
    pub fields: Vec<Field>,
    pub constants: BTreeSet<ConstantId>,
    /// For each function so far, the one that is being written included.
    pub takes_context: Vec<bool>,
    /// The barriers that must order buffer accesses too.
    pub fences: HashSet<SiteId>,
    pub has_uniforms_in_buffer: bool,
}

impl Emit for Module<'_> {
    fn out(&mut self) -> &mut Out {
        &mut self.out
    }
}

impl Module<'_> {
    pub fn reach(&mut self, field: Field) -> String {
        if !self.fields.contains(&field) {
            self.fields.push(field);
        }
        format!("{}->{}", self.context(), self.field_name(field))
    }

    fn context(&mut self) -> &'static str {
        *self.takes_context.last_mut().expect("a function is being written") = true;
        "c"
    }

    pub fn function_name(&self, id: FunctionId) -> String {
        identifier(&self.program.functions[id.index()].name, format_args!("f{}", id.0))
    }

    /// `arguments` are those that have some bytes.
    pub fn call(&mut self, callee: FunctionId, mut arguments: Vec<String>) -> String {
        if self.takes_context[callee.index()] {
            arguments.insert(0, self.context().into());
        }
        format!("{}({})", self.function_name(callee), arguments.join(", "))
    }

    /// Copies a value, or zeros. A long array takes a loop, which a compiler need not spell out.
    pub fn copy(&mut self, to: &str, from: Option<&str>, ty: &Type) {
        let copy_part = |module: &mut Self, path: String, ty: &Type| {
            module.copy(
                &format!("{to}{path}"),
                from.map(|from| format!("{from}{path}")).as_deref(),
                ty,
            );
        };
        match (ty, from) {
            _ if ty.size() == 0 => {}
            (Type::Array(element, len), _) if is_large(ty) => {
                let counter = format!("i{}", to.matches('[').count());
                let header = format!("for (u32 {counter} = 0; {counter} < {len}u; {counter}++)");
                self.block(header, |module| copy_part(module, part(ty, counter), element));
            }
            (Type::Struct(fields), _) if is_large(ty) => {
                fields
                    .iter()
                    .enumerate()
                    .for_each(|(at, field)| copy_part(self, part(ty, at), field));
            }
            (_, Some(from)) => self.line(format_args!("{to} = {from};")),
            (Type::Scalar(_), None) => self.line(format_args!("{to} = 0;")),
            (_, None) => {
                let name = self.types.stored(ty);
                self.line(format_args!("{{ {name} zeros = {{0}}; {to} = zeros; }}"));
            }
        }
    }
}
