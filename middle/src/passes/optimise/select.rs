//! Turns a small `if` that only sets scalars into selects. Lanes then need no mask, and the
//! other passes see through `&&` and `||`.

use crate::edit::{is_static, length, new_value, whole_local};
use twinkernel_ir::{
    BinaryOp, Block, Function, Intrinsic, LocalId, Operand, Operation, Root, Statement, Type,
};

/// The most statements in a branch that is run whether or not it is taken.
const LONGEST: usize = 8;

type Stores = Vec<(LocalId, Operand)>;

pub fn form_selects(function: &mut Function) {
    convert(&mut function.body, &mut function.values, &function.locals);
}

fn convert(block: &mut Block, values: &mut Vec<Type>, locals: &[Type]) {
    for mut statement in std::mem::take(block) {
        for inner in statement.blocks_mut() {
            convert(inner, values, locals);
        }
        let Statement::If { condition, then, otherwise, .. } = &mut statement else {
            block.push(statement);
            continue;
        };
        let (Some(if_true), Some(if_false)) = (stores(then, locals), stores(otherwise, locals))
        else {
            block.push(statement);
            continue;
        };
        let both = then.drain(..).chain(otherwise.drain(..));
        block.extend(both.filter(|inner| matches!(inner, Statement::Let(..))));

        let mut stored: Vec<_> = if_true.iter().chain(&if_false).map(|(local, _)| *local).collect();
        stored.sort_unstable();
        stored.dedup();
        for local in stored {
            let mut define = |operation| {
                let value = new_value(values, locals[local.index()].clone());
                block.push(Statement::Let(value, operation));
                Operand::Value(value)
            };
            let [then, otherwise] = [&if_true, &if_false].map(|stores| {
                let last = stores.iter().rfind(|(stored, _)| *stored == local);
                last.map_or_else(|| define(Operation::Load(Root::Local(local).into())), |s| s.1)
            });
            let chosen = define(Operation::Select { condition: *condition, then, otherwise });
            block.push(Statement::Store(Root::Local(local).into(), chosen));
        }
    }
}

/// What a branch stores, if it is cheap and harmless to compute and never reads that back.
fn stores(branch: &Block, locals: &[Type]) -> Option<Stores> {
    if length(branch) > LONGEST {
        return None;
    }
    let mut stores = Stores::new();
    for statement in branch {
        match statement {
            Statement::Store(place, value) => {
                let local = whole_local(place)?;
                locals[local.index()].as_scalar()?;
                stores.push((local, *value));
            }
            Statement::Let(_, Operation::Load(place))
                if is_static(place)
                    && stores.iter().all(|(local, _)| place.root != Root::Local(*local)) => {}
            Statement::Let(_, operation) if is_cheap(operation) => {}
            _ => return None,
        }
    }
    Some(stores)
}

/// Whether an operation takes an instruction or two and needs no check before it.
pub fn is_cheap(operation: &Operation) -> bool {
    match operation {
        Operation::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, right, .. } => right
            .as_literal()
            .is_some_and(|by| by.scalar().is_unsigned() && by.bits().is_power_of_two()),
        Operation::Binary { .. } => true,
        Operation::Intrinsic(intrinsic, _) => *intrinsic != Intrinsic::Sqrt,
        Operation::Unary(..)
        | Operation::Compare(..)
        | Operation::Cast(..)
        | Operation::Bitcast(..)
        | Operation::Select { .. }
        | Operation::Extract(..)
        | Operation::Len(_)
        | Operation::Thread(_) => true,
        _ => false,
    }
}
