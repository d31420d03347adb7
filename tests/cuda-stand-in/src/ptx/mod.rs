//! Turns the text of a PTX module into instructions that are ready to run.

mod body;
mod builder;
mod declarations;
mod decode;
mod program;
mod rounding;
mod tokens;
mod types;

pub use builder::FRAME_ALIGNMENT;
pub use program::*;
pub use types::Type;

/// An error is a message, to which `parse` adds the line.
type Parsed<T = ()> = Result<T, String>;

struct Parser<'a> {
    tokens: tokens::Tokens<'a>,
    builder: builder::Builder<'a>,
}

/// An error is a log in the form of ptxas's.
pub fn parse(text: &str) -> Result<Program, String> {
    let mut parser = Parser { tokens: tokens::Tokens::new(text), builder: builder::Builder::new() };
    parser.module().and_then(|()| parser.builder.link()).map_err(|message| {
        let line = parser.tokens.line();
        format!(
            "ptxas application ptx input, line {line}; error   : {message}\n\
             ptxas fatal   : Ptx assembly aborted due to errors"
        )
    })
}
