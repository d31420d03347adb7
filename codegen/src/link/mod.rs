//! Lets an attribute, which is given one item, see the whole program.
//!
//! Each marked item leaves a hidden `macro_rules!` under its own name, which holds its tokens and
//! those of all that it uses. An item finds its dependencies by calling those macros in a chain
//! that ends in our own hidden macro. So rustc resolves each path, in the scope where it was
//! written. `docs/architecture.md` has the whole scheme.

mod bundle;
mod chain;
mod configure;
mod known;
mod module;
mod prepare;
mod proofs;
mod resolve;
mod role;
mod standalone;
mod tokens;

pub(crate) use bundle::{Bundle, Content, Entry, ItemId};
pub(crate) use chain::{Export, Linked};
pub(crate) use known::is_public_in_library;
pub(crate) use module::mark_module;
pub(crate) use prepare::{Preparation, Progress};
pub(crate) use proofs::has_value;
pub(crate) use resolve::{INFERRED_FLOAT, KernelParts, Settings};
pub(crate) use role::Role;
pub(crate) use standalone::{combined, link_file};
pub(crate) use tokens::{Reader, check_nesting, derives};

/// What the hidden macro was called to go on with.
pub(crate) enum Step {
    Prepare(Preparation),
    Finish(Linked),
}

impl Step {
    /// Reads a step's own state, and then the bundles that the chain appended to it.
    pub(crate) fn read(tokens: proc_macro2::TokenStream) -> Option<Self> {
        let mut reader = Reader::new(tokens);
        reader.group()?;
        let (step, mut state) = (reader.ident()?, reader.nested()?);
        let answers = reader.all(|bundle| Bundle::read(&mut bundle.nested()?))?;
        if step == "prepare" {
            Preparation::read(&mut state, answers).map(Self::Prepare)
        } else {
            Linked::read(&mut state, answers).map(Self::Finish)
        }
    }
}
