//! The variables and labels in scope, with the hygiene of `macro_rules!`.
//!
//! The later stages take a name to mean its nearest declaration. So a variable is renamed if it
//! would otherwise hide one that some macro can still see.

use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;

pub(super) fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// Where a name is looked for if no variable of its own expansion has it.
pub(super) enum Outside {
    /// Among those of this context that come before the definition of the macro.
    Macro {
        context: usize,
        definition: usize,
    },
    Nowhere,
    /// The nearest variable is the best guess.
    Unknown,
}

pub(super) trait Hygiene {
    /// Tells apart the expansions that identifiers come from.
    fn context(&self, name: &Ident) -> usize;
    /// Looks past the `steps` expansions that last made an identifier, and then one more.
    fn outside(&self, name: &Ident, steps: usize) -> Outside;
    /// Tells apart the `macro_rules!` of a body.
    fn definition(&self, rules: &syn::Macro) -> usize;
}

enum Declaration {
    Variable {
        name: String,
        written: Ident,
        renamed: Option<String>,
    },
    /// An item, which hides the variables around its block.
    Item(String),
    Macro(usize),
}

#[derive(Default)]
pub(super) struct Variables {
    declarations: Vec<Declaration>,
    renamed: usize,
}

/// Those of this name, the nearest first, each with its new name.
fn named<'d>(
    declarations: &'d [Declaration],
    wanted: &'d str,
) -> impl Iterator<Item = (&'d Ident, &'d Option<String>)> {
    let is_in_reach =
        move |it: &&Declaration| !matches!(it, Declaration::Item(name) if name == wanted);
    declarations.iter().rev().take_while(is_in_reach).filter_map(move |it| match it {
        Declaration::Variable { name, written, renamed } if name == wanted => {
            Some((written, renamed))
        }
        _ => None,
    })
}

fn rename(ident: &mut Ident, renamed: Option<&String>) {
    if let Some(renamed) = renamed {
        *ident = format_ident!("{renamed}", span = ident.span());
    }
}

impl Variables {
    pub(super) fn len(&self) -> usize {
        self.declarations.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.declarations.truncate(len);
    }

    pub(super) fn hide(&mut self, names: Vec<String>) {
        self.declarations.extend(names.into_iter().map(Declaration::Item));
    }

    pub(super) fn define_macro(&mut self, definition: usize) {
        self.declarations.push(Declaration::Macro(definition));
    }

    pub(super) fn bind(&mut self, name: String, ident: &mut Ident, hygiene: &dyn Hygiene) {
        let mut renamed = None;
        if named(&self.declarations, &name).next().is_some() {
            let last_macro =
                self.declarations.iter().rposition(|it| matches!(it, Declaration::Macro(_)));
            let (since, context) =
                (&self.declarations[last_macro.unwrap_or(0)..], hygiene.context(ident));
            // Nothing can see this one any more, so its name is free. The sides of a `|` rely on it.
            let twin = named(since, &name).find(|(other, _)| hygiene.context(other) == context);
            renamed = twin.map(|(_, renamed)| renamed.clone()).unwrap_or_else(|| {
                self.renamed += 1;
                Some(format!("{}__{}", name_of(ident), self.renamed))
            });
        }
        let written = ident.clone();
        rename(ident, renamed.as_ref());
        self.declarations.push(Declaration::Variable { name, written, renamed });
    }

    /// Whether `ident` is a variable. If so, it takes that variable's final name.
    pub(super) fn refer(&self, name: &str, ident: &mut Ident, hygiene: &dyn Hygiene) -> bool {
        let Some(nearest) = named(&self.declarations, name).next() else { return false };
        let (mut visible, mut context, mut steps) =
            (&self.declarations[..], hygiene.context(ident), 0);
        let (_, renamed) = loop {
            if let Some(found) =
                named(visible, name).find(|(other, _)| hygiene.context(other) == context)
            {
                break found;
            }
            match hygiene.outside(ident, steps) {
                Outside::Unknown => break nearest,
                Outside::Nowhere => return false,
                Outside::Macro { context: outer, definition } => {
                    let is_it = |it: &Declaration| matches!(it, Declaration::Macro(own) if *own == definition);
                    visible = &visible[..visible.iter().rposition(is_it).unwrap_or(0)];
                    (context, steps) = (outer, steps + 1);
                }
            }
        };
        rename(ident, renamed.as_ref());
        true
    }
}
