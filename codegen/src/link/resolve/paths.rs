//! Resolves one path.

use super::scope::{is_capitalised, name_of};
use super::{INFERRED_FLOAT, Mentions, Resolver};
use crate::link::known::{self, FLOAT_CONSTANTS, PRIMITIVES};
use crate::link::{Content, Entry, ItemId, proofs};
use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::{Path, PathSegment};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Namespace {
    Types,
    Values,
    /// A generic argument: a type or a constant, but no variable.
    Generic,
}

pub(super) fn names_of(path: &Path) -> Vec<String> {
    path.segments.iter().map(|segment| name_of(&segment.ident)).collect()
}

/// Replaces the segments up to and including `last` by one, which keeps the generic arguments.
fn replace_prefix(path: &mut Path, last: usize, name: impl FnOnce(&Ident) -> Ident) {
    let mut segments = std::mem::take(&mut path.segments).into_iter().skip(last);
    if let Some(PathSegment { ident, arguments }) = segments.next() {
        path.leading_colon = Some(syn::Token![::](ident.span()));
        path.segments.push(PathSegment { ident: name(&ident), arguments });
        path.segments.extend(segments);
    }
}

fn prefix(path: &Path, last: usize) -> Path {
    let mut prefix = proofs::without_arguments(path);
    prefix.segments = prefix.segments.into_iter().take(last + 1).collect();
    prefix
}

/// Puts the path that a name was imported from in place of the first `replaced` segments.
fn splice(path: &mut Path, replaced: usize, imported: &Path) {
    let mut rest = std::mem::replace(path, imported.clone()).segments.into_iter();
    if let (Some(written), Some(last)) =
        (rest.by_ref().take(replaced).last(), path.segments.last_mut())
    {
        last.arguments = written.arguments;
        last.ident.set_span(written.ident.span());
    }
    path.segments.extend(rest);
}

