//! Printed records, and the numbers in a panic's message.

use super::Writer;
use crate::cpu::kernel::Target;
use crate::cpu::names::PRINTER;
use crate::cpu::out::Emit;
use crate::cpu::syntax::list;
use twinkernel_ir::{KernelForm, Operand, RecordId};

impl Writer<'_> {
    pub(super) fn show(&mut self, record: RecordId, values: &[Operand]) {
        let (program, id) = (self.kernel.program, record.0);
        if program.is_printed(record) {
            let index = match program.form {
                KernelForm::Map { .. } => format!("args.{PRINTER}.item()"),
                KernelForm::Grid { .. } => "thread.padded_index()".to_owned(),
            };
            let words = self.words(values, "0");
            writeln!(self, "args.{PRINTER}.print({index}, {id}, &{words});");
        } else if self.target == Target::Scalar {
            let words = self.words(values, "0");
            writeln!(self, "note_record(None, {id}, &{words});");
        } else if self.kernel.explains_faults(self.target) {
            let words = self.words(values, "lane");
            self.each_lane(|writer| writeln!(writer, "note_record(Some(lane), {id}, &{words});"));
        }
    }

    /// Of the lanes that fail a check together, only the first can be the one that is reported.
    pub(super) fn note_values(&mut self, values: &[Operand]) {
        if !values.is_empty() && self.kernel.explains_faults(self.target) {
            let words = self.words(values, "mask.first()");
            writeln!(self, "note_values(&{words});");
        }
    }

    pub(super) fn words(&self, values: &[Operand], lane: &str) -> String {
        format!("[{}]", list(values.iter().map(|value| self.operand(*value).in_lane(lane).text)))
    }
}
