//! Embeds a compiled kernel behind its type.

use super::kernel_type::{InstanceType, instances};
use crate::cache::{Entry, cached};
use crate::source::{Host, has_debug_assertions};
use crate::{cpu, lex::lex, problem::bug, signature::Signature};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use serde::{Deserialize, Serialize};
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
    let only_ir = || {
        let code = accessor(quote!(of_ir(#ir)));
        Ok(quote!(impl #ty { #code }))
    };
    if signature.options.is_ir_only {
        return only_ir();
    }
    let Texts { wgsl, interface, cpu } = texts(name, program).map_err(|why| {
        syn::Error::new(signature.name.span(), format!("cannot compile `{name}`: {why}"))
    })?;
    let Some(CpuText { items, is_operator }) = cpu else { return only_ir() };
    let (interface, cpu) = (Literal::byte_string(&interface), lex(&items));
    let operator = is_operator.then(|| {
        quote! {
            #[inline]
            fn __twinkernel_operator() -> #krate::__private::OperatorCode {
                __twinkernel_cpu::operator()
            }
        }
    });
    let code = accessor(quote!(new(#ir, #wgsl, #interface, __twinkernel_cpu::code())));
    Ok(quote! {
        const _: () = {
            #krate::__private::cpu_module!(__twinkernel_cpu { #cpu });
            impl #ty { #code #operator }
        };
    })
}

#[derive(Serialize, Deserialize)]
struct Texts {
    wgsl: String,
    interface: Vec<u8>,
    /// `cargo check` needs none. It only wants to know that the kernel is not refused.
    cpu: Option<CpuText>,
}

#[derive(Serialize, Deserialize)]
struct CpuText {
    items: String,
    is_operator: bool,
}

fn texts(name: &str, program: &Program) -> Result<Texts, String> {
    let lanes = (Host::current() != Host::Check).then(|| cpu::lane_policy(has_debug_assertions()));
    let compute = |program: &Program, lanes: Option<_>| {
        let Generated { optimised, wgsl, interface } = generate(program)?;
        let is_operator = cpu::is_operator(&optimised);
        let items = lanes.map(|lanes| cpu::generate(optimised, lanes)).transpose().map_err(bug)?;
        let cpu = items.map(|items| CpuText { items, is_operator });
        Ok(Texts { wgsl, interface: interface.to_bytes(), cpu })
    };
    if cpu::is_printed(program) {
        return compute(program, lanes.or(Some(cpu::lane_policy(true))));
    }
    // The texts name sites by number, so a kernel that an edit has only moved keeps them.
    let mut unplaced = program.clone();
    unplaced.sites.iter_mut().for_each(|site| site.line = 0);
    let slot = (name, program.sites.first().map(|site| &site.file));
    cached(Entry::new(slot, &(&unplaced, lanes)), || compute(&unplaced, lanes))
}
