//! Jumps out of any enclosing block or loop. WGSL leaves only the innermost, so a longer jump
//! sets a flag that is tested after each construct on its way.

use super::function::{Construct, Jump, Printer};
use crate::wgsl::build::Value;
use naga::Statement;
use twinkernel_ir::{Label, Scalar};

impl Printer<'_, '_> {
    /// `print` adds the one `loop` or `switch` that the label stands for.
    pub fn construct(&mut self, label: Label, is_loop: bool, print: impl FnOnce(&mut Self)) {
        let passing = Vec::new();
        self.constructs.push(Construct {
            label,
            is_loop,
            breaking: None,
            continuing: None,
            passing,
        });
        let whole = self.nested(print);
        let construct = self.constructs.pop().expect("it was pushed above");
        // Cleared here, where all threads still are, the flag is uniform for Tint.
        if let Some(flag) = construct.breaking {
            self.set_flag(flag, false);
        }
        self.b.extend(whole);
        for jump in construct.passing {
            let flag = self.flag(jump);
            let is_pending = self.b.load(flag);
            let accept = self.nested(|this| {
                if jump.continues && this.reaches(jump) {
                    this.set_flag(flag, false);
                }
                this.leave_for(jump);
            });
            let reject = naga::Block::new();
            self.b.push(Statement::If { condition: is_pending, accept, reject });
        }
    }

    /// A `switch` with one case: a block that `break` can leave, and that no driver takes for a loop.
    pub fn breakable(&mut self, label: Label, print: impl FnOnce(&mut Self)) {
        self.construct(label, false, |this| {
            let (selector, body) = (this.b.word(0), this.nested(print));
            let value = naga::SwitchValue::Default;
            let cases = vec![naga::SwitchCase { value, body, fall_through: false }];
            this.b.push(Statement::Switch { selector, cases });
        });
    }

    pub fn jump(&mut self, label: Label, continues: bool) {
        let target = self.constructs.iter().rposition(|construct| construct.label == label);
        let jump = Jump { target: target.expect("a jump is inside its target"), continues };
        if !self.reaches(jump) {
            let flag = self.flag(jump);
            self.set_flag(flag, true);
        }
        self.leave_for(jump);
    }

    /// Whether a plain `break` or `continue` gets there.
    fn reaches(&self, jump: Jump) -> bool {
        let between = &self.constructs[jump.target + 1..];
        match jump.continues {
            true => !between.iter().any(|construct| construct.is_loop),
            false => between.is_empty(),
        }
    }

    fn leave_for(&mut self, jump: Jump) {
        let reaches = self.reaches(jump);
        if let Some(innermost) = self.constructs.last_mut()
            && !reaches
            && !innermost.passing.contains(&jump)
        {
            innermost.passing.push(jump);
        }
        self.b.push(if reaches && jump.continues { Statement::Continue } else { Statement::Break });
    }

    fn flag(&mut self, jump: Jump) -> Value {
        let target = &mut self.constructs[jump.target];
        let (flag, name) = match jump.continues {
            true => (&mut target.continuing, "continues"),
            false => (&mut target.breaking, "breaks"),
        };
        *flag.get_or_insert_with(|| self.b.local(name, &Scalar::Bool.into()))
    }

    fn set_flag(&mut self, flag: Value, is_pending: bool) {
        let value = self.b.literal(is_pending.into());
        self.b.store(flag, value);
    }
}
