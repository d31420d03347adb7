//! Puts the problems of code that was read from files onto the compiler's spans.
//!
//! An attribute has spans only for its own item. A problem in a marked item that is yet to be
//! expanded waits for that. Any other is shown on the call that leads to it.

use crate::link::Linker;
use crate::problem::{self, Problem};
use crate::source::syntax::{ItemKind, Token};
use crate::source::{Index, Item};
use proc_macro2::{Ident, Span, TokenStream};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use syn::ext::IdentExt;

pub(super) struct Finding {
    message: String,
    is_doubt: bool,
    /// The first and the last, and the item that they are in.
    place: Option<([Token; 2], &'static Item)>,
    /// That item and each one on the way to it, with the token that first uses it.
    uses: Vec<(&'static Item, Token)>,
}

impl Finding {
    pub(super) fn all(linker: &Linker, problems: Vec<Problem>) -> Vec<Self> {
        problems.into_iter().map(|problem| Self::new(linker, problem)).collect()
    }

    fn new(linker: &Linker, problem: Problem) -> Self {
        let (is_doubt, error) = (problem.is_doubt(), problem.into_error());
        let place = linker.tokens(error.span()).zip(linker.holder(error.span()));
        let (mut uses, mut next) = (Vec::<(&Item, Token)>::new(), place.map(|(_, holder)| holder));
        while let Some(item) = next.filter(|item| uses.iter().all(|(seen, _)| seen.key != item.key))
            && let Some(span) = linker.first_use(item)
            && let Some([token, _]) = linker.tokens(span)
        {
            uses.push((item, token));
            next = linker.holder(span);
        }
        // rustc has accepted a dependency, so nothing there is left for it to say.
        let is_own = place.is_none_or(|(_, holder)| holder.site.scope.krate.is_own());
        let is_doubt = (is_doubt && is_own) || linker.has_undefined_names();
        Self { message: error.to_string(), is_doubt, place, uses }
    }

    /// The outermost item around it whose attribute has its tokens.
    fn marked_owner(&self) -> Option<&'static Item> {
        let marked =
            self.place?.1.and_owners().filter(|item| item.attribute("gpu").is_some()).last()?;
        let is_inline = marked.kind() != ItemKind::Module || marked.written.body().is_some();
        let can_report = !marked.is_member && marked.kind() != ItemKind::Impl && is_inline;
        (can_report && marked.is_as_written() && marked.site.scope.krate.is_own()).then_some(marked)
    }
}

/// What the attributes of one crate have done so far.
#[derive(Default)]
struct Ledger {
    expanded: HashSet<u64>,
    waiting: Vec<(&'static Item, Finding)>,
    reported: HashSet<((usize, usize), String)>,
}

thread_local! {
    static LEDGER: RefCell<Ledger> = RefCell::default();
}

fn take_waiting(is_due: impl Fn(&Item) -> bool) -> Vec<Finding> {
    LEDGER.with_borrow_mut(|it| {
        it.waiting.extract_if(.., |(owner, _)| is_due(owner)).map(|it| it.1).collect()
    })
}

pub(super) struct Reporter {
    index: &'static Index,
    item: &'static Item,
    spans: HashMap<((usize, usize), usize), Span>,
    name: Span,
}

impl Reporter {
    pub(super) fn new(
        index: &'static Index,
        item: &'static Item,
        spans: Vec<(Token, Span)>,
        name: Span,
    ) -> Self {
        LEDGER.with_borrow_mut(|ledger| ledger.expanded.insert(item.key));
        Self {
            index,
            item,
            spans: spans.into_iter().map(|(token, span)| (token.key(), span)).collect(),
            name,
        }
    }

    /// The errors that have waited for an item which its attribute has failed to find in the source.
    pub(super) fn left_for(name: &Ident) -> TokenStream {
        let waiting = take_waiting(|owner| name.unraw() == owner.name()).into_iter();
        let problem =
            |it: Finding| Problem::new(syn::Error::new(name.span(), it.message), it.is_doubt);
        problem::report(&Vec::from_iter(waiting.map(problem)))
    }

    pub(super) fn span_of(&self, token: &Token) -> Option<Span> {
        self.spans.get(&token.key()).copied()
    }

    pub(super) fn has_span_for(&self, finding: &Finding) -> bool {
        finding.place.is_some_and(|([first, _], _)| self.span_of(&first).is_some())
    }

    /// Also reports what has waited for this item. What another attribute has said is left out.
    pub(super) fn report(&self, mut findings: Vec<Finding>) -> TokenStream {
        // A doubt may only follow from a refusal, wherever that is shown.
        if findings.iter().any(|finding| !finding.is_doubt) {
            findings.retain(|finding| !finding.is_doubt);
        }
        findings.extend(take_waiting(|owner| owner.key == self.item.key));
        let mut problems = Vec::new();
        LEDGER.with_borrow_mut(|ledger| {
            for finding in findings {
                let owner =
                    finding.marked_owner().filter(|owner| !ledger.expanded.contains(&owner.key));
                let key =
                    finding.place.map(|([first, _], _)| (first.at.key(), finding.message.clone()));
                if let Some(owner) = owner.filter(|_| !self.has_span_for(&finding)) {
                    ledger.waiting.push((owner, finding));
                } else if key.is_none_or(|key| ledger.reported.insert(key)) {
                    problems.push(Problem::new(self.error(&finding), finding.is_doubt));
                }
            }
        });
        problem::report(&problems)
    }

    fn error(&self, finding: &Finding) -> syn::Error {
        let Some(([first, last], _)) = finding.place else {
            return syn::Error::new(self.name, &finding.message);
        };
        if let Some(start) = self.span_of(&first) {
            let ends =
                [start, self.span_of(&last).unwrap_or(start)].map(|span| Ident::new("end", span));
            return syn::Error::new_spanned(quote::quote!(#(#ends)*), &finding.message);
        }
        let line_of =
            |token: &Token| format!("{}:{}", self.index.file_name(token.at), token.at.line());
        let mut message =
            format!("{}\nat {}: {}", finding.message, line_of(&first), first.at.source_line());
        let mut anchor = self.name;
        for (item, token) in &finding.uses {
            let _ = write!(message, "\nin `{}`, which is used at {}", item.name(), line_of(token));
            if let Some(span) = self.span_of(token) {
                anchor = span;
                break;
            }
        }
        syn::Error::new(anchor, message)
    }
}
