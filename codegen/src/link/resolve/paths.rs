//! Resolves one path.

use super::scope::Scope;
use super::{Mentions, Resolver};
use crate::library::known::{self, FLOAT_CONSTANTS, PRIMITIVES};
use crate::link::library_path::{self, Outcome, is_capitalised, names_of, replace_prefix, splice};
use crate::link::variables::{Hygiene, Outside, name_of};
use crate::link::walk::{Names, Namespace};
use crate::link::{Content, Entry, ItemId, proofs};
use proc_macro2::{Ident, Span, TokenStream};
use syn::Path;

impl Hygiene for Resolver<'_> {
    /// Stable Rust shows it only in `Debug`, as `#n ...`.
    fn context(&self, name: &Ident) -> usize {
        let text = format!("{:?}", name.span());
        let digits: String = text.chars().skip(1).take_while(char::is_ascii_digit).collect();
        digits.parse().unwrap_or(0)
    }

    fn outside(&self, _: &Ident, _: usize) -> Outside {
        Outside::Unknown
    }

    fn definition(&self, _: &syn::Macro) -> usize {
        0
    }
}

impl Names for Resolver<'_> {
    fn resolve(&mut self, path: &mut Path, namespace: Namespace) {
        match self.find_local(path, namespace) {
            Some(id) => {
                self.mentions.items.push(id);
                replace_prefix(path, 0, |written| id.ident(written.span()));
            }
            None => self.resolve_outside(path),
        }
    }

    fn is_constant(&mut self, name: &Ident, can_fail: bool) -> bool {
        let text = name_of(name);
        if can_fail && !is_capitalised(&text) {
            self.prove(format!("binding {text}"), || proofs::is_binding(name));
        }
        can_fail && is_capitalised(&text)
    }

    fn note_member(&mut self, name: &Ident) {
        self.mentions.members.insert(name_of(name));
    }

    fn enter(&mut self, _: &syn::Block, items: Vec<syn::Item>) -> Vec<String> {
        self.scopes.push(Scope::default());
        for (id, item) in self.declare(items) {
            self.define(id, item);
        }
        let declared = self.scopes.last().into_iter().flat_map(|scope| &scope.items);
        declared.map(|item| item.name.clone()).collect()
    }

    fn leave(&mut self) {
        self.scopes.pop();
    }
}

impl Resolver<'_> {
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
        let (written, names) = (proofs::without_arguments(path), names_of(path));
        let prefix = |last: usize| Path {
            leading_colon: written.leading_colon,
            segments: written.segments.iter().take(last + 1).cloned().collect(),
        };
        match library_path::rewrite(path) {
            Outcome::Certain => {}
            Outcome::Assumed(last, known) => {
                let krate = &self.settings.krate;
                self.prove(names[..=last].join("::"), || {
                    proofs::is_known(&prefix(last), &known, krate)
                });
            }
            Outcome::AssumedConstant(name, floats) => {
                self.prove(names.join("::"), || proofs::is_float_constant(&written, &name, floats));
            }
            Outcome::Refused(span, reason) => *path = self.refused(span, reason),
            Outcome::Unknown(last) => {
                let id = ItemId::of((self.home, path.leading_colon.is_some(), &names[..=last]));
                if !self.output.outside.iter().any(|(known, _)| *known == id) {
                    self.output.outside.push((id, prefix(last)));
                }
                self.mentions.items.push(id);
                replace_prefix(path, last, |written| id.ident(written.span()));
            }
        }
    }

    /// A path to an entry that holds the reason, so that only compiling it is an error.
    fn refused(&mut self, span: Span, reason: String) -> Path {
        let id = ItemId::of((self.home, "refused", &reason));
        self.mentions.items.push(id);
        let entry = Entry { id, content: Content::Refused(reason) };
        self.output.entries.push((entry, Mentions::default()));
        id.path(span)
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
