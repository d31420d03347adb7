//! What no kernel in the suite can reach: programs that the compiler should never make.

mod eval;
mod interpreter;
mod validate;

use twinkernel_ir::{Function, Operand, Program, Scalar, Site, Statement, Type, ValueId};

/// A grid kernel with three sites, on lines 1 to 3, and one local `[u32; 2]`.
fn program(values: &[Scalar], body: Vec<Statement>) -> Program {
    let function = Function {
        name: "example".to_owned(),
        values: values.iter().copied().map(Type::from).collect(),
        locals: vec![Type::Array(Type::from(Scalar::U32).into(), 2)],
        body,
        ..Function::default()
    };
    let site = |line| Site { file: "example.rs".to_owned(), line, ..Site::default() };
    let (functions, sites) = (vec![function], (1..=3).map(site).collect());
    Program { functions, sites, is_padded: true, ..Program::default() }
}

fn value(index: u32) -> Operand {
    Operand::Value(ValueId(index))
}
