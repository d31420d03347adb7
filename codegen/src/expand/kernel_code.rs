//! Embeds a compiled kernel behind its type.

use super::kernel_type::{InstanceType, instances};
use crate::{cpu, problem::bug, signature::Signature};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use twinkernel_ir::{Program, shader::Interface};
use twinkernel_middle::passes::Pipeline;
use twinkernel_middle::wgsl::{self, Dialect};

/// What the middle end makes of a program at build time.
pub struct Generated {
    pub optimised: Program,
    pub wgsl: String,
    pub interface: Interface,
}

/// An error is the message for the user.
pub fn generate(program: &Program) -> Result<Generated, String> {
    let optimised = Pipeline::new(program.clone()).optimise().map_err(bug)?;
    match wgsl::compile(&optimised, Dialect::embedded(program)) {
        Ok((wgsl, interface)) => Ok(Generated { optimised, wgsl, interface }),
        Err(wgsl::Error::Internal(what)) => Err(bug(what)),
        Err(refused) => Err(refused.to_string()),
    }
}

/// `programs` has one for each entry of `instances`, or else just one.
pub fn kernel_code(signature: &Signature, programs: Vec<Program>) -> syn::Result<TokenStream> {
    let krate = &signature.options.krate;
    let embed = |(InstanceType { ty, name, .. }, program): (InstanceType, Program)| {
        let ir = Literal::byte_string(&program.to_bytes());
        let Generated { optimised, wgsl, interface } = generate(&program).map_err(|error| {
            syn::Error::new(signature.name.span(), format!("cannot compile `{name}`: {error}"))
        })?;
        let interface = Literal::byte_string(&interface.to_bytes());
        let cpu = cpu::generate(optimised, krate)
            .map_err(|error| syn::Error::new(signature.name.span(), bug(error)))?;
        Ok(quote! {
            impl #ty {
                fn __twinkernel_code() -> ::core::option::Option<&'static #krate::__private::KernelCode> {
                    static __CODE: #krate::__private::EmbeddedKernel = unsafe {
                        #krate::__private::EmbeddedKernel::new(#ir, #wgsl, #interface, #cpu)
                    };
                    ::core::option::Option::Some(#krate::__private::EmbeddedKernel::code(&__CODE))
                }
            }
        })
    };
    instances(signature).zip(programs).map(embed).collect()
}
