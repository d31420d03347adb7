//! Rewrites a path to a primitive, or to something that the kernel library stands in for.

use super::variables::name_of;
use crate::library::known::{self, FLOAT_CONSTANTS, Known, PRIMITIVES};
use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::{Path, PathSegment};

/// The type of a bare `PI`, which may have been imported from `f32` or from `f64`.
pub(crate) const INFERRED_FLOAT: &str = "__float";

/// The numbers are the position of the item's own segment in the written path.
pub(super) enum Outcome {
    Certain,
    /// The path does not start in `std`, so it may mean something else.
    Assumed(usize, Known),
    /// The same for a constant of one of these float types.
    AssumedConstant(Ident, &'static [&'static str]),
    Refused(Span, String),
    /// The path is as it was.
    Unknown(usize),
}

pub(super) fn names_of(path: &Path) -> Vec<String> {
    path.segments.iter().map(|segment| name_of(&segment.ident)).collect()
}

/// By convention, a type, a trait, a variant or a constant.
pub(super) fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Replaces the segments up to and including `last` by one, which keeps the generic arguments.
pub(super) fn replace_prefix(path: &mut Path, last: usize, name: impl FnOnce(&Ident) -> Ident) {
    let mut segments = std::mem::take(&mut path.segments).into_iter().skip(last);
    if let Some(PathSegment { ident, arguments }) = segments.next() {
        path.leading_colon = Some(syn::Token![::](ident.span()));
        path.segments.push(PathSegment { ident: name(&ident), arguments });
        path.segments.extend(segments);
    }
}

/// Puts the path that a name was imported from in place of the first `replaced` segments.
pub(super) fn splice(path: &mut Path, replaced: usize, imported: &Path) {
    let mut rest = std::mem::replace(path, imported.clone()).segments.into_iter();
    if let (Some(written), Some(last)) =
        (rest.by_ref().take(replaced).last(), path.segments.last_mut())
    {
        last.arguments = written.arguments;
        last.ident.set_span(written.ident.span());
    }
    path.segments.extend(rest);
}

pub(super) fn unavailable(names: &[String]) -> String {
    format!(
        "`{}` is not available in kernels; write a function that does the same",
        names.join("::")
    )
}

pub(super) fn rewrite(path: &mut Path) -> Outcome {
    let names = names_of(path);
    let Some(root) = names.first() else { return Outcome::Certain };
    let is_standard = known::is_standard(root);
    if let Some(outcome) = rewrite_float_constant(path, &names) {
        return outcome;
    }
    // `u32::MAX` is also `std::u32::MAX` and `std::primitive::u32::MAX`.
    let skipped = match is_standard {
        true => 1 + usize::from(names.get(1).is_some_and(|name| name == "primitive")),
        false => 0,
    };
    // But `std::str::Chars` is in a module.
    let is_in_module = names.get(2).is_some_and(|name| known::find(&names[..2], name).is_some());
    if !is_in_module && names.get(skipped).is_some_and(|name| PRIMITIVES.contains(&name.as_str())) {
        path.leading_colon = None;
        path.segments = std::mem::take(&mut path.segments).into_iter().skip(skipped).collect();
        return Outcome::Certain;
    }
    let is_type = |name: &String| is_capitalised(name) || name == "f16";
    let mut item = names.iter().position(is_type).unwrap_or(names.len() - 1);
    // Two enums are named `Ordering`, and only the variant tells which one this is.
    let variant = names.get(item + 1).filter(|_| names[item] == "Ordering");
    let is_atomic =
        variant.is_some_and(|name| name == "Relaxed" || known::reason_to_refuse(name).is_some());
    item += usize::from(is_atomic);
    let span = path.segments[item].ident.span();
    if let Some(known) = known::find(&names[..item], &names[item]) {
        replace_prefix(path, item, |_| Ident::new(known.library_name, span));
        return if is_standard { Outcome::Certain } else { Outcome::Assumed(item, known) };
    }
    let could_be_standard = is_standard || is_atomic || item == 0 || root == "collections";
    match known::reason_to_refuse(&names[item]).filter(|_| could_be_standard) {
        Some(reason) => Outcome::Refused(span, reason),
        None if is_standard => Outcome::Refused(span, unavailable(&names[..=item])),
        None => Outcome::Unknown(item),
    }
}

/// `PI`, `consts::PI` and `f32::consts::PI` become members of a float type.
fn rewrite_float_constant(path: &mut Path, names: &[String]) -> Option<Outcome> {
    let (name, modules) =
        names.split_last().filter(|it| FLOAT_CONSTANTS.contains(&it.0.as_str()))?;
    let modules: Vec<_> = modules.iter().map(String::as_str).collect();
    let (float, candidates): (_, &[_]) = match modules[..] {
        [] | ["consts"] => (INFERRED_FLOAT, &["f32", "f64"]),
        ["f32", "consts"] => ("f32", &["f32"]),
        ["f64", "consts"] => ("f64", &["f64"]),
        ["std" | "core", float @ ("f32" | "f64"), "consts"] => (float, &[]),
        _ => return None,
    };
    let constant = path.segments[modules.len()].ident.clone();
    *path = Ident::new(float, constant.span()).into();
    path.segments.push(format_ident!("CONSTS_{name}", span = constant.span()).into());
    Some(if candidates.is_empty() {
        Outcome::Certain
    } else {
        Outcome::AssumedConstant(constant, candidates)
    })
}
