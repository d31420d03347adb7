//! Removes our markers from a kernel's own tokens.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// Removes `#[uniform]` and `#[shared]`, which rustc does not know, from a function's parameters.
///
/// Only the parameter list is rebuilt: rustc forgets the precedence of an invisible group in any
/// stream that a macro has taken apart.
pub fn strip_parameter_attributes(function: TokenStream) -> TokenStream {
    let strip = |tree| match tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            without_markers(&group).unwrap_or(group).into()
        }
        other => other,
    };
    function.into_iter().map(strip).collect()
}

/// `None` if there is nothing to remove.
fn without_markers(list: &Group) -> Option<Group> {
    let mut kept = Vec::new();
    let mut changed = false;
    for tree in list.stream() {
        let follows_pound = matches!(kept.last(), Some(TokenTree::Punct(p)) if p.as_char() == '#');
        if follows_pound && is_marker(&tree) {
            kept.pop();
            changed = true;
        } else {
            kept.push(tree);
        }
    }
    changed.then(|| {
        let mut stripped = Group::new(Delimiter::Parenthesis, kept.into_iter().collect());
        stripped.set_span(list.span());
        stripped
    })
}

fn is_marker(tree: &TokenTree) -> bool {
    match tree {
        TokenTree::Group(group) => group.stream().into_iter().next().is_some_and(|t| is_marker(&t)),
        TokenTree::Ident(name) => name == "uniform" || name == "shared",
        _ => false,
    }
}
