//! glam's matrices and quaternion of `f64` are those of `f32`, under other names.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

/// An item whose header has one of these names gets a twin. Each is beside its name there.
const DOUBLED: &[(&str, &str)] = &[
    ("Mat2", "DMat2"),
    ("Mat3", "DMat3"),
    ("Mat4", "DMat4"),
    ("Quat", "DQuat"),
    ("Matrix", "DMatrix"),
    ("mat2", "dmat2"),
    ("mat3", "dmat3"),
    ("mat4", "dmat4"),
    ("quat", "dquat"),
];
/// What else a twin renames. The library has these for `f64` already.
const RENAMED: &[(&str, &str)] = &[
    ("f32", "f64"),
    ("Vec2", "DVec2"),
    ("Vec3", "DVec3"),
    ("Vec4", "DVec4"),
    ("vec2", "dvec2"),
    ("vec3", "dvec3"),
    ("vec4", "dvec4"),
];
/// These have no form for `f64`, so whatever names one has no twin.
const SINGLE_ONLY: &[&str] = &["Vec3A", "Affine2", "Affine3A"];

pub fn twin(item: &Item) -> Option<syn::Result<Item>> {
    let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let header: TokenStream =
        item.to_token_stream().into_iter().take_while(|token| !is_body(token)).collect();
    let is_doubled = |name: &Ident| DOUBLED.iter().any(|(single, _)| name == single);
    if !mentions(header.clone(), &is_doubled) || is_single_only(&header) {
        return None;
    }
    let mut item = item.clone();
    match &mut item {
        Item::Impl(block) => block.items.retain(|member| !is_single_only(member)),
        Item::Trait(declared) => declared.items.retain(|member| !is_single_only(member)),
        _ => {}
    }
    Some(syn::parse2(renamed(item.into_token_stream())))
}

fn is_single_only(syntax: &dyn ToTokens) -> bool {
    mentions(syntax.to_token_stream(), &|name| SINGLE_ONLY.iter().any(|single| name == single))
}

fn mentions(tokens: TokenStream, is_sought: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => is_sought(&name),
        TokenTree::Group(group) => mentions(group.stream(), is_sought),
        _ => false,
    })
}

/// Works on tokens and not on the syntax tree, so that it reaches into macro calls.
fn renamed(tokens: TokenStream) -> TokenStream {
    let rename = |token| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), renamed(group.stream())).into(),
        TokenTree::Ident(name) => {
            let pair = DOUBLED.iter().chain(RENAMED).find(|(single, _)| name == single);
            pair.map_or(name.clone(), |(_, double)| Ident::new(double, name.span())).into()
        }
        other => other,
    };
    tokens.into_iter().map(rename).collect()
}
