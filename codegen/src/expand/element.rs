//! The `Element` and `Plain` impls of a marked struct or enum.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Fields, Member, Meta, Path, Type};

/// Each condition doubles the impls.
const MAX_CONDITIONS: usize = 6;

/// Impls that hold if the type is `Copy` and its fields are elements. They are never an error.
pub fn element(item: &DeriveInput, krate: &Path) -> TokenStream {
    let conditions = item.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let impls = impls_for_each_configuration(item, krate);
    quote!(#(#conditions)* const _: () = { #impls };)
}

fn impls_for_each_configuration(item: &DeriveInput, krate: &Path) -> TokenStream {
    if item.generics.lifetimes().next().is_some() {
        return TokenStream::new();
    }
    let mut conditions = Vec::<(String, TokenStream)>::new();
    variants(item, &mut |condition| {
        if conditions.iter().all(|(known, _)| *known != condition.to_string()) {
            conditions.push((condition.to_string(), condition.clone()));
        }
        true
    });
    if conditions.len() > MAX_CONDITIONS {
        return TokenStream::new();
    }
    // An attribute sees `#[cfg]` undecided, so there is an impl for each way that it can go.
    let case = |set: usize| {
        let holds = |index: usize| set >> index & 1 == 1;
        let variants = variants(item, &mut |condition| {
            conditions
                .iter()
                .position(|(text, _)| *text == condition.to_string())
                .is_some_and(holds)
        });
        let guards = conditions.iter().enumerate().map(|(index, (_, condition))| {
            if holds(index) {
                quote!(#[cfg(all(#condition))])
            } else {
                quote!(#[cfg(not(all(#condition)))])
            }
        });
        impls(item, &variants, krate, &guards.collect())
    };
    (0..1 << conditions.len()).map(case).collect()
}

/// A struct, or one variant of an enum.
struct Variant<'a> {
    path: TokenStream,
    members: Vec<Member>,
    types: Vec<&'a Type>,
}

/// What is left of `item` where `holds` decides each `#[cfg]`.
fn variants<'a>(
    item: &'a DeriveInput,
    holds: &mut dyn FnMut(&TokenStream) -> bool,
) -> Vec<Variant<'a>> {
    let all: Vec<(TokenStream, &[Attribute], &Fields)> = match &item.data {
        Data::Struct(data) => vec![(quote!(Self), &[], &data.fields)],
        Data::Enum(data) => (data.variants.iter())
            .map(|variant @ syn::Variant { ident, .. }| {
                (quote!(Self::#ident), &variant.attrs[..], &variant.fields)
            })
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    let mut is_kept = |attributes: &[Attribute]| {
        attributes.iter().all(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("cfg") => holds(&list.tokens),
            _ => true,
        })
    };
    let mut variants = Vec::new();
    for (path, attributes, fields) in all {
        if is_kept(attributes) {
            let fields: Vec<_> = fields.iter().filter(|field| is_kept(&field.attrs)).collect();
            let members = fields.iter().enumerate();
            let members = members
                .map(|(index, field)| field.ident.clone().map_or(index.into(), Member::Named));
            let types = fields.iter().map(|field| &field.ty).collect();
            variants.push(Variant { path, members: members.collect(), types });
        }
    }
    variants
}

fn impls(
    item: &DeriveInput,
    variants: &[Variant<'_>],
    krate: &Path,
    guards: &TokenStream,
) -> TokenStream {
    let Some(first) = variants.first() else { return TokenStream::new() };
    let is_enum = matches!(item.data, Data::Enum(_));
    let (name, private) = (super::quiet(&item.ident), quote!(#krate::__private));
    let (generics, arguments, where_clause) = item.generics.split_for_impl();
    let predicates: Vec<_> = where_clause.iter().flat_map(|clause| &clause.predicates).collect();
    let types: Vec<_> = variants.iter().flat_map(|variant| &variant.types).collect();
    let header = |path: TokenStream| {
        quote! {
            impl #generics #path for #name #arguments
            where
                #(#predicates,)*
                for<'__any> Self: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + 'static,
                #(for<'__any> #types: #path,)*
        }
    };
    let (element, plain) = (header(quote!(#krate::Element)), header(quote!(#krate::Plain)));
    let plain = (!is_enum).then(|| {
        quote! {
            #guards
            #plain {
                fn device_type() -> #private::Type {
                    let __fields = [#(<#types as #krate::Plain>::device_type()),*];
                    #private::Type::Struct(::core::convert::From::from(__fields))
                }
            }
        }
    });

    let fields = quote!(<Self as #krate::Element>::FIELDS);
    let (tag, layout) = if is_enum {
        let tag = quote!(<::core::primitive::u32 as #krate::Element>::LAYOUT,);
        (Some(tag), quote!(of_enum(#fields)))
    } else {
        let members = &first.members;
        (None, quote!(of_struct::<Self>(#fields, &[#(::core::mem::offset_of!(Self, #members)),*])))
    };

    let mut positions = usize::from(is_enum)..;
    let (mut encode, mut decode, mut fits) = (Vec::new(), Vec::new(), Vec::new());
    for (tag, Variant { path, members, .. }) in (0u32..).zip(variants) {
        let values: Vec<Ident> = (0..members.len())
            .map(|index| format_ident!("__field{index}", span = Span::mixed_site()))
            .collect();
        let offsets: Vec<_> = (positions.by_ref().take(members.len()))
            .map(|position| quote!(const { #private::Layout::offset(#fields, #position) }))
            .collect();
        let pattern = quote!(#path { #(#members: #values),* });
        let start = is_enum.then(|| quote!(#private::encode_tag(__bytes, #tag);));
        encode.push(
            quote!(#pattern => { #start #(#private::encode_at(__bytes, #offsets, #values);)* }),
        );
        fits.push(quote!(#pattern => true #(&& #krate::Element::fits(#values))*,));
        // A tag past the last variant means the last.
        let tag =
            if tag as usize + 1 == variants.len() { quote!(_) } else { tag.into_token_stream() };
        decode
            .push(quote!(#tag => #path { #(#members: #private::decode_at(__bytes, #offsets)),* },));
    }
    let selector = if is_enum {
        quote!(#private::decode_at::<::core::primitive::u32>(__bytes, 0))
    } else {
        quote!(())
    };

    // The impl is sound because the layout is made of every field that the type has.
    quote! {
        #guards
        unsafe #element {
            const FIELDS: &'static [#private::Layout] = &[#tag #(<#types as #krate::Element>::LAYOUT),*];
            const LAYOUT: #private::Layout = #private::Layout::#layout;

            #[inline]
            fn encode(__value: Self, __bytes: &mut [::core::primitive::u8]) {
                match __value { #(#encode)* }
            }

            #[inline]
            fn decode(__bytes: &[::core::primitive::u8]) -> Self {
                match #selector { #(#decode)* }
            }

            #[inline]
            fn fits(__value: Self) -> ::core::primitive::bool {
                match __value { #(#fits)* }
            }
        }

        #plain
    }
}
