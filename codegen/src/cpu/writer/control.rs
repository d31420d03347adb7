//! Statements: branches, loops and checks.

use super::frames::End;
use super::{Location, Writer};
use crate::cpu::cost::time;
use crate::cpu::syntax::{Shape, Value};
use crate::cpu::{scalar, vector};
use twinkernel_ir::{
    BinaryOp, Comparison, Label, Literal, Operand, Scalar, SiteId, Statement, ValueId,
};

impl Writer<'_> {
    pub fn block(&mut self, block: &[Statement]) {
        for &local in self.unit.scopes[self.id.index()].declared_in(block) {
            self.declare(local);
        }
        for statement in block {
            self.statement(statement);
            if matches!(statement, Statement::Check { condition, .. } if *condition == false.into())
            {
                break;
            }
        }
    }

    pub fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(id, operation) => self.define(*id, operation),
            Statement::Run(operation) => self.run(operation),
            Statement::Store(place, value) => {
                let (location, value) = (self.locate(place), self.operand(*value));
                self.store(&location, &value);
                if let Some(shadow) = self.shadow(place).filter(|_| value.is_uniform()) {
                    self.line(format_args!("{shadow}={value};"));
                }
            }
            Statement::If { condition, then, otherwise, .. } => {
                self.choose(*condition, then, otherwise);
            }
            Statement::Block { label, body } => {
                self.framed(End::Block(*label), false, |writer| writer.block(body));
            }
            Statement::Loop { label, body, .. } if self.unit.is_padded => self.watch(*label, body),
            Statement::Loop { label, body, .. } => self.repeat(*label, body, |_| {}),
            Statement::For { label, counter, start, end, inclusive, body, .. } => {
                self.count(*label, *counter, [*start, *end], *inclusive, body);
            }
            Statement::Return(Some(value)) => {
                let value = self.operand(*value);
                let shape = self.unit.shape(self.mode, |uniformity| uniformity.result(self.id));
                let result = Value::new("_r", shape, value.ty.clone());
                self.store(&Location::variable(result, self.has_waiting_lanes()), &value);
                self.jump(statement);
            }
            Statement::Break(_) | Statement::Continue(_) | Statement::Return(None) => {
                self.jump(statement);
            }
            Statement::Check { condition, site } => self.check(*condition, *site),
            Statement::Barrier(_) => unreachable!("barriers lie between phases"),
        }
    }

    /// `head` writes what starts each round.
    fn repeat(&mut self, label: Label, body: &[Statement], head: impl FnOnce(&mut Self)) {
        let exit = self.unit.shape(self.mode, |uniformity| uniformity.loop_exit(self.id, label));
        self.scale(time::ROUNDS);
        self.framed(End::Loop(label), exit == Shape::Varying, |writer| {
            writer.charge(time::SCALAR);
            head(writer);
            writer.framed(End::Round(label), false, |writer| writer.block(body));
        });
        self.scale(1.0 / time::ROUNDS);
    }

    /// A loop that could wait for ever for a value which a faulted thread never stored.
    fn watch(&mut self, label: Label, body: &[Statement]) {
        let rounds = self.temporary("0u32", Shape::Uniform, Scalar::U32.into());
        self.repeat(label, body, |writer| {
            writer.line(format_args!("if _t.group.is_stuck(&mut {rounds}){{"));
            writer.fail("ABANDONED");
            writer.text.push('}');
        });
    }

    fn count(
        &mut self,
        label: Label,
        counter: ValueId,
        bounds: [Operand; 2],
        is_inclusive: bool,
        body: &[Statement],
    ) {
        let [start, end] = bounds.map(|bound| self.operand(bound));
        let next = self.temporary(&start, start.shape, start.ty.clone());
        let is_uniform = start.is_uniform() && end.is_uniform();
        let shape = if is_uniform { Shape::Uniform } else { Shape::Varying };
        let before_end = |comparison, symbol| match is_uniform {
            true => format!("{next}{symbol} {end}"),
            false => vector::compare(comparison, &next, &end),
        };
        // An inclusive range may end at the largest number, so it looks one round ahead.
        let first_test = before_end(Comparison::LessOrEqual, "<=");
        let ahead = is_inclusive.then(|| self.temporary(first_test, shape, Scalar::Bool.into()));
        let test = before_end(Comparison::Less, "<");
        let one = Value::literal(Literal::from_bits(start.scalar(), 1));
        let step = match start.shape {
            Shape::Varying => format!("{next}.plus({})", one.vector()),
            _ => scalar::binary(BinaryOp::Add, &next, &one),
        };
        self.shapes[counter.index()] = start.shape;
        self.repeat(label, body, |writer| {
            let goes_on = ahead.as_ref().map_or(&test, |ahead| &ahead.text);
            if is_uniform {
                writer.line(format_args!("if !({goes_on}){{break;}}"));
            } else {
                let goes_on = writer.temporary(goes_on, shape, Scalar::Bool.into());
                writer.charge(3.0 * time::VECTOR);
                writer.leave_loop_unless(&goes_on);
            }
            if let Some(ahead) = &ahead {
                writer.line(format_args!("{ahead}={test};"));
            }
            writer.line(format_args!("let _v{}={next};{next}={step};", counter.0));
        });
    }

    fn check(&mut self, condition: Operand, site: SiteId) {
        let (holds, site) = (self.operand(condition), site.0.to_string());
        if condition == false.into() {
            return self.fail(&site);
        }
        if holds.is_uniform() {
            self.charge(time::SCALAR);
            self.line(format_args!("if !{holds}{{"));
            self.fail(&site);
            return self.text.push('}');
        }
        self.charge(2.0 * time::VECTOR);
        let proof = self.proof(condition).filter(|proof| proof.value);
        let proof = proof.map(|proof| format!("!({})&&", proof.test));
        self.line(format_args!("if {}_m.without({holds}).any(){{", proof.unwrap_or_default()));
        if self.unit.retires_lanes(self.mode) {
            self.line(format_args!(
                "_t.fail(_m.without({holds}).set(),{site});_m=_m.and({holds});"
            ));
            self.lose_lanes();
            self.skip_if_none();
        } else {
            self.fail(&site);
        }
        self.text.push('}');
    }
}
