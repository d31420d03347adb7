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

use definition::MemberSource;
pub(crate) use definition::{Definition, Origin, Syntax, name_of};
pub(crate) use written::{Resolution, TypeReader, integer_bits};

use crate::library::index;
use crate::link::{Found, ItemId, Items, LinkedItem};
use crate::problem::Problem;
use crate::typeck::ty::{DefId, Ty};
use proc_macro2::Span;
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
    pub(crate) items: Rc<dyn Items>,
    parsed: RefCell<HashMap<ItemId, Option<DefId>>>,
    /// By position in the library's index.
    from_library: RefCell<Vec<Option<DefId>>>,
    impl_cache: impls::Cache,
    parameter_types: written::ParameterTypes,
    reasons: refused::Reasons,
    problems: RefCell<Vec<Problem>>,
    /// Those of code that was left out. They are reported only if they turn out to matter.
    withheld: RefCell<Vec<Problem>>,
    /// Whether an item was used whose errors are reported elsewhere.
    met_broken_item: Cell<bool>,
}

impl Definitions {
    pub(crate) fn new(items: Rc<dyn Items>, bodies: Rc<dyn Bodies>) -> Self {
        Self {
            bodies,
            all: RefCell::default(),
            items,
            parsed: RefCell::default(),
            from_library: RefCell::new(vec![None; index::items().len()]),
            impl_cache: impls::Cache::default(),
            parameter_types: RefCell::default(),
            reasons: refused::Reasons::default(),
            problems: RefCell::default(),
            withheld: RefCell::default(),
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

    /// Withholds the problems that `work` reports, and gives whether there were none.
    pub(crate) fn tentatively<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let (earlier, was_broken) = (self.problems.take(), self.met_broken_item.take());
        let result = work();
        let (own, is_broken) =
            (self.problems.replace(earlier), self.met_broken_item.replace(was_broken));
        let is_clean = own.is_empty() && !is_broken;
        self.withheld.borrow_mut().extend(own);
        (result, is_clean)
    }

    /// An item's problems are reported once, so code that needs it after all would fail with none.
    pub(crate) fn report_withheld(&self) {
        self.problems.borrow_mut().extend(self.withheld.take());
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.problems.borrow().clone()
    }

    /// A linked item. `None` for one whose errors are reported where it is defined.
    pub(crate) fn linked(&self, id: ItemId) -> Option<DefId> {
        if let Some(known) = self.parsed.borrow().get(&id) {
            return *known;
        }
        let found = match self.items.item(id).map_err(|error| self.report(error.into())) {
            Ok(Found::Alias(target)) => self.linked(target),
            Ok(Found::Item(item)) => {
                let LinkedItem { syntax, math, home, members } = *item;
                let members =
                    members.into_iter().map(|(name, id)| (name.into(), MemberSource::Linked(id)));
                self.define(syntax, Origin::User { math, home, id }, members.collect())
            }
            Ok(Found::Broken) | Err(()) => None,
        };
        self.met_broken_item.set(self.met_broken_item.get() || found.is_none());
        self.parsed.borrow_mut().insert(id, found);
        found
    }

    /// Lets an error in it show how the kernel gets there.
    pub(crate) fn note_use(&self, id: DefId, place: Span) {
        let definition = self.get(id);
        if !definition.is_library() {
            self.items.note_use(definition.span, place);
        }
    }
}
