//! Finds the text of an item by its name, in the tables that the build script made.

use crate::lex::{is_in_fallback_mode, lex};
use std::any::{Any, TypeId};
use std::{cell::RefCell, collections::HashMap, ops::Range};

pub(crate) enum Form {
    Plain,
    /// A function that is named as `intrinsic::name`.
    Intrinsic,
    /// A `#[family]` has no impls but the library's.
    Trait {
        is_family: bool,
    },
    Impl(Subject),
}

/// The types that an impl is for, as far as their outermost layer goes.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// A primitive, a struct or an enum.
    Named(&'static str),
    Array,
    Slice,
    Reference,
    Tuple,
    /// A parameter, with the name of its first bound.
    Bounded(&'static str),
    Any,
}

pub(crate) struct Item {
    /// For an impl, the name of its trait, which is empty for an inherent one.
    pub(crate) name: &'static str,
    pub(crate) form: Form,
    /// An impl or a trait has no members here.
    pub(crate) text: &'static str,
    /// The name and the text of each.
    pub(crate) members: &'static [(&'static str, &'static str)],
}

// `ITEMS` by name, and `OWNERS`: the traits and inherent impls by the names of their members.
include!(concat!(env!("OUT_DIR"), "/library.rs"));

pub(crate) fn items() -> &'static [Item] {
    ITEMS
}

pub(crate) fn parse<T: syn::parse::Parse + Clone + 'static>(text: &str) -> T {
    thread_local! {
        static PARSED: RefCell<HashMap<(String, TypeId), Box<dyn Any>>> = RefCell::default();
    }
    let parse = || -> T {
        let parsed = syn::parse2(lex(text));
        parsed.unwrap_or_else(|error| panic!("the kernel library parses: {error} in {text}"))
    };
    // rustc's own tokens last for one attribute, and the others can serve every kernel of a crate.
    if !is_in_fallback_mode() {
        return parse();
    }
    PARSED.with_borrow_mut(|parsed| {
        let known =
            parsed.entry((text.to_owned(), TypeId::of::<T>())).or_insert_with(|| Box::new(parse()));
        known.downcast_ref().cloned().expect("the key names the type")
    })
}

fn equal_range<T>(sorted: &[T], name: &str, key: impl Fn(&T) -> &str) -> Range<usize> {
    sorted.partition_point(|entry| key(entry) < name)
        ..sorted.partition_point(|entry| key(entry) <= name)
}

/// The item of this name, and its impls if it is a trait, each with its position in [`items`].
pub(crate) fn named(name: &str) -> impl Iterator<Item = (usize, &'static Item)> + use<> {
    equal_range(ITEMS, name, |item| item.name).map(|index| (index, &ITEMS[index]))
}

/// What a `#[family]` trait is implemented for. Other traits may have impls elsewhere.
pub(crate) fn family(name: &str) -> Option<impl Iterator<Item = Subject> + use<>> {
    let subject = |(_, item): (usize, &Item)| match item.form {
        Form::Impl(subject) => Some(subject),
        _ => None,
    };
    let is_family =
        named(name).any(|(_, item)| matches!(item.form, Form::Trait { is_family: true }));
    is_family.then(|| named(name).filter_map(subject))
}

/// The traits and the inherent impls that have a member of this name.
pub(crate) fn owners_of(member: &str) -> impl Iterator<Item = (usize, &'static Item)> + use<> {
    OWNERS[equal_range(OWNERS, member, |owner| owner.0)]
        .iter()
        .map(|&(_, index)| (index, &ITEMS[index]))
}
