//! Checks, and what a thread does that fails one.

use super::{Enclosure, Writer};
use crate::cpu::cost::time;
use crate::cpu::kernel::Target;
use crate::cpu::out::Emit;
use std::fmt::Display;
use twinkernel_ir::{Operand, SiteId};
use twinkernel_middle::analysis::PanicBranch;

/// The words that `Thread::fail_later` takes.
const WAITING_VALUES: usize = 4;

impl Writer<'_> {
    pub(super) fn check(&mut self, condition: Operand, site: SiteId, values: &[Operand]) {
        self.comment_on(site, &self.kernel.program.sites[site.index()].message);
        if condition == false.into() {
            if !self.can_fail_later(values) {
                self.note_values(values);
                return self.fail(site.0);
            }
            self.fail_later("mask", site, values);
            self.lose_lanes();
            return self.skip();
        }
        self.unless(condition, true, |writer, failing| match failing {
            Some(failing) if writer.can_fail_later(&[]) => writer.fail_later(failing, site, &[]),
            Some(failing) => writeln!(writer, "thread.fail({failing}.to_set(), {});", site.0),
            None => writer.fail(site.0),
        });
    }

    fn can_fail_later(&self, values: &[Operand]) -> bool {
        self.kernel.masks_failed_lanes(self.target)
            && !self.kernel.has_panic_records
            && values.len() <= WAITING_VALUES
    }

    fn fail_later(&mut self, failing: &str, site: SiteId, values: &[Operand]) {
        let padded = values.iter().copied().chain(std::iter::repeat(0u32.into()));
        let words = self.words(&Vec::from_iter(padded.take(WAITING_VALUES)), "mask.first()");
        writeln!(self, "thread.fail_later({failing}.to_set(), {}, {words});", site.0);
    }

    /// A check that computes its message first, which is taken to cost nothing.
    pub(super) fn panic_branch(&mut self, branch: &PanicBranch<'_>) {
        let &PanicBranch { condition, fails_if, body } = branch;
        self.unless(condition, !fails_if, |writer, failing| {
            let lines = writer.out.lines();
            writer.weighted(0.0, |writer| match failing {
                Some(failing) => {
                    let name = writer.fresh("panic");
                    writeln!(writer, "let entered_{name} = mask;");
                    writeln!(writer, "mask = {failing};");
                    writer.branch(name.clone(), |writer| _ = writer.statements(body));
                    writeln!(writer, "mask = entered_{name};");
                }
                None if writer.kernel.explains_faults(writer.target) => _ = writer.statements(body),
                None => _ = writer.statements(&body[body.len() - 1..]),
            });
            writer.cost.cold_lines += (writer.out.lines() - lines).saturating_sub(1);
        });
    }

    /// Has the threads fail for which `condition` is not `expected`. `fail` is given the failing lanes
    /// if the others go on, and must else leave.
    fn unless(
        &mut self,
        condition: Operand,
        expected: bool,
        fail: impl FnOnce(&mut Self, Option<&str>),
    ) {
        let tested = self.operand(condition);
        if tested.is_uniform() {
            self.charge(time::SCALAR);
            let not = if expected { "!" } else { "" };
            return self.block(format_args!("if {not}{tested}"), |writer| fail(writer, None));
        }
        self.charge(2.0 * time::VECTOR);
        let [failing, passing] = if expected { ["without", "and"] } else { ["and", "without"] }
            .map(|method| format!("mask.{method}({tested})"));
        // Where the scalar test passes, rustc need not compute the vector comparison at all.
        let header = match self.scalar_test(condition).filter(|scalar| scalar.outcome == expected) {
            Some(scalar) => format!("if !{} && {failing}.any()", scalar.test),
            None => format!("if {failing}.any()"),
        };
        self.block(header, |writer| {
            if !writer.kernel.masks_failed_lanes(writer.target) {
                return fail(writer, None);
            }
            fail(writer, Some(&failing));
            writeln!(writer, "mask = {passing};");
            writer.lose_lanes();
            writer.skip_if_none();
        });
    }

    /// The running lanes entered the loop together, so they agree on when to give it up.
    pub(super) fn abandon(&mut self, condition: Operand, site: SiteId) {
        self.comment_on(site, "the loop may be waiting for a thread that has faulted");
        let gives_up = self.operand(condition).in_lane("mask.first()");
        if self.is_between_phases() {
            return self.jump_if(gives_up, "continue 'groups");
        }
        self.block(format_args!("if {gives_up}"), |writer| writer.fail("ABANDONED"));
    }

    /// All running threads fail the check whose number `site` gives.
    pub(super) fn fail(&mut self, site: impl Display) {
        match self.enclosure {
            Enclosure::ItemLoop => writeln!(self, "return items.fail(index, {site});"),
            Enclosure::Run => writeln!(self, "break 'run;"),
            Enclosure::Function if !self.kernel.masks_failed_lanes(self.target) => {
                writeln!(self, "return Err(failed({site}));");
            }
            Enclosure::Function | Enclosure::Phase(_) => {
                let lanes = match self.target {
                    Target::Scalar => "LaneSet::FIRST",
                    Target::Lanes => "mask.to_set()",
                };
                writeln!(self, "thread.fail({lanes}, {site});");
                self.lose_lanes();
                self.skip();
            }
        }
    }
}
