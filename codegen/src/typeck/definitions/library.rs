//! Finds items in the kernel library, through the index that the build script made.

use super::{Definitions, Origin};
use crate::typeck::ty::DefId;
use std::borrow::Cow;
use std::ops::Range;

pub(super) enum Form {
    Plain,
    Trait,
    Impl(Subject),
}

/// The types that an impl is for.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    /// Those with this outermost name.
    Named(&'static str),
    /// A parameter, with the name of its first bound, which may be empty.
    Bounded(&'static str),
}

pub(super) struct Item {
    /// For an impl, the name of its trait, which is empty for an inherent one.
    name: &'static str,
    pub(super) form: Form,
    text: &'static str,
    members: &'static [(&'static str, &'static str)],
}

// `ITEMS` by name, and `OWNERS`: the traits and inherent impls by the names of their members.
include!(concat!(env!("OUT_DIR"), "/library.rs"));

pub(super) fn len() -> usize {
    ITEMS.len()
}

pub(super) fn parse<T: syn::parse::Parse>(text: &str) -> T {
    syn::parse2(crate::lex::lex(text))
        .unwrap_or_else(|error| panic!("the kernel library parses: {error} in {text}"))
}

fn equal_range<T>(sorted: &[T], name: &str, key: impl Fn(&T) -> &str) -> Range<usize> {
    sorted.partition_point(|entry| key(entry) < name)
        ..sorted.partition_point(|entry| key(entry) <= name)
}

/// The item of this name, and its impls if it is a trait.
pub(super) fn named(name: &str) -> impl Iterator<Item = (usize, &'static Item)> + use<> {
    equal_range(ITEMS, name, |item| item.name).map(|index| (index, &ITEMS[index]))
}

/// What a `#[family]` trait is implemented for. Other traits may have impls elsewhere.
pub(super) fn family(name: &str) -> Option<impl Iterator<Item = Subject> + use<>> {
    let items = &ITEMS[equal_range(ITEMS, name, |item| item.name)];
    let subject = |item: &Item| match item.form {
        Form::Impl(subject) => Some(subject),
        _ => None,
    };
    let is_family = |item: &Item| item.text.starts_with("#[family]");
    (!name.is_empty() && items.iter().any(is_family)).then(|| items.iter().filter_map(subject))
}

/// The traits and the inherent impls that have a member of this name.
pub(super) fn owners_of(member: &str) -> impl Iterator<Item = (usize, &'static Item)> + use<> {
    OWNERS[equal_range(OWNERS, member, |owner| owner.0)]
        .iter()
        .map(|&(_, index)| (index, &ITEMS[index]))
}

impl Definitions {
    pub(crate) fn library_item(&self, name: &str) -> Option<DefId> {
        let (index, _) = named(name).find(|(_, item)| !matches!(item.form, Form::Impl(_)))?;
        self.load(index)
    }

    pub(super) fn load(&self, index: usize) -> Option<DefId> {
        if let Some(id) = self.from_library.borrow()[index] {
            return Some(id);
        }
        let Item { text, members, .. } = ITEMS[index];
        let members: Vec<_> = members
            .iter()
            .map(|&(name, text)| (Cow::Borrowed(name), Cow::Borrowed(text)))
            .collect();
        let id = self.define(parse(text), Origin::Library, &members);
        self.from_library.borrow_mut()[index] = id;
        id
    }
}
