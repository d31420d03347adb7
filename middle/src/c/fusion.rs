//! Finds the pairs of float operations that a GPU does in one instruction.
//!
//! The writer fuses these itself and forbids the compiler any others. So `Opaque`, which keeps two
//! operations apart, costs nothing.

use std::collections::{HashMap, HashSet};
use twinkernel_ir::{
    BinaryOp, Function, Intrinsic, Operand, Operation, Scalar, Statement, ValueId, walk,
};

#[derive(Clone, Copy)]
pub enum Fused {
    /// The product plus the term, with either of them negated.
    MulAdd {
        factors: [Operand; 2],
        term: Operand,
        negates_product: bool,
        negates_term: bool,
    },
    InverseRoot(Operand),
}

#[derive(Default)]
pub struct Fusion {
    pub results: HashMap<ValueId, Fused>,
    /// The first of each pair, which nothing else uses.
    pub absorbed: HashSet<ValueId>,
}

impl Fusion {
    pub fn of(function: &Function) -> Self {
        let mut uses = vec![0u32; function.values.len()];
        let mut definitions = Vec::new();
        walk(&function.body, &mut |statement| {
            statement.operands(&mut |operand| {
                if let Operand::Value(value) = operand {
                    uses[value.index()] += 1;
                }
            });
            if let Statement::Let(value, operation) = statement
                && function.values[value.index()].as_scalar().is_some_and(Scalar::is_float)
            {
                definitions.push((*value, operation));
            }
        });
        let once = definitions.iter().filter(|(value, _)| uses[value.index()] == 1);
        let once: HashMap<_, _> = once.copied().collect();
        let mut fusion = Self::default();
        for (value, operation) in definitions {
            if let Some((absorbed, fused)) = fuse(operation, &once) {
                fusion.absorbed.insert(absorbed);
                fusion.results.insert(value, fused);
            }
        }
        fusion
    }
}

/// `once` has the definitions of the values with one use.
fn fuse(operation: &Operation, once: &HashMap<ValueId, &Operation>) -> Option<(ValueId, Fused)> {
    let &Operation::Binary { op, left, right, .. } = operation else { return None };
    let defined = |operand| match operand {
        Operand::Value(value) => Some((value, *once.get(&value)?)),
        Operand::Literal(_) => None,
    };
    let mul_add = |product, term, negates_product, negates_term| match defined(product)? {
        (value, &Operation::Binary { op: BinaryOp::Multiply, left, right, .. }) => Some((
            value,
            Fused::MulAdd { factors: [left, right], term, negates_product, negates_term },
        )),
        _ => None,
    };
    let subtracts = op == BinaryOp::Subtract;
    match op {
        BinaryOp::Add | BinaryOp::Subtract => mul_add(right, left, subtracts, false)
            .or_else(|| mul_add(left, right, false, subtracts)),
        BinaryOp::Divide if left == 1f32.into() => match defined(right)? {
            (value, Operation::Intrinsic(Intrinsic::Sqrt, square)) => {
                Some((value, Fused::InverseRoot(square[0])))
            }
            _ => None,
        },
        _ => None,
    }
}
