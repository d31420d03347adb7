//! Blocks, and which method writes each kind of statement.

use super::{Construct, ConstructKind, Writer};
use crate::cpu::out::Emit;
use twinkernel_ir::{Label, Operand, Place, Statement};
use twinkernel_middle::analysis::PanicBranch;
use twinkernel_middle::edit::is_panic;

impl Writer<'_> {
    /// Gives `false` if it stopped at a panic, after which nothing runs.
    pub(super) fn statements(&mut self, block: &[Statement]) -> bool {
        for &local in self.kernel.scopes[self.id.index()].declared_in(block) {
            self.declare(local);
        }
        for statement in block {
            self.statement(statement);
            if is_panic(statement) {
                return false;
            }
        }
        true
    }

    pub fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(id, operation) => self.define(*id, operation),
            Statement::Run(operation) => self.run(operation),
            Statement::Store(place, value) => self.assign(place, *value),
            Statement::If { condition, then, otherwise, .. } => match PanicBranch::of(statement) {
                Some(branch) => self.panic_branch(&branch),
                None => self.conditional(*condition, then, otherwise),
            },
            Statement::Block { label, body } => self.labelled_block(*label, body),
            Statement::Loop { label, body, site } => {
                self.comment_on(*site, "a loop");
                self.open_loop(*label, body);
            }
            Statement::For { label, counter, start, end, inclusive, body, site } => {
                self.comment_on(*site, "a counted loop");
                self.counted_loop(*label, *counter, [*start, *end], *inclusive, body);
            }
            Statement::Return(Some(value)) => {
                self.set_result(*value);
                self.jump(statement);
            }
            Statement::Break(_) | Statement::Continue(_) | Statement::Return(None) => {
                self.jump(statement);
            }
            Statement::Check { condition, site, values } => self.check(*condition, *site, values),
            Statement::Show { record, values } => self.show(*record, values),
            Statement::Computed { .. } => unreachable!("the passes leave none"),
            Statement::Abandon { condition, site } => self.abandon(*condition, *site),
            Statement::Barrier(_) => unreachable!("barriers lie between phases"),
        }
    }

    fn assign(&mut self, place: &Place, value: Operand) {
        let (lvalue, value) = (self.lvalue(place), self.operand(value));
        self.store(&lvalue, &value);
        if let Some(copy) = self.scalar_copy(place).filter(|_| value.is_uniform()) {
            writeln!(self, "{copy} = {value};");
        }
    }

    fn labelled_block(&mut self, label: Label, body: &[Statement]) {
        let block = Construct::new(ConstructKind::Block(label), self.fresh("block"));
        self.construct(block, None, |writer| _ = writer.statements(body));
    }
}
