//! Identifiers made from the user's names.
//!
//! Generated code is in a module of its own, so no item of the user's can clash with it. These
//! names need only stay apart from each other and from the generator's, which a prefix ensures.

use std::collections::HashSet;
use twinkernel_ir::{KernelForm, Program};

/// The field of `Args` that holds the bytes of all uniforms.
pub const UNIFORM_BYTES: &str = "uniform_bytes";
/// The field of `Args` that a loop asks whether to go on.
pub const WATCH: &str = "loop_watch";
pub const PRINTER: &str = "printer";

/// Each list is in the order of the program's own.
pub struct Names {
    /// Used after `scalar_` and `lanes_`.
    pub functions: Vec<String>,
    /// Used after `item_` and `column_`.
    pub items: Vec<String>,
    /// Fields of `Args`, as are `memories`.
    pub uniforms: Vec<String>,
    pub memories: Vec<String>,
}

impl Names {
    pub fn of(program: &Program) -> Self {
        let items = match &program.form {
            KernelForm::Map { items, .. } => &items[..],
            KernelForm::Grid { .. } => &[],
        };
        let mut fields = HashSet::from([UNIFORM_BYTES, WATCH, PRINTER].map(str::to_owned));
        Self {
            functions: unique(
                program.functions.iter().map(|function| ascii(&function.name)),
                &mut HashSet::new(),
            ),
            items: unique(items.iter().map(|item| ascii(&item.name)), &mut HashSet::new()),
            uniforms: unique(
                program.uniforms.iter().map(|uniform| field(&uniform.name)),
                &mut fields,
            ),
            memories: unique(
                program.memories.iter().map(|memory| field(&memory.name)),
                &mut fields,
            ),
        }
    }
}

fn ascii(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
}

/// A field has no prefix, so it could be a keyword. syn does not know that `gen` is one.
fn field(name: &str) -> String {
    let name = ascii(name);
    let is_identifier = syn::parse_str::<syn::Ident>(&name).is_ok() && name != "gen";
    if is_identifier { name } else { format!("_{name}_") }
}

/// A name that is taken gets its position in the list added.
fn unique(names: impl Iterator<Item = String>, taken: &mut HashSet<String>) -> Vec<String> {
    let claim = |(position, mut name): (usize, String)| {
        while !taken.insert(name.clone()) {
            name = format!("{name}_{position}");
        }
        name
    };
    names.enumerate().map(claim).collect()
}
