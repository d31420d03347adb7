//! Lets an attribute, which is given one item, see the whole program.
//!
//! Mostly, [`indexed`] links what a kernel reaches from the crate's source. Where that cannot be
//! read, the chain serves: each marked item leaves a hidden `macro_rules!` under its own name, which
//! holds its tokens and those of all that it uses. An item finds its dependencies by calling those
//! macros in a chain that ends in our own hidden macro. `docs/architecture.md` shows both.

mod bundle;
mod chain;
mod configure;
mod indexed;
mod items;
mod kernel_parts;
mod library_path;
mod module;
mod prepare;
mod proofs;
mod resolve;
mod role;
mod standalone;
mod tokens;
mod variables;
mod walk;

pub(crate) use bundle::{Bundle, Content, Entry, ItemId};
pub(crate) use chain::{Export, Linked};
pub(crate) use indexed::Linker;
pub(crate) use items::{Found, ImplSearch, Items, LinkedItem, LinkedMember, Wanted};
pub(crate) use kernel_parts::KernelParts;
pub(crate) use library_path::INFERRED_FLOAT;
pub(crate) use module::mark_module;
pub(crate) use prepare::{Preparation, Progress, as_type};
pub(crate) use proofs::has_value;
pub(crate) use resolve::{Settings, declared_name};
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
