//! The type that `#[gpu_kernel]` makes, as far as maps and grids are alike.

use super::form::{FormParts, table_lifetime};
use super::generics::{Parameters, apply};
use super::{grid, local, map, quiet, verify};
use crate::signature::{Form, Signature};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::collections::HashSet;
use syn::{ext::IdentExt, spanned::Spanned};

/// All that users see of a kernel. It compiles with or without [`kernel_code`](super::kernel_code).
pub fn kernel_type(signature: &Signature) -> TokenStream {
    let FormParts {
        inner,
        item_tuple,
        input,
        output,
        elements,
        new_parameters,
        new_arguments,
        methods,
        items,
    } = match &signature.form {
        Form::Map { output } => map::parts(signature, output),
        Form::Grid => grid::parts(signature),
    };
    let Signature { visibility, docs, options, .. } = signature;
    let (krate, name) = (&options.krate, quiet(&signature.type_name));
    let (lifetime, parameters) = (table_lifetime(signature), Parameters::all(signature));
    let generics = parameters.declared_after(lifetime.as_ref());
    let this = apply(&name, lifetime.as_ref(), &parameters.names);
    let Parameters { predicates, type_names, .. } = &parameters;
    let doubtful = doubtful(&elements);
    let bounds = quote!(#(#predicates,)* #(for<'__any> #doubtful: #krate::Element,)*);
    let summary = format!("Runs `{}` on a device.", signature.name.unraw());
    let summary = docs.is_empty().then(|| quote!(#[doc = #summary]));
    let instances = instances(signature).map(|instance| instance_impl(signature, &instance));
    let assertions = parameters.names.is_empty().then(|| assert_elements(krate, &elements));
    let as_map = item_tuple.map(|items| {
        quote! {
            impl #generics #krate::MapKernel<#items, #output> for #this where #bounds Self: #krate::KernelInstance {
                #[inline]
                fn __kernel(&self) -> &#krate::__private::Kernel<'_> {
                    &self.inner.kernel
                }

                #[inline]
                fn __operator() -> #krate::__private::OperatorCode {
                    <Self as #krate::KernelInstance>::operator()
                }
            }
        }
    });
    let verify = verify::methods(signature, &input);
    let (context, id, formatter) = (local("context"), local("id"), local("formatter"));
    quote! {
        #(#docs)*
        #summary
        #visibility struct #name #generics where #(#predicates,)* {
            inner: #inner,
            arguments: ::core::marker::PhantomData<fn() -> (#(#type_names,)*)>,
        }

        #[allow(clippy::too_many_arguments)]
        impl #generics #this where #bounds Self: #krate::KernelInstance {
            /// Makes the kernel for a context. This is cheap, and does no work on the device.
            #[must_use]
            #[inline]
            pub fn new(#context: &#krate::ComputeContext, #new_parameters) -> Self {
                Self {
                    inner: ::core::convert::From::from(
                        #krate::__private::Kernel::new::<Self>(#context, #new_arguments),
                    ),
                    arguments: ::core::marker::PhantomData,
                }
            }

            /// The WGSL that was validated at build time.
            #[must_use]
            #[inline]
            pub fn source() -> #krate::KernelSource {
                #krate::__private::source::<Self>()
            }

            /// Replaces the id, which by default is the function's module path and name.
            #[must_use]
            #[inline]
            pub fn with_kernel_id(mut self, #id: impl ::core::convert::Into<#krate::KernelId>) -> Self {
                self.inner.kernel.set_id(::core::convert::Into::into(#id));
                self
            }

            /// Why `execute` and its kin run on the CPU although the context has a GPU.
            #[must_use]
            #[inline]
            pub fn fallback_reason(&self) -> ::core::option::Option<&::core::primitive::str> {
                self.inner.kernel.fallback_reason()
            }

            #methods
            #verify
        }

        impl #generics #krate::GpuKernel<#input, #output> for #this where #bounds {
            #krate::__private::forward_gpu_kernel!(#input, #output, |__this| &__this.inner);
        }

        impl #generics ::core::clone::Clone for #this where #(#predicates,)* {
            #[inline]
            fn clone(&self) -> Self {
                Self {
                    inner: ::core::convert::From::from(::core::clone::Clone::clone(&self.inner.kernel)),
                    arguments: self.arguments,
                }
            }
        }

        impl #generics ::core::fmt::Debug for #this where #(#predicates,)* {
            #[inline]
            fn fmt(&self, #formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.inner.kernel, #formatter)
            }
        }

        #as_map
        #(#instances)*
        #assertions
        #items
    }
}

/// The kernel's type with one list of generic arguments.
pub(super) struct InstanceType {
    pub ty: TokenStream,
    /// The function's name with those arguments.
    pub name: String,
    /// The same as an expression.
    function: TokenStream,
}

/// One for each entry of `instances`, or the only one.
pub(super) fn instances(signature: &Signature) -> impl Iterator<Item = InstanceType> {
    let lists = &signature.options.instances;
    let lists =
        lists.iter().map(|list| &list.arguments[..]).chain(lists.is_empty().then_some(&[][..]));
    let lifetime = table_lifetime(signature).map(|_| syn::parse_quote!('_));
    lists.map(move |arguments| {
        let mut name = signature.name.unraw().to_string();
        if !arguments.is_empty() {
            name += &quote!(<#(#arguments),*>).to_string().replace(' ', "").replace(',', ", ");
        }
        let (ty, function) = (quiet(&signature.type_name), &signature.name);
        let function = quote!(#function::<#(#arguments),*>);
        InstanceType { ty: apply(&ty, lifetime.as_ref(), arguments), name, function }
    })
}

fn instance_impl(signature: &Signature, instance: &InstanceType) -> TokenStream {
    let InstanceType { ty, name, function } = instance;
    let (krate, sizes) = (&signature.options.krate, &signature.options.workgroup_size);
    quote! {
        impl #krate::KernelInstance for #ty {
            const ID: &'static ::core::primitive::str =
                ::core::concat!(::core::module_path!(), "::", #name);
            const NAME: &'static ::core::primitive::str = #name;

            fn code() -> ::core::option::Option<&'static #krate::__private::KernelCode> {
                #[allow(unused_imports)]
                use #krate::__private::Uncompiled as _;
                // Whoever uses the kernel uses these, so they are not dead code.
                let _ = (#function, #(#sizes),*);
                Self::__twinkernel_code()
            }

            #[inline]
            fn operator() -> #krate::__private::OperatorCode {
                #[allow(unused_imports)]
                use #krate::__private::Uncompiled as _;
                Self::__twinkernel_operator()
            }
        }
    }
}

/// The types that may be no `Element`, each once. rustc proves every bound again for each method.
fn doubtful(elements: &[TokenStream]) -> Vec<&TokenStream> {
    const SURE: &str = "bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize";
    let mut seen: HashSet<_> = SURE.split(' ').map(str::to_owned).collect();
    elements.iter().filter(|ty| seen.insert(ty.to_string())).collect()
}

/// Reports each type that is no `Element` once, on the user's tokens.
fn assert_elements(krate: &syn::Path, elements: &[TokenStream]) -> TokenStream {
    let checks = elements.iter().map(|ty| quote_spanned!(ty.span()=> assert_element::<#ty>();));
    quote!(const _: () = { use #krate::__private::assert_element; #(#checks)* };)
}
