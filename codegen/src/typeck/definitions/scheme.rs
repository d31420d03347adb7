//! The generic parameters of an item, and the type of a function in terms of them.

use crate::typeck::ty::{Kind, Ty};

#[derive(Clone, Default)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    /// The type of a const generic.
    pub(super) constant_type: Option<syn::Type>,
    pub(super) default: Option<syn::GenericArgument>,
    /// For an `impl Trait` among a function's inputs, the address of that syntax.
    pub(super) anonymous: Option<usize>,
}

/// Those of the impl or trait come first, and a trait's first is `Self`.
#[derive(Default)]
pub(crate) struct Generics {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) inherited: usize,
}

impl Generics {
    pub(crate) fn identity(&self) -> Vec<Ty> {
        (0..self.parameters.len() as u32).map(|index| Ty::leaf(Kind::Parameter(index))).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.parameters
            .iter()
            .rposition(|parameter| parameter.name == name)
            .map(|index| index as u32)
    }
}

pub(crate) struct FunctionType {
    pub(crate) inputs: Vec<Ty>,
    pub(crate) output: Ty,
}
