//! The entry points of twinkernel's attributes. Depend on `twinkernel`, which documents them.

use proc_macro::{TokenStream, TokenTree};
use proc_macro_crate::{FoundCrate, crate_name};
use twinkernel_codegen::__private as compiler;

/// A macro cannot ask for the target's width, so `twinkernel` exports those that fit it.
macro_rules! entry_points {
    ($bits:literal: $gpu_kernel:ident, $gpu:ident, $link:ident) => {
        #[proc_macro_attribute]
        pub fn $gpu_kernel(options: TokenStream, item: TokenStream) -> TokenStream {
            compiler::set_host_width($bits);
            compiler::gpu_kernel(with_crate(options).into(), item.into()).into()
        }

        #[proc_macro_attribute]
        pub fn $gpu(options: TokenStream, item: TokenStream) -> TokenStream {
            compiler::set_host_width($bits);
            compiler::gpu(with_crate(options).into(), item.into()).into()
        }

        #[doc(hidden)]
        #[proc_macro]
        pub fn $link(input: TokenStream) -> TokenStream {
            compiler::set_host_width($bits);
            compiler::link(input.into()).into()
        }
    };
}

entry_points!(64: gpu_kernel, gpu, link);
entry_points!(32: gpu_kernel_32, gpu_32, link_32);

/// Gives the host the very text that kernels run.
#[doc(hidden)]
#[proc_macro]
pub fn random_numbers(_: TokenStream) -> TokenStream {
    compiler::RANDOM_NUMBERS.parse().unwrap_or_default()
}

/// Adds `crate = name` if the manifest renames the dependency, and the options do not say.
fn with_crate(options: TokenStream) -> TokenStream {
    let words: Vec<_> = options.clone().into_iter().collect();
    let names_crate =
        |pair: &[TokenTree]| pair[0].to_string() == "crate" && pair[1].to_string() == "=";
    // `crate_name` runs cargo. rustc's `--extern` arguments mostly show that there is no need.
    let has_own_name =
        || std::env::args_os().any(|word| word.as_encoded_bytes().starts_with(b"twinkernel="));
    if !words.windows(2).any(names_crate)
        && !has_own_name()
        && let Ok(FoundCrate::Name(name)) = crate_name("twinkernel")
        && name != "twinkernel"
        && let Ok(option) = format!("crate = ::r#{name},").parse::<TokenStream>()
    {
        return option.into_iter().chain(words).collect();
    }
    options
}
