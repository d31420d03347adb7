//! A grid kernel's own part of its type, and its input and output structs.

use super::form::{FormParts, uniforms};
use super::generics::{Parameters, apply};
use super::{local, quiet};
use crate::signature::{Parameter, Role, Signature};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

/// A parameter that the caller gives.
struct Given {
    name: Ident,
    role: Role,
    /// On the host, where an atomic is its number.
    element: TokenStream,
}

impl Given {
    fn new(parameter: &Parameter) -> Option<Self> {
        let element = match parameter.role {
            Role::Uniform | Role::Table | Role::Writable => {
                let element = &parameter.element;
                quote!(#element)
            }
            Role::Atomic => {
                let number = format_ident!("{}", parameter.atomic_scalar()?.name());
                quote!(::core::primitive::#number)
            }
            Role::Thread | Role::Item | Role::Shared { .. } => return None,
        };
        Some(Self { name: quiet(&parameter.name), role: parameter.role, element })
    }

    fn is_slice(&self) -> bool {
        self.role != Role::Uniform
    }

    fn is_written(&self) -> bool {
        matches!(self.role, Role::Writable | Role::Atomic)
    }
}

pub(super) fn parts(signature: &Signature) -> FormParts {
    let krate = &signature.options.krate;
    let given: Vec<_> = signature.parameters.iter().filter_map(Given::new).collect();
    let input = Record::new(signature, "Input", given.iter().collect());
    let output =
        Record::new(signature, "Output", given.iter().filter(|g| g.is_written()).collect());
    let (input_type, output_type) = (input.ty(), output.ty());
    let name = signature.name.unraw();
    let input_struct =
        input.definition(signature, &format!("One launch of `{name}`, with its arguments."), true);
    let output_struct = output.definition(
        signature,
        &format!("The slices that `{name}` can write, after it ran."),
        false,
    );
    let input_impl = input_impl(krate, &input, &output);
    let no_uniforms = uniforms(krate, [].into_iter());
    FormParts {
        item_tuple: None,
        inner: quote!(#krate::__private::GridKernel<#input_type>),
        input: input_type,
        output: output_type,
        elements: given.iter().map(|given| given.element.clone()).collect(),
        new_parameters: TokenStream::new(),
        new_arguments: quote!(#no_uniforms, #krate::__private::Vec::new()),
        methods: launch(krate, &given),
        items: quote!(#input_struct #output_struct #input_impl),
    }
}

fn launch(krate: &syn::Path, given: &[Given]) -> TokenStream {
    let parameters = given.iter().map(|Given { name, role, element }| match role {
        Role::Uniform => quote!(#name: #element),
        Role::Table => quote!(#name: &impl #krate::AsBuffer<#element>),
        _ => quote!(#name: &mut impl #krate::AsBufferMut<#element>),
    });
    let values = given.iter().filter(|given| !given.is_slice());
    let values = uniforms(krate, values.map(|Given { name, .. }| (name, quote!(#name))));
    let buffers = given.iter().filter(|given| given.is_slice()).map(|given| {
        let name = &given.name;
        if given.is_written() {
            quote!(#krate::__private::Argument::Write(#krate::AsBufferMut::region_mut(#name)))
        } else {
            quote!(#krate::__private::Argument::Read(#krate::AsBuffer::region(#name)))
        }
    });
    let grid = local("launch");
    quote! {
        /// Queues the kernel over a grid of threads: `n`, `[x, y]`, `[x, y, z]` or
        /// `KernelLaunchParameters`.
        ///
        /// # Errors
        ///
        /// If the grid is invalid, a buffer is from another context, or the device cannot run
        /// the kernel. A fault comes later, from reading a buffer that the kernel can write.
        pub fn launch(
            &self,
            #grid: impl ::core::convert::Into<#krate::KernelLaunchParameters>,
            #(#parameters),*
        ) -> #krate::Result<()> {
            self.inner.kernel.launch(::core::convert::Into::into(#grid), &#values, &mut [#(#buffers),*])
        }
    }
}

/// The input or the output struct.
struct Record<'a> {
    name: Ident,
    fields: Vec<&'a Given>,
    parameters: Parameters,
}

impl<'a> Record<'a> {
    fn new(signature: &Signature, suffix: &str, fields: Vec<&'a Given>) -> Self {
        let types: Vec<_> = fields.iter().map(|field| field.element.clone()).collect();
        let name = quiet(&format_ident!("{}{suffix}", signature.type_name));
        Self { name, fields, parameters: Parameters::used_in(signature, &types) }
    }

    fn ty(&self) -> TokenStream {
        apply(&self.name, None, &self.parameters.names)
    }

    /// Its impls hold where the elements have the trait, which a derive could not say.
    fn definition(&self, signature: &Signature, doc: &str, has_launch: bool) -> TokenStream {
        let (krate, visibility) = (&signature.options.krate, &signature.visibility);
        let (mut names, mut types, mut docs) = (Vec::new(), Vec::new(), Vec::new());
        if has_launch {
            names.push(format_ident!("launch"));
            types.push(quote!(#krate::KernelLaunchParameters));
            docs.push("The grid of threads.".to_owned());
        }
        for field @ Given { name, element, .. } in &self.fields {
            names.push(name.clone());
            types.push(if field.is_slice() {
                quote!(#krate::__private::Vec<#element>)
            } else {
                quote!(#element)
            });
            docs.push(format!("The parameter `{}`.", name.unraw()));
        }
        let (name, this, generics) = (&self.name, self.ty(), self.parameters.declared_after(None));
        let (title, labels) = (name.to_string(), names.iter().map(|name| name.unraw().to_string()));
        let predicates = &self.parameters.predicates;
        let header = |path: TokenStream| quote!(impl #generics #path for #this where #(#predicates,)* #(for<'__any> #types: #path,)*);
        let clone = header(quote!(::core::clone::Clone));
        let debug = header(quote!(::core::fmt::Debug));
        let equal = header(quote!(::core::cmp::PartialEq));
        quote! {
            #[doc = #doc]
            #visibility struct #name #generics where #(#predicates,)* {
                #(#[doc = #docs] pub #names: #types,)*
            }

            #clone {
                #[inline]
                fn clone(&self) -> Self {
                    Self { #(#names: ::core::clone::Clone::clone(&self.#names),)* }
                }
            }

            #debug {
                #[inline]
                fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __formatter.debug_struct(#title) #(.field(#labels, &self.#names))* .finish()
                }
            }

            #equal {
                #[inline]
                fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                    true #(&& self.#names == __other.#names)*
                }
            }
        }
    }
}

fn input_impl(krate: &syn::Path, input: &Record<'_>, output: &Record<'_>) -> TokenStream {
    let private = quote!(#krate::__private);
    let (this, generics) = (input.ty(), input.parameters.declared_after(None));
    let (output_type, output_name) = (output.ty(), &output.name);
    let predicates = &input.parameters.predicates;
    let elements = input.fields.iter().map(|field| &field.element);
    let values = input.fields.iter().filter(|field| !field.is_slice());
    let values = uniforms(krate, values.map(|Given { name, .. }| (name, quote!(self.#name))));
    let slices = input.fields.iter().filter(|field| field.is_slice()).map(|field| &field.name);
    let written: Vec<_> = output.fields.iter().map(|field| &field.name).collect();
    quote! {
        impl #generics #private::GridInput for #this
        where
            #(#predicates,)*
            #(for<'__any> #elements: #krate::Element,)*
        {
            type Output = #output_type;

            #[inline]
            fn launch(&self) -> #krate::KernelLaunchParameters {
                self.launch
            }

            #[inline]
            fn uniforms(&self) -> #private::Uniforms {
                #values
            }

            #[inline]
            fn slices(&self) -> #private::Encoders<'_> {
                #private::Vec::from([#(#private::encoder(&self.#slices)),*])
            }

            #[inline]
            fn blank_output(&self) -> #krate::Result<#output_type> {
                ::core::result::Result::Ok(#output_name {
                    #(#written: #private::blank_vec(self.#written.len())?,)*
                })
            }

            #[inline]
            fn written(__output: &mut #output_type) -> #private::Decoders<'_> {
                #private::Vec::from([#(#private::decoder(&mut __output.#written)),*])
            }
        }
    }
}
