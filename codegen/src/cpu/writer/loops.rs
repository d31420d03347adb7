//! Loops. On lanes, a loop repeats until the last lane has left it.

use super::{Construct, ConstructKind, Writer};
use crate::cpu::cost::time;
use crate::cpu::names::WATCH;
use crate::cpu::out::Emit;
use crate::cpu::syntax::{Shape, Value};
use crate::cpu::{scalar, vector};
use twinkernel_ir::{
    BinaryOp, Comparison, KernelForm, Label, Literal, Operand, Scalar, Statement, ValueId,
};

impl Writer<'_> {
    /// The counter steps before the body, so that `continue` has nothing left to do.
    pub(super) fn counted_loop(
        &mut self,
        label: Label,
        counter: ValueId,
        bounds: [Operand; 2],
        is_inclusive: bool,
        body: &[Statement],
    ) {
        let [start, end] = bounds.map(|bound| self.operand(bound));
        let next = self.variable("next", start);
        let is_uniform = next.is_uniform() && end.is_uniform();
        let compare_with_end = |comparison, symbol| match is_uniform {
            true => Value::new(format!("{next} {symbol} {end}"), Shape::Uniform, Scalar::Bool),
            false => {
                Value::new(vector::compare(comparison, &next, &end), Shape::Varying, Scalar::Bool)
            }
        };
        let is_before_end = compare_with_end(Comparison::Less, "<");
        // An inclusive range may end at the largest number, so it looks one iteration ahead.
        let has_more = is_inclusive
            .then(|| self.variable("has_more", compare_with_end(Comparison::LessOrEqual, "<=")));
        let goes_on = has_more.as_ref().unwrap_or(&is_before_end);
        let one = Value::literal(Literal::from_bits(next.scalar(), 1));
        let stepped = match next.shape {
            Shape::Varying => format!("{next}.plus({})", one.vector()),
            _ => scalar::binary(BinaryOp::Add, &next, &one),
        };
        self.shapes[counter.index()] = next.shape;
        let counter = self.value(counter);

        let header = if is_uniform { format!("while {goes_on}") } else { "loop".to_owned() };
        let head = |writer: &mut Self| {
            if !is_uniform {
                let goes_on = writer.temporary("goes_on", goes_on.clone());
                writer.charge(3.0 * time::VECTOR);
                writer.leave_unless(&goes_on);
            }
            if let Some(has_more) = &has_more {
                writeln!(writer, "{has_more} = {is_before_end};");
            }
            writeln!(writer, "let {counter} = {next};");
            writeln!(writer, "{next} = {stepped};");
        };
        self.repeat(label, &header, head, body);
    }

    /// A loop that is not counted may never end, so now and then it asks whether to go on.
    pub(super) fn open_loop(&mut self, label: Label, body: &[Statement]) {
        let left =
            self.variable("until_poll", Value::new("ROUNDS_PER_POLL", Shape::Uniform, Scalar::U32));
        let head = |writer: &mut Self| {
            writeln!(writer, "{left} -= 1;");
            writer.block(format_args!("if {left} == 0"), |writer| {
                writeln!(writer, "{left} = ROUNDS_PER_POLL;");
                let gives_up = format!("if args.{WATCH}.should_stop()");
                writer.block(gives_up, |writer| writer.fail("ABANDONED"));
            });
        };
        self.repeat(label, "loop", head, body);
    }

    /// `head` writes what starts each iteration.
    fn repeat(
        &mut self,
        label: Label,
        header: &str,
        head: impl FnOnce(&mut Self),
        body: &[Statement],
    ) {
        // Lanes that left in one iteration already wait at the start of the next.
        let exit = self.shape(|uniformity| uniformity.loop_exit(self.id, label));
        let whole = Construct::new(ConstructKind::Loop(label), self.fresh("loop"))
            .with_waiting(exit == Shape::Varying);
        let iteration =
            Construct::new(ConstructKind::Iteration(label), format!("{}_body", whole.label));
        // The items of a map differ more than a grid's threads, which mostly share a stride.
        let is_map = matches!(self.kernel.program.form, KernelForm::Map { .. });
        let is_outermost = !self.constructs.iter().any(Construct::is_divergent_loop);
        let idling = if is_map && is_outermost && whole.has_waiting { time::IDLING } else { 1.0 };
        self.construct(whole, Some(header), |writer| {
            writer.weighted(idling * time::ITERATIONS, |writer| {
                writer.charge(time::SCALAR);
                head(writer);
                writer.construct(iteration, None, |writer| _ = writer.statements(body));
            });
        });
    }
}
