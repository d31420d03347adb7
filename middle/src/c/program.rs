//! Prints each function, then the entry point, then the header that they turn out to need.

use super::module::Module;
use super::out::{Emit, Out, identifier};
use super::{Dialect, Interface, entry, function, types::Types};
use crate::analysis::{buffer_fences, call_counts, inlined_sizes};
use crate::passes::{GpuProgram, is_large};
use std::collections::{BTreeSet, HashSet};
use twinkernel_ir::{FunctionId, Operation, Program, Root, Statement, walk};

/// More bytes of uniforms than this travel in a buffer. OpenCL promises 1,024 for all parameters.
const MOST_UNIFORM_BYTES: u32 = 256;
/// A kernel that would have more statements with all calls inlined keeps some of them.
const MOST_INLINED_STATEMENTS: u32 = 10_000;
const LEAST_OUTLINED_STATEMENTS: u32 = 100;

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
