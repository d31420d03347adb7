//! Calls: once for all lanes where they agree, on lanes, or lane by lane for a cold function.

use super::Writer;
use crate::cpu::syntax::{Shape, Value, list, zero};
use crate::cpu::unit::{Functions, Mode};
use twinkernel_ir::{FunctionId, Type};

impl Writer<'_> {
    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let function = &self.unit.program.functions[callee.index()];
        let effects = self.unit.effects[callee.index()];
        let ty = function.result.clone().unwrap_or(Type::Struct([].into()));
        let is_same_for_all = arguments.iter().all(Value::is_uniform)
            && !effects.reads_thread
            && !effects.shares_memory;
        if self.mode == Mode::Scalar || is_same_for_all {
            let call = self.invocation(callee, Mode::Scalar, "_t", arguments);
            self.outcome(call, effects.faults, Shape::Uniform, ty)
        } else if function.cold {
            self.call_by_lane(callee, arguments, ty)
        } else {
            self.call_on_lanes(callee, arguments, ty)
        }
    }

    fn call_on_lanes(&mut self, callee: FunctionId, arguments: &[Value], ty: Type) -> Value {
        let parameters = &self.unit.program.functions[callee.index()].parameters;
        let arguments: Vec<_> = std::iter::zip(arguments, parameters)
            .map(|(argument, &parameter)| self.reshape(argument, self.shape_of(callee, parameter)))
            .collect();
        let call = self.invocation(callee, Mode::Lanes, "_t", &arguments);
        let shape = self.unit.shape(Mode::Lanes, |uniformity| uniformity.result(callee));
        let faults = self.unit.effects[callee.index()].faults;
        if !(faults && self.unit.retires_lanes(Mode::Lanes)) {
            return self.outcome(call, faults, shape, ty);
        }
        let pair = self.temporary(call, shape, ty.clone());
        self.line(format_args!("_m={pair}.1;"));
        self.lose_lanes();
        self.skip_if_none();
        Value::new(format!("{pair}.0"), shape, ty)
    }

    fn call_by_lane(&mut self, callee: FunctionId, arguments: &[Value], ty: Type) -> Value {
        let faults = self.unit.effects[callee.index()].faults;
        let retires = faults && self.unit.retires_lanes(Mode::Lanes);
        let lanes = self.temporary(zero(&ty, Shape::Varying), Shape::Varying, ty.clone());
        // The path to a cold call counts as never taken.
        let frequency = std::mem::take(&mut self.frequency);
        self.each_lane(|writer| {
            let arguments: Vec<_> = arguments.iter().map(|a| writer.in_lane(a, "_i")).collect();
            let mut call = writer.invocation(callee, Mode::Scalar, "_t.of_lane(_i)", &arguments);
            if retires {
                let retire = "_t.fail(LaneSet::only(_i),_site);_m.put(_i,false);continue";
                call = format!("match {call}{{Ok(_ok)=>_ok,Err(_site)=>{{{retire}}}}}");
            }
            let result = writer.outcome(call, faults && !retires, Shape::Uniform, ty);
            writer.put_lane(&lanes, &result);
        });
        self.frequency = frequency;
        if retires {
            self.lose_lanes();
            self.skip_if_none();
        }
        lanes
    }

    /// The call itself. The function is generated if this is its first use.
    fn invocation(
        &mut self,
        callee: FunctionId,
        mode: Mode,
        thread: &str,
        arguments: &[Value],
    ) -> String {
        let cost = self.functions.require(self.unit, callee, mode);
        self.charge(cost.time);
        self.cost.lines += cost.lines;
        self.cost.bytes += cost.bytes;
        let lanes = if mode == Mode::Lanes { "_l,_m," } else { "" };
        let thread = self.unit.takes_thread(callee, mode).then(|| thread.to_owned());
        let arguments = list(thread.into_iter().chain(arguments.iter().map(Value::to_string)));
        format!("{}({lanes}_e,{arguments})", Functions::name(callee, mode))
    }

    /// Runs a call, and passes its `Err` on if it `faults`.
    fn outcome(&mut self, call: String, faults: bool, shape: Shape, ty: Type) -> Value {
        if !faults {
            return self.temporary(call, shape, ty);
        }
        let value = Value::new(format!("_a{}", self.fresh()), shape, ty);
        self.reserve(&value.ty, shape);
        self.line(format_args!("let {value}=match {call}{{Ok(_ok)=>_ok,Err(_site)=>{{"));
        self.fail("_site");
        self.text.push_str("}};");
        value
    }
}
