//! What both passes share: replacing operations, and adding the functions that those call.

use crate::builder::{Builder, Term, Terms};
use crate::edit::{operation_of, scalar_of, walk_mut};
use twinkernel_ir::{
    Block, Function, FunctionId, Operand, Operation, Program, Scalar, Statement, ValueId, walk,
};

/// Whether a statement computes with a type, and does not only move it.
pub fn computes(function: &Function, statement: &Statement, is_type: fn(Scalar) -> bool) -> bool {
    let has_type = |operand| scalar_of(function, operand).is_some_and(is_type);
    match *statement {
        Statement::Let(_, Operation::Cast(from, to)) => has_type(from) || is_type(to),
        Statement::Let(_, Operation::Intrinsic(_, ref operands)) => has_type(operands[0]),
        Statement::Let(
            _,
            Operation::Unary(_, first)
            | Operation::Binary { left: first, .. }
            | Operation::Compare(_, first, _),
        )
        | Statement::For { start: first, .. } => has_type(first),
        _ => false,
    }
}

pub fn any_computes(program: &Program, is_type: fn(Scalar) -> bool) -> bool {
    let mut found = false;
    for function in &program.functions {
        walk(&function.body, &mut |statement| found |= computes(function, statement, is_type));
    }
    found
}

/// Writes a block anew. Where `replace` gives an operand, that stands for the value from then on.
pub fn replace_operations(
    b: &mut Builder,
    block: Block,
    mut replace: impl FnMut(&mut Builder, &Statement, Scalar) -> Option<Operand>,
) {
    let mut replacements: Vec<Option<Operand>> = vec![None; b.function.values.len()];
    b.expand(block, &mut |b, mut statement| {
        statement.operands_mut(&mut |operand| {
            if let Operand::Value(value) = *operand {
                *operand = replacements[value.index()].unwrap_or(*operand);
            }
        });
        let defined = |value: ValueId| Some((value, b.function.values[value.index()].as_scalar()?));
        if let Statement::Let(value, _) = statement
            && let Some((value, result)) = defined(value)
            && let Some(replacement) = replace(b, &statement, result)
        {
            replacements[value.index()] = Some(replacement);
        } else {
            b.push(statement);
        }
    });
}

/// A function of scalars.
pub fn routine<const N: usize>(
    name: &str,
    parameters: [Scalar; N],
    write: impl for<'a> FnOnce([Term<'a>; N]) -> Term<'a>,
) -> Function {
    let mut b = Builder::default();
    let parameters = parameters.map(|scalar| b.parameter(scalar.into()));
    let result = b.with_terms(|terms: Terms| write(parameters.map(|it| terms.of(it))).operand);
    b.push(Statement::Return(Some(result)));
    Function { name: name.into(), result: Some(b.type_of(result)), ..b.finish() }
}

/// Makes them the first functions of a program.
pub fn prepend(program: &mut Program, routines: Vec<Function>) {
    for function in &mut program.functions {
        walk_mut(&mut function.body, &mut |statement| {
            if let Some(Operation::Call(callee, _)) = operation_of(statement) {
                *callee = FunctionId::new(callee.index() + routines.len());
            }
        });
    }
    program.functions.splice(..0, routines);
}

pub fn call<'a>(routine: usize, arguments: &[Term<'a>], result: Scalar) -> Term<'a> {
    let operands = arguments.iter().map(|argument| argument.operand).collect();
    arguments[0].emit(Operation::Call(FunctionId::new(routine), operands), result)
}
