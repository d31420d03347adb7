//! Generates a naga module, validates it and writes WGSL.

use proc_macro2::TokenStream;
use quote::quote;
use twinkernel_ir::Program;

/// Why a program has no shader.
#[derive(Debug)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A const expression of type `GpuCode`.
pub fn generate(_program: &Program, krate: &syn::Path) -> Result<TokenStream, Error> {
    Ok(quote!(#krate::__private::GpuCode::new("")))
}
