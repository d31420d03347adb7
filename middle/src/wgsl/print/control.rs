//! Statements: branches and loops.

use super::function::Printer;
use naga::BinaryOperator as Op;
use twinkernel_ir::{Block, Label, Operand, SiteId, Statement, ValueId};

impl Printer<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(value, operation) => self.define(*value, operation),
            Statement::Run(operation) => self.run(operation),
            Statement::Store(place, value) => self.store(place, *value),
            Statement::If { condition, then, otherwise, .. } => {
                let condition = self.operand(*condition);
                let [accept, reject] =
                    [then, otherwise].map(|branch| self.nested(|this| this.block(branch)));
                self.b.push(naga::Statement::If { condition, accept, reject });
            }
            Statement::Block { label, body } => self.breakable(*label, |this| this.block(body)),
            Statement::Loop { label, body, site } => self.looped(*label, *site, |this| {
                let outer = this.b.open_loop();
                this.block(body);
                this.b.close_loop(outer, |_| None);
            }),
            Statement::For { label, counter, start, end, inclusive, body, site } => {
                self.looped(*label, *site, |this| {
                    this.counted_loop(*counter, [*start, *end], *inclusive, body);
                });
            }
            Statement::Break(label) => self.jump(*label, false),
            Statement::Continue(label) => self.jump(*label, true),
            Statement::Return(value) => {
                let value = value.map(|value| self.operand(value));
                self.b.push(naga::Statement::Return { value });
            }
            Statement::Barrier(site) => self.b.barrier(self.kernel.fences.contains(site)),
            Statement::Show { record, values } => {
                let words = values.iter().map(|value| self.operand(*value)).collect();
                self.kernel.messages.show(&mut self.b, self.kernel.program, *record, words);
            }
            Statement::Check { .. } | Statement::Abandon { .. } | Statement::Computed { .. } => {
                unreachable!("the passes leave none")
            }
        }
    }

    fn looped(&mut self, label: Label, site: SiteId, print: impl FnOnce(&mut Self)) {
        self.kernel.first_loop.get_or_insert(site);
        let is_outermost = self.is_entry() && !self.constructs.iter().any(|open| open.is_loop);
        self.construct(label, true, print);
        if is_outermost {
            self.kernel.detect_cut(&mut self.b, Some(site));
        }
    }

    fn counted_loop(
        &mut self,
        counter: ValueId,
        range: [Operand; 2],
        inclusive: bool,
        body: &Block,
    ) {
        let ty = &self.function.values[counter.index()];
        let scalar = ty.as_scalar().expect("a counter is an integer");
        let [start, end] = range.map(|bound| self.operand(bound));
        let variable = self.b.local("counter", ty);
        self.b.store(variable, start);

        let outer = self.b.open_loop();
        let current = self.b.load(variable);
        self.values[counter.index()] = Some(current);
        let is_past =
            self.b.apply(if inclusive { Op::Greater } else { Op::GreaterEqual }, current, end);
        self.b.break_if(is_past);
        self.block(body);
        self.b.close_loop(outer, |b| {
            let (last, one) = (b.load(variable), b.integer(scalar, 1));
            let next = b.apply(Op::Add, last, one);
            b.store(variable, next);
            // After the type's highest value, the counter wraps.
            inclusive.then(|| b.apply(Op::Equal, last, end))
        });
    }
}
