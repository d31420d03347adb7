//! Runs the stages. [`attribute`] and [`text`] differ in how they link a program and in where its
//! errors go. Between those, both use one [`Compilation`].

pub(crate) mod attribute;
mod findings;
mod indexed;
mod reuse;
pub(crate) mod text;

use crate::link::{Bundle, ItemId, Items, KernelParts};
use crate::lower::Session;
use crate::problem::Problem;
use crate::signature::Signature;
use crate::typeck::definitions::{Definitions, Syntax};
use crate::typeck::ty::DefId;
use std::rc::Rc;
use twinkernel_ir::{Literal, Program};

/// One linked item on its way to the core IR.
struct Compilation {
    session: Rc<Session>,
    definitions: Definitions,
    parts: KernelParts,
    /// `None` if its errors are reported already.
    root: Option<DefId>,
}

impl Compilation {
    fn of_bundle(bundle: &Bundle) -> Self {
        Self::check(Rc::new(bundle.clone()), bundle.root)
    }

    /// Type-checks an item and all that it names.
    fn check(items: Rc<dyn Items>, id: ItemId) -> Self {
        let session = Rc::new(Session::default());
        let definitions = Definitions::new(items, session.clone());
        let root = definitions.linked(id);
        if let Some(root) = root {
            if let Syntax::Adt { .. } = definitions.get(root).syntax {
                definitions.fields(root);
            }
            session.check(&definitions, root);
        }
        Self { session, definitions, parts: KernelParts(id), root }
    }

    /// The root's value, if it is a constant of a primitive type.
    fn number(&self) -> Option<Literal> {
        self.session.number(&self.definitions, self.root?)
    }

    /// One program for each instance of the root, a kernel. `None` if there are problems.
    fn lower(&self, signature: &Signature) -> Option<Vec<Program>> {
        let Self { session, definitions, parts, .. } = self;
        if definitions.has_problems() {
            return None;
        }
        let programs = session.lower_kernel(definitions, signature, parts);
        if programs.is_none() && !definitions.has_problems() {
            definitions.report_withheld();
        }
        // Meeting a constant that is still being computed is the one failure with no report.
        if programs.is_none() && !definitions.has_problems() {
            let message = "a constant of this kernel depends on itself";
            definitions.report(Problem::doubt(signature.name.span(), message));
        }
        programs.filter(|_| !definitions.has_problems())
    }
}
