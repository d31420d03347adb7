//! Checks that a program keeps the rules of the IR, in one pass. A program that does not is a bug
//! in the compiler, and the generators and the interpreter may assume one that does.

mod operation;
mod statement;

use crate::{Function, KernelForm, Literal, MemorySpace, Program, Type};
use std::fmt;

/// Which rule a program breaks, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid(String);

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}

type Checked<T = ()> = Result<T, Invalid>;

/// Returns an [`Invalid`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::validate::Invalid(format!($($message)+)));
        }
    };
}
use require;

/// Checks types, handles, the scopes of values and labels, and what each kernel form may do.
pub fn validate(program: &Program) -> Result<(), Invalid> {
    require!(!program.functions.is_empty(), "there is no entry function");
    interface(program, program.entry())?;
    for (index, constant) in program.constants.iter().enumerate() {
        let mut scalars = constant.scalars.iter();
        let fits = fills(&constant.ty, &mut scalars) && scalars.next().is_none();
        require!(fits, "the scalars of c{index} do not make a {}", constant.ty);
    }
    for (index, function) in program.functions.iter().enumerate() {
        statement::Checker::check(program, index).map_err(|Invalid(reason)| {
            Invalid(format!("in f{index} `{}`: {reason}", function.name))
        })?;
    }
    Ok(())
}

fn interface(program: &Program, entry: &Function) -> Checked {
    match &program.form {
        KernelForm::Map { items, output } => {
            let parameters = entry.parameters.iter().map(|value| entry.values.get(value.index()));
            let passed = (0..).zip(items).filter(|(id, _)| program.item_variable(*id).is_none());
            let takes_items = parameters.eq(passed.map(|(_, item)| Some(&item.ty)));
            require!(takes_items, "the entry's parameters are not the kernel's items");
            let variable = program.output_variable().map(|id| &program.privates[id.index()].ty);
            let gives_output = entry.result.as_ref().xor(variable) == Some(output);
            require!(gives_output, "the entry must return {output}");
        }
        KernelForm::Grid { workgroup_size } => {
            let bare = entry.parameters.is_empty() && entry.result.is_none();
            require!(bare, "the entry of a grid kernel takes and returns nothing");
            require!(!workgroup_size.is_some_and(|size| size.contains(&0)), "an empty workgroup");
        }
    }
    require!(!program.is_padded || is_grid(program), "only a grid can be padded");
    for memory in &program.memories {
        let is_table = memory.space == MemorySpace::Table;
        require!(is_table || is_grid(program), "`{}` must be a table", memory.name);
        let scalar = memory.element.as_scalar();
        let has_atomics = scalar.is_some_and(|it| it.size() >= 4);
        require!(!memory.atomic || has_atomics && !is_table, "`{}` cannot be atomic", memory.name);
    }
    Ok(())
}

fn is_grid(program: &Program) -> bool {
    matches!(program.form, KernelForm::Grid { .. })
}

/// Whether the next scalars are those of a `ty`.
fn fills(ty: &Type, scalars: &mut std::slice::Iter<Literal>) -> bool {
    match ty {
        Type::Scalar(scalar) => scalars.next().is_some_and(|it| it.scalar() == *scalar),
        _ => (0..ty.part_count()).all(|index| fills(ty.part(index), scalars)),
    }
}

/// The entry of a list that a handle names.
fn entry<'a, T>(list: &'a [T], index: usize, kind: &str) -> Checked<&'a T> {
    list.get(index).ok_or_else(|| Invalid(format!("there is no {kind} {index}")))
}

fn same(found: &Type, expected: &Type) -> Checked {
    require!(found == expected, "expected {expected}, found {found}");
    Ok(())
}
