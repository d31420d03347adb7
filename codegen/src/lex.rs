//! Turns the compiler's own text into tokens.

extern crate proc_macro;

use proc_macro2::TokenStream;
use std::cell::Cell;

thread_local! {
    static IS_FORCED: Cell<bool> = const { Cell::new(false) };
}

/// `proc_macro2` would first check the text with its own lexer, which is a fifth of an unoptimised
/// macro's time.
pub(crate) fn lex(text: &str) -> TokenStream {
    let tokens = match proc_macro::is_available() && !IS_FORCED.get() {
        true => text.parse::<proc_macro::TokenStream>().ok().map(TokenStream::from),
        false => text.parse().ok(),
    };
    tokens.expect("the library and generated code have balanced brackets")
}

pub(crate) fn is_in_fallback_mode() -> bool {
    IS_FORCED.get()
}

/// Runs `work` with `proc_macro2`'s own tokens and spans, which must not be mixed with rustc's.
pub(crate) fn in_fallback_mode<T>(work: impl FnOnce() -> T) -> T {
    struct Restore;
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_FORCED.set(false);
            proc_macro2::fallback::unforce();
        }
    }
    IS_FORCED.set(true);
    proc_macro2::fallback::force();
    let _restore = Restore;
    work()
}
