//! What Rust calls the types of a kernel's parameters, for reports.

use serde::{Deserialize, Serialize};

/// The names that go with a [`Type`](crate::Type) of the same shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Naming {
    /// There is nothing to add, here or inside.
    #[default]
    Plain,
    Char,
    Int128 {
        is_signed: bool,
    },
    Array(Box<Naming>),
    /// A tuple has no name.
    Struct(Variant),
    Enum(Vec<Variant>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    /// Each with its name, unless it goes by its position.
    pub fields: Vec<(Option<String>, Naming)>,
}

/// Each list is in the order of the program's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Namings {
    pub items: Vec<Naming>,
    pub output: Naming,
    pub uniforms: Vec<Naming>,
    /// Of their elements.
    pub memories: Vec<Naming>,
}
