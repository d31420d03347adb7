//! Makes definitions of the library's items, when they are first asked for.

use super::{Definitions, MemberSource, Origin};
use crate::library::index::{self, Form};
use crate::library::{LangItem, LangVariant};
use crate::typeck::ty::DefId;
use std::borrow::Cow;

impl Definitions {
    /// A type, a trait, a function or a constant.
    pub(super) fn library_item(&self, name: &str) -> Option<DefId> {
        let is_named = |form: &Form| matches!(form, Form::Plain | Form::Trait { .. });
        self.load(index::named(name).find(|(_, item)| is_named(&item.form))?.0)
    }

    pub(crate) fn intrinsic(&self, name: &str) -> Option<DefId> {
        self.load(index::named(name).find(|(_, item)| matches!(item.form, Form::Intrinsic))?.0)
    }

    /// A test looks each one up, so this cannot fail.
    pub(crate) fn lang_item(&self, item: LangItem) -> DefId {
        let mut found = self.library_item(item.name());
        if let [_, member] = item.path() {
            found = found.and_then(|owner| self.member(owner, member));
        }
        found.unwrap_or_else(|| panic!("the kernel library defines {item:?}"))
    }

    /// The enum, and the variant's position in it.
    pub(crate) fn lang_variant(&self, variant: LangVariant) -> (DefId, u32) {
        let (owner, name) = variant.path();
        let owner = self.lang_item(owner);
        let position = self.get(owner).variant_named(name);
        (owner, position.unwrap_or_else(|| panic!("the kernel library defines {variant:?}")))
    }

    /// The item at this position of the index.
    pub(crate) fn load(&self, position: usize) -> Option<DefId> {
        if let Some(id) = self.from_library.borrow()[position] {
            return Some(id);
        }
        let index::Item { text, members, .. } = index::items()[position];
        let members: Vec<_> = members
            .iter()
            .map(|&(name, text)| {
                (Cow::Borrowed(name), MemberSource::LibraryText(Cow::Borrowed(text)))
            })
            .collect();
        let id = self.define(index::parse(text), Origin::Library, members);
        self.from_library.borrow_mut()[position] = id;
        id
    }
}
