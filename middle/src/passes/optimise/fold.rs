//! Finds operations whose result is already at hand.

use super::facts::{Facts, opposite};
use twinkernel_ir::{
    BinaryOp, Comparison, Intrinsic, Literal, Operand, Operation, Scalar, UnaryOp, ValueId, eval,
};

/// Gives equal operations one spelling: a literal on the right, and `<` or `<=` for an order.
pub fn normalise(operation: &mut Operation, definitions: &[Option<Operation>], facts: &Facts) {
    if let Some(test) = test_of_choice(operation, definitions) {
        *operation = test;
    }
    if let Operation::Unary(UnaryOp::Not, Operand::Value(inner)) = *operation
        && let Some(Operation::Compare(comparison, a, b)) = definitions[inner.index()]
        && facts.range(a).is_some()
    {
        *operation = Operation::Compare(opposite(comparison), a, b);
    }
    if let Operation::Select { condition: left, then, otherwise } = *operation {
        if otherwise == false.into() || otherwise == left {
            *operation = Operation::Binary { op: BinaryOp::And, left, right: then, overflow: None };
        } else if then == true.into() || then == left {
            let right = otherwise;
            *operation = Operation::Binary { op: BinaryOp::Or, left, right, overflow: None };
        }
    }
    match operation {
        Operation::Binary { op, left, right, overflow } => {
            *overflow = None;
            let commutes = matches!(
                op,
                BinaryOp::Add | BinaryOp::Multiply | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor
            );
            if commutes && left.as_literal().is_some() {
                std::mem::swap(left, right);
            }
        }
        Operation::Compare(Comparison::Greater, a, b) => {
            *operation = Operation::Compare(Comparison::Less, *b, *a);
        }
        Operation::Compare(Comparison::GreaterOrEqual, a, b) => {
            *operation = Operation::Compare(Comparison::LessOrEqual, *b, *a);
        }
        _ => {}
    }
}

/// The integer that a cast of a cast starts from, if the step between them makes no difference.
pub fn source_of_casts(
    operation: &Operation,
    definitions: &[Option<Operation>],
    facts: &Facts,
) -> Option<ValueId> {
    let Operation::Cast(Operand::Value(step), to) = *operation else { return None };
    let Some(Operation::Cast(Operand::Value(source), between)) = definitions[step.index()] else {
        return None;
    };
    let range = facts.range(Operand::Value(source))?;
    let keeps_enough = range.fits(between) || to.size() <= between.size();
    (between.is_integer() && keeps_enough && (to.is_integer() || range.fits(between)))
        .then_some(source)
}

/// Comparing one of two literals with a third, as matching a fresh `Option` does, only asks again
/// which of the two it is.
fn test_of_choice(operation: &Operation, definitions: &[Option<Operation>]) -> Option<Operation> {
    let Operation::Compare(comparison, left, right) = *operation else { return None };
    let ((Operand::Value(chosen), Operand::Literal(_))
    | (Operand::Literal(_), Operand::Value(chosen))) = (left, right)
    else {
        return None;
    };
    let Some(Operation::Select { condition, then, otherwise }) = definitions[chosen.index()] else {
        return None;
    };
    let holds_for = |choice: Operand| {
        let side = |side: Operand| side.as_literal().or(choice.as_literal());
        Some(eval::compare(comparison, side(left)?, side(right)?))
    };
    Some(match (holds_for(then)?, holds_for(otherwise)?) {
        (false, true) => Operation::Unary(UnaryOp::Not, condition),
        (then, otherwise) => {
            Operation::Select { condition, then: then.into(), otherwise: otherwise.into() }
        }
    })
}

/// `scalar` is the result's type, unless that is an aggregate.
pub fn fold(
    operation: &Operation,
    scalar: Option<Scalar>,
    definitions: &[Option<Operation>],
    facts: &Facts,
) -> Option<Operand> {
    let definition = |operand| match operand {
        Operand::Value(value) => definitions[value.index()].as_ref(),
        Operand::Literal(_) => None,
    };
    Some(match *operation {
        Operation::Unary(op, Operand::Literal(operand)) => eval::unary(op, operand).into(),
        Operation::Unary(op, operand) => match *definition(operand)? {
            Operation::Unary(inner_op, inner) if inner_op == op => inner,
            _ => return None,
        },
        Operation::Binary { op, left, right: Operand::Literal(right), .. } => {
            fold_binary(op, left, right, scalar?)?
        }
        Operation::Compare(comparison, Operand::Literal(a), Operand::Literal(b)) => {
            eval::compare(comparison, a, b).into()
        }
        Operation::Compare(comparison, a, b) => facts.decide(comparison, a, b)?.into(),
        Operation::Cast(Operand::Literal(operand), to) => eval::cast(operand, to).into(),
        Operation::Bitcast(Operand::Literal(operand), to) => eval::bitcast(operand, to).into(),
        Operation::Select { then, otherwise, .. } if then == otherwise => then,
        Operation::Select { condition, then, otherwise } => match condition.as_literal()?.bits() {
            0 => otherwise,
            _ => then,
        },
        Operation::Intrinsic(Intrinsic::Opaque, _) => return None,
        Operation::Intrinsic(intrinsic @ (Intrinsic::Min | Intrinsic::Max), ref operands)
            if scalar?.is_integer() =>
        {
            let is_ordered = |a, b| facts.decide(Comparison::LessOrEqual, a, b) == Some(true);
            let least = (0..2).find(|&at| is_ordered(operands[at], operands[1 - at]))?;
            operands[if intrinsic == Intrinsic::Min { least } else { 1 - least }]
        }
        Operation::Intrinsic(intrinsic, ref operands) => {
            let literals: Option<Vec<_>> = operands.iter().map(|o| o.as_literal()).collect();
            eval::intrinsic(intrinsic, &literals?).into()
        }
        Operation::Subgroup(_, Operand::Literal(zero), _) if zero == Literal::zero(Scalar::U32) => {
            zero.into()
        }
        Operation::Extract(whole, part) => match definition(whole)? {
            Operation::Compose(parts) => parts[part as usize],
            Operation::Zero => Literal::zero(scalar?).into(),
            _ => return None,
        },
        _ => return None,
    })
}

fn fold_binary(op: BinaryOp, left: Operand, right: Literal, scalar: Scalar) -> Option<Operand> {
    let zero = Literal::zero(scalar);
    if let Operand::Literal(left) = left {
        // A division that faults is never reached alive, so any result will do.
        return Some(eval::binary(op, left, right).unwrap_or(zero).into());
    }
    if scalar.is_float() {
        return None;
    }
    let all_ones = right == Literal::from_bits(scalar, u64::MAX);
    match (op, right.bits()) {
        (BinaryOp::Multiply | BinaryOp::And | BinaryOp::Divide | BinaryOp::Remainder, 0)
        | (BinaryOp::Remainder, 1) => Some(zero.into()),
        (_, 0) | (BinaryOp::Multiply | BinaryOp::Divide, 1) => Some(left),
        (BinaryOp::And, _) if all_ones => Some(left),
        (BinaryOp::Or, _) if all_ones => Some(right.into()),
        _ => None,
    }
}
