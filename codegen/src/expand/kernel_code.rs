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
    let embed = |(instance, program)| embed(signature, &instance, &program);
    instances(signature).zip(programs).map(embed).collect()
}

fn embed(
    signature: &Signature,
    InstanceType { ty, name, .. }: &InstanceType,
    program: &Program,
) -> syn::Result<TokenStream> {
    let (krate, ir) = (&signature.options.krate, Literal::byte_string(&program.to_bytes()));
    let accessor = |constructor: TokenStream| {
        quote! {
            fn __twinkernel_code() -> ::core::option::Option<&'static #krate::__private::KernelCode> {
                static __CODE: #krate::__private::EmbeddedKernel =
                    unsafe { #krate::__private::EmbeddedKernel::#constructor };
                ::core::option::Option::Some(#krate::__private::EmbeddedKernel::code(&__CODE))
            }
        }
    };
    if signature.options.is_ir_only {
        let code = accessor(quote!(of_ir(#ir)));
        return Ok(quote!(impl #ty { #code }));
    }
    let error = |message: String| syn::Error::new(signature.name.span(), message);
    let Generated { optimised, wgsl, interface } =
        generate(program).map_err(|why| error(format!("cannot compile `{name}`: {why}")))?;
    let interface = Literal::byte_string(&interface.to_bytes());
    let operator = cpu::is_operator(&optimised).then(|| {
        quote! {
            #[inline]
            fn __twinkernel_operator() -> #krate::__private::OperatorCode {
                __twinkernel_cpu::operator()
            }
        }
    });
    let cpu = cpu::generate(optimised).map_err(|why| error(bug(why)))?;
    let code = accessor(quote!(new(#ir, #wgsl, #interface, __twinkernel_cpu::code())));
    Ok(quote! {
        const _: () = {
            #krate::__private::cpu_module!(__twinkernel_cpu { #cpu });
            impl #ty { #code #operator }
        };
    })
}
