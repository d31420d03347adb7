//! Embeds a compiled kernel behind its type.

use super::kernel_type::{InstanceType, instances};
use crate::{cpu, signature::Signature};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use twinkernel_ir::Program;
use twinkernel_middle::{passes::optimise, wgsl};

/// `programs` has one for each entry of `instances`, or else just one.
pub fn kernel_code(signature: &Signature, programs: Vec<Program>) -> syn::Result<TokenStream> {
    let krate = &signature.options.krate;
    let embed = |(InstanceType { ty, name, .. }, mut program): (InstanceType, Program)| {
        let ir = Literal::byte_string(&program.to_bytes());
        optimise(&mut program);
        let (wgsl, interface) = wgsl::compile(&program).map_err(|error| {
            syn::Error::new(signature.name.span(), format!("cannot compile `{name}`: {error}"))
        })?;
        let interface = Literal::byte_string(&interface.to_bytes());
        let gpu = quote!(#krate::__private::GpuCode::new(#wgsl, #interface));
        let cpu = cpu::generate(&program, krate);
        Ok(quote! {
            impl #ty {
                fn __twinkernel_code() -> ::core::option::Option<&'static #krate::__private::KernelCode> {
                    static __CODE: #krate::__private::KernelCode =
                        #krate::__private::KernelCode::new(#ir, #gpu, #cpu);
                    ::core::option::Option::Some(&__CODE)
                }
            }
        })
    };
    instances(signature).zip(programs).map(embed).collect()
}
