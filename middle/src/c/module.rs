//! What the printing of all functions shares.

use super::context::Field;
use super::out::{Emit, Out, identifier};
use super::types::{Types, part};
use super::{Dialect, Interface, entry, function};
use crate::analysis::{buffer_fences, call_counts, inlined_sizes};
use crate::passes::{GpuProgram, is_large};
use std::collections::{BTreeSet, HashSet};
use twinkernel_ir::{
    ConstantId, FunctionId, Operation, Program, Root, SiteId, Statement, Type, walk,
};

/// More bytes of uniforms than this travel in a buffer. OpenCL promises 1,024 for all parameters.
const MOST_UNIFORM_BYTES: u32 = 256;
/// A kernel that would have more statements with all calls inlined keeps some of them.
const MOST_INLINED_STATEMENTS: u32 = 10_000;
const LEAST_OUTLINED_STATEMENTS: u32 = 100;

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

pub fn print(lowered: &GpuProgram, dialect: Dialect) -> (String, Interface) {
    let program = &lowered.program;
    let interface = Interface {
        entry_point: identifier(&program.name, "kernel"),
        stops: lowered.faults.iter().flat_map(|faults| faults.stops.clone()).collect(),
        messages: lowered.messages,
        items_per_thread: 1,
        private_bytes: private_bytes(program),
        ..Interface::default()
    };
    let mut module = Module {
        lowered,
        program,
        dialect,
        interface,
        types: Types::default(),
        out: Out::default(),
        fields: Vec::new(),
        constants: BTreeSet::new(),
        takes_context: Vec::new(),
        fences: if program.is_padded { buffer_fences(program) } else { HashSet::new() },
        has_uniforms_in_buffer: program.uniforms_type().size() > MOST_UNIFORM_BYTES
            || indexes_uniforms(program),
    };
    let (sizes, calls) = (inlined_sizes(program), call_counts(program));
    let is_long = sizes[program.entry_id().index()] > MOST_INLINED_STATEMENTS;
    let mut code = Out::default();
    for id in (0..program.functions.len()).map(FunctionId::new) {
        module.takes_context.push(false);
        let (signature, body) = function::print(&mut module, id);
        let is_shared = calls[id.index()] > 1 && sizes[id.index()] >= LEAST_OUTLINED_STATEMENTS;
        let qualifier = match module.takes_context[id.index()] {
            _ if is_long && is_shared => "OUTLINED",
            // A real call would need the context in memory.
            true => "INLINE",
            false => "FUNCTION",
        };
        code.block(format_args!("{qualifier} {signature}"), |code| code.append(&body));
        code.blank_line();
    }
    module.takes_context.push(false);
    entry::print(&mut module, &mut code);
    (module.header() + &code.finish(), module.interface)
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

/// A compiler copies a parameter that is indexed to each thread's slow memory.
fn indexes_uniforms(program: &Program) -> bool {
    let mut is_indexed = false;
    for function in &program.functions {
        walk(&function.body, &mut |statement| {
            if let Statement::Let(_, Operation::Load(place)) = statement {
                is_indexed |=
                    matches!(place.root, Root::Uniform(_)) && !crate::edit::is_static(place);
            }
        });
    }
    is_indexed
}

fn private_bytes(program: &Program) -> u64 {
    let locals = program.functions.iter().flat_map(|function| &function.locals);
    let locals = locals.filter(|ty| ty.as_scalar().is_none() && !is_large(ty));
    locals
        .chain(program.privates.iter().map(|private| &private.ty))
        .map(|ty| u64::from(ty.size()))
        .sum()
}
