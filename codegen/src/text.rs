//! Compiles a kernel from Rust source text, with no macro and no rustc.
//!
//! rustc does not check such text, so borrow rules are not enforced. Every access is still checked.

use crate::definitions::Definitions;
use crate::link::{self, KernelParts};
use crate::lower::Session;
use crate::problem::Problem;
use proc_macro2::Span;
use std::rc::Rc;
use twinkernel_ir::Program;

/// The unoptimised program of the function `entry`, or of its first instance if it is generic.
///
/// The spans of the errors have lines and columns, on this thread.
pub fn lower(source: &str, entry: &str) -> syn::Result<Program> {
    let (signature, bundle) = link::link_file(source.parse()?, entry)?;
    let session = Rc::new(Session::default());
    let definitions = Definitions::new(&bundle, session.clone());
    if let Some(root) = definitions.linked(bundle.root) {
        session.check(&definitions, root);
    }
    let lower = || session.lower_kernel(&definitions, &signature, &KernelParts(bundle.root));
    let programs = (!definitions.has_problems()).then(lower).flatten();
    if let Some(error) = link::combined(definitions.problems().into_iter().map(Problem::into_error))
    {
        return Err(error);
    }
    let circular =
        || syn::Error::new(Span::call_site(), "a constant of this kernel depends on itself");
    programs.into_iter().flatten().next().ok_or_else(circular)
}
