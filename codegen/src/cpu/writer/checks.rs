//! Checks, and what a thread does that fails one.

use super::{Enclosure, Writer};
use crate::cpu::cost::time;
use crate::cpu::kernel::Target;
use crate::cpu::out::Emit;
use std::fmt::Display;
use twinkernel_ir::{Operand, SiteId};

impl Writer<'_> {
    pub(super) fn check(&mut self, condition: Operand, site: SiteId) {
        self.comment_on(site, &self.kernel.program.sites[site.index()].message);
        let (holds, site) = (self.operand(condition), site.0);
        if condition == false.into() {
            return self.fail(site);
        }
        if holds.is_uniform() {
            self.charge(time::SCALAR);
            return self.block(format_args!("if !{holds}"), |writer| writer.fail(site));
        }
        self.charge(2.0 * time::VECTOR);
        let failing = format!("mask.without({holds})");
        // Where the scalar test passes, rustc need not compute the vector comparison at all.
        let header = match self.scalar_test(condition).filter(|scalar| scalar.outcome) {
            Some(scalar) => format!("if !{} && {failing}.any()", scalar.test),
            None => format!("if {failing}.any()"),
        };
        self.block(header, |writer| {
            if writer.kernel.masks_failed_lanes(writer.target) {
                writeln!(writer, "thread.fail({failing}.to_set(), {site});");
                writeln!(writer, "mask = mask.and({holds});");
                writer.lose_lanes();
                writer.skip_if_none();
            } else {
                writer.fail(site);
            }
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
