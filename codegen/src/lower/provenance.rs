//! Notes which operation makes each float, for the NaN check.
//!
//! A method such as `ln` counts as one operation, since its steps may well make NaNs that it discards.

use super::value::Value;
use super::{Flow, Lowering};
use crate::typeck::definitions::Definition;
use crate::typeck::ty::{Kind, Primitive, Ty};
use twinkernel_ir::{AtomicOp, BinaryOp, Block, Computation, Operand, Statement};

impl Lowering<'_> {
    /// Lowers one operation on floats.
    pub(super) fn computing(
        &mut self,
        by: Computation,
        operands: &[Operand],
        compute: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        // Code that all callers share cannot name their lines.
        if self.is_computing || self.is_constant() || !self.frame.instance.rules.reports_overflow {
            return compute(self);
        }
        self.is_computing = true;
        let value = compute(self);
        self.is_computing = false;
        let results = match &value {
            Ok(Value::Parts(parts)) => parts,
            other => other.as_ref().map_or(&[][..], std::slice::from_ref),
        };
        for result in results {
            if let Value::Operand(result) = *result
                && result.as_literal().is_none_or(|known| known.float().is_nan())
            {
                let (by, operands, site) = (by.clone(), operands.to_vec(), self.site(""));
                self.code.push(Statement::Computed { result, by, operands, site });
            }
        }
        value
    }

    /// An atomic addition gives the `old` value, and not the sum that it stored.
    pub(super) fn note_atomic_sum(&mut self, update: AtomicOp, old: &Value) -> Flow<()> {
        let (op, old, value) = match (update, old) {
            (AtomicOp::Add(value), &Value::Operand(old)) => (BinaryOp::Add, old, value),
            (AtomicOp::Subtract(value), &Value::Operand(old)) => (BinaryOp::Subtract, old, value),
            _ => return Ok(()),
        };
        if self.code.scalar_of(value).is_float() {
            let sum = |this: &mut Self| Ok(this.code.binary(op, old, value).into());
            self.computing(Computation::Operator(op), &[old, value], sum)?;
        }
        Ok(())
    }

    /// The arguments of a method of the library that makes floats of floats.
    pub(super) fn float_operands(
        &self,
        method: &Definition,
        arguments: &[Value],
        result: &Ty,
    ) -> Option<Vec<Operand>> {
        let is_float = |ty: &Ty| ty.as_primitive().is_some_and(Primitive::is_float);
        let gives_floats = is_float(result)
            || (result.kind() == Kind::Tuple && result.parts().iter().all(is_float));
        if self.is_computing || !gives_floats || !method.is_library() || !method.is_public() {
            return None;
        }
        let operand =
            |value: &Value| if let Value::Operand(operand) = value { Some(*operand) } else { None };
        let operands: Vec<_> = arguments.iter().map(operand).collect::<Option<_>>()?;
        self.code.scalar_of(*operands.first()?).is_float().then_some(operands)
    }
}

/// Whether a statement is only there for the NaN check.
pub(super) fn is_provenance(statement: &Statement) -> bool {
    match statement {
        Statement::If { .. } => statement.blocks().flatten().all(is_provenance),
        other => matches!(other, Statement::Computed { .. }),
    }
}

/// Runs both sides of a branch. Only what the taken side computes counts for the NaN check.
pub(super) fn speculate(condition: Operand, sides: [Block; 2]) -> Block {
    let [(then, mut both), (otherwise, rest)] =
        sides.map(|side| side.into_iter().partition::<Block, _>(is_provenance));
    both.extend(rest);
    if !(then.is_empty() && otherwise.is_empty()) {
        both.push(Statement::If { condition, then, otherwise, site: None });
    }
    both
}
