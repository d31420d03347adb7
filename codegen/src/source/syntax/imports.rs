//! Takes a `use` declaration apart.

use super::token::{Delimiter, Token, flatten, split};

/// One name or glob of a `use`.
#[derive(Clone, Default)]
pub(crate) struct UseLeaf {
    /// The `::` that it starts with.
    pub(crate) root: Option<Token>,
    pub(crate) segments: Vec<Token>,
    /// `None` for a glob.
    pub(crate) name: Option<Token>,
    /// `module::{self}` imports no function of the module's name.
    pub(crate) is_type_only: bool,
}

/// `tree` is what stands between `use` and `;`.
pub(crate) fn use_leaves(tree: &[Token]) -> Vec<UseLeaf> {
    let (mut leaves, mut pending) = (Vec::new(), vec![(UseLeaf::default(), tree)]);
    'trees: while let Some((mut leaf, tree)) = pending.pop() {
        let mut tokens = flatten(tree).into_iter();
        while let Some(token) = tokens.next() {
            if let Some(list) = token.inside(Delimiter::Brace) {
                pending.extend(split(list).map(|tree| (leaf.clone(), tree)));
                continue 'trees;
            } else if token.is("*") {
                leaves.push(leaf);
                continue 'trees;
            } else if token.is("as") {
                leaf.name = tokens.next();
            } else if token.is("self") && !leaf.segments.is_empty() {
                leaf.is_type_only = true;
            } else if !token.is("::") {
                leaf.segments.push(token);
            } else if leaf.segments.is_empty() {
                leaf.root = Some(token);
            }
        }
        leaf.name = leaf.name.or(leaf.segments.last().copied());
        leaves.extend(leaf.name.is_some().then_some(leaf));
    }
    leaves
}
