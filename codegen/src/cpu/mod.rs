//! From the core IR to Rust, scalar and on SIMD lanes.

pub fn generate(_program: &twinkernel_ir::Program, krate: &syn::Path) -> proc_macro2::TokenStream {
    quote::quote!(#krate::__private::CpuCode {})
}
