//! Turns the compiler's own text into tokens.

extern crate proc_macro;

use proc_macro2::TokenStream;

/// `proc_macro2` would first check the text with its own lexer, which is a fifth of an unoptimised
/// macro's time.
pub(crate) fn lex(text: &str) -> TokenStream {
    let tokens = match proc_macro::is_available() {
        true => text.parse::<proc_macro::TokenStream>().ok().map(TokenStream::from),
        false => text.parse().ok(),
    };
    tokens.expect("the library and generated code have balanced brackets")
}
