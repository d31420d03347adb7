//! The items of a linked program and of the kernel library. Each is parsed, and its types are
//! resolved, when it is first needed.

mod bounds;
mod definition;
mod derive;
mod describe;
mod generics;
mod impls;
mod indirect;
mod library;
mod predicates;
mod queries;
mod refused;
mod scheme;
mod swizzle;
mod written;

pub(crate) use definition::{Definition, Origin, Syntax, name_of};

pub(crate) use written::{Resolution, TypeReader, integer_bits};

use crate::library::index;
use crate::link::{Bundle, Content, ItemId};
use crate::problem::Problem;
use crate::typeck::ty::{DefId, Ty};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// What types need from the later phases, which in turn need types.
pub(crate) trait Bodies {
    /// The value of an array length or of a const generic argument.
    fn evaluate(&self, definitions: &Definitions, constant: DefId) -> Option<i128>;
    /// The type that a function's `impl Trait` stands for, in terms of its parameters.
    fn reveal(&self, definitions: &Definitions, function: DefId) -> Ty;
}

pub(crate) struct Definitions {
    pub(crate) bodies: Rc<dyn Bodies>,
    all: RefCell<Vec<Rc<Definition>>>,
    linked: HashMap<ItemId, Content>,
    /// The linked impls, in a fixed order.
    linked_impls: Vec<ItemId>,
    parsed: RefCell<HashMap<ItemId, Option<DefId>>>,
    /// By position in the library's index.
    from_library: RefCell<Vec<Option<DefId>>>,
    impl_cache: impls::Cache,
    parameter_types: written::ParameterTypes,
    reasons: refused::Reasons,
    problems: RefCell<Vec<Problem>>,
    /// Whether an item was used whose errors are reported elsewhere.
    met_broken_item: Cell<bool>,
}

impl Definitions {
    pub(crate) fn new(bundle: &Bundle, bodies: Rc<dyn Bodies>) -> Self {
        let impls =
            bundle.entries.iter().filter(|entry| matches!(entry.content, Content::Impl { .. }));
        Self {
            bodies,
            all: RefCell::default(),
            linked: bundle.entries.iter().map(|entry| (entry.id, entry.content.clone())).collect(),
            linked_impls: impls.map(|entry| entry.id).collect(),
            parsed: RefCell::default(),
            from_library: RefCell::new(vec![None; index::items().len()]),
            impl_cache: impls::Cache::default(),
            parameter_types: RefCell::default(),
            reasons: refused::Reasons::default(),
            problems: RefCell::default(),
            met_broken_item: Cell::new(false),
        }
    }

    pub(crate) fn get(&self, id: DefId) -> Rc<Definition> {
        self.all.borrow()[id.0 as usize].clone()
    }

    fn add(&self, mut definition: Definition) -> DefId {
        if definition.is_library() {
            let owner = definition.parent.map(|parent| self.get(parent));
            definition.identify(owner.as_deref());
        }
        let mut all = self.all.borrow_mut();
        all.push(Rc::new(definition));
        DefId(all.len() as u32 - 1)
    }

    pub(crate) fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    pub(crate) fn has_problems(&self) -> bool {
        self.met_broken_item.get() || !self.problems.borrow().is_empty()
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.problems.borrow().clone()
    }

    /// A linked item. `None` for one whose errors are reported where it is defined.
    pub(crate) fn linked(&self, id: ItemId) -> Option<DefId> {
        if let Some(known) = self.parsed.borrow().get(&id) {
            return *known;
        }
        let found = match self.linked.get(&id) {
            Some(Content::Alias(target)) => self.linked(*target),
            Some(Content::Item { tokens, math, home } | Content::Impl { tokens, math, home }) => {
                let item = syn::parse2(tokens.clone()).map_err(|error| self.report(error.into()));
                item.ok().and_then(|item| {
                    self.define(item, Origin::User { math: *math, home: *home }, &[])
                })
            }
            Some(Content::Broken | Content::Refused(_)) | None => None,
        };
        self.met_broken_item.set(self.met_broken_item.get() || found.is_none());
        self.parsed.borrow_mut().insert(id, found);
        found
    }

    /// Why kernels cannot have what the linker made this id for.
    fn refusal(&self, id: ItemId) -> Option<&str> {
        if let Content::Refused(reason) = self.linked.get(&id)? { Some(reason) } else { None }
    }
}
