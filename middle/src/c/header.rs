//! All that stands before the functions: preludes, types and constants.

use super::Language;
use super::module::Module;
use super::out::{Emit, Out};
use twinkernel_ir::shader::MessageArea;
use twinkernel_ir::{ConstantId, ThreadQuery};

const WORDS_IN_A_LINE: usize = 8;

impl Module<'_> {
    pub fn header(&mut self) -> String {
        let (mut out, mut variables) = (Out::default(), Out::default());
        self.preludes(&mut out);
        for id in self.constants.clone() {
            self.constant(&mut variables, id);
        }
        if !self.fields.is_empty() {
            self.declare_context(&mut variables);
        }
        out.finish() + &std::mem::take(&mut self.types.declarations).finish() + &variables.finish()
    }

    fn preludes(&mut self, out: &mut Out) {
        let (needs, area) = (self.interface.needs, self.interface.messages);
        let add = |out: &mut Out, prelude: &str| {
            out.append(prelude);
            out.blank_line();
        };
        let [common, subgroups] = match self.dialect.language {
            Language::Cuda => {
                [include_str!("prelude/cuda.h"), include_str!("prelude/cuda_subgroups.h")]
            }
            Language::OpenCl => {
                if !(self.dialect.has_doubles && self.program.names_wide_types) {
                    out.line("#define F64_IS_BITS");
                }
                for kind in ["base", "extended"].into_iter().filter(|_| needs.atomic64) {
                    out.line(format!(
                        "#pragma OPENCL EXTENSION cl_khr_int64_{kind}_atomics : enable"
                    ));
                }
                [include_str!("prelude/opencl.h"), include_str!("prelude/opencl_subgroups.h")]
            }
        };
        add(out, common);
        if needs.subgroups {
            out.line(format!("#define LOCAL_INDEX {}", self.thread(ThreadQuery::LocalIndex)));
            out.line(format!("#define GROUP_THREADS {}", self.product(ThreadQuery::GroupSize)));
            add(out, subgroups);
        }
        if self.lowered.faults.is_some() {
            add(out, include_str!("prelude/faults.h"));
        }
        let define = |out: &mut Out, numbers: &[(&str, u32)]| {
            numbers.iter().for_each(|(name, number)| out.line(format!("#define {name} {number}u")));
        };
        if area.has_log {
            let positions = [
                ("LOG_USED", MessageArea::LOG_USED),
                ("LOG_LOST", MessageArea::LOG_LOST),
                ("LOG_RECORDS", MessageArea::LOG_RECORDS),
                ("LOG_CAPACITY", MessageArea::LOG_CAPACITY),
            ];
            define(out, &positions);
            add(out, include_str!("prelude/log.h"));
        }
        if area.has_notes() {
            let positions = [
                ("NOTES", area.log_words()),
                ("NOTES_LOWEST", MessageArea::LOWEST),
                ("NOTES_TICKETS", MessageArea::TICKETS),
                ("NOTES_HALVES", MessageArea::HALVES),
                ("NOTED_WORDS", 1 + area.value_words + area.record_words),
                ("TICKET_SHIFT", MessageArea::TICKET_SHIFT),
            ];
            define(out, &positions);
            add(out, include_str!("prelude/notes.h"));
        }
    }

    /// It is given as its bits, since C cannot spell each float in an initialiser.
    fn constant(&mut self, out: &mut Out, id: ConstantId) {
        let constant = &self.program.constants[id.index()];
        let mut bytes = vec![0; constant.ty.size().next_multiple_of(4) as usize];
        for (leaf, scalar) in constant.ty.leaves().into_iter().zip(&constant.scalars) {
            leaf.write(&mut bytes, *scalar);
        }
        self.interface.constant_bytes += bytes.len() as u64;
        let (words, ty) = (bytes.as_chunks().0, self.types.stored(&constant.ty));
        let union = format!("union {{ u32 words[{}]; {ty} value; }}", words.len());
        let rows = |out: &mut Out| {
            for row in words.chunks(WORDS_IN_A_LINE) {
                let row = row.iter().map(|word| format!("{:#x},", u32::from_le_bytes(*word)));
                out.line(Vec::from_iter(row).join(" "));
            }
        };
        out.line(format!("typedef {union} Constant{};", id.0));
        out.braces(format!("CONSTANT Constant{0} constant{0} = {{", id.0), rows, " };");
        out.blank_line();
    }
}
