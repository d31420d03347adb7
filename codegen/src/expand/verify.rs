//! `verify` and `verify_with`, and the closure through which they call the plain function.

use super::generics::Parameters;
use super::{local, quiet};
use crate::signature::{Form, Role, Signature};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn methods(signature: &Signature, input: &TokenStream) -> TokenStream {
    let (krate, plain) = (&signature.options.krate, plain_function(signature));
    let (inputs, tolerance) = (local("inputs"), local("tolerance"));
    quote! {
        /// Runs the reference checks on `inputs`, and then compares this context's results with
        /// the plain function's.
        #[inline]
        pub fn verify<'__a>(&'__a self, #inputs: &'__a [#input]) -> #krate::Task<'__a, #krate::Report> {
            self.verify_with(#inputs, <#krate::Tolerance as ::core::default::Default>::default())
        }

        /// Like `verify`, with your own bounds on how far floats may differ.
        #[inline]
        pub fn verify_with<'__a>(
            &'__a self,
            #inputs: &'__a [#input],
            #tolerance: #krate::Tolerance,
        ) -> #krate::Task<'__a, #krate::Report> {
            self.inner.verify(#inputs, #tolerance, #plain)
        }
    }
}

/// An expression of type `PlainFunction`.
fn plain_function(signature: &Signature) -> TokenStream {
    let (call, each) = (local("__call"), local("__each"));
    let (mut before, mut arguments, mut after) = (Vec::new(), Vec::new(), Vec::new());
    let (mut items, mut uniforms, mut slices) = (0usize.., 0u32.., 0usize..);
    let mut has_shared = false;
    for (position, parameter) in signature.parameters.iter().enumerate() {
        let (name, element) = (local(&format!("__argument_{position}")), &parameter.element);
        match parameter.role {
            Role::Thread => arguments.push(quote!(#each)),
            Role::Item => {
                let index = items.next();
                arguments.push(quote!(#each.get::<#element>(#index)));
            }
            Role::Uniform => {
                let index = uniforms.next();
                before.push(quote!(let #name = #call.uniform::<#element>(#index);));
                arguments.push(quote!(#name));
            }
            Role::Table => {
                let index = slices.next();
                before.push(quote!(let #name = #call.slice::<#element>(#index);));
                arguments.push(quote!(&#name));
            }
            Role::Writable => {
                let index = slices.next();
                before.push(quote!(let #name = &mut #call.slice::<#element>(#index);));
                arguments.push(quote!(#name));
                after.push(quote!(#call.written(#name);));
            }
            Role::Atomic => {
                let index = slices.next();
                before.push(quote!(let #name = #call.atomics::<#element>(#index);));
                arguments.push(quote!(&#name));
                after.push(quote!(#call.written_atomics(#name);));
            }
            Role::Shared { .. } => has_shared = true,
        }
    }
    let (function, generics) = (quiet(&signature.name), Parameters::all(signature).names);
    let once = quote!(#function::<#(#generics),*>(#(#arguments),*));
    let run = match &signature.form {
        Form::Map { output } => quote!(#call.each_item::<#output>(&|#each| #once);),
        // Such a kernel is compared with the reference backend, but it still counts as used.
        Form::Grid if has_shared => quote!(let _ = #function::<#(#generics),*>;),
        Form::Grid => quote!(#call.each_thread(&mut |#each| #once);),
    };
    quote!(|#call| { #(#before)* #run #(#after)* })
}
