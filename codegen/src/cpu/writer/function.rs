//! A whole function: its signature, its result, and whether it is inlined.

use super::{Enclosure, Writer, zeros};
use crate::cpu::cost::Cost;
use crate::cpu::kernel::{FailureProtocol, Target};
use crate::cpu::lvalue::Lvalue;
use crate::cpu::out::{Emit, Out};
use crate::cpu::syntax::{INLINE, Value, list, type_name, unit_type};
use twinkernel_ir::{FunctionId, Operand, Statement};

/// A function is inlined everywhere if its copies add no more lines than this.
const MOST_COPIED_LINES: usize = 300;

impl Writer<'_> {
    /// Writes a function unless that is done, and gives what this call adds to the caller's cost.
    pub(super) fn require(&mut self, id: FunctionId, target: Target) -> Cost {
        if let Some(&cost) = self.functions.costs.get(&(id, target)) {
            return cost;
        }
        let mut callee = Writer::new(self.kernel, self.functions, id, target, Enclosure::Function);
        let signature = callee.signature();
        callee.function_body();
        let (body, mut cost) = callee.finish();

        let is_cold = self.kernel.program.functions[id.index()].cold;
        let copies = self.kernel.call_counts[id.index()].saturating_sub(1);
        let is_inlined = !is_cold && cost.hot_lines() * copies <= MOST_COPIED_LINES;
        match target {
            Target::Scalar => {
                write_scalar(&mut self.functions.scalar, &signature, body, is_inlined, is_cold);
            }
            Target::Lanes => write_lanes(&mut self.functions.lanes, &signature, body, is_inlined),
        }
        if is_cold {
            cost.time = 0.0;
        }
        // Only the first call pays for building a function that is not inlined.
        let later = if is_inlined { cost } else { Cost { lines: 1, cold_lines: 0, ..cost } };
        self.functions.costs.insert((id, target), later);
        cost
    }

    /// Also declares the parameters.
    fn signature(&mut self) -> String {
        let (generics, mut parameters) = match self.target {
            Target::Scalar => ("", Vec::new()),
            Target::Lanes => ("<S: Simd>", vec!["simd: S, mut mask: Mask<S>".to_owned()]),
        };
        parameters.push("args: &Args<'_>".to_owned());
        if self.kernel.takes_thread(self.id, self.target) {
            parameters.push("thread: Thread<'_>".to_owned());
        }
        for &id in &self.function.parameters {
            self.shapes[id.index()] = self.parameter_shape(self.id, id);
            let parameter = self.value(id);
            self.reserve(&parameter.ty, parameter.shape);
            parameters.push(format!("{parameter}: {}", type_name(&parameter.ty, parameter.shape)));
        }
        let result = self.result();
        let result = type_name(&result.ty, result.shape);
        let result = match self.failure_protocol() {
            FailureProtocol::None => result,
            FailureProtocol::Result => format!("Result<{result}, u32>"),
            FailureProtocol::Mask => format!("({result}, Mask<S>)"),
        };
        let name = self.kernel.function_name(self.id, self.target);
        format!("fn {name}{generics}({}) -> {result}", list(parameters.into_iter()))
    }

    fn function_body(&mut self) {
        let (body, last) = match &self.function.body[..] {
            [body @ .., Statement::Return(last)] => (body, *last),
            body => (body, None),
        };
        // Where there is only the last `return`, its value is the tail, and needs no variable.
        let mut tail = None;
        let (code, ()) = self.capture(|writer| {
            writer.root(|writer| {
                let (true, Some(last)) = (writer.statements(body), last) else { return };
                let root = &writer.constructs[0];
                if root.is_targeted || root.has_waiting {
                    writer.set_result(last);
                } else {
                    tail = Some(writer.reshape(&writer.operand(last), writer.result().shape));
                }
            });
        });
        let Value { text, shape, ty } = self.result();
        let tail = match tail {
            Some(tail) => tail,
            None if self.function.result.is_none() => zeros(&ty, shape),
            None => self.bind_mutable(text, zeros(&ty, shape)),
        };
        self.append(code);
        match self.failure_protocol() {
            FailureProtocol::None => writeln!(self, "{tail}"),
            FailureProtocol::Result => writeln!(self, "Ok({tail})"),
            FailureProtocol::Mask => writeln!(self, "({tail}, mask)"),
        }
    }

    pub(super) fn set_result(&mut self, value: Operand) {
        let result = Lvalue::variable(self.result(), self.has_waiting_lanes());
        self.store(&result, &self.operand(value));
    }

    fn result(&self) -> Value {
        let shape = self.shape(|uniformity| uniformity.result(self.id));
        Value::new("result", shape, self.function.result.clone().unwrap_or_else(unit_type))
    }

    fn failure_protocol(&self) -> FailureProtocol {
        self.kernel.failure_protocol(self.id, self.target)
    }
}

fn write_scalar(out: &mut Out, signature: &str, body: Out, is_inlined: bool, is_cold: bool) {
    if is_inlined {
        writeln!(out, "{INLINE}");
    } else if is_cold {
        writeln!(out, "#[cold]");
        writeln!(out, "#[inline(never)]");
    }
    out.block(signature, |out| out.append(body));
    out.blank_line();
}

/// A function has the vector instructions only where it is inlined into one that has them. So one
/// that is not to be inlined hands its body to `vectorize`, which makes such a function of it.
fn write_lanes(out: &mut Out, signature: &str, body: Out, is_inlined: bool) {
    writeln!(out, "{INLINE}");
    out.block(signature, |out| {
        if is_inlined {
            return out.append(body);
        }
        let closure = out.block_expression("#[inline(always)] move ||", |out| out.append(body));
        writeln!(out, "simd.vectorize({closure})");
    });
    out.blank_line();
}
