//! Where lanes reconverge, and the ways to get there.
//!
//! `mask` holds the running lanes, and is never empty where code could trap or has effects. Lanes
//! that jump while others stay behind are added to the `waiting_` mask of the construct that they
//! leave. When the last lane has gone, control skips to the nearest end at which some may wait.

use super::{Construct, ConstructKind, Enclosure, Writer};
use crate::cpu::kernel::Target;
use crate::cpu::out::{Emit, Out};
use crate::cpu::syntax::Value;
use twinkernel_ir::Statement;

impl Construct {
    pub(super) fn new(kind: ConstructKind, label: String) -> Self {
        Self { kind, label, is_targeted: false, has_waiting: false, has_lost: false }
    }

    /// For where lanes are known to wait before the code that makes them do so is written.
    pub(super) fn with_waiting(self, has_waiting: bool) -> Self {
        Self { has_waiting, ..self }
    }

    pub(super) fn is_divergent_loop(&self) -> bool {
        self.has_waiting && matches!(self.kind, ConstructKind::Loop(_))
    }
}

impl Writer<'_> {
    /// Writes the outermost construct: the body of a function, or a phase.
    pub fn root(&mut self, body: impl FnOnce(&mut Self)) {
        // These name values that only the phase before had in scope.
        self.scalar_tests.clear();
        self.lane_loads.clear();
        self.has_split_gang = false;
        let label = if matches!(self.enclosure, Enclosure::Phase(_)) { "phase" } else { "body" };
        let (code, root) = self.inside(Construct::new(ConstructKind::Root, label.to_owned()), body);
        self.write_construct(&root, None, code);
    }

    /// Writes a block, or a loop with this header. All lanes that reach its end then run again.
    pub(super) fn construct(
        &mut self,
        construct: Construct,
        loop_header: Option<&str>,
        body: impl FnOnce(&mut Self),
    ) {
        let (code, construct) = self.inside(construct, body);
        self.write_construct(&construct, loop_header, code);
        if construct.has_waiting && construct.has_lost {
            self.skip_if_none();
        }
    }

    /// Writes one side of a varying `if`, and gives whether lanes may leave it early.
    pub(super) fn branch(&mut self, label: String, body: impl FnOnce(&mut Self)) -> bool {
        self.block(format!("'{label}:"), |writer| {
            // The lanes of the other side wait.
            writer.constructs.push(Construct::new(ConstructKind::Branch, label).with_waiting(true));
            body(writer);
            writer.constructs.pop().expect("it was pushed above").has_lost
        })
    }

    /// What comes before a construct depends on the jumps in it, so its body is written first.
    fn inside(&mut self, construct: Construct, body: impl FnOnce(&mut Self)) -> (Out, Construct) {
        self.constructs.push(construct);
        let (code, ()) = self.capture(body);
        (code, self.constructs.pop().expect("it was pushed above"))
    }

    fn write_construct(&mut self, construct: &Construct, loop_header: Option<&str>, code: Out) {
        let Construct { label, is_targeted, has_waiting, has_lost, .. } = construct;
        if *has_waiting {
            if !has_lost {
                writeln!(self, "let entered_{label} = mask;");
            }
            writeln!(self, "let mut waiting_{label} = Mask::splat(simd, false);");
        }
        let header = match (is_targeted, loop_header) {
            (true, Some(header)) => Some(format!("'{label}: {header}")),
            (true, None) => Some(format!("'{label}:")),
            (false, header) => header.map(str::to_owned),
        };
        match header {
            Some(header) => self.block(header, |writer| writer.append(code)),
            None => self.append(code),
        }
        if *has_waiting {
            match has_lost {
                true => writeln!(self, "mask = mask.or(waiting_{label});"),
                // Then the waiting mask is dead code, and rustc need not keep it up to date.
                false => writeln!(self, "mask = entered_{label};"),
            }
            self.remark("the lanes reconverge");
        }
    }

    /// Whether the code runs once for the workgroup, where there is a `group` but no `thread`.
    pub(super) fn is_between_phases(&self) -> bool {
        matches!(self.enclosure, Enclosure::Phase(_)) && self.constructs.is_empty()
    }

    /// Whether any lanes that entered the function or the phase may be waiting now.
    pub(super) fn has_waiting_lanes(&self) -> bool {
        self.constructs.iter().any(|construct| construct.has_waiting)
    }

    /// Writes a `Break`, a `Continue` or the jump of a `Return`.
    pub(super) fn jump(&mut self, jump: &Statement) {
        let target = self.constructs.iter().rposition(|construct| match (jump, construct.kind) {
            (Statement::Break(label), ConstructKind::Block(own) | ConstructKind::Loop(own))
            | (Statement::Continue(label), ConstructKind::Iteration(own)) => *label == own,
            (Statement::Return(_), ConstructKind::Root) => {
                matches!(self.enclosure, Enclosure::Function)
            }
            _ => false,
        });
        match (target, self.enclosure) {
            // A plain `break` would pass lanes that have yet to run.
            (Some(target), _)
                if self.constructs[target + 1..].iter().any(|inner| inner.has_waiting) =>
            {
                self.wait_at(target, "mask");
                self.skip();
            }
            (Some(target), _) => {
                let exit = self.break_to(target);
                writeln!(self, "{exit};");
            }
            (None, Enclosure::Phase(phases)) => {
                self.make_pending(phases.target(jump));
                self.lose_lanes();
                self.skip();
            }
            (None, _) => unreachable!("a jump is inside its target"),
        }
    }

    /// Keeps the lanes for which `condition` holds. The others leave the innermost construct.
    pub(super) fn leave_unless(&mut self, condition: &Value) {
        self.wait_at(self.constructs.len() - 1, &format!("mask.without({condition})"));
        writeln!(self, "mask = mask.and({condition});");
        self.skip_if_none();
    }

    /// Has the running threads go on in another phase. With none, they have finished.
    pub fn make_pending(&mut self, phase: Option<usize>) {
        self.has_split_gang |= self.has_waiting_lanes();
        let Some(phase) = phase else { return };
        // Turning a mask into a set takes time, and mostly the set that entered is still right.
        let lanes = match self.target {
            Target::Lanes if self.has_split_gang => "mask.to_set()",
            Target::Lanes if self.constructs[0].has_lost => "group.still_running(entered, mask)",
            _ => "entered",
        };
        writeln!(self, "gang.pending[{phase}].include({lanes});");
        writeln!(self, "is_pending[{phase}] = true;");
        self.has_lanes_ahead |= self.has_waiting_lanes();
    }

    /// Says that some lanes have been taken out of `mask` for good.
    pub(super) fn lose_lanes(&mut self) {
        self.constructs.iter_mut().for_each(|construct| construct.has_lost = true);
    }

    pub(super) fn skip_if_none(&mut self) {
        let exit = self.break_to(self.nearest_wait());
        self.jump_if("!mask.any()", exit);
    }

    /// Skips ahead, since no lane is left.
    pub(super) fn skip(&mut self) {
        let target = self.nearest_wait();
        let ends_phase = target == 0 && matches!(self.enclosure, Enclosure::Phase(_));
        if self.target == Target::Lanes && !ends_phase {
            writeln!(self, "mask = Mask::splat(simd, false);");
        }
        let exit = self.break_to(target);
        writeln!(self, "{exit};");
    }

    fn wait_at(&mut self, target: usize, lanes: &str) {
        let waiting = format!("waiting_{}", self.constructs[target].label);
        writeln!(self, "{waiting} = {waiting}.or({lanes});");
        self.constructs[target].has_waiting = true;
        self.constructs[target + 1..].iter_mut().for_each(|inner| inner.has_lost = true);
    }

    fn break_to(&mut self, target: usize) -> String {
        self.constructs[target].is_targeted = true;
        format!("break '{}", self.constructs[target].label)
    }

    /// The innermost construct at whose end lanes may wait, or else the root.
    fn nearest_wait(&self) -> usize {
        self.constructs.iter().rposition(|construct| construct.has_waiting).unwrap_or(0)
    }
}
