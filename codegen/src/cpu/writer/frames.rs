//! Where lanes wait for each other, and the ways to get there.
//!
//! `_m` holds the running lanes, and is never empty where code could trap or has effects. Lanes
//! that jump while others stay behind are added to the `_w` of their target. When the last lane has
//! gone, control skips to the nearest frame end at which some may wait.

use super::{Role, Variable, Writer};
use crate::cpu::syntax::Value;
use crate::cpu::unit::Mode;
use twinkernel_ir::{Label, LocalId, Statement};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Root,
    /// One side of an `if` whose condition varies.
    Branch,
    Block(Label),
    Loop(Label),
    Round(Label),
}

pub(super) struct Frame {
    end: End,
    name: usize,
    /// Where its text starts.
    start: usize,
    /// Some lanes may be waiting at the end.
    has_waiting: bool,
    /// Some lanes may never reach the end, though others do.
    has_lost: bool,
}

impl Writer<'_> {
    /// Starts the outermost frame.
    pub fn open_root(&mut self) {
        self.proofs.clear();
        self.has_parted = false;
        self.open(End::Root, false, "");
    }

    pub fn close_root(&mut self) {
        self.close_and_merge();
    }

    /// Writes a labelled block or loop, after which all lanes that reach its end run again.
    pub(super) fn framed(&mut self, end: End, has_waiting: bool, body: impl FnOnce(&mut Self)) {
        self.open(end, has_waiting, if matches!(end, End::Loop(_)) { "loop" } else { "" });
        body(self);
        if self.close_and_merge() {
            self.skip_if_none();
        }
    }

    /// Writes one side of a varying `if`, and gives whether lanes may leave it early.
    pub(super) fn branch(&mut self, body: impl FnOnce(&mut Self)) -> bool {
        self.open(End::Branch, true, "");
        body(self);
        self.close().has_lost
    }

    fn open(&mut self, end: End, has_waiting: bool, keyword: &str) {
        let (name, start) = (self.fresh(), self.text.len());
        self.line(format_args!("'f{name}:{keyword}{{"));
        self.frames.push(Frame { end, name, start, has_waiting, has_lost: false });
    }

    fn close(&mut self) -> Frame {
        self.text.push('}');
        self.frames.pop().expect("a frame is open")
    }

    /// Gives whether no lane may be left.
    fn close_and_merge(&mut self) -> bool {
        let Frame { name, start, has_waiting, has_lost, .. } = self.close();
        if has_waiting {
            let masks = format!("let _s{name}=_m;let mut _w{name}=Mask::splat(_l,false);");
            self.text.insert_str(start, &masks);
            match has_lost {
                true => self.line(format_args!("_m=_m.or(_w{name});")),
                false => self.line(format_args!("_m=_s{name};")),
            }
        }
        has_waiting && has_lost
    }

    /// Whether any lanes that entered the function or the phase may be waiting now.
    pub(super) fn has_waiting_lanes(&self) -> bool {
        self.frames.iter().any(|frame| frame.has_waiting)
    }

    /// Whether a store to a local must leave the lanes alone that are not running.
    pub(super) fn must_blend(&self, local: LocalId, variable: &Variable) -> bool {
        if variable.is_kept {
            return self.has_parked_lanes || self.has_waiting_lanes();
        }
        let scopes = &self.unit.scopes[self.id.index()];
        let mut is_repeated = false;
        self.frames[variable.depth..].iter().any(|frame| {
            let may_read = match frame.end {
                End::Root => false,
                End::Block(label) | End::Loop(label) if !is_repeated => {
                    scopes.is_loaded_after(local, label)
                }
                _ => true,
            };
            is_repeated |= matches!(frame.end, End::Loop(_));
            frame.has_waiting && may_read
        })
    }

    /// Writes a `Break`, a `Continue` or the jump of a `Return`.
    pub(super) fn jump(&mut self, jump: &Statement) {
        let target = self.frames.iter().rposition(|frame| match (jump, frame.end) {
            (Statement::Break(label), End::Block(end) | End::Loop(end))
            | (Statement::Continue(label), End::Round(end)) => *label == end,
            (Statement::Return(_), End::Root) => matches!(self.role, Role::Function),
            _ => false,
        });
        match (target, self.role) {
            (Some(target), _)
                if self.frames[target + 1..].iter().any(|frame| frame.has_waiting) =>
            {
                self.wait_at(target, "_m");
                self.skip();
            }
            (Some(target), _) => {
                let name = self.frames[target].name;
                self.line(format_args!("break 'f{name};"));
            }
            (None, Role::Phase(phase_of)) => self.hand_over(phase_of(jump)),
            (None, _) => unreachable!("a jump is inside its target"),
        }
    }

    /// Keeps the lanes for which `condition` holds. The others leave the innermost loop.
    pub(super) fn leave_loop_unless(&mut self, condition: &Value) {
        let target = self.frames.len() - 1;
        self.wait_at(target, &format!("_m.without({condition})"));
        self.line(format_args!("_m=_m.and({condition});"));
        self.skip_if_none();
    }

    /// Ends the phase for the running threads, and makes them due for another, if any.
    pub fn hand_over(&mut self, phase: Option<usize>) {
        self.has_parted |= self.has_waiting_lanes();
        if let Some(phase) = phase {
            let lanes = match self.mode {
                Mode::Lanes if self.has_parted => "_m.set()",
                Mode::Lanes if self.frames[0].has_lost => "_g.survivors(_set,_m)",
                _ => "_set",
            };
            self.line(format_args!("_s.due[{phase}].include({lanes});_due[{phase}]=true;"));
            self.has_parked_lanes |= self.has_waiting_lanes();
        }
        self.lose_lanes();
        self.skip();
    }

    /// All running threads fail a check.
    pub(super) fn fail(&mut self, site: &str) {
        match self.role {
            Role::ItemLoop => self.line(format_args!("return _w.fail(_n,{site});")),
            Role::Function if !self.unit.retires_lanes(self.mode) => {
                self.line(format_args!("return Err(failed({site}));"));
            }
            _ => {
                let lanes = self.running_set();
                self.line(format_args!("_t.fail({lanes},{site});"));
                self.lose_lanes();
                self.skip();
            }
        }
    }

    /// Says that some lanes have been taken out of `_m` for good.
    pub(super) fn lose_lanes(&mut self) {
        self.frames.iter_mut().for_each(|frame| frame.has_lost = true);
    }

    pub(super) fn skip_if_none(&mut self) {
        let name = self.nearest_wait();
        self.line(format_args!("if !_m.any(){{break 'f{name};}}"));
    }

    fn running_set(&self) -> &'static str {
        if self.mode == Mode::Lanes { "_m.set()" } else { "LaneSet::FIRST" }
    }

    fn wait_at(&mut self, target: usize, lanes: &str) {
        let name = self.frames[target].name;
        self.line(format_args!("_w{name}=_w{name}.or({lanes});"));
        self.frames[target].has_waiting = true;
        self.frames[target + 1..].iter_mut().for_each(|frame| frame.has_lost = true);
    }

    /// No lane is left.
    fn skip(&mut self) {
        let name = self.nearest_wait();
        let clear = if self.mode == Mode::Lanes { "_m=Mask::splat(_l,false);" } else { "" };
        self.line(format_args!("{clear}break 'f{name};"));
    }

    fn nearest_wait(&self) -> usize {
        self.frames.iter().rfind(|frame| frame.has_waiting).unwrap_or(&self.frames[0]).name
    }
}
