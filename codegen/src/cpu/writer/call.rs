//! Calls: once for all lanes where they agree, on lanes, or lane by lane for a cold function.

use super::{Writer, zeros};
use crate::cpu::kernel::{FailureProtocol, Target};
use crate::cpu::out::Emit;
use crate::cpu::syntax::{Shape, Value, list, unit_type};
use twinkernel_ir::FunctionId;

impl Writer<'_> {
    /// The result may be the call itself, to be used once and at once.
    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let effects = self.kernel.effects[callee.index()];
        let is_same_for_all = arguments.iter().all(Value::is_uniform)
            && !effects.reads_thread
            && !effects.shares_memory;
        if self.target == Target::Scalar || is_same_for_all {
            let call = self.invocation(callee, Target::Scalar, "thread", arguments);
            if effects.faults { self.or_else(call, |writer| writer.fail("site")) } else { call }
        } else if self.kernel.program.functions[callee.index()].cold {
            // The path to a cold call counts as never taken.
            self.weighted(0.0, |writer| writer.call_by_lane(callee, arguments))
        } else {
            self.call_on_lanes(callee, arguments)
        }
    }

    fn call_on_lanes(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let parameters = &self.kernel.program.functions[callee.index()].parameters;
        let arguments: Vec<_> = std::iter::zip(arguments, parameters)
            .map(|(argument, &parameter)| {
                self.reshape(argument, self.parameter_shape(callee, parameter))
            })
            .collect();
        let call = self.invocation(callee, Target::Lanes, "thread", &arguments);
        match self.kernel.failure_protocol(callee, Target::Lanes) {
            FailureProtocol::None => call,
            FailureProtocol::Result => self.or_else(call, |writer| writer.fail("site")),
            FailureProtocol::Mask => {
                let returned = self.fresh("returned");
                writeln!(self, "let ({returned}, still_running) = {call};");
                writeln!(self, "mask = still_running;");
                self.lose_lanes();
                self.skip_if_none();
                Value { text: returned, ..call }
            }
        }
    }

    fn call_by_lane(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let protocol = self.kernel.failure_protocol(callee, Target::Lanes);
        let ty = self.kernel.program.functions[callee.index()].result.clone();
        let results =
            self.variable("results", zeros(&ty.unwrap_or_else(unit_type), Shape::Varying));
        self.each_lane(|writer| {
            let arguments: Vec<_> =
                arguments.iter().map(|argument| writer.in_lane(argument, "lane")).collect();
            let call =
                writer.invocation(callee, Target::Scalar, "thread.of_lane(lane)", &arguments);
            let returned = match protocol {
                FailureProtocol::None => call,
                FailureProtocol::Result => writer.or_else(call, |writer| writer.fail("site")),
                FailureProtocol::Mask => writer.or_else(call, |writer| {
                    writeln!(writer, "thread.fail(LaneSet::only(lane), site);");
                    writeln!(writer, "mask.put(lane, false);");
                    writeln!(writer, "continue;");
                }),
            };
            let returned = writer.temporary("returned", returned);
            writer.put_lane(&results, &returned);
        });
        if protocol == FailureProtocol::Mask {
            self.lose_lanes();
            self.skip_if_none();
        }
        results
    }

    /// The call itself, with the type that it gives if it does not fail.
    fn invocation(
        &mut self,
        callee: FunctionId,
        target: Target,
        thread: &str,
        arguments: &[Value],
    ) -> Value {
        let cost = self.require(callee, target);
        self.charge(cost.time);
        self.cost.lines += cost.lines;
        self.cost.cold_lines += cost.cold_lines;
        self.cost.bytes += cost.bytes;
        let ty = self.kernel.program.functions[callee.index()].result.clone();
        let ty = ty.unwrap_or_else(unit_type);
        let shape = self.kernel.shape(target, |uniformity| uniformity.result(callee));
        self.reserve(&ty, shape);

        let context = if target == Target::Lanes { "simd, mask, args" } else { "args" };
        let thread = self.kernel.takes_thread(callee, target).then_some(thread);
        let arguments = arguments.iter().map(|argument| argument.text.as_str());
        let arguments =
            list([context].into_iter().chain(thread).chain(arguments).map(str::to_owned));
        Value::new(format!("{}({arguments})", self.kernel.function_name(callee, target)), shape, ty)
    }

    /// The value of a call that gives a `Result`. What `on_failure` writes has `site` in scope.
    fn or_else(&mut self, call: Value, on_failure: impl FnOnce(&mut Self)) -> Value {
        let text = self.block_expression(format_args!("match {call}"), |writer| {
            writeln!(writer, "Ok(value) => value,");
            writer.block("Err(site) =>", on_failure);
        });
        Value { text, ..call }
    }
}
