//! A map kernel's own part of its type.

use super::form::{FormParts, table_lifetime, uniforms};
use super::{local, quiet};
use crate::signature::{Parameter, Role, Signature};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Type, ext::IdentExt};

pub(super) fn parts(signature: &Signature, output: &Type) -> FormParts {
    let krate = &signature.options.krate;
    let with_role = |role| signature.parameters.iter().filter(move |p| p.role == role);
    let item_types: Vec<_> = with_role(Role::Item).map(|item| &item.ty).collect();
    let items = quote!((#(#item_types,)*));
    let input = match item_types[..] {
        [only] => quote!(#only),
        _ => items.clone(),
    };
    let lifetime = table_lifetime(signature).unwrap_or_else(|| syn::parse_quote!('static));

    let given = signature.parameters.iter().filter(|parameter| parameter.role != Role::Item);
    let new_parameters = given.map(|parameter| declaration(krate, parameter));
    let values = with_role(Role::Uniform).map(|p| (&p.name, quiet(&p.name).into_token_stream()));
    let values = uniforms(krate, values);
    let tables = with_role(Role::Table).map(|table| into_table(krate, table));
    let setters = [Role::Uniform, Role::Table].into_iter().flat_map(|role| {
        with_role(role).enumerate().map(|(index, parameter)| setter(krate, index, parameter))
    });

    let [inputs, outputs, sources, buffer, total] =
        ["inputs", "outputs", "sources", "output", "total"].map(local);
    let methods = quote! {
        #(#setters)*

        /// Like `execute_batch`, but into `outputs`, which must be as long as `inputs`.
        #[inline]
        pub fn execute_batch_into<'__a>(
            &'__a self,
            #inputs: &'__a [#input],
            #outputs: &'__a mut [#output],
        ) -> #krate::Task<'__a, ()> {
            self.inner.execute_batch_into(#inputs, #outputs)
        }

        /// Queues the kernel over data on the device. `sources` has a `&Buffer`, an integer range
        /// or `InPlace` for each per-item parameter, in a tuple if there are several.
        ///
        /// # Errors
        ///
        /// If the lengths or the contexts differ, or the device cannot run the kernel. A fault
        /// comes later, from reading `output`.
        pub fn map(
            &self,
            #sources: impl #krate::MapSources<#items, #output>,
            #buffer: &mut impl #krate::AsBufferMut<#output>,
        ) -> #krate::Result<()> {
            self.inner.map(#sources, #buffer)
        }

        /// Like `map`, but adds the results into the one element of `total`, pairwise and the same
        /// in every run.
        ///
        /// # Errors
        ///
        /// As for `map`, or if `total` does not have one element.
        pub fn map_sum(
            &self,
            #sources: impl #krate::MapSources<#items, #krate::__private::NoOutput>,
            #total: &mut impl #krate::AsBufferMut<#output>,
        ) -> #krate::Result<()>
        where
            for<'__any> #output: #krate::Summable,
        {
            self.inner.map_sum(#sources, #total)
        }
    };
    let elements = signature.parameters.iter().map(|parameter| &parameter.element).chain([output]);
    FormParts {
        inner: quote!(#krate::__private::TypedMap<#lifetime, #items, #output>),
        item_tuple: Some(items),
        input,
        output: quote!(#output),
        elements: elements.map(ToTokens::into_token_stream).collect(),
        new_parameters: quote!(#(#new_parameters),*),
        new_arguments: quote!(#values, #krate::__private::Vec::from([#(#tables),*])),
        methods,
        items: TokenStream::new(),
    }
}

fn declaration(krate: &syn::Path, parameter: &Parameter) -> TokenStream {
    let (name, element) = (quiet(&parameter.name), &parameter.element);
    match parameter.role {
        Role::Table => quote!(#name: impl #krate::IntoTable<'t, #element>),
        _ => quote!(#name: #element),
    }
}

fn into_table(krate: &syn::Path, table: &Parameter) -> TokenStream {
    let name = quiet(&table.name);
    quote!(#krate::IntoTable::into_table(#name))
}

/// `index` counts the parameters of the same role.
fn setter(krate: &syn::Path, index: usize, parameter: &Parameter) -> TokenStream {
    let name = quiet(&parameter.name);
    let method = format_ident!("set_{name}", name = name, span = Span::call_site());
    let doc = format!("Replaces `{}` for later runs.", name.unraw());
    let call = if parameter.role == Role::Table {
        let table = into_table(krate, parameter);
        quote!(set_table(#index, #table))
    } else {
        quote!(set_uniform(#index, #name))
    };
    let declaration = declaration(krate, parameter);
    quote! {
        #[doc = #doc]
        #[inline]
        pub fn #method(&mut self, #declaration) {
            self.inner.kernel.#call;
        }
    }
}
