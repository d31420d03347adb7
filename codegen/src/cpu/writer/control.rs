//! Statements: branches, loops and checks.

use super::frames::End;
use super::{Location, Writer};
use crate::cpu::cost::time;
use crate::cpu::syntax::{Shape, Value};
use crate::cpu::{scalar, vector};
use twinkernel_ir::{
    BinaryOp, Comparison, Label, Literal, Operand, Operation, Place, Root, Scalar, SiteId,
    Statement, Step, ValueId, walk,
};

/// A branch of up to this many statements is cheaper to run than to test for lanes that take it.
const MOST_UNGUARDED_STATEMENTS: usize = 12;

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
            }
            Statement::If { condition, then, otherwise, .. } => {
                let condition = self.operand(*condition);
                if condition.is_uniform() {
                    self.uniform_if(&condition, then, otherwise);
                } else {
                    self.varying_if(&condition, then, otherwise);
                }
            }
            Statement::Block { label, body } => {
                self.framed(End::Block(*label), false, |writer| writer.block(body));
            }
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

    fn uniform_if(&mut self, condition: &Value, then: &[Statement], otherwise: &[Statement]) {
        self.charge(time::SCALAR);
        self.scale(0.5);
        self.line(format_args!("if {condition}{{"));
        self.block(then);
        if !otherwise.is_empty() {
            self.text.push_str("}else{");
            self.block(otherwise);
        }
        self.text.push('}');
        self.scale(2.0);
    }

    fn varying_if(&mut self, condition: &Value, then: &[Statement], otherwise: &[Statement]) {
        let name = self.fresh();
        self.charge(2.0 * time::VECTOR);
        self.line(format_args!("let _s{name}=_m;_m=_m.and({condition});"));
        let mut has_lost = self.side(then);
        let others = format!("_s{name}.without({condition})");
        let rest = if otherwise.is_empty() {
            others
        } else {
            self.line(format_args!("let _w{name}=_m;_m={others};"));
            has_lost |= self.side(otherwise);
            format!("_w{name}")
        };
        if has_lost {
            self.line(format_args!("_m=_m.or({rest});"));
            self.skip_if_none();
        } else {
            self.line(format_args!("_m=_s{name};"));
        }
    }

    /// Gives whether lanes may leave the branch early.
    fn side(&mut self, block: &[Statement]) -> bool {
        if block.is_empty() {
            return false;
        }
        self.branch(|writer| {
            if writer.is_short_and_harmless(block) {
                return writer.block(block);
            }
            writer.skip_if_none();
            // Some lane takes a branch more often than one thread does.
            writer.scale(0.8);
            writer.block(block);
            writer.scale(1.0 / 0.8);
        })
    }

    /// Whether running the block with no lanes changes nothing and cannot trap.
    fn is_short_and_harmless(&self, block: &[Statement]) -> bool {
        if block.len() > MOST_UNGUARDED_STATEMENTS {
            return false;
        }
        let fixed_local = |place: &Place| match place.root {
            Root::Local(local)
                if !place.steps.iter().any(|step| matches!(step, Step::Index(_))) =>
            {
                Some(self.local(local))
            }
            _ => None,
        };
        let (mut count, mut is_harmless) = (0, true);
        walk(block, &mut |statement| {
            count += 1;
            is_harmless = is_harmless
                && count <= MOST_UNGUARDED_STATEMENTS
                && match statement {
                    Statement::Let(_, operation) => match operation {
                        Operation::Binary { op, left, .. } => {
                            !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                                || self.operand(*left).scalar().is_float()
                        }
                        Operation::Load(place) => fixed_local(place).is_some(),
                        Operation::Call(..) | Operation::Atomic(..) => false,
                        _ => true,
                    },
                    Statement::Store(place, _) => {
                        fixed_local(place).is_some_and(|x| !x.is_uniform())
                    }
                    Statement::If { .. } | Statement::Break(_) | Statement::Continue(_) => true,
                    _ => false,
                };
        });
        is_harmless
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
        let proof = match condition {
            Operand::Value(id) => self.proofs.get(&id).map(|proof| format!("!({proof})&&")),
            Operand::Literal(_) => None,
        };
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
