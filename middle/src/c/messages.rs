//! Tells the host why a thread stopped, and writes to the [`MessageArea`](twinkernel_ir::shader::MessageArea).

use super::module::{Field, Module};
use super::out::Emit;
use twinkernel_ir::RecordId;

impl Module<'_> {
    pub fn start_item(&mut self, index: &str) {
        self.set_if_used(Field::Index, index);
        self.set_if_used(Field::RecordsLogged, "0u");
    }

    pub fn start_attempt(&mut self) {
        for field in [Field::RecordsMet, Field::Ticket, Field::WordsNoted] {
            self.set_if_used(field, "0u");
        }
    }

    fn set_if_used(&mut self, field: Field, value: &str) {
        if self.fields.contains(&field) {
            let field = self.reach(field);
            self.line(format_args!("{field} = {value};"));
        }
    }

    pub fn show(&mut self, record: RecordId, words: Vec<String>) {
        let (area, index) = (self.reach(Field::Faults), self.reach(Field::Index));
        if !self.program.is_printed(record) {
            let (ticket, noted) = (self.take_ticket(&index), self.reach(Field::WordsNoted));
            let (first, most) =
                (1 + self.lowered.messages.value_words, self.lowered.messages.record_words);
            for word in [format!("{}u", record.0)].into_iter().chain(words) {
                self.line(format_args!("note({area}, {ticket}, {first}u + {noted}, {word});"));
                self.line(format_args!("{noted} = min({noted} + 1u, {most}u);"));
            }
            return;
        }
        let all = Vec::from_iter([format!("{}u", record.0 + 1), index].into_iter().chain(words));
        let is_last = self.program.formats.records[record.index()].is_last;
        let write = |this: &mut Self| {
            this.line(format_args!(
                "u32 start = reserve_record({area}, {}u, {is_last});",
                all.len()
            ));
            this.block("if (start != 0u)", |this| {
                for (offset, word) in all.iter().enumerate() {
                    this.line(format_args!("{area}[start + {offset}u] = {word};"));
                }
            });
        };
        if self.lowered.patience.is_none() {
            return self.block("", write);
        }
        // An item that starts again must not print the same twice.
        let (met, logged) = (self.reach(Field::RecordsMet), self.reach(Field::RecordsLogged));
        self.block(format_args!("if (++{met} > {logged})"), |this| {
            this.line(format_args!("{logged} = {met};"));
            write(this);
        });
    }

    fn take_ticket(&mut self, index: &str) -> String {
        let (area, ticket) = (self.reach(Field::Faults), self.reach(Field::Ticket));
        self.line(format_args!("if ({ticket} == 0u) {ticket} = take_ticket({area}, {index});"));
        ticket
    }

    /// A pointer to the word of a stop, which `code` counts from 1.
    pub fn fault_word(&mut self, code: &str) -> String {
        format!(
            "{} + ({}u + {code} - 1u)",
            self.reach(Field::Faults),
            self.lowered.messages.words()
        )
    }

    /// Reports the reason for which the entry has stopped, if it has, and also the stop `further`.
    pub fn report_fault(&mut self, index: &str, further: Option<&str>) {
        let Some(faults) = &self.lowered.faults else { return };
        let code = self.reach(Field::Private(faults.variable));
        self.block(format_args!("if ({code} != 0u)"), |this| {
            this.line(format_args!("u32 stopped = {index};"));
            for code in [&*code].into_iter().chain(further) {
                let word = this.fault_word(code);
                this.line(format_args!("ATOMIC_MAX({word}, complement(stopped));"));
            }
            if !this.lowered.messages.has_notes() {
                return;
            }
            let others =
                faults.codes_without_notes().map(|other| format!(" && {code} != {other}u"));
            this.block(format_args!("if ({code} != 0u{})", String::from_iter(others)), |this| {
                let (area, ticket) = (this.reach(Field::Faults), this.take_ticket("stopped"));
                for (position, word) in
                    [&faults.variable].into_iter().chain(&faults.values).enumerate()
                {
                    let word = this.reach(Field::Private(*word));
                    this.line(format_args!("note({area}, {ticket}, {position}u, {word});"));
                }
                this.line(format_args!("{ticket} = 0u;"));
            });
        });
    }
}
