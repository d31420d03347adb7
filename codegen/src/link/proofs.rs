//! Items that make rustc check what the macro assumed about names.

use crate::library::known::{Kind, Known};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Path};
use twinkernel_ir::Literal;

/// Fails with `message` on `span` unless both expressions have one type. Each function item has a
/// type of its own, so this also tells functions apart.
fn same_type(left: &TokenStream, right: &TokenStream, message: &str, span: Span) -> TokenStream {
    let call = quote_spanned!(span=> same(&(#left, #right)););
    quote! {
        #[diagnostic::on_unimplemented(message = #message, label = "not the item that the kernel would use")]
        trait Same {}
        #[diagnostic::do_not_recommend]
        impl<T> Same for (T, T) {}
        const fn same<Pair: Same>(_: &Pair) {}
        #call
    }
}

fn item(statements: &TokenStream) -> TokenStream {
    quote! {
        #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        const _: () = { #statements };
    }
}

fn last_span(path: &Path) -> Span {
    path.segments.last().map_or_else(Span::call_site, |last| last.ident.span())
}

/// `written` is the item of `core`, glam, half or twinkernel that it looks like.
pub(super) fn is_known(written: &Path, known: &Known, krate: &Path) -> TokenStream {
    let Known { module, name, .. } = known;
    let tokens = |text: &str| text.parse::<TokenStream>().unwrap_or_default();
    let (inner, sample) = (tokens(&format!("{module}::{name}")), tokens(known.sample));
    let actual = match *module {
        "twinkernel" => {
            let name = tokens(name);
            quote!(#krate::#name)
        }
        "glam" | "half" => quote!(#krate::__private::#inner),
        _ => quote!(::#inner),
    };
    let message = format!(
        "in a kernel, `{name}` means `{module}::{name}`; write `self::{name}` for an item of your own"
    );
    let span = last_span(written);
    item(&match known.kind {
        Kind::Type => {
            let phantom = |ty: &dyn ToTokens| quote!(::core::marker::PhantomData::<#ty<#sample>>);
            same_type(&phantom(written), &phantom(&actual), &message, span)
        }
        Kind::Value => {
            same_type(&written.to_token_stream(), &quote!(#actual::<#sample>), &message, span)
        }
        Kind::Trait => {
            let call = quote_spanned!(span=> standard::<T>());
            quote! {
                #[diagnostic::on_unimplemented(message = #message)]
                trait Standard {}
                #[diagnostic::do_not_recommend]
                impl<T: #actual<#sample>> Standard for T {}
                fn standard<T: Standard>() {}
                fn written<T: #written<#sample>>() { #call }
            }
        }
        Kind::Unproved => return TokenStream::new(),
    })
}

/// `written` has the value of `consts::<name>` in one of the float types.
pub(super) fn is_float_constant(written: &Path, name: &Ident, floats: &[&str]) -> TokenStream {
    let message = format!(
        "in a kernel, `{name}` means the constant of `std`; write `self::{name}` for one of your own"
    );
    let floats = floats.iter().map(|float| Ident::new(float, Span::call_site()));
    let holds = quote!(#(#written as f64 == ::core::#floats::consts::#name as f64)||*);
    item(&quote_spanned!(last_span(written)=> ::core::assert!(#holds, #message);))
}

/// `name` in a pattern binds a variable. If it is a constant, this is error E0530.
pub(super) fn is_binding(name: &Ident) -> TokenStream {
    item(&quote!(let #name @ _ = ();))
}

/// `ty` implements the trait at `trait_path`.
pub(super) struct Implementation {
    pub(super) generics: Generics,
    pub(super) ty: TokenStream,
    pub(super) trait_path: Path,
}

impl Implementation {
    fn message(member: &Ident) -> String {
        format!(
            "an unmarked `{member}` of this type hides the trait's; put the type and that `impl` in one `#[gpu] mod`"
        )
    }

    /// No inherent method, which would be unmarked, wins over this method of the trait.
    pub(super) fn method_is_not_hidden(&self, method: &Ident, own: &Generics) -> TokenStream {
        let (Self { ty, trait_path, .. }, mut all) = (self, self.generics.clone());
        all.params.extend(own.params.clone());
        all.make_where_clause()
            .predicates
            .extend(own.where_clause.iter().flat_map(|it| it.predicates.clone()));
        let ((generics, _, bounds), (_, arguments, _)) =
            (all.split_for_impl(), own.split_for_impl());
        let arguments = arguments.as_turbofish();
        let qualified = quote!(<#ty as #trait_path>::#method #arguments);
        if mentions_self(quote!(#generics #bounds #qualified)) {
            return TokenStream::new();
        }
        let proof = same_type(
            &quote!(<#ty>::#method #arguments),
            &qualified,
            &Self::message(method),
            method.span(),
        );
        let import = without_arguments(trait_path);
        item(&quote!(use #import as _; fn proof #generics () #bounds { #proof }))
    }

    /// The same for a number, where only another value matters.
    pub(super) fn constant_is_not_hidden(&self, constant: &Ident) -> TokenStream {
        let Self { ty, trait_path, .. } = self;
        let (import, message) = (without_arguments(trait_path), Self::message(constant));
        let proof = quote_spanned!(constant.span()=> ::core::assert!(found == marked || marked != marked, #message););
        let values = quote_spanned!(constant.span()=> (found, marked));
        item(
            &quote!(use #import as _; let #values = (<#ty>::#constant, <#ty as #trait_path>::#constant); #proof),
        )
    }
}

/// The constant `name` has the value that the compiler computed for kernels.
pub(crate) fn has_value(name: &Ident, value: Literal) -> TokenStream {
    let (bits, integer) = (value.bits(), value.integer());
    let holds = match value.scalar() {
        scalar if !scalar.is_float() => quote!(#name as ::core::primitive::i128 == #integer),
        _ if value.float().is_nan() => quote!(#name.is_nan()),
        _ => quote!(#name.to_bits() as ::core::primitive::u64 == #bits),
    };
    let message =
        format!("`{name}` has another value in a kernel; write its value with marked items alone");
    item(&quote_spanned!(name.span()=> ::core::assert!(#holds, #message);))
}

fn mentions_self(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == "Self",
        TokenTree::Group(group) => mentions_self(group.stream()),
        _ => false,
    })
}

/// A type that can hold a `&mut` has no `Drop`, which could write through it unseen.
pub(super) fn has_no_drop(name: &Ident, generics: &Generics) -> TokenStream {
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let conflict = quote_spanned!(name.span()=> impl #parameters KernelsRunNoDrop for #name #arguments #bounds {});
    item(&quote! {
        trait KernelsRunNoDrop {}
        impl<T: ::core::ops::Drop> KernelsRunNoDrop for T {}
        #conflict
    })
}

pub(super) fn without_arguments(path: &Path) -> Path {
    let segments =
        path.segments.iter().map(|segment| syn::PathSegment::from(segment.ident.clone()));
    Path { leading_colon: path.leading_colon, segments: segments.collect() }
}
