//! The Rust items that users see: kernel types and `Element` impls.
//!
//! Bounds are written `for<'__any> T: Trait`. rustc refuses a plain bound that is false, but takes
//! this form as a condition, so an impl with a type that does not qualify just never applies.

mod element;
mod form;
mod generics;
mod grid;
mod kernel_code;
mod kernel_type;
mod map;
mod verify;

pub use element::element;
pub use kernel_code::{Generated, generate, kernel_code};
pub use kernel_type::kernel_type;

use proc_macro2::{Ident, Span};

/// The user's name at the user's place, but as a token of ours, which raises no lint.
fn quiet(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site().located_at(name.span()));
    name
}

/// A variable that no parameter of the user's can clash with.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
