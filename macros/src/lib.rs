//! The attributes of twinkernel. Use them through that crate.

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn gpu_kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    twinkernel_codegen::__private::gpu_kernel(options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn gpu(options: TokenStream, item: TokenStream) -> TokenStream {
    twinkernel_codegen::__private::gpu(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn link(input: TokenStream) -> TokenStream {
    twinkernel_codegen::__private::link(input.into()).into()
}
