//! Functions, and the built-in values that they pass on.
//!
//! A built-in travels as an argument, since WGSL takes all that is read from a private variable to
//! differ between threads. A function gains such an argument when it first needs the value.

use super::declarations::Builtin;
use super::{Builder, Callee, NOWHERE, Value};
use naga::{BuiltIn, Expression, Handle, Statement};
use twinkernel_ir::{Scalar, SubgroupOp};

impl Builder<'_, '_> {
    /// Adds the finished function to the module.
    pub fn declare(mut self) -> Callee {
        let function = self.take_function();
        let handle = self.shader.module.functions.append(function, NOWHERE);
        Callee { handle, builtins: self.builtins.iter().map(|(builtin, _)| *builtin).collect() }
    }

    pub fn argument(
        &mut self,
        name: &str,
        ty: Handle<naga::Type>,
        builtin: Option<BuiltIn>,
    ) -> Value {
        let position = self.function.arguments.len() as u32;
        let binding = builtin.map(naga::Binding::BuiltIn);
        let name = Some(name.into());
        self.function.arguments.push(naga::FunctionArgument { name, ty, binding });
        self.leaf(Expression::FunctionArgument(position))
    }

    pub fn call(&mut self, callee: &Callee, mut arguments: Vec<Value>) -> Option<Value> {
        arguments.extend(callee.builtins.iter().map(|builtin| self.builtin(*builtin)));
        arguments.iter().for_each(|argument| self.pin(*argument));
        let function = callee.handle;
        let has_result = self.shader.module.functions[function].result.is_some();
        let result = has_result.then(|| self.leaf(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments, result });
        result
    }

    pub(super) fn builtin(&mut self, builtin: Builtin) -> Value {
        if let Some((_, known)) = self.builtins.iter().find(|(other, _)| *other == builtin) {
            return *known;
        }
        let (name, source) = match builtin {
            Builtin::LocalId => ("local_id", Some(BuiltIn::LocalInvocationId)),
            Builtin::LocalIndex => ("local_index", Some(BuiltIn::LocalInvocationIndex)),
            Builtin::GroupId => ("group_id", Some(BuiltIn::WorkGroupId)),
            Builtin::SubgroupSize => ("subgroup_size", Some(BuiltIn::SubgroupSize)),
            // naga refuses the built-in lane in a workgroup of more than one dimension.
            Builtin::SubgroupLane => ("subgroup_lane", None),
        };
        self.shader.interface.needs.subgroups |= builtin == Builtin::SubgroupSize;
        let ty = match builtin {
            Builtin::LocalId | Builtin::GroupId => self.shader.words_type(naga::VectorSize::Tri),
            _ => self.shader.word_type(),
        };
        let value = match (self.is_entry_point, source) {
            (false, _) => self.argument(name, ty, None),
            (true, Some(source)) => self.argument(name, ty, Some(source)),
            (true, None) => self.at_start(|b| {
                let one = b.word(1);
                b.subgroup(SubgroupOp::ExclusiveSum, Scalar::U32, &[one])
            }),
        };
        self.builtins.push((builtin, value));
        value
    }
}
