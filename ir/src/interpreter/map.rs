//! Runs a map kernel, an item at a time.

use super::fault::{Cause, Fault};
use super::flatten::flatten;
use super::instruction::Code;
use super::memory::{Buffer, Surroundings, read_uniforms};
use super::thread::{Pause, Thread};
use super::{Cancelled, Printer, TIME_SLICE};
use crate::{KernelForm, Leaf, Program};

/// A map kernel with its uniforms and tables. All bytes are in device layout.
pub struct Mapper<'a> {
    code: Code,
    thread: Thread,
    outside: Surroundings<'a>,
    items: Vec<Vec<Leaf>>,
    output: Vec<Leaf>,
    steps: u64,
}

impl<'a> Mapper<'a> {
    /// `uniforms` are laid out as one struct.
    pub fn new(program: &Program, uniforms: &[u8], tables: Vec<Buffer<'a>>) -> Self {
        let KernelForm::Map { items, output } = &program.form else {
            unreachable!("only a map kernel is given items");
        };
        let code = flatten(program, program.entry_id(), read_uniforms(program, uniforms));
        Self {
            thread: Thread::new(&code),
            code,
            outside: Surroundings::new(program, tables, 0),
            items: items.iter().map(|item| item.ty.leaves()).collect(),
            output: output.leaves(),
            steps: TIME_SLICE,
        }
    }

    /// Without a printer, what the kernel prints is dropped.
    pub fn print_to(&mut self, printer: &'a Printer<'a>) {
        self.outside.printer = Some(printer);
    }

    /// Sets one item parameter to the value at the start of `bytes`.
    pub fn set_item(&mut self, parameter: usize, bytes: &[u8]) {
        let registers = &mut self.thread.registers[self.code.entry.parameters[parameter].range()];
        for (register, leaf) in registers.iter_mut().zip(&self.items[parameter]) {
            *register = leaf.read(bytes);
        }
    }

    /// Runs item `index`, and writes the result to the start of `output` unless it faults.
    pub fn run(
        &mut self,
        index: usize,
        output: &mut [u8],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Fault>, Cancelled> {
        let Self { code, thread, outside, steps, .. } = self;
        thread.restart();
        outside.item = Some(index);
        match thread.run_freely(code, outside, steps, is_cancelled)? {
            Pause::Finished => {}
            Pause::Faulted(site, cause) => return Ok(Some(Fault { index, site, cause })),
            _ => return Ok(Some(Fault { index, site: None, cause: Cause::Unchecked })),
        }
        for (leaf, value) in self.output.iter().zip(&thread.registers[code.entry.result.range()]) {
            leaf.write(output, *value);
        }
        Ok(None)
    }
}
