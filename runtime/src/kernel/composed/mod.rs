//! Kernels that are made of others while the program runs.

mod fused;
mod part;
pub(crate) mod stand_ins;
mod template;

pub use fused::{Fused, fuse};
pub(crate) use part::Part;
pub(crate) use template::{Input, Template};

use crate::backend::code::{CodeId, CodeKind, KernelCode, with_compiler_stack};
use crate::{Error, Result, lock};
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use twinkernel_ir::{Program, Type};
use twinkernel_middle::InternalError;

/// All that some code is made of.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Recipe {
    Fused(Vec<CodeId>),
    Template(template::Key),
    Sum(Type),
}

/// Each is made once, and then lasts as embedded code does. A program has only so many kernels to
/// put together.
pub(crate) fn code_for(
    recipe: Recipe,
    kind: CodeKind,
    compose: impl FnOnce() -> Result<Program, InternalError> + Send,
) -> Result<&'static KernelCode> {
    static MADE: LazyLock<Mutex<HashMap<Recipe, &KernelCode>>> = LazyLock::new(Mutex::default);
    if let Some(code) = lock(&MADE).get(&recipe) {
        return Ok(code);
    }
    let program = with_compiler_stack(|| compose().map_err(Error::internal))?;
    let make = || &*Box::leak(Box::new(KernelCode::new(program, None, kind)));
    Ok(lock(&MADE).entry(recipe).or_insert_with(make))
}
