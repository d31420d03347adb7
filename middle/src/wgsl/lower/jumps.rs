//! Jumps out of any enclosing block or loop. WGSL leaves only the innermost, so a longer jump
//! sets a flag that is tested after each construct on its way.

use super::{Lowering, Value};
use naga::Statement;
use twinkernel_ir::{Label, Scalar};

pub struct Frame {
    pub kind: FrameKind,
    /// The flags of a pending break, and of a pending continue.
    flags: [Option<Value>; 2],
    /// The jumps that leave this frame for one further out.
    passing: Vec<Jump>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FrameKind {
    Function,
    Loop(Label),
    Block(Label),
    /// Code that only live threads run, and that they leave when they stop.
    Guarded,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Jump {
    pub frame: usize,
    pub continues: bool,
}

impl Frame {
    pub fn function() -> Self {
        Self::new(FrameKind::Function)
    }

    fn new(kind: FrameKind) -> Self {
        Self { kind, flags: [None; 2], passing: Vec::new() }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, FrameKind::Loop(_))
    }
}

impl Lowering<'_, '_> {
    /// `None` for a label that is not around this point.
    pub fn frame_of(&self, label: Label) -> Option<usize> {
        self.frames.iter().rposition(|frame| {
            frame.kind == FrameKind::Loop(label) || frame.kind == FrameKind::Block(label)
        })
    }

    /// `build` adds the one `loop` or `switch` that the frame stands for.
    pub fn framed(&mut self, kind: FrameKind, build: impl FnOnce(&mut Self)) {
        self.frames.push(Frame::new(kind));
        build(self);
        let frame = self.frames.pop().expect("the frame was pushed above");
        self.parted = self.parted.filter(|until| *until < self.frames.len());
        for jump in frame.passing {
            let flag = self.flag(jump);
            let is_pending = self.b.load(flag);
            self.when(is_pending, |this| {
                if this.reaches(jump) {
                    let done = this.b.literal(false.into());
                    this.b.store(flag, done);
                }
                this.leave_for(jump);
            });
        }
    }

    /// A `switch` with one case: a block that `break` can leave, and that no driver takes for a loop.
    pub fn breakable(&mut self, kind: FrameKind, build: impl FnOnce(&mut Self)) {
        self.framed(kind, |this| {
            let (selector, body) = (this.b.word(0), this.nested(build));
            let value = naga::SwitchValue::Default;
            let cases = vec![naga::SwitchCase { value, body, fall_through: false }];
            this.b.push(Statement::Switch { selector, cases });
        });
    }

    pub fn jump(&mut self, jump: Jump) {
        if !self.reaches(jump) {
            let (flag, pending) = (self.flag(jump), self.b.literal(true.into()));
            self.b.store(flag, pending);
        }
        self.leave_for(jump);
    }

    /// Whether a plain `break` or `continue` gets there.
    fn reaches(&self, jump: Jump) -> bool {
        let between = &self.frames[jump.frame + 1..];
        if jump.continues { !between.iter().any(Frame::is_loop) } else { between.is_empty() }
    }

    fn leave_for(&mut self, jump: Jump) {
        let reaches = self.reaches(jump);
        if let Some(innermost) = self.frames.last_mut()
            && !reaches
            && !innermost.passing.contains(&jump)
        {
            innermost.passing.push(jump);
        }
        self.b.push(if reaches && jump.continues { Statement::Continue } else { Statement::Break });
    }

    fn flag(&mut self, jump: Jump) -> Value {
        let name = if jump.continues { "continues" } else { "breaks" };
        *self.frames[jump.frame].flags[usize::from(jump.continues)]
            .get_or_insert_with(|| self.b.local(name, &Scalar::Bool.into()))
    }
}