impl Resolver<'_> {
    pub(super) fn resolve_path(&mut self, path: &mut Path, namespace: Namespace) {
        let is_single = path.segments.len() == 1;
        if let (Some(last), false) = (path.segments.last(), is_single) {
            self.mentions.members.insert(name_of(&last.ident));
        }
        let is_relative = path.leading_colon.is_none();
        let Some(first) = path.segments.first_mut() else { return };
        let name = name_of(&first.ident);
        let needs_nothing = is_relative
            && ((is_single
                && namespace == Namespace::Values
                && self.use_variable(&mut first.ident))
                || (is_single && name == "self")
                || name == "Self"
                || self.is_generic(&name));
        if needs_nothing {
            return;
        }
        match self.find_local(path, namespace) {
            Some(id) => {
                self.mentions.items.push(id);
                replace_prefix(path, 0, |written| id.ident(written.span()));
            }
            None => self.resolve_outside(path),
        }
    }

    /// Follows imports until the path starts with an item of this attribute, or leads outside.
    pub(super) fn find_local(&self, path: &mut Path, namespace: Namespace) -> Option<ItemId> {
        let mut followed = Vec::new();
        'follow: while path.leading_colon.is_none() {
            let names = names_of(path);
            let skipped = usize::from(names.len() > 1 && names[0] == "self");
            let (name, is_last) = (names.get(skipped)?, names.len() == skipped + 1);
            let scopes = if skipped == 1 { self.scopes.get(..1)? } else { &self.scopes[..] };
            for (level, scope) in scopes.iter().enumerate().rev() {
                let wants_value = namespace == Namespace::Values;
                let is_open = namespace == Namespace::Generic && !PRIMITIVES.contains(&&**name);
                let may_be_value = is_last && (wants_value || is_open);
                let named = scope.items.iter().filter(|item| item.name == *name);
                let item = named
                    .filter(|item| may_be_value || !item.is_value)
                    .max_by_key(|item| item.is_value == wants_value);
                if let Some(item) = item {
                    path.segments =
                        std::mem::take(&mut path.segments).into_iter().skip(skipped).collect();
                    return Some(item.id);
                }
                if followed.contains(&(level, name.clone())) {
                    continue;
                }
                let import = scope
                    .imports
                    .iter()
                    .find(|(alias, _)| alias == name)
                    .map(|pair| pair.1.clone());
                let glob = || {
                    let glob = scope.globs.iter().find(|glob| match &glob.variants {
                        Some(variants) => {
                            is_last && variants.iter().any(|variant| name_of(variant) == *name)
                        }
                        None => brings_known_name(&names_of(&glob.module), name),
                    })?;
                    let mut imported = glob.module.clone();
                    imported.segments.push(path.segments[skipped].ident.clone().into());
                    Some(imported)
                };
                if let Some(imported) = import.or_else(glob) {
                    followed.push((level, name.clone()));
                    splice(path, skipped + 1, &imported);
                    continue 'follow;
                }
            }
            break;
        }
        None
    }

    fn resolve_outside(&mut self, path: &mut Path) {
        let names = names_of(path);
        let Some(root) = names.first() else { return };
        let is_standard = known::is_standard(root);
        if self.resolve_float_constant(path, &names) {
            return;
        }
        // `u32::MAX` is also `std::u32::MAX` and `std::primitive::u32::MAX`.
        let skipped = if is_standard {
            1 + usize::from(names.get(1).is_some_and(|n| n == "primitive"))
        } else {
            0
        };
        // But `std::str::Chars` is in a module.
        let is_in_module =
            names.get(2).is_some_and(|name| known::find(&names[..2], name).is_some());
        if !is_in_module
            && names.get(skipped).is_some_and(|name| PRIMITIVES.contains(&name.as_str()))
        {
            path.leading_colon = None;
            path.segments = std::mem::take(&mut path.segments).into_iter().skip(skipped).collect();
            return;
        }
        let is_type = |name: &String| is_capitalised(name) || name == "f16";
        let mut item = names.iter().position(is_type).unwrap_or(names.len() - 1);
        // Two enums are named `Ordering`, and only the variant tells which one this is.
        let variant = names.get(item + 1).filter(|_| names[item] == "Ordering");
        let is_atomic = variant
            .is_some_and(|name| name == "Relaxed" || known::reason_to_refuse(name).is_some());
        item += usize::from(is_atomic);
        let (written, span) = (prefix(path, item), path.segments[item].ident.span());
        if let Some(known) = known::find(&names[..item], &names[item]) {
            if !is_standard {
                let krate = &self.settings.krate;
                self.prove(names[..=item].join("::"), || proofs::is_known(&written, &known, krate));
            }
            return replace_prefix(path, item, |_| Ident::new(known.library_name, span));
        }
        let could_be_standard = is_standard || is_atomic || item == 0 || root == "collections";
        if let Some(reason) = known::reason_to_refuse(&names[item]).filter(|_| could_be_standard) {
            *path = self.refused(span, reason);
        } else if is_standard {
            let name = names[..=item].join("::");
            let reason = format!(
                "`{name}` is not available in kernels; write what it does as a `#[gpu]` function"
            );
            *path = self.refused(span, reason);
        } else {
            let id = ItemId::of((self.home, path.leading_colon.is_some(), &names[..=item]));
            if !self.output.outside.iter().any(|(known, _)| *known == id) {
                self.output.outside.push((id, written));
            }
            self.mentions.items.push(id);
            replace_prefix(path, item, |_| id.ident(span));
        }
    }

    /// A path to an entry that holds the reason, so that only compiling it is an error.
    fn refused(&mut self, span: Span, reason: String) -> Path {
        let id = ItemId::of((self.home, "refused", &reason));
        self.mentions.items.push(id);
        let entry = Entry { id, content: Content::Refused(reason) };
        self.output.entries.push((entry, Mentions::default()));
        Path { leading_colon: Some(syn::Token![::](span)), ..id.ident(span).into() }
    }

    /// `PI`, `consts::PI` and `f32::consts::PI` become members of a float type.
    fn resolve_float_constant(&mut self, path: &mut Path, names: &[String]) -> bool {
        let Some((name, modules)) = names.split_last() else { return false };
        if !FLOAT_CONSTANTS.contains(&name.as_str()) {
            return false;
        }
        let modules: Vec<_> = modules.iter().map(String::as_str).collect();
        let (float, candidates) = match modules[..] {
            [] | ["consts"] => (INFERRED_FLOAT, &["f32", "f64"][..]),
            [ref float @ ("f32" | "f64"), "consts"] => (*float, std::slice::from_ref(float)),
            ["std" | "core", float @ ("f32" | "f64"), "consts"] => (float, &[][..]),
            _ => return false,
        };
        let constant = &path.segments[modules.len()].ident;
        if !candidates.is_empty() {
            self.prove(names.join("::"), || proofs::is_float_constant(path, constant, candidates));
        }
        let span = constant.span();
        *path = Ident::new(float, span).into();
        path.segments.push(format_ident!("CONSTS_{name}", span = span).into());
        true
    }

    /// Adds a proof, once for each `claim`.
    pub(super) fn prove(&mut self, claim: String, proof: impl FnOnce() -> TokenStream) {
        if self.proved.insert(claim) {
            self.output.proofs.extend(proof());
        }
    }
}

fn brings_known_name(module: &[String], name: &str) -> bool {
    let is_consts = module.last().is_some_and(|last| last == "consts") && is_known_module(module);
    (is_consts && FLOAT_CONSTANTS.contains(&name)) || known::find(module, name).is_some()
}

/// A module or an enum whose names are the library's business.
pub(super) fn is_known_module(names: &[String]) -> bool {
    let Some((last, modules)) = names.split_last() else { return false };
    known::is_standard(&names[0])
        || matches!(names[0].as_str(), "glam" | "half" | "twinkernel" | "f32" | "f64")
        || known::find(modules, last).is_some()
}
